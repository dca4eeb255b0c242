package groupby

import (
	"context"
	"fmt"
	"iter"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/gofunc"
	"github.com/quolldf/quoll/internal/handle"
)

// Apply runs the work, calls f on one group after another and returns the rows of all its results, which have the same columns:
//
//	best, err := g.Apply(ctx, func(shop *frame.DataFrame) (*frame.DataFrame, error) { return shop.SortValues("qty").Tail(2), nil })
//
// A group has its labels and lacks the key columns. Its keys come before the labels of its result, unless given
// opt.GroupKeys(false). A panic in f becomes an error. On a remote backend f runs in this process and
// describes work on each group, whose rows stay where they are. Each group then costs a few calls, so prefer Agg or Transform for many.
func (g Grouped[R, F, S]) Apply(ctx context.Context, f func(group R) (F, error)) (F, error) {
	view, group, frame, _ := g.parts()
	return apply(ctx, "groupby: Apply", view, false, group, f, frame)
}

// ApplySeries is [Grouped.Apply] for a function that returns a Series.
func (g Grouped[R, F, S]) ApplySeries(ctx context.Context, f func(group R) (S, error)) (S, error) {
	view, group, _, series := g.parts()
	return apply(ctx, "groupby: ApplySeries", view, true, group, f, series)
}

func apply[In, Out any](ctx context.Context, call string, view handle.View, isSeries bool, group func(*handle.Frame) In, f func(In) (Out, error), wrap func(*handle.Frame) Out) (none Out, _ error) {
	if f == nil {
		return none, handle.Named(call, gofunc.ErrNil)
	}
	out, err := view.Apply(ctx, isSeries, func(rows *handle.Frame) (*handle.Frame, error) {
		result, err := f(group(rows))
		return handle.Opened(result), err
	})
	if err != nil {
		return none, handle.Named(call, err)
	}
	return wrap(out), nil
}

// Group is the rows of one group, with their labels.
type Group[Rows any] struct {
	// Key has the value of each key, as series.Values[any] gives it.
	Key  []any
	Rows Rows
}

// Iter runs the work and yields each group, which stays on the frame's backend. An error ends the sequence.
func (g Grouped[R, F, S]) Iter(ctx context.Context) iter.Seq2[Group[R], error] {
	view, rows, _, _ := g.parts()
	return func(yield func(Group[R], error) bool) {
		split, err := view.Split(ctx, view.WithKeys())
		for i := 0; err == nil && i < split.Keys.Len; i++ {
			if !yield(Group[R]{split.Key(i), rows(split.Group(i))}, nil) {
				return
			}
			err = ctx.Err()
		}
		if err != nil {
			yield(Group[R]{}, handle.Named("groupby: Iter", err))
		}
	}
}

// GetGroup returns the rows with a value for each key. There are none if no group has those.
func (g Grouped[R, F, S]) GetGroup(key ...any) R {
	view, rows, _, _ := g.parts()
	return rows(view.Frame.Step("groupby: GetGroup", func(next *handle.Frame) error {
		if len(key) != len(view.Keys) {
			return fmt.Errorf("%d values for %d keys", len(key), len(view.Keys))
		}
		values := make([]ast.Expr, len(key))
		for i, value := range key {
			values[i] = ast.Expr(expr.Lit(value))
		}
		if err := next.Filter(handle.Matching(view.Keys, values)); err != nil {
			return err
		}
		return next.Select(view.WithKeys())
	}))
}

// NGroups returns the number of groups.
func (g Grouped[R, F, S]) NGroups(ctx context.Context) (int, error) {
	const call = "groupby: NGroups"
	view, _, _, _ := g.parts()
	n, err := view.Frame.Step(call, func(next *handle.Frame) error { return view.Aggregate(next, nil, false) }).Len(ctx)
	return n, handle.Named(call, err)
}
