package frame

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// IsNA returns whether each value is missing.
func (df *DataFrame) IsNA() *DataFrame { return df.eachValue("IsNA", expr.Expr.IsNA) }

// NotNA returns whether each value is present.
func (df *DataFrame) NotNA() *DataFrame { return df.eachValue("NotNA", expr.Expr.NotNA) }

// subset returns the columns of opt.Subset, or else all.
func subset[Option any](df *DataFrame, options []Option) []ast.Expr {
	return ast.Columns(option.Or(options, opt.Subset(df.Columns())))
}

// DropNA drops the rows with a missing value. With opt.HowAll or opt.Thresh, it drops those with none or too few present.
func (df *DataFrame) DropNA(options ...opt.ForDropNA) *DataFrame {
	return renumbered(options, df.step("frame: DropNA", func(h *handle.Frame) error {
		all := subset(df, options)
		enough, start, combine := expr.Lit(true), expr.Expr.NotNA, expr.Expr.And
		least, counts := option.Find[opt.Thresh](options)
		if counts {
			enough, combine = expr.Lit(0), expr.Expr.Add
		} else if option.Get[opt.Gaps](options) == opt.HowAll {
			enough, combine = expr.Lit(false), expr.Expr.Or
		}
		for i, e := range all {
			if present := start(expr.Expr(e)); i == 0 && !counts {
				enough = present
			} else {
				enough = combine(enough, present)
			}
		}
		if counts {
			enough = enough.Ge(int(least))
		}
		return h.Filter(ast.Expr(enough))
	}))
}

// DropNAColumns is [DataFrame.DropNA] for columns, as dropna(axis=1). It runs the work to count their values.
func (df *DataFrame) DropNAColumns(ctx context.Context, options ...opt.ForDropNAColumns) (*DataFrame, error) {
	const call = "frame: DropNAColumns"
	names := df.Columns()
	counts := []expr.Expr{expr.Size().As(df.Schema().Unused("#size"))}
	for _, name := range names {
		counts = append(counts, expr.Col(name).Count())
	}
	t, err := df.Agg(counts...).handle().Collect(ctx)
	if err != nil {
		return nil, handle.Named(call, err)
	}
	count := func(i int) opt.Thresh { return opt.Thresh(column.Values[int64](&t.Columns[i])[0]) }
	least := count(0)
	if option.Get[opt.Gaps](options) == opt.HowAll {
		least = 1
	}
	least = option.Or(options, least)
	return df.Select(slices.DeleteFunc(names, func(name string) bool { return count(t.Schema.Index(name)) < least })...), nil
}

// FillNA replaces missing values by one Go value or expression; by a map's value for each column that it names; or by a
// Series labelled by column, such as df.Mean(). A value of the wrong type is an error only in a column that needs it.
func (df *DataFrame) FillNA(value any, options ...opt.ForFillNA) *DataFrame {
	return df.step("frame: FillNA", func(h *handle.Frame) (err error) {
		names := df.Columns()
		values := slices.Repeat([]any{value}, len(names))
		if s, ok := value.(*Series); ok {
			byColumn, err := h.ByColumn(s.handle(), names, false)
			if err != nil {
				return err
			}
			for i, e := range byColumn {
				values[i] = expr.Expr(e)
			}
		} else if m := reflect.ValueOf(value); m.Kind() == reflect.Map && m.Type().Key().Kind() == reflect.String {
			clear(values)
			schema := h.Schema()
			for name, v := range m.Seq2() {
				i, err := schema.Lookup(name.String())
				if err != nil {
					return err
				}
				values[i] = v.Interface()
			}
		}
		limit, limited := option.Find[opt.Limit](options)
		if limited && limit < 1 {
			return errors.New("the limit must be at least 1")
		}
		all := ast.Columns(names)
		for i := range all {
			e := expr.Expr(all[i])
			gap := e.IsNA()
			if limited {
				gap = gap.And(gap.CumSum().Le(int(limit)))
			}
			if values[i] != nil {
				all[i] = ast.Expr(handle.FillWhere(e, gap, values[i]))
			}
		}
		return h.Project(all)
	})
}

// FillNA replaces missing values by one Go value, or by those of a Series with the same labels.
func (s *Series) FillNA(value any, options ...opt.ForFillNA) *Series {
	return (*Series)(s.ToFrame().FillNA(expr.Lit(value), options...))
}

// occurrence counts the earlier rows with the same keys, or else the later ones.
func occurrence(keys []ast.Expr, earlier bool) expr.Expr {
	return expr.Expr(ast.Expr(expr.CumCount(opt.Ascending(earlier))).Over(ast.Over{Partition: keys}))
}

// original is true for the rows that DropDuplicates keeps.
func (df *DataFrame) original(options []opt.ForDuplicated) expr.Expr {
	keys := subset(df, options)
	switch keep := option.Get[opt.Keep](options); {
	case len(keys) == 0 || keep == opt.KeepAll:
		return expr.Lit(true)
	case keep == opt.KeepNone:
		return expr.Expr(ast.Size().Over(ast.Over{Partition: keys})).Eq(1)
	default:
		return occurrence(keys, keep == opt.KeepFirst).Eq(0)
	}
}

// Duplicated returns whether each row repeats an earlier one, in all columns or those of opt.Subset. Missing values are equal.
func (df *DataFrame) Duplicated(options ...opt.ForDuplicated) *Series {
	return (*Series)(df.step("frame: Duplicated", func(h *handle.Frame) error { return h.Become("duplicated", ast.Expr(df.original(options).Not())) }))
}

// Duplicated is [DataFrame.Duplicated].
func (s *Series) Duplicated(options ...opt.ForDuplicated) *Series {
	return s.ToFrame().Duplicated(options...).Rename(s.Name())
}

// DropDuplicates drops the rows that [DataFrame.Duplicated] marks.
func (df *DataFrame) DropDuplicates(options ...opt.ForDuplicated) *DataFrame {
	return renumbered(options, df.step("frame: DropDuplicates", func(h *handle.Frame) error { return h.Filter(ast.Expr(df.original(options))) }))
}
