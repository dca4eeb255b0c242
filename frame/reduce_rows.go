package frame

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// rowFunctions are the aggregates that have a function of one row's values, which keeps the frame's rows as they are.
var rowFunctions = map[string]func(...expr.Expr) expr.Expr{
	"Count": expr.RowCount, "Sum": expr.RowSum, "Prod": expr.RowProd, "Mean": expr.RowMean, "Median": expr.RowMedian,
	"Std": expr.RowStd, "Var": expr.RowVar, "Min": expr.RowMin, "Max": expr.RowMax, "Any": expr.Any, "All": expr.All,
	"IdxMin": nameOf(expr.RowMin), "IdxMax": nameOf(expr.RowMax),
}

// nameOf returns the function that names the first column whose value is the one picked.
func nameOf(pick func(...expr.Expr) expr.Expr) func(...expr.Expr) expr.Expr {
	return func(columns ...expr.Expr) expr.Expr {
		picked, names := pick(columns...), make([]any, len(columns))
		for i, c := range columns {
			names[i] = expr.When(c.Eq(picked)).Then(ast.Expr(c).Name()).Otherwise(nil)
		}
		return expr.Coalesce(names...)
	}
}

// reduceRows leaves an aggregate of each row's values in some columns.
func reduceRows(h *handle.Frame, call string, names []string, aggregate func(expr.Expr) expr.Expr, options []opt.ForAggregate) error {
	if len(names) == 0 {
		return errors.New("there is no column to work along")
	}
	columns, name := make([]expr.Expr, len(names)), strings.ToLower(call)
	for i, name := range names {
		columns[i] = expr.Col(name)
	}
	fewest, others := int(option.Get[opt.MinCount](options)), option.Without[opt.MinCount](options)
	if call != "Any" && call != "All" && call != "Count" {
		if others = option.Without[opt.SkipNA](others); !option.Or(options, opt.SkipNA(true)) {
			fewest = max(fewest, len(names))
		}
	}
	across := rowFunctions[call]
	if across == nil || len(others) > 0 {
		return reduceStacked(h, names, ast.Expr(aggregate(expr.Col(name)).With(options...).As(name)))
	}
	answer := across(columns...)
	if fewest > 0 {
		answer = expr.When(expr.RowCount(columns...).Ge(fewest)).Then(answer).Otherwise(nil)
	}
	return h.Become(name, ast.Expr(answer))
}

// reduceStacked makes a group of each row's values, under the aggregate's name.
func reduceStacked(h *handle.Frame, names []string, aggregate ast.Expr) error {
	grid, levels := handle.Grid{Labels: names}, h.LevelNames()
	grid.Add(aggregate.Name(), ast.Columns(names)...)
	keys := append([]ast.Expr{h.Position()}, h.Labels()...)
	for i := range keys {
		keys[i] = keys[i].Alias("#level" + strconv.Itoa(i))
	}
	if err := cmp.Or(h.SetLabels(keys), h.Unfold(grid)); err != nil {
		return err
	}
	if err := h.Aggregate(handle.Grouping{Keys: h.Labels()[:len(keys)], KeepMissing: true}, []ast.Expr{aggregate}); err != nil {
		return err
	}
	h.KeepLevels(h.OtherLevels([]int{0}))
	return h.NameLevels(levels)
}
