package handle

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/nested"
	"github.com/quolldf/quoll/internal/govalue"
	"github.com/quolldf/quoll/opt"
)

// Answer runs an aggregate of all of f's rows and returns it as a Go value.
func Answer[T any](ctx context.Context, call string, f *Frame, aggregate ast.Expr) (answer T, _ error) {
	t, err := f.Step(call, func(next *Frame) error {
		return next.Aggregate(Grouping{}, []ast.Expr{aggregate.Readable(reflect.TypeFor[T]())})
	}).Collect(ctx)
	if err != nil {
		return answer, Named(call, err)
	}
	values, err := govalue.ToComplete[T](ctx, &t.Columns[0], aggregate.Name())
	if errors.Is(err, govalue.ErrMissing) {
		err = fmt.Errorf("%w: it has no values, too few, or only infinities that cancel; read the answer through a pointer", err)
	}
	if err != nil {
		return answer, Named(call, err)
	}
	return values[0], nil
}

// EachOf returns several aggregates of a column, each under pandas' name for it unless it has one of its own.
func EachOf(column ast.Expr, aggregates []func(expr.Expr) expr.Expr) (all []ast.Expr) {
	if len(aggregates) == 0 || slices.ContainsFunc(aggregates, func(f func(expr.Expr) expr.Expr) bool { return f == nil }) {
		return []ast.Expr{ast.Mistake(errors.New("name at least one aggregate, and none that is nil"))}
	}
	for _, aggregate := range aggregates {
		e := ast.Expr(aggregate(expr.Expr(column)))
		switch f := e.Aggregation(); {
		case e.Name() != column.Name():
		case f == nil:
			e = ast.Mistake(fmt.Errorf("an expression of %q is not just one aggregate, so name it with As", column.Name()))
		case f == agg.MaxBy || f == agg.MinBy:
			e = e.Alias("idx" + strings.ToLower(strings.TrimSuffix(f.Name, "By")))
		default:
			e = e.Alias(strings.ToLower(f.Name))
		}
		all = append(all, e)
	}
	return all
}

// Grid is several rows of expressions, with a label for each.
type Grid struct {
	// Labels is a slice of Go values.
	Labels any
	Names  []string
	// Columns has, for each name, an expression for each label.
	Columns [][]ast.Expr
}

// Add adds a column.
func (g *Grid) Add(name string, cells ...ast.Expr) {
	g.Names, g.Columns = append(g.Names, name), append(g.Columns, cells)
}

// AggregateGrid is [Frame.Aggregate] with a grid of rows for each group, whose labels become a last level.
func (f *Frame) AggregateGrid(g Grouping, grid Grid) error {
	if err := f.Aggregate(g, grid.lists()); err != nil {
		return err
	}
	return f.unfold(grid)
}

// Unfold replaces each row by those of a grid, whose labels become a last level.
func (f *Frame) Unfold(grid Grid) error {
	f.keepLabels()
	if err := f.Project(grid.lists()); err != nil {
		return err
	}
	return f.unfold(grid)
}

func (g *Grid) lists() (lists []ast.Expr) {
	for i, cells := range g.Columns {
		lists = append(lists, listOf(cells).Alias(g.Names[i]))
	}
	return lists
}

func (f *Frame) unfold(grid Grid) error {
	level, numbered := f.columns.unused("#labels"), f.Numbered()
	if err := f.Assign(level, ast.Literal(grid.Labels)); err != nil {
		return err
	}
	if reflect.ValueOf(grid.Labels).Len() == 0 {
		_ = f.Slice(0, 0) // it cannot fail
	}
	if err := f.Explode(f.columns.names, numbered); err != nil {
		return err
	}
	f.labels = append(slices.Clip(f.labels), label{term: f.columns.term(len(grid.Names))})
	return f.Drop([]string{level})
}

// listOf names two of the values if they have no type in common.
func listOf(values []ast.Expr) ast.Expr {
	if len(values) == 0 {
		return ast.Literal([]float64{})
	}
	return ast.Computed(func(_ ast.Scope, args []*fn.Term) (*fn.Term, error) {
		for i, arg := range args {
			if _, ok := fn.Common(args[0].Type, arg.Type); !ok {
				return nil, fmt.Errorf("%w: one column cannot hold both %q (%s) and %q (%s)", dtype.ErrType, values[0].Name(), args[0].Type, values[i].Name(), arg.Type)
			}
		}
		return fn.Apply(nested.ListOf, args...)
	}, values...)
}

// QuantileGrid has a row for each share and a column for each name.
func QuantileGrid(names []string, qs []float64, options []opt.ForAggregate) Grid {
	grid := Grid{Labels: append([]float64{}, qs...)}
	for _, name := range names {
		cells := make([]ast.Expr, len(qs))
		for i, q := range qs {
			cells[i] = ast.Expr(expr.Col(name).Quantile(q).With(options...))
		}
		grid.Add(name, cells...)
	}
	return grid
}
