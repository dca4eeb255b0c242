package frame

import (
	"cmp"
	"errors"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// ValueCounts returns how often each value occurs, labelled by value and called "count", or "proportion" given opt.Normalize(true).
// The most frequent comes first, and those that tie come in order of appearance. A category without rows counts 0.
func (s *Series) ValueCounts(options ...opt.ForValueCounts) *Series {
	return s.ToFrame().ValueCounts(options...)
}

// ValueCounts is [Series.ValueCounts] for whole rows, with an index level for each column.
func (df *DataFrame) ValueCounts(options ...opt.ForValueCounts) *Series {
	return (*Series)(df.step("frame: ValueCounts", func(h *handle.Frame) error {
		return h.CountValues(handle.Grouping{}, df.Columns(), options)
	}))
}

// Mode returns the most frequent values in sorted order. Given opt.DropNA(false), the missing value may be one.
func (s *Series) Mode(options ...opt.ForMode) *Series {
	size := expr.Col("size")
	commonest := s.ToFrame().step("frame: Mode", func(h *handle.Frame) error {
		return h.Aggregate(handle.Grouping{Keys: []ast.Expr{h.Expr()}, KeepMissing: !bool(option.Or(options, opt.DropNA(true)))}, []ast.Expr{ast.Size()})
	}).Filter(size.Eq(size.Max()))
	return commonest.Assign(s.Name(), expr.Index()).ResetIndex(opt.Drop(true)).Col(s.Name())
}

// Mode returns [Series.Mode] of each column. One with fewer modes than another ends in missing values.
func (df *DataFrame) Mode(options ...opt.ForMode) *DataFrame {
	return df.step("frame: Mode", func(h *handle.Frame) error {
		names := df.chosen(option.Get[opt.NumericOnly](options))
		if len(names) == 0 {
			return errors.New("there is no column to take the mode of")
		}
		all, err := df.modes(names, options)
		if err == nil {
			*h = *all
		}
		return err
	})
}

// modes joins halves by position, which keeps the plan of a wide frame shallow.
func (df *DataFrame) modes(names []string, options []opt.ForMode) (*handle.Frame, error) {
	if len(names) == 1 {
		mode := df.Col(names[0]).Mode(options...)
		return mode.handle(), mode.Err()
	}
	left, leftErr := df.modes(names[:len(names)/2], options)
	right, rightErr := df.modes(names[len(names)/2:], options)
	if err := cmp.Or(leftErr, rightErr); err != nil {
		return nil, err
	}
	position := []ast.Expr{ast.Position()}
	j, err := handle.Join(left, right, handle.Joining{JoinSpec: plan.JoinSpec{Kind: plan.Full}, Left: position, Right: position})
	if err != nil {
		return nil, err
	}
	for _, name := range names[len(names)/2:] {
		term, _ := j.Right.Column(name) // it is there
		if err := j.Left.Assign(name, ast.Bound(name, term)); err != nil {
			return nil, err
		}
	}
	return j.Left, j.Left.ResetIndex(true)
}
