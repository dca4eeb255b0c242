package handle

import (
	"errors"
	"fmt"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/nested"
)

// Explode leaves a row for each element of some columns, and one for an empty list. A value that is no list counts as a list of one.
// Labels repeat, unless the rows are renumbered.
func (f *Frame) Explode(names []string, renumber bool) error {
	if len(names) == 0 {
		return errors.New("name at least one column")
	}
	spec := plan.ExplodeSpec{KeepEmpty: true}
	for i, name := range names {
		at, err := f.find(name)
		if err != nil {
			return err
		}
		if slices.Contains(names[:i], name) {
			return fmt.Errorf("column %q is named twice", name)
		}
		lists := f.columns.term(at)
		if !lists.Type.IsList() {
			if lists, err = fn.Apply(nested.ListOf, lists); err != nil {
				return err
			}
			f.columns = f.columns.with(name, lists)
		}
		spec.Columns = append(spec.Columns, dtype.Field{Name: name, Type: lists.Type.Element()})
	}
	if renumber {
		f.labels = nil
	} else {
		f.keepLabels()
	}
	f.rebase(plan.NewExplode(f.Plan(), spec))
	return nil
}

// Unnest replaces each of some struct columns by its fields.
func (f *Frame) Unnest(structs []string) error {
	chosen := *f
	if err := chosen.Select(structs); err != nil {
		return err
	}
	var (
		names []string
		terms []*fn.Term
	)
	for i, name := range f.columns.names {
		term := f.columns.term(i)
		if chosen.columns.index(name) < 0 {
			names, terms = append(names, name), append(terms, term)
			continue
		}
		fields, err := nested.Fields(term)
		if err != nil {
			return err
		}
		names, terms = append(names, dtype.NewSchema(term.Type.Fields()...).Names()...), append(terms, fields...)
	}
	f.columns = newColumns(names, terms)
	return f.columns.schema().CheckNames()
}
