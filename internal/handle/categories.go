package handle

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/nested"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/opt"
)

// The methods in this file run f to find the type of a column, and then change f as a step does.

// distinct returns the present values of a column, in order.
func (f *Frame) distinct(ctx context.Context, name string) (*column.Column, error) {
	groups := *f
	if err := groups.Aggregate(Grouping{Keys: []ast.Expr{ast.Column(name)}}, nil); err != nil {
		return nil, err
	}
	keys, _, err := groups.CollectLabelled(ctx)
	if err != nil {
		return nil, err
	}
	return &keys.Columns[0], nil
}

// replace puts what change makes of a column in its place.
func (f *Frame) replace(name string, change func(x *fn.Term) (*fn.Term, error)) error {
	at, err := f.find(name)
	if err != nil {
		return err
	}
	term, err := change(f.columns.term(at))
	if err == nil {
		f.columns = f.columns.with(name, term.Strong())
	}
	return err
}

// AsCategory turns a column into the category of its sorted values, unless it is one.
func (f *Frame) AsCategory(ctx context.Context, name string) error {
	return f.replace(name, func(x *fn.Term) (*fn.Term, error) {
		if x.Type.IsCategory() {
			return x, nil
		} else if x.Type.IsNested() {
			return nil, fmt.Errorf("%w: column %q (%s) cannot be a category", dtype.ErrType, name, x.Type)
		}
		values, err := f.distinct(ctx, name)
		if err != nil {
			return nil, err
		}
		return nested.OfDistinct(x, values)
	})
}

// RemoveUnusedCategories leaves a column only the categories that some row has.
func (f *Frame) RemoveUnusedCategories(ctx context.Context, name string) error {
	return f.replace(name, func(x *fn.Term) (*fn.Term, error) {
		if !x.Type.IsCategory() {
			return nil, fmt.Errorf("%w: column %q is %s, not a category", dtype.ErrType, name, x.Type)
		}
		used, err := f.distinct(ctx, name)
		if err != nil {
			return nil, err
		}
		return fn.Categorized(x, nested.Category(nested.Spelled(used), x.Type.Ordered())), nil
	})
}

// mostBins bounds the bins that a call makes from a number.
const mostBins = 100_000

func checkBins(n int) error {
	if n < 1 || n > mostBins {
		return fmt.Errorf("the number of bins must be 1 to %d, not %d", mostBins, n)
	}
	return nil
}

// measure returns some aggregates of a term over all rows, as floats or times.
func (f *Frame) measure(ctx context.Context, x *fn.Term, n int, aggregate func(i int) (*agg.Func, agg.Params)) ([]*column.Column, error) {
	x, err := nested.Cuttable(x)
	if err != nil {
		return nil, err
	}
	values, outputs := ast.Bound("values", x), make([]ast.Expr, n)
	for i := range outputs {
		function, params := aggregate(i)
		if outputs[i] = ast.Aggregate(function, params, values).Alias(fmt.Sprint(i)); !x.Type.IsTemporal() {
			outputs[i] = outputs[i].Cast(dtype.Float64)
		}
	}
	whole := *f
	if err := whole.Aggregate(Grouping{}, outputs); err != nil {
		return nil, err
	}
	t, err := whole.Collect(ctx)
	answers := make([]*column.Column, n)
	for i := 0; err == nil && i < n; i++ {
		answers[i] = &t.Columns[i]
	}
	return answers, err
}

// CutEvenly puts a column's values in n equally wide bins.
func (f *Frame) CutEvenly(ctx context.Context, name string, n int, options []opt.ForCut) error {
	return f.replace(name, func(x *fn.Term) (*fn.Term, error) {
		if err := checkBins(n); err != nil {
			return nil, err
		}
		ends, err := f.measure(ctx, x, 2, func(i int) (*agg.Func, agg.Params) { return []*agg.Func{agg.Min, agg.Max}[i], agg.Params{} })
		if err != nil {
			return nil, err
		}
		edges, err := nested.EvenEdges(ends[0], ends[1], n, option.Get[opt.Closed](options) != opt.ClosedLeft)
		if err != nil {
			return nil, err
		}
		return nested.Cut(x, edges, options)
	})
}

// EqualShares returns the n+1 shares from 0 to 1. As in pandas, one that no float holds is rounded up, so that a value at it stays in the lower bin.
func EqualShares(n int) ([]float64, error) {
	if err := checkBins(n); err != nil {
		return nil, err
	}
	shares := append(nested.Steps(0, 1, n), 1)
	for i, share := range shares {
		if float64(n)*share != float64(i) {
			shares[i] = math.Nextafter(share, 1)
		}
	}
	return shares, nil
}

// CutAtQuantiles puts a column's values in the bins between some of their quantiles.
func (f *Frame) CutAtQuantiles(ctx context.Context, name string, shares []float64, options []opt.ForQCut) error {
	return f.replace(name, func(x *fn.Term) (*fn.Term, error) {
		if err := checkBins(len(shares) - 1); err != nil {
			return nil, err
		} else if !slices.IsSorted(shares) {
			return nil, errors.New("the quantiles must rise")
		}
		quantiles, err := f.measure(ctx, x, len(shares), func(i int) (*agg.Func, agg.Params) { return agg.Quantile, agg.Params{Number: shares[i]} })
		if err != nil {
			return nil, err
		} else if !quantiles[0].Has(0) {
			return nil, errors.New("there are no values to cut")
		}
		all := []opt.ForCut{opt.IncludeLowest(true)}
		for _, o := range options {
			all = append(all, o)
		}
		return nested.Cut(x, fn.Literal(column.OfLists([]int64{0, int64(len(shares))}, vec.Append(quantiles...), nil)), all)
	})
}
