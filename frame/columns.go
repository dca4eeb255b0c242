package frame

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

var errNilFunction = errors.New("the function is nil")

// Drop returns the frame without the named columns. [DataFrame.DropLabels] drops rows.
func (df *DataFrame) Drop(names ...string) *DataFrame {
	return df.step("frame: Drop", func(h *handle.Frame) error { return h.Drop(names) })
}

// DropItems is [DataFrame.Drop] for names that need not exist.
func (df *DataFrame) DropItems(names ...string) *DataFrame { return df.Drop(df.existing(names)...) }

// SelectItems is [DataFrame.Select] for names that need not exist.
func (df *DataFrame) SelectItems(names ...string) *DataFrame { return df.Select(df.existing(names)...) }

func (df *DataFrame) existing(names []string) []string {
	schema := df.Schema()
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return schema.Index(name) < 0 })
}

// SelectFunc returns the columns for which keep is true.
func (df *DataFrame) SelectFunc(keep func(dtype.Field) bool) *DataFrame {
	return df.step("frame: SelectFunc", func(h *handle.Frame) error {
		if keep == nil {
			return errNilFunction
		}
		return h.Select(dtype.NewSchema(slices.DeleteFunc(h.Schema().Fields, func(f dtype.Field) bool { return !keep(f) })...).Names())
	})
}

// SelectDtypes returns the columns whose type passes any of the tests, such as dtype.Type.IsNumeric or dtype.Bool.Is.
func (df *DataFrame) SelectDtypes(tests ...func(dtype.Type) bool) *DataFrame {
	return df.SelectFunc(func(f dtype.Field) bool {
		return slices.ContainsFunc(tests, func(test func(dtype.Type) bool) bool { return test != nil && test(f.Type) })
	})
}

// DropDtypes returns the columns that [DataFrame.SelectDtypes] leaves out.
func (df *DataFrame) DropDtypes(tests ...func(dtype.Type) bool) *DataFrame {
	return df.Drop(df.SelectDtypes(tests...).Columns()...)
}

// SelectLike returns the columns whose names contain some text.
func (df *DataFrame) SelectLike(part string) *DataFrame {
	return df.SelectFunc(func(f dtype.Field) bool { return strings.Contains(f.Name, part) })
}

// SelectRegex returns the columns whose names contain a match of a regular expression.
func (df *DataFrame) SelectRegex(pattern string) *DataFrame {
	re, err := regexp.Compile(pattern)
	return df.failing("frame: SelectRegex", err).SelectFunc(func(f dtype.Field) bool { return re.MatchString(f.Name) })
}

// failing returns df, or a frame with err as the mistake of a call.
func (df *DataFrame) failing(call string, err error) *DataFrame {
	return df.step(call, func(*handle.Frame) error { return err })
}

// ReindexColumns returns the named columns, in that order. Those that do not exist are missing floats, or opt.FillValue.
func (df *DataFrame) ReindexColumns(names []string, options ...opt.ForReindexColumns) *DataFrame {
	return df.step("frame: ReindexColumns", func(h *handle.Frame) error {
		all, schema := ast.Columns(names), h.Schema()
		for i, name := range names {
			if schema.Index(name) < 0 {
				all[i] = ast.Expr(expr.Lit(option.Or(options, opt.FillValue(math.NaN())).Value).As(name))
			}
		}
		return h.Project(all)
	})
}

// Rename gives columns new names. An old name that does not exist is an error, unless given opt.Ignore.
func (df *DataFrame) Rename(names map[string]string, options ...opt.ForRename) *DataFrame {
	return df.step("frame: Rename", func(h *handle.Frame) error {
		renamed, schema := df.Columns(), h.Schema()
		for _, old := range slices.Sorted(maps.Keys(names)) {
			if i, err := schema.Lookup(old); err == nil {
				renamed[i] = names[old]
			} else if option.Get[opt.Errors](options) != opt.Ignore {
				return err
			}
		}
		return h.Name(renamed)
	})
}

// RenameFunc gives each column the name that a function makes of its old one, such as strings.ToLower.
func (df *DataFrame) RenameFunc(rename func(string) string) *DataFrame {
	return df.step("frame: RenameFunc", func(h *handle.Frame) error {
		if rename == nil {
			return errNilFunction
		}
		names := df.Columns()
		for i := range names {
			names[i] = rename(names[i])
		}
		return h.Name(names)
	})
}

// AddPrefix puts text before each column's name.
func (df *DataFrame) AddPrefix(prefix string) *DataFrame {
	return df.RenameFunc(func(name string) string { return prefix + name })
}

// AddSuffix puts text after each column's name.
func (df *DataFrame) AddSuffix(suffix string) *DataFrame {
	return df.RenameFunc(func(name string) string { return name + suffix })
}

// SetColumns names all columns anew. It is pandas' df.columns = ....
func (df *DataFrame) SetColumns(names ...string) *DataFrame {
	return df.step("frame: SetColumns", func(h *handle.Frame) error { return h.Name(slices.Clone(names)) })
}

// Insert is [DataFrame.Assign] for a new column at a position.
func (df *DataFrame) Insert(position int, name string, value any) *DataFrame {
	return df.step("frame: Insert", func(h *handle.Frame) error {
		all := ast.Columns(df.Columns())
		if position < 0 || position > len(all) {
			return fmt.Errorf("position %d is outside 0 to %d", position, len(all))
		}
		return h.Project(slices.Insert(all, position, eachRow(value).Alias(name)))
	})
}

// AssignWhere is [DataFrame.Assign] for the rows where condition is true, as df.loc[condition, name] = value.
// The other rows keep their value, which in a new column is missing.
func (df *DataFrame) AssignWhere(condition expr.Expr, name string, value any) *DataFrame {
	return df.step("frame: AssignWhere", func(h *handle.Frame) error {
		var old any
		if h.Has(name) {
			old = expr.Col(name)
		}
		return h.Assign(name, ast.Expr(expr.When(condition).Then(value).Otherwise(old)))
	})
}

// AsType is [expr.Expr.AsType] for some columns.
func (df *DataFrame) AsType(types map[string]dtype.Type) *DataFrame {
	return df.failing("frame: AsType", lacking(df, types)).each("frame: AsType", func(f dtype.Field, e expr.Expr) expr.Expr {
		if t, ok := types[f.Name]; ok {
			return e.AsType(t)
		}
		return e
	})
}

// lacking returns the error for the first key that is no column.
func lacking[V any](df *DataFrame, byName map[string]V) error {
	schema := df.Schema()
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		if _, err := schema.Lookup(name); err != nil {
			return err
		}
	}
	return nil
}

// AsType is [expr.Expr.AsType].
func (s *Series) AsType(t dtype.Type) *Series {
	return (*Series)(s.ToFrame().AsType(map[string]dtype.Type{s.Name(): t}))
}

// Pipe returns what a function makes of df, so that steps of your own read as part of a chain.
func (df *DataFrame) Pipe(step func(*DataFrame) *DataFrame) *DataFrame {
	if step == nil || df.Err() != nil {
		return df.failing("frame: Pipe", errNilFunction)
	}
	return step(df)
}

// Pipe is [DataFrame.Pipe].
func (s *Series) Pipe(step func(*Series) *Series) *Series {
	if step == nil || s.Err() != nil {
		return (*Series)(s.ToFrame().Pipe(nil))
	}
	return step(s)
}
