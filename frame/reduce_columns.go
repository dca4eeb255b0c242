package frame

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// chosen returns the names of all columns, or of those that are numbers or booleans.
func (df *DataFrame) chosen(numericOnly opt.NumericOnly) []string {
	return handle.View{Frame: df.handle(), NumericOnly: bool(numericOnly)}.Names()
}

// Reduce returns an aggregate of each column, labelled by the columns' names. The answers must fit one type.
// Given opt.AlongColumns it is the aggregate of each row instead, with the row's label.
func (df *DataFrame) Reduce(aggregate func(expr.Expr) expr.Expr, options ...opt.ForAggregate) *Series {
	if aggregate == nil {
		aggregate = func(expr.Expr) expr.Expr { return expr.Expr{} }
	}
	return df.reduce("Reduce", aggregate, options)
}

func (df *DataFrame) reduce(call string, aggregate func(expr.Expr) expr.Expr, options []opt.ForAggregate) *Series {
	names, name := df.chosen(option.Get[opt.NumericOnly](options)), strings.ToLower(call)
	own := option.Without[opt.Axis](option.Without[opt.NumericOnly](options))
	return (*Series)(df.step("frame: "+call, func(h *handle.Frame) (err error) {
		if option.Get[opt.Axis](options) == opt.AlongColumns {
			err = reduceRows(h, call, names, aggregate, own)
		} else {
			grid, cells := handle.Grid{Labels: append([]string{}, names...)}, make([]ast.Expr, len(names))
			for i, name := range names {
				cells[i] = ast.Expr(aggregate(expr.Col(name)).With(own...).As(name))
			}
			grid.Add(name, cells...)
			err = h.AggregateGrid(handle.Grouping{}, grid)
		}
		if errors.Is(err, ErrType) {
			return fmt.Errorf("%w; choose columns with Select, or use opt.NumericOnly(true)", err)
		}
		return err
	}))
}

// AggEach returns a row for each of several aggregates of every column, as pandas' agg does for a list:
//
//	df.AggEach(expr.Expr.Min, expr.Expr.Max) // rows min and max
//
// A function may name its row with As. The answers for one column must fit one type.
func (df *DataFrame) AggEach(aggregates ...func(expr.Expr) expr.Expr) *DataFrame {
	return df.step("frame: AggEach", func(h *handle.Frame) error {
		var grid handle.Grid
		rows := []string{}
		for _, name := range df.Columns() {
			grid.Add(name, handle.EachOf(ast.Column(name), aggregates)...)
		}
		for i := 0; len(grid.Columns) > 0 && i < len(grid.Columns[0]); i++ {
			rows = append(rows, grid.Columns[0][i].Name())
		}
		grid.Labels = rows
		return h.AggregateGrid(handle.Grouping{}, grid)
	})
}

// Quantile is [DataFrame.Reduce] with [expr.Expr.Quantile].
func (df *DataFrame) Quantile(q float64, options ...opt.ForAggregate) *Series {
	return df.reduce("Quantile", func(e expr.Expr) expr.Expr { return e.Quantile(q) }, options).Rename(strconv.FormatFloat(q, 'f', -1, 64))
}

// Quantiles returns a row of [expr.Expr.Quantile] of every column for each share, labelled by the shares.
func (df *DataFrame) Quantiles(qs []float64, options ...opt.ForAggregate) *DataFrame {
	return df.step("frame: Quantiles", func(h *handle.Frame) error {
		names := df.chosen(option.Get[opt.NumericOnly](options))
		return h.AggregateGrid(handle.Grouping{}, handle.QuantileGrid(names, qs, option.Without[opt.NumericOnly](options)))
	})
}

// Count is [DataFrame.Reduce] with [expr.Expr.Count].
func (df *DataFrame) Count(options ...opt.ForAggregate) *Series {
	return df.reduce("Count", expr.Expr.Count, options)
}

// Sum is [DataFrame.Reduce] with [expr.Expr.Sum].
func (df *DataFrame) Sum(options ...opt.ForAggregate) *Series {
	return df.reduce("Sum", expr.Expr.Sum, options)
}

// Prod is [DataFrame.Reduce] with [expr.Expr.Prod].
func (df *DataFrame) Prod(options ...opt.ForAggregate) *Series {
	return df.reduce("Prod", expr.Expr.Prod, options)
}

// Mean is [DataFrame.Reduce] with [expr.Expr.Mean].
func (df *DataFrame) Mean(options ...opt.ForAggregate) *Series {
	return df.reduce("Mean", expr.Expr.Mean, options)
}

// Median is [DataFrame.Reduce] with [expr.Expr.Median].
func (df *DataFrame) Median(options ...opt.ForAggregate) *Series {
	return df.reduce("Median", expr.Expr.Median, options)
}

// Std is [DataFrame.Reduce] with [expr.Expr.Std].
func (df *DataFrame) Std(options ...opt.ForAggregate) *Series {
	return df.reduce("Std", expr.Expr.Std, options)
}

// Var is [DataFrame.Reduce] with [expr.Expr.Var].
func (df *DataFrame) Var(options ...opt.ForAggregate) *Series {
	return df.reduce("Var", expr.Expr.Var, options)
}

// Sem is [DataFrame.Reduce] with [expr.Expr.Sem].
func (df *DataFrame) Sem(options ...opt.ForAggregate) *Series {
	return df.reduce("Sem", expr.Expr.Sem, options)
}

// Skew is [DataFrame.Reduce] with [expr.Expr.Skew].
func (df *DataFrame) Skew(options ...opt.ForAggregate) *Series {
	return df.reduce("Skew", expr.Expr.Skew, options)
}

// Kurt is [DataFrame.Reduce] with [expr.Expr.Kurt].
func (df *DataFrame) Kurt(options ...opt.ForAggregate) *Series {
	return df.reduce("Kurt", expr.Expr.Kurt, options)
}

// Min is [DataFrame.Reduce] with [expr.Expr.Min].
func (df *DataFrame) Min(options ...opt.ForAggregate) *Series {
	return df.reduce("Min", expr.Expr.Min, options)
}

// Max is [DataFrame.Reduce] with [expr.Expr.Max].
func (df *DataFrame) Max(options ...opt.ForAggregate) *Series {
	return df.reduce("Max", expr.Expr.Max, options)
}

// IdxMin is [DataFrame.Reduce] with [expr.Expr.IdxMin].
func (df *DataFrame) IdxMin(options ...opt.ForAggregate) *Series {
	return df.reduce("IdxMin", expr.Expr.IdxMin, options)
}

// IdxMax is [DataFrame.Reduce] with [expr.Expr.IdxMax].
func (df *DataFrame) IdxMax(options ...opt.ForAggregate) *Series {
	return df.reduce("IdxMax", expr.Expr.IdxMax, options)
}

// Any is [DataFrame.Reduce] with [expr.Expr.Any].
func (df *DataFrame) Any(options ...opt.ForAggregate) *Series {
	return df.reduce("Any", expr.Expr.Any, options)
}

// All is [DataFrame.Reduce] with [expr.Expr.All].
func (df *DataFrame) All(options ...opt.ForAggregate) *Series {
	return df.reduce("All", expr.Expr.All, options)
}

// NUnique is [DataFrame.Reduce] with [expr.Expr.NUnique].
func (df *DataFrame) NUnique(options ...opt.ForAggregate) *Series {
	return df.reduce("NUnique", expr.Expr.NUnique, options)
}
