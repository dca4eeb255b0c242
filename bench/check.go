package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/quolldf/quoll/bench/internal/peers"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

// near allows for floats added in another order, which leaves a trace even where the exact answer is 0.
func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Max(math.Abs(a), math.Abs(b))+1e-28 }

// summary returns an answer's rows and the total of its values.
func summary(ctx context.Context, answer *frame.DataFrame) (rows int, total float64, err error) {
	for _, name := range answer.Columns() {
		if name[0] == 'v' {
			sum, err := series.Sum[float64](ctx, answer.Col(name))
			if err != nil {
				return 0, 0, err
			}
			total += sum
		}
	}
	rows, err = answer.Len(ctx)
	return rows, total, err
}

// check compares an answer with the row count and total of every peer, and value by value with Polars' answer if there is one.
func check(ctx context.Context, answer *frame.DataFrame, timings []peers.Timing, polars string) error {
	answer = answer.ResetIndex(opt.Drop(len(answer.IndexNames()) == 0))
	rows, total, err := summary(ctx, answer)
	if err != nil {
		return err
	}
	for _, t := range timings {
		if t.Rows != rows || !near(t.Check, total) {
			return fmt.Errorf("%d rows with a total of %v, but %s has %d with %v", rows, total, t.Peer, t.Rows, t.Check)
		}
	}
	if polars == "" {
		return nil
	}
	want := frame.ScanParquet(ctx, polars)
	if !slices.Equal(answer.Columns(), want.Columns()) {
		return errors.Join(want.Err(), fmt.Errorf("columns %q, but Polars has %q", answer.Columns(), want.Columns()))
	}
	for _, f := range answer.Schema().Fields {
		switch ours, theirs := answer.Col(f.Name), want.Col(f.Name); f.Type {
		case dtype.String:
			err = sameValues(ctx, ours, theirs, func(a, b string) bool { return a == b })
		case dtype.Float64:
			err = sameValues(ctx, ours, theirs, near)
		default:
			err = sameValues(ctx, ours, theirs, func(a, b int64) bool { return a == b })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func sameValues[T any](ctx context.Context, ours, theirs *frame.Series, same func(a, b T) bool) error {
	got, gotValid, err := series.ValuesAndValid[T](ctx, ours)
	if err != nil {
		return err
	}
	want, wantValid, err := series.ValuesAndValid[T](ctx, theirs)
	if err == nil && (!slices.EqualFunc(got, want, same) || !slices.Equal(gotValid, wantValid)) {
		return fmt.Errorf("column %s differs from Polars'", ours.Name())
	}
	return err
}
