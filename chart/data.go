package chart

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"

	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

// The columns of the long form, which has a row for each value to draw.
var seriesName, x, y = expr.Col("series"), expr.Col("x"), expr.Col("y")

var errNothing = errors.New("there are no values to draw")

// across returns what the horizontal axis shows, and its name and type. By default that is the levels that make no series.
func (f *figure) across() (expr.Expr, dtype.Field, error) {
	e, names := expr.Index(), []string(nil)
	for level, name := range (*handle.Frame)(f.df).LevelNames() {
		if slices.Contains(option.Get[opt.By](f.options), name) {
			continue
		} else if names = append(names, name); len(names) == 1 {
			e = expr.Level(level)
		} else {
			e = asText(e).Add(", ").Add(asText(expr.Level(level)))
		}
	}
	if column, ok := option.Find[opt.X](f.options); ok {
		e, names = expr.Col(string(column)), []string{string(column)}
	} else if names == nil {
		names = (*handle.Frame)(f.df).LevelNames()[:1]
	}
	s := f.df.Assign("x", e).Col("x")
	return e, dtype.Field{Name: strings.Join(names, ", "), Type: s.Type()}, s.Err()
}

func asText(e expr.Expr) expr.Expr { return e.AsType(dtype.String).FillNA("missing") }

// measured returns an expression of some type as finite floats, and gives an axis the ticks for them.
func measured(e expr.Expr, of dtype.Field, axis *plot.Axis) (expr.Expr, error) {
	switch t := of.Type; {
	case t.Kind() == dtype.KindDuration:
		e = e.Dt().TotalSeconds()
	case t.IsTemporal():
		if t.Zone() != "" {
			e = e.Dt().TzLocalize("")
		}
		e, axis.Tick.Marker = e.Sub(expr.Timestamp("1970-01-01")).Dt().TotalSeconds(), plot.TickerFunc(timeTicks)
	case !handle.IsNumber(t):
		return e, fmt.Errorf("%w: %q is %s, and this chart needs numbers or times there", frame.ErrType, of.Name, t)
	}
	e = e.AsType(dtype.Float64)
	return e.Mask(e.IsInf(), nil), nil
}

// drawn returns the columns to draw.
func (f *figure) drawn() ([]dtype.Field, error) {
	chosen := f.df.SelectDtypes(dtype.Type.IsNumeric).DropItems(option.Get[opt.By](f.options)...).DropItems(string(option.Get[opt.X](f.options)))
	if names, ok := option.Find[opt.Y](f.options); ok {
		chosen = f.df.Select(names...)
	} else if len(f.df.Columns()) == 1 {
		chosen = f.df
	}
	if chosen.Err() == nil && len(chosen.Columns()) == 0 {
		return nil, errors.New("no column holds numbers; name some with opt.Y")
	}
	return chosen.Schema().Fields, chosen.Err()
}

// long returns the long form with across as its x, and the names of its series. It sets up the axis of the values.
func (f *figure) long(ctx context.Context, across any, values *plot.Axis, limit int) (long *frame.DataFrame, names []string, _ error) {
	fields, err := f.drawn()
	if err != nil {
		return nil, nil, err
	}
	by := option.Get[opt.By](f.options)
	var parts []*frame.DataFrame
	for _, field := range fields {
		value, err := measured(expr.Col(field.Name), field, values)
		if err != nil {
			return nil, nil, err
		}
		name := expr.Lit(field.Name)
		for i, key := range by {
			if i == 0 && len(fields) == 1 {
				name = asText(expr.Col(key))
			} else {
				name = name.Add(", ").Add(asText(expr.Col(key)))
			}
		}
		columns := append([]ast.Expr{ast.Expr(name.As("series")), ast.Expr(expr.Lit(across).As("x")), ast.Expr(value.As("y"))}, f.rank(len(parts))...)
		parts = append(parts, (*frame.DataFrame)((*handle.Frame)(f.df).Step("chart", func(h *handle.Frame) error { return h.Project(columns) })))
	}
	if !slices.ContainsFunc(fields, func(f dtype.Field) bool { return !f.Type.IsInteger() }) {
		values.Tick.Marker = plot.TickerFunc(wholeTicks)
	}
	if len(fields) == 1 {
		values.Label.Text = fields[0].Name
	}
	long = frame.Concat(parts, opt.IgnoreIndex(true))
	order := long.Columns()[3:]
	distinct := long.GroupBy(append(slices.Clone(order), "series")...).With(opt.DropNA(false)).Size().ResetIndex()
	if names, err = series.Values[string](ctx, distinct.Col("series").Head(limit+1)); err == nil && len(names) > limit {
		err = fmt.Errorf("there are more than %d series to draw; choose fewer with opt.Y, or filter the rows", limit)
	}
	return long.Drop(order...), names, err
}

// rank returns the keys that put series in order: their column's place, and then the values of opt.By.
func (f *figure) rank(column int) []ast.Expr {
	keys := []ast.Expr{ast.Literal(column).Alias("0")}
	for i, key := range option.Get[opt.By](f.options) {
		keys = append(keys, ast.Column(key).Alias(strconv.Itoa(i+1)))
	}
	return keys
}

// extent is how many rows of a long form have a value, and the range of each axis.
type extent struct {
	N              int
	X0, X1, Y0, Y1 *float64
}

func extentOf(ctx context.Context, long *frame.DataFrame) (extent, error) {
	all, err := convert.ToStructs[extent](ctx, long.Agg(expr.Size().As("N"), x.Min().As("X0"), x.Max().As("X1"), y.Min().As("Y0"), y.Max().As("Y1")))
	if err != nil {
		return extent{}, err
	} else if all[0].X0 == nil || all[0].Y0 == nil {
		return extent{}, errNothing
	}
	return all[0], nil
}

// cell numbers the n equal parts of a range.
func cell(e expr.Expr, lo, hi float64, n int) expr.Expr {
	return e.Sub(lo).Div(cmp.Or(hi-lo, 1)).Mul(n).AsType(dtype.Int64).Clip(nil, n-1)
}

// point is a row of a long form.
type point struct {
	Series string
	X, Y   *float64
}

// pointsOf runs a long form and returns the points of each series.
func pointsOf(ctx context.Context, long *frame.DataFrame) (map[string][]point, error) {
	points, err := convert.ToStructs[point](ctx, long)
	bySeries := map[string][]point{}
	for _, p := range points {
		bySeries[p.Series] = append(bySeries[p.Series], p)
	}
	return bySeries, err
}

// list adds series i to the legend, if there is more to say than the axis does.
func (f *figure) list(names []string, i int, thumb plot.Thumbnailer) {
	by := option.Get[opt.By](f.options)
	if i == 0 && len(by) > 0 {
		f.legend = append(f.legend, legendEntry{name: strings.Join(by, ", ")})
	}
	if len(names) > 1 || len(by) > 0 {
		f.legend = append(f.legend, legendEntry{names[i], []plot.Thumbnailer{thumb}})
	}
}
