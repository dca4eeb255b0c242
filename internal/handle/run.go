package handle

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/local"
)

// Plan returns the plan whose fields are the columns and then the labels, unless those are row numbers.
func (f *Frame) Plan() plan.Node { return f.planOf(f.outputs()) }

// Compute runs f and returns the frame of its rows, on the same backend.
func (f *Frame) Compute(ctx context.Context) (*Frame, error) {
	if err := f.Err(); err != nil {
		return nil, err
	}
	return f.computed(ctx, f.Plan(), f.backend)
}

func (f *Frame) computed(ctx context.Context, p plan.Node, b backend.Backend) (*Frame, error) {
	leaves, err := b.Compute(ctx, p)
	if err != nil {
		return nil, err
	}
	return f.onLeaf(leaves[0], b), nil
}

func (f *Frame) onLeaf(leaf plan.Node, b backend.Backend) *Frame {
	next := &Frame{columns: f.columns, labels: f.labels, backend: b}
	next.rebase(leaf)
	return next
}

// MoveTo runs f and returns the frame of its rows on another backend.
func (f *Frame) MoveTo(ctx context.Context, b backend.Backend) (*Frame, error) {
	switch err := f.Err(); {
	case err != nil:
		return nil, err
	case b == nil:
		return nil, errors.New("the backend is nil")
	case b == f.backend:
		return f.Compute(ctx)
	}
	t, err := f.collect(ctx, f.Plan())
	if err != nil {
		return nil, err
	}
	return f.computed(ctx, plan.NewTable(t), b)
}

// ToLocal runs f and returns the frame of its rows in this process.
func (f *Frame) ToLocal(ctx context.Context) (*Frame, error) { return f.MoveTo(ctx, local.Backend{}) }

func (f *Frame) collect(ctx context.Context, p plan.Node) (*column.Table, error) {
	if f.isLocal() {
		leaves, err := f.backend.Compute(ctx, p)
		if err != nil {
			return nil, err
		}
		return leaves[0].(*plan.Table).Data, nil
	}
	var tables []*column.Table
	for t, err := range f.backend.Stream(ctx, p) {
		if err != nil {
			return nil, err
		}
		tables = append(tables, t)
	}
	return vec.Concat(ctx, p.Schema(), tables)
}

// Collect runs f and returns its columns, without labels.
func (f *Frame) Collect(ctx context.Context) (*column.Table, error) {
	if err := f.Err(); err != nil {
		return nil, err
	}
	return f.collect(ctx, f.planOf(f.columns))
}

// Each runs f and yields the items that read makes of its columns, piece by piece. An error ends the sequence.
func Each[T any](ctx context.Context, call string, f *Frame, read func(*column.Table) ([]T, error)) iter.Seq2[T, error] {
	const pieceRows = 1 << 12
	return func(yield func(T, error) bool) {
		var none T
		if err := f.Err(); err != nil {
			yield(none, Named(call, err))
			return
		}
		for t, err := range f.backend.Stream(ctx, f.planOf(f.columns)) {
			for lo := 0; err == nil && lo < t.Len; lo += pieceRows {
				var items []T
				if items, err = read(t.Slice(lo, min(lo+pieceRows, t.Len))); err == nil {
					err = ctx.Err()
				}
				for i := 0; err == nil && i < len(items); i++ {
					if !yield(items[i], nil) {
						return
					}
				}
			}
			if err != nil {
				yield(none, Named(call, err))
				return
			}
		}
	}
}

// Len returns the number of rows, and runs no more than it takes to count them.
func (f *Frame) Len(ctx context.Context) (int, error) {
	if err := f.Err(); err != nil {
		return 0, err
	}
	if rows, known := plan.Rows(f.base); known {
		return rows, ctx.Err()
	}
	t, err := f.counted().Collect(ctx)
	if err != nil {
		return 0, err
	}
	return int(column.Values[int64](&t.Columns[0])[0]), nil
}

// CollectLabelled runs f and returns its labels and columns. Labels have no fields while they are row numbers.
// A level without a name has an empty one.
func (f *Frame) CollectLabelled(ctx context.Context) (labels, data *column.Table, err error) {
	t, err := f.collect(ctx, f.Plan())
	if err != nil {
		return nil, nil, err
	}
	levels, width := make([]dtype.Field, len(f.labels)), len(f.columns.names)
	for i, l := range f.labels {
		levels[i] = dtype.Field{Name: l.name, Type: l.term.Type}
	}
	return &column.Table{Schema: dtype.NewSchema(levels...), Columns: t.Columns[width:], Len: t.Len},
		&column.Table{Schema: f.Schema(), Columns: t.Columns[:width], Len: t.Len}, nil
}

// ComputeAll is [Frame.Compute] for frames on one backend, which share the work that they have in common.
func ComputeAll(ctx context.Context, frames []*Frame) ([]*Frame, error) {
	if len(frames) == 0 {
		return nil, ctx.Err()
	}
	plans := make([]plan.Node, len(frames))
	for i, f := range frames {
		if err := f.Err(); err != nil {
			return nil, err
		} else if err := frames[0].sameBackend(f); err != nil {
			return nil, err
		}
		plans[i] = f.Plan()
	}
	leaves, err := frames[0].backend.Compute(ctx, plans...)
	if err != nil {
		return nil, err
	}
	frames = slices.Clone(frames)
	for i, f := range frames {
		frames[i] = f.onLeaf(leaves[i], f.backend)
	}
	return frames, nil
}
