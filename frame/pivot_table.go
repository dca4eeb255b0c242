package frame

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

var aggFuncs = map[string]func(expr.Expr) expr.Expr{
	"mean": expr.Expr.Mean, "sum": expr.Expr.Sum, "count": expr.Expr.Count, "min": expr.Expr.Min, "max": expr.Expr.Max,
	"median": expr.Expr.Median, "std": expr.Expr.Std, "var": expr.Expr.Var, "first": expr.Expr.First, "last": expr.Expr.Last,
	"nunique": expr.Expr.NUnique, "prod": expr.Expr.Prod, "any": expr.Expr.Any, "all": expr.Expr.All,
	"size": func(expr.Expr) expr.Expr { return expr.Size() },
}

// pivoting is a pivot table in the making.
type pivoting struct {
	call           string
	index, columns []string
	aggregates     []expr.Expr // under the start of their columns' names
	reads          []string
	fill           any
	margin         string // empty without margins
	keepEmpty      bool
}

// PivotTable is [DataFrame.Pivot] with opt.AggFunc of the rows of each cell, by default their mean. Rows with a missing key
// are left out, and so are rows and columns without any answer. For other aggregates use GroupBy, Agg and Unstack.
// opt.Margins(true) adds a last row and column over all complete rows; the labels are then text.
func (df *DataFrame) PivotTable(ctx context.Context, options ...opt.ForPivotTable) (*DataFrame, error) {
	p := newPivoting("frame: PivotTable", options)
	p.index, p.columns = option.Get[opt.Index](options), option.Get[opt.Columns](options)
	values, named := option.Find[opt.Values](options)
	if !named {
		values = without(df.Columns(), p.index, p.columns)
	}
	err := p.aggregate(slices.Sorted(slices.Values(values)), option.Or(options, opt.AggFunc{"mean"}), named && len(values) == 1 && p.columns != nil)
	return p.table(ctx, df.failing(p.call, err))
}

func newPivoting[Option any](call string, options []Option) *pivoting {
	p := &pivoting{call: call, fill: option.Get[opt.Fill](options).Value}
	if option.Get[opt.Margins](options) {
		p.margin = string(option.Or(options, opt.MarginsName("All")))
	}
	return p
}

func (p *pivoting) aggregate(values []string, functions opt.AggFunc, bare bool) error {
	if slices.Equal(functions, opt.AggFunc{"size"}) && (len(values) == 0 || !bare) {
		p.aggregates = []expr.Expr{expr.Size().As(map[bool]string{true: "size"}[p.columns == nil])}
		return nil
	}
	for _, function := range functions {
		f := aggFuncs[function]
		if f == nil {
			return fmt.Errorf("there is no aggregate %q (have %s)", function, strings.Join(slices.Sorted(maps.Keys(aggFuncs)), ", "))
		}
		for _, value := range values {
			var name []string
			if len(functions) > 1 {
				name = append(name, function)
			}
			if !bare {
				name = append(name, value)
			}
			p.aggregates = append(p.aggregates, f(expr.Col(value)).As(strings.Join(name, "_")))
		}
	}
	if p.reads = values; p.aggregates == nil {
		return errors.New("there are no values to aggregate")
	}
	return nil
}

func (p *pivoting) table(ctx context.Context, df *DataFrame) (*DataFrame, error) {
	if len(p.index) == 0 && len(p.columns) > 0 {
		across := *p
		across.index, across.columns = p.columns, nil
		for i, e := range across.aggregates {
			if ast.Expr(e).Name() == "" && p.reads != nil {
				across.aggregates[i] = e.As(p.reads[0])
			}
		}
		table, err := across.table(ctx, df)
		if err != nil {
			return nil, err
		}
		return table.Transpose(ctx)
	}
	keys := slices.Concat(p.index, p.columns)
	table, err := p.widen(ctx, p.grouped(df, keys))
	if err == nil && p.fill != nil {
		table = table.FillNA(p.fill)
	}
	if err == nil && p.margin != "" {
		table, err = p.withMargins(ctx, table, df.DropNA(opt.Subset(slices.Concat(keys, p.reads))))
	}
	if err == nil && !p.keepEmpty {
		table, err = table.DropNAColumns(ctx, opt.HowAll)
	}
	return table, handle.Named(p.call, err)
}

func (p *pivoting) grouped(df *DataFrame, keys []string) *DataFrame {
	return df.step(p.call, func(h *handle.Frame) error {
		if len(p.index) == 0 {
			return errors.New("name the keys with opt.Index or opt.Columns")
		}
		return h.Aggregate(handle.Grouping{Keys: ast.Columns(keys)}, handle.Exprs(p.aggregates))
	}).DropNA(opt.HowAll)
}

func (p *pivoting) widen(ctx context.Context, groups *DataFrame) (*DataFrame, error) {
	if p.columns == nil {
		return groups.Compute(ctx)
	}
	return groups.unstack(ctx, p.call, slices.Equal(groups.Columns(), []string{""}), []opt.ForUnstack{opt.Level(p.columns)})
}

func (p *pivoting) withMargins(ctx context.Context, table, complete *DataFrame) (*DataFrame, error) {
	last := make([]expr.Expr, len(p.index))
	asText := make([]expr.Expr, len(p.index))
	for i, name := range p.index {
		last[i], asText[i] = expr.Lit(map[int]string{0: p.margin}[i]).As(name), expr.Level(i).AsType(dtype.String)
	}
	total := p.grouped(complete, nil).SetIndexBy(last...)
	if p.columns == nil {
		return Concat([]*DataFrame{table.SetIndexBy(asText...), total}).Compute(ctx)
	}
	byColumn := p.grouped(complete, p.columns)
	row, err := p.widen(ctx, byColumn.SetIndexBy(append(last, expr.Cols(p.columns...)...)...))
	if err != nil {
		return nil, err
	}
	byRow, width := p.grouped(complete, p.index), len(table.Columns())/len(p.aggregates)
	for i, name := range slices.Backward(total.Columns()) {
		margin := strings.TrimPrefix(name+"_", "_") + p.margin
		table, row = table.Insert((i+1)*width, margin, byRow.Col(name)), row.Assign(margin, total.Col(name))
	}
	return Concat([]*DataFrame{table.SetIndexBy(asText...), row}).Compute(ctx)
}

// Crosstab runs the work and counts the rows for each value of index and of columns. With opt.Normalize(true) the counts become
// shares of all rows; or, with opt.AlongColumns, of their row; or, with opt.AlongRows, of their column.
// For several keys or other aggregates use [DataFrame.PivotTable].
func Crosstab(ctx context.Context, index, columns *Series, options ...opt.ForCrosstab) (*DataFrame, error) {
	p := newPivoting("frame: Crosstab", options)
	p.index, p.columns, p.fill, p.keepEmpty = []string{"index"}, []string{"columns"}, 0, true
	p.aggregates = []expr.Expr{expr.Size().As("")}
	pairs := Concat([]*DataFrame{index.Rename("index").ToFrame(), columns.Rename("columns").ToFrame()}, opt.AlongColumns, opt.Inner)
	table, err := p.table(ctx, pairs)
	if err != nil {
		return nil, err
	}
	if table = table.RenameAxis(index.Name()); option.Get[opt.Normalize](options) {
		table = p.shares(table, options)
	}
	return table, table.Err()
}

// shares divides counts by their totals. As in pandas, the margin that would then be all ones is left out.
func (p *pivoting) shares(counts *DataFrame, options []opt.ForCrosstab) *DataFrame {
	axis, along := option.Find[opt.Axis](options)
	inRow, counted := expr.Lit(0), expr.Lit(true)
	for _, e := range expr.Cols(without(counts.Columns(), []string{p.margin})...) {
		inRow = inRow.Add(e)
	}
	if p.margin != "" {
		counted = expr.Position().Lt(expr.Size().Sub(1))
	}
	switch {
	case !along:
		return counts.Div(expr.When(counted).Then(inRow).Otherwise(0).Sum())
	case axis == opt.AlongColumns:
		return counts.Div(inRow).DropItems(p.margin)
	}
	return counts.Filter(counted).Transform(func(e expr.Expr) expr.Expr { return e.Div(e.Sum()) })
}
