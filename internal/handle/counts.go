package handle

import (
	"errors"
	"slices"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// CountValues leaves how often each combination of some columns' values occurs in each group.
func (f *Frame) CountValues(g Grouping, names []string, options []opt.ForValueCounts) error {
	if subset, ok := option.Find[opt.Subset](options); ok {
		names = subset
	}
	if len(names) == 0 {
		return errors.New("there is no column to count the values of")
	}
	all := Grouping{Keys: slices.Concat(g.Keys, ast.Columns(names)), KeepMissing: true, Unsorted: true}
	dropsValues := bool(option.Or(options, opt.DropNA(true)))
	for i, key := range all.Keys {
		term, err := f.Bind(key)
		if err != nil {
			return err
		}
		if isValue := i >= len(g.Keys); isValue && term.Type.IsCategory() {
			all.Complete, all.Unsorted = withUnobserved, len(g.Keys) == 0 && len(names) > 1
		}
		if i < len(g.Keys) && !g.KeepMissing || i >= len(g.Keys) && dropsValues {
			all.needed = append(all.needed, i)
		}
	}
	if err := f.Aggregate(all, []ast.Expr{ast.Size().Alias("count")}); err != nil {
		return err
	}
	return f.arrangeCounts(len(g.Keys), !g.Unsorted, options)
}

func (f *Frame) arrangeCounts(keys int, byKey bool, options []opt.ForValueCounts) error {
	count, order := ast.Column("count"), []ast.Expr(nil)
	if byKey {
		order = f.Labels()[:keys]
	}
	if sorted := option.Or(options, opt.Sort(true)); bool(sorted) && bool(option.Get[opt.Ascending](options)) {
		order = append(order, count)
	} else if sorted {
		order = append(order, count.Descending())
	}
	if len(order) > 0 {
		if err := f.Sort(order); err != nil {
			return err
		}
	}
	if !option.Get[opt.Normalize](options) {
		return nil
	}
	total := ast.Expr(expr.Expr(count).Sum()).Over(ast.Over{Partition: f.Labels()[:keys]})
	share := expr.Expr(count).Div(expr.Expr(total))
	if keys > 0 {
		share = share.FillNA(0.0)
	}
	return f.Become("proportion", ast.Expr(share))
}
