package handle

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/vec"
)

// Below returns the rows of at least one frame, one frame after another, with these columns. One that a frame lacks is missing there.
// Unless they are to be numbered anew, the rows keep their labels.
func Below(all []*Frame, names []string, numbered bool) (*Frame, error) {
	out, width := &Frame{backend: all[0].backend}, len(names)
	parts, terms := make([]Frame, len(all)), make([][]*fn.Term, len(all))
	absent := fn.Literal(vec.Missing(nil, dtype.Null, 1))
	for i, f := range all {
		if err := out.sameBackend(f); err != nil {
			return nil, err
		}
		parts[i], out.scans = *f, out.scans || f.scans
		for _, name := range names {
			if at := f.columns.index(name); at >= 0 {
				terms[i] = append(terms[i], f.columns.term(at))
			} else {
				terms[i] = append(terms[i], absent)
			}
		}
		if numbered || isBlank(f) && len(all) > 1 {
			continue
		}
		levels := parts[i].levels()
		if out.labels == nil {
			out.labels = slices.Clone(levels)
		} else if len(levels) != len(out.labels) {
			return nil, fmt.Errorf("labels of %d levels cannot follow labels of %d; give opt.IgnoreIndex(true)", len(levels), len(out.labels))
		}
		for level, l := range levels {
			if terms[i] = append(terms[i], l.term); l.name != out.labels[level].name {
				out.labels[level] = label{}
			}
		}
	}
	fields := make([]string, width+len(out.labels))
	for col := range fields {
		fields[col] = strconv.Itoa(col)
		same := make([]*fn.Term, len(all))
		for i := range terms {
			if len(terms[i]) <= col {
				terms[i] = append(terms[i], absent)
			}
			same[i] = terms[i][col]
		}
		if err := unify(same); err != nil && col < width {
			return nil, fmt.Errorf("column %q: %w", names[col], err)
		} else if err != nil {
			return nil, fmt.Errorf("the labels: %w, or give opt.IgnoreIndex(true)", err)
		}
		for i := range terms {
			terms[i][col] = same[i]
		}
	}
	inputs := make([]plan.Node, len(all))
	for i := range inputs {
		inputs[i] = parts[i].planOf(columns{names: fields, written: terms[i]})
	}
	out.columns.names = names
	out.rebase(plan.NewUnion(inputs...))
	return out, nil
}

// isBlank reports whether f is known to have no rows, and so no labels that others must suit.
func isBlank(f *Frame) bool {
	rows, known := plan.Rows(f.base)
	return known && rows == 0 && f.labels == nil
}

// CheckCommonType reports whether one column can hold the values of all these.
func (f *Frame) CheckCommonType(names []string) error {
	common := dtype.Null
	for _, name := range names {
		term, err := f.Column(name)
		if err != nil {
			return err
		}
		t, ok := fn.Common(common, term.Type)
		if !ok {
			return fmt.Errorf("%w: no column holds both %s and %s, which %q is; leave it out, or convert it with AsType", dtype.ErrType, common, term.Type, name)
		}
		common = t
	}
	return nil
}

// unify converts terms in place to one type that holds all their values.
func unify(terms []*fn.Term) error {
	common := dtype.Null
	for _, term := range terms {
		t, ok := fn.Common(common, term.Type)
		if !ok {
			return fmt.Errorf("%w: no column holds both %s and %s; convert one with AsType", dtype.ErrType, common, term.Type)
		}
		common = t
	}
	for i, term := range terms {
		terms[i] = fn.Converted(term.Strong(), common)
	}
	return nil
}
