package frame

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// without returns the names that none of the lists has.
func without(names []string, lists ...[]string) []string {
	taken := map[string]bool{}
	for _, name := range slices.Concat(lists...) {
		taken[name] = true
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return taken[name] })
}

// Melt returns a row for each value of opt.ValueVars, column after column, beside opt.IDVars and the column's name.
// By default it takes all other columns, and calls the two that it makes "variable" and "value".
func (df *DataFrame) Melt(options ...opt.ForMelt) *DataFrame {
	return df.step("frame: Melt", func(h *handle.Frame) error {
		ids := option.Get[opt.IDVars](options)
		variable, value := string(option.Or(options, opt.VarName("variable"))), string(option.Or(options, opt.ValueName("value")))
		var parts []*handle.Frame
		part := func(rows int, name string, values ast.Expr) {
			parts = append(parts, h.Step("frame: Melt", func(part *handle.Frame) error {
				if rows == 0 {
					_ = part.Slice(0, 0) // it cannot fail
				}
				return part.Project(append(ast.Columns(ids), ast.Literal(name).Alias(variable), values.Alias(value)))
			}))
		}
		names := without(option.Or(options, opt.ValueVars(df.Columns())), ids)
		if err := h.CheckCommonType(names); err != nil {
			return err
		}
		for _, name := range names {
			part(End, name, ast.Column(name))
		}
		if parts == nil {
			part(0, "", ast.Literal(nil))
		}
		if err := parts[0].Err(); err != nil {
			return err
		}
		melted, err := handle.Below(parts, parts[0].Schema().Names(), bool(option.Or(options, opt.IgnoreIndex(true))))
		if err == nil {
			*h = *melted
		}
		return err
	})
}

// Stack returns each row's values in turn, as a Series called "value" whose last level of labels has the columns' names.
// The columns need a common type. Missing values stay, unless given opt.DropNA(true).
func (df *DataFrame) Stack(options ...opt.ForStack) *Series {
	stacked := (*Series)(df.step("frame: Stack", func(h *handle.Frame) error { return h.Stack("value") }))
	if option.Get[opt.DropNA](options) {
		return stacked.DropNA()
	}
	return stacked
}

// Unstack runs the work and turns the last level of labels, or those of opt.Level, into columns called COLUMN_LABEL.
// Rows and columns come sorted. A cell that no row gives is missing, or opt.FillValue.
func (df *DataFrame) Unstack(ctx context.Context, options ...opt.ForUnstack) (*DataFrame, error) {
	return df.unstack(ctx, "frame: Unstack", false, options)
}

// Unstack is [DataFrame.Unstack] with columns that are called by the label alone.
func (s *Series) Unstack(ctx context.Context, options ...opt.ForUnstack) (*DataFrame, error) {
	return s.ToFrame().unstack(ctx, "frame: Unstack", true, options)
}

func (df *DataFrame) unstack(ctx context.Context, call string, bare bool, options []opt.ForUnstack) (_ *DataFrame, err error) {
	h, how := df.handle(), handle.Widening{Bare: bare, Fill: option.Get[opt.Fill](options).Value, Unsorted: !bool(option.Or(options, opt.Sort(true)))}
	if err = df.Err(); err == nil {
		how.Levels, err = chosenLevels(h, options, []int{h.Depth() - 1})
	}
	if err == nil && len(how.Levels) == 0 {
		err = errors.New("name at least one level")
	}
	if err == nil {
		h, err = h.Unstack(ctx, how)
	}
	if err != nil {
		return nil, handle.Named(call, err)
	}
	return asFrame(h), nil
}

// Pivot runs the work and returns a row for each value of opt.Index, or else each label, and a column for each value of opt.Columns.
// The cells come from opt.Values. With several of those, or by default all other columns, the new ones are called VALUE_KEY.
// Two rows for one cell are an error; [DataFrame.PivotTable] aggregates them.
func (df *DataFrame) Pivot(ctx context.Context, options ...opt.ForPivot) (*DataFrame, error) {
	const call = "frame: Pivot"
	index, columns, values := option.Get[opt.Index](options), option.Get[opt.Columns](options), option.Get[opt.Values](options)
	bare := len(values) == 1
	if values == nil {
		values = without(df.Columns(), index, columns)
	}
	return df.step(call, func(h *handle.Frame) error {
		labels := ast.Columns(index)
		if len(columns) == 0 {
			return errors.New("name the keys of the new columns with opt.Columns")
		} else if index == nil {
			labels = h.LevelExprs()
		}
		return cmp.Or(h.SetLabels(append(labels, ast.Columns(columns)...)), h.Select(values))
	}).unstack(ctx, call, bare, []opt.ForUnstack{opt.Level(columns)})
}

// Transpose runs the work and returns a row for each column and a column for each row, which its labels name.
// The columns need a common type.
func (df *DataFrame) Transpose(ctx context.Context) (*DataFrame, error) {
	const call = "frame: Transpose"
	if empty, err := df.Empty(ctx); err != nil {
		return nil, handle.Named(call, err)
	} else if empty {
		return df.transposeEmpty(ctx)
	}
	levels := opt.Level(make([]string, df.handle().Depth()))
	for i := range levels {
		levels[i] = "level_" + strconv.Itoa(i)
	}
	return df.step(call, func(h *handle.Frame) error {
		const repeats = call + ": column names must be unique, but two rows have the label"
		return cmp.Or(h.Filter(handle.Require(occurrence(h.Labels(), true).Eq(0), repeats, h.Labels()...)), h.NameLevels(levels), h.Stack("value"))
	}).unstack(ctx, call, true, []opt.ForUnstack{levels, opt.Sort(false)})
}

func (df *DataFrame) transposeEmpty(ctx context.Context) (*DataFrame, error) {
	h := new(*df.handle())
	_, names, err := h.Distinct(ctx, h.Labels(), true, handle.MaxColumns)
	if err != nil {
		return nil, handle.Named("frame: Transpose", err)
	}
	return asFrame(h.Near(handle.OfValues("", df.Columns()))).SetIndexBy(expr.Col("")).Select().ReindexColumns(names), nil
}

// GetDummies runs the work and replaces each column of text or categories, or those of opt.Columns, by a boolean column
// for each of its values, called COLUMN_VALUE. The new columns come last, and in order of value.
func (df *DataFrame) GetDummies(ctx context.Context, options ...opt.ForGetDummies) (*DataFrame, error) {
	names := option.Or(options, opt.Columns(df.SelectDtypes(dtype.String.Is, dtype.Type.IsCategory).Columns()))
	prefixes := option.Or(options, opt.Prefix(names))
	if len(prefixes) == 1 {
		prefixes = slices.Repeat(prefixes, len(names))
	}
	out := df.step("frame: GetDummies", func(h *handle.Frame) error {
		if len(prefixes) != len(names) {
			return fmt.Errorf("there are %d prefixes for %d columns", len(prefixes), len(names))
		}
		all := ast.Columns(without(df.Columns(), names))
		for i, name := range names {
			dummies, err := dummiesOf(ctx, df.Col(name), prefixes[i], options)
			if err != nil {
				return err
			}
			all = append(all, dummies...)
		}
		return h.Project(all)
	})
	if out.Err() != nil {
		return nil, out.Err()
	}
	return out, nil
}

// GetDummies is [DataFrame.GetDummies] with columns that are called by the value alone, unless given opt.Prefix.
func (s *Series) GetDummies(ctx context.Context, options ...opt.ForGetDummies) (*DataFrame, error) {
	return s.ToFrame().GetDummies(ctx, append([]opt.ForGetDummies{opt.Columns{s.Name()}, opt.Prefix{""}}, options...)...)
}

func dummiesOf(ctx context.Context, s *Series, prefix string, options []opt.ForGetDummies) (all []ast.Expr, _ error) {
	if err := s.Err(); err != nil {
		return nil, err
	}
	if prefix != "" {
		prefix += string(option.Or(options, opt.PrefixSep("_")))
	}
	e := expr.Col(s.Name())
	add := func(name string, holds expr.Expr) {
		all = append(all, ast.Expr(holds.AsType(dtype.Type(option.Or(options, opt.DType(dtype.Bool)))).As(prefix+name)))
	}
	for _, name := range s.Type().Categories() {
		add(name, e.Eq(name))
	}
	if !s.Type().IsCategory() {
		keys, names, err := s.DropNA().handle().Distinct(ctx, []ast.Expr{ast.Expr(e)}, false, handle.MaxColumns)
		if err != nil {
			return nil, err
		}
		for i, name := range names {
			add(name, e.Eq(expr.Expr(ast.Bound("", fn.Literal(keys.Columns[0].Slice(i, i+1))))))
		}
	}
	if option.Get[opt.DummyNA](options) {
		add("nan", e.IsNA())
	}
	if option.Get[opt.DropFirst](options) && len(all) > 0 {
		all = all[1:]
	}
	return all, nil
}
