package handle

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// Summary is what Describe says of a column: aggregates under the names of their rows.
type Summary struct {
	dtype.Field
	Aggregates []ast.Expr
}

// Summaries returns those of the columns that the options include.
func Summaries(fields []dtype.Field, options []opt.ForDescribe) ([]Summary, error) {
	percentiles := slices.Sorted(slices.Values(option.Or(options, opt.Percentiles{0.25, 0.5, 0.75})))
	names, err := percentileNames(percentiles)
	if err != nil {
		return nil, err
	}
	include := option.Get[opt.Include](options)
	if include == 0 {
		if include = opt.IncludeNumbers | opt.IncludeTimes; !slices.ContainsFunc(fields, func(f dtype.Field) bool { return kindOf(f.Type)&include != 0 }) {
			include = opt.IncludeText
		}
	}
	var all []Summary
	for _, f := range fields {
		if kindOf(f.Type)&include != 0 {
			all = append(all, Summary{f, Exprs(summary(f, percentiles, names))})
		}
	}
	if all == nil {
		return nil, errors.New("there is no column of the included types to describe")
	}
	return all, nil
}

func kindOf(t dtype.Type) opt.Include {
	switch {
	case t.IsNumeric() || t.Kind() == dtype.KindDuration:
		return opt.IncludeNumbers
	case t.IsTemporal():
		return opt.IncludeTimes
	}
	return opt.IncludeText
}

func summary(f dtype.Field, percentiles []float64, names []string) []expr.Expr {
	e := expr.Col(f.Name)
	all := []expr.Expr{e.Count().As("count")}
	if kindOf(f.Type) == opt.IncludeText {
		top := expr.Expr(ast.Expr(e).Aggregate(agg.Top)).Struct()
		return append(all, top.Field("unique"), top.Field("top"), top.Field("freq"))
	}
	if all = append(all, e.Mean().As("mean")); kindOf(f.Type) == opt.IncludeNumbers {
		all = append(all, e.Std().As("std"))
	}
	all = append(all, e.Min().As("min"))
	for i, q := range percentiles {
		all = append(all, e.Quantile(q).As(names[i]))
	}
	return append(all, e.Max().As("max"))
}

// percentileNames spells rising shares with one decimal, or with as many as tell them apart.
func percentileNames(shares []float64) ([]string, error) {
	gap, last := 1.0, 0.0
	for i, q := range shares {
		if !(q >= 0 && q <= 1) || i > 0 && q == last {
			return nil, fmt.Errorf("percentiles are distinct and lie between 0 and 1, and %v are not", shares)
		}
		for _, distance := range []float64{q - last, 1 - q} {
			if distance > 0 {
				gap = min(gap, distance)
			}
		}
		last = q
	}
	names, decimals := make([]string, len(shares)), max(1, int(-math.Floor(math.Log10(100*gap)+1e-9)))
	for i, q := range shares {
		name := strings.TrimRight(strconv.FormatFloat(100*q, 'f', decimals, 64), "0")
		if whole, ok := strings.CutSuffix(name, "."); ok && math.Abs(100*q-math.Round(100*q)) < 1e-9 {
			name = whole
		} else if ok {
			name += "0"
		}
		names[i] = name + "%"
	}
	return names, nil
}

// Describe leaves a row for each aggregate of the summaries. A column that is not of numbers becomes text, since its answers have several types.
func (f *Frame) Describe(summaries []Summary) error {
	var rows []string
	for _, s := range slices.SortedStableFunc(slices.Values(summaries), func(a, b Summary) int { return len(a.Aggregates) - len(b.Aggregates) }) {
		for _, e := range s.Aggregates {
			if !slices.Contains(rows, e.Name()) {
				rows = append(rows, e.Name())
			}
		}
	}
	grid := Grid{Labels: rows}
	for _, s := range summaries {
		t := dtype.String
		if s.Type.IsNumeric() {
			t = dtype.Float64
		}
		cells := slices.Repeat([]ast.Expr{ast.Literal(nil).Cast(t)}, len(rows))
		for _, e := range s.Aggregates {
			cells[slices.Index(rows, e.Name())] = e.Cast(t)
		}
		grid.Add(s.Name, cells...)
	}
	return f.AggregateGrid(Grouping{}, grid)
}
