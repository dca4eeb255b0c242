package groupby

import (
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// ValueCounts returns how often each combination of values occurs in each group, the most frequent first.
// It is called "count", or "proportion" given opt.Normalize(true).
func (g Grouped[R, F, S]) ValueCounts(options ...opt.ForValueCounts) S {
	view, _, _, series := g.parts()
	return series(view.Frame.Step("groupby: ValueCounts", func(next *handle.Frame) error {
		if err := next.CountValues(view.Grouping, view.Names(), options); err != nil {
			return err
		}
		return view.PlaceKeys(next, true)
	}))
}

// Describe returns a column for each statistic of DataFrame.Describe, with names as in [Grouped.AggEach].
func (g Grouped[R, F, S]) Describe(options ...opt.ForDescribe) F {
	view, _, frame, _ := g.parts()
	return frame(view.Frame.Step("groupby: Describe", func(next *handle.Frame) error {
		summaries, err := handle.Summaries(view.Fields(), options)
		if err != nil {
			return err
		}
		var outputs []ast.Expr
		for _, s := range summaries {
			outputs = append(outputs, prefixed(view, ast.Column(s.Name), s.Aggregates)...)
		}
		return view.Aggregate(next, outputs, false)
	}))
}

// Quantiles is [Grouped.Quantile] with a row for each of several shares, which become a last index level.
func (g Grouped[R, F, S]) Quantiles(qs []float64, options ...opt.ForAggregate) R {
	view, result, _, _ := g.parts()
	view.NumericOnly = bool(option.Or(options, opt.NumericOnly(view.NumericOnly)))
	return result(view.Frame.Step("groupby: Quantiles", func(next *handle.Frame) error {
		return view.AggregateGrid(next, handle.QuantileGrid(view.Names(), qs, option.Without[opt.NumericOnly](options)))
	}))
}
