package groupby

import (
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/opt"
)

// Resampled is groups that are bins of time. Every bin from the first to the last appears, in order,
// and an empty one has sums and counts of 0. Rows without a time are left out.
type Resampled[Result, Frame, Series any] struct{ Grouped[Result, Frame, Series] }

// Resample cuts each group into bins of time, from its own first time to its last. The bins become the last level of the labels.
func (g Grouped[R, F, S]) Resample(freq string, options ...opt.ForResample) Resampled[R, F, S] {
	view, result, frame, series := g.parts()
	return Resampled[R, F, S]{Grouped[R, F, S](handle.NewGrouped(view.Resample("groupby: Resample", freq, options), result, frame, series))}
}

// Col returns the bins of one column.
func (r Resampled[R, F, S]) Col(name string) Resampled[S, F, S] {
	return Resampled[S, F, S]{r.Grouped.Col(name)}
}

// Select returns the bins of some columns.
func (r Resampled[R, F, S]) Select(names ...string) Resampled[F, F, S] {
	return Resampled[F, F, S]{r.Grouped.Select(names...)}
}

// With returns the bins under other options, such as opt.NumericOnly(true).
func (r Resampled[R, F, S]) With(options ...opt.ForGroupBy) Resampled[R, F, S] {
	return Resampled[R, F, S]{r.Grouped.With(options...)}
}

// AsFreq returns the row at the closed edge of each bin, or missing values if no row has that time. No two rows may have the same.
func (r Resampled[R, F, S]) AsFreq(options ...opt.ForAsFreq) R {
	return r.upsampled("groupby: AsFreq", options)
}

// FFill is [Resampled.AsFreq] that takes the last row at or before each edge.
func (r Resampled[R, F, S]) FFill(options ...opt.ForAsFreq) R {
	return r.upsampled("groupby: FFill", append([]opt.ForAsFreq{opt.Forward}, options...))
}

// BFill is [Resampled.AsFreq] that takes the first row at or after each edge.
func (r Resampled[R, F, S]) BFill(options ...opt.ForAsFreq) R {
	return r.upsampled("groupby: BFill", append([]opt.ForAsFreq{opt.Backward}, options...))
}

func (r Resampled[R, F, S]) upsampled(call string, options []opt.ForAsFreq) R {
	view, result, _, _ := r.parts()
	return result(view.Upsample(call, options))
}

// OHLC returns the first, greatest, least and last value of each bin: as open, high, low and close for a Series,
// and else as price_open and so on.
func (r Resampled[R, F, S]) OHLC() F {
	view, _, _, _ := r.parts()
	var all []expr.Expr
	for _, name := range view.Names() {
		e, prefix := expr.Col(name), name+"_"
		if view.Series {
			prefix = ""
		}
		all = append(all, e.First().As(prefix+"open"), e.Max().As(prefix+"high"), e.Min().As(prefix+"low"), e.Last().As(prefix+"close"))
	}
	return r.Agg(all...)
}
