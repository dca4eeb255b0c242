package handle

import (
	"cmp"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
)

// Alignment says which labels [Frame.Align] leaves.
type Alignment struct {
	// Inner leaves those of both frames instead of either's.
	Inner bool
	// Unsorted leaves them in order of appearance. Otherwise they are sorted, unless both frames have the same sequence.
	Unsorted bool
	// Distinct refuses labels that stand twice in different sequences, instead of pairing each with each.
	Distinct bool
	// Levels are those of the deeper frame that the other's labels stand for.
	Levels []string
}

// Align gives f a row for each label of f or another frame, and returns that frame's expressions over them.
// If the frames differ in depth, the rows are the deeper one's.
func (f *Frame) Align(other *Frame, carried []ast.Expr, how Alignment) ([]ast.Expr, error) {
	switch err := f.sameBackend(other); {
	case err != nil:
		return nil, err
	case f.Depth() < other.Depth():
		return f.alignToDeeper(other, carried, how)
	case f.Depth() > other.Depth() || f.knownAlike(other):
		return f.Lookup(other, carried, how.Levels)
	}
	right, numbered := *other, f.labels == nil && other.labels == nil
	link, err := f.labelLink(&right, nil)
	if err != nil {
		return nil, err
	}
	matched, wanted := link, slices.Concat(carried, link.Theirs)
	var order []ast.Expr
	distinct := right.DistinctLabels()
	if inOrder := how.Unsorted || f.Depth() == 1 && f.RisingLabels(); !distinct || !inOrder {
		var position ast.Expr
		if link, position, err = f.unlessAlike(link, &right); err != nil {
			return nil, err
		}
		order = []ast.Expr{ast.Call(fn.FillNA, position, ast.Literal(-1))}
	}
	if link.Kind = plan.Full; how.Inner {
		link.Kind = plan.Inner
	}
	if how.Distinct && !distinct {
		link.IfRepeats = describeColumns(other) + ": labels that stand twice cannot be aligned, unless all frames have the same labels in the same order"
	}
	results, err := f.Attach(link, &right, wanted...)
	if err != nil {
		return nil, err
	}
	theirs := results[len(carried):]
	for i, ours := range matched.Ours {
		level, _ := ours.Level()
		err = cmp.Or(err, f.ChangeLevel(level, func(e ast.Expr) ast.Expr { return ast.Call(fn.FillNA, e, theirs[i]) }))
	}
	if numbered {
		f.labels = nil
	} else if !how.Unsorted && err == nil {
		err = f.Sort(append(order, f.Labels()...))
	}
	return results[:len(carried)], err
}

func (f *Frame) alignToDeeper(other *Frame, carried []ast.Expr, how Alignment) ([]ast.Expr, error) {
	deeper := *other
	ours, err := deeper.Lookup(f, ast.Columns(f.columns.names), how.Levels)
	if err != nil {
		return nil, err
	}
	results := make([]ast.Expr, len(carried))
	for i, e := range carried {
		term, err := deeper.Bind(e)
		if err != nil {
			return nil, err
		}
		results[i] = ast.Bound(e.Name(), term)
	}
	*f = deeper
	return results, f.Project(ours)
}
