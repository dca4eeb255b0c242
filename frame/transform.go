package frame

import (
	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
)

// Col returns one column.
func (df *DataFrame) Col(name string) *Series {
	return (*Series)(df.step("frame: Col", func(h *handle.Frame) error { return h.Select([]string{name}) }))
}

// Select returns the named columns, in that order.
func (df *DataFrame) Select(names ...string) *DataFrame {
	return df.step("frame: Select", func(h *handle.Frame) error { return h.Select(names) })
}

// Assign replaces the column of that name, or adds it at the end. The value is an expression;
// a Series, aligned by label; a Go slice with a value for each row; or one Go value for all rows.
func (df *DataFrame) Assign(name string, value any) *DataFrame {
	return df.step("frame: Assign", func(h *handle.Frame) error { return h.Assign(name, eachRow(value)) })
}

// each replaces every column by what change makes of it.
func (df *DataFrame) each(call string, change func(dtype.Field, expr.Expr) expr.Expr) *DataFrame {
	return df.step(call, func(h *handle.Frame) error {
		fields := h.Schema().Fields
		all := make([]ast.Expr, len(fields))
		for i, f := range fields {
			all[i] = ast.Expr(change(f, expr.Col(f.Name)).As(f.Name))
		}
		return h.Project(all)
	})
}

// Transform replaces every column by an expression of it, such as expr.Expr.Abs.
func (df *DataFrame) Transform(change func(expr.Expr) expr.Expr) *DataFrame {
	return df.each("frame: Transform", func(_ dtype.Field, e expr.Expr) expr.Expr {
		if change == nil {
			return expr.Expr{}
		}
		return change(e)
	})
}

// Filter returns the rows where condition is true, with their labels.
func (df *DataFrame) Filter(condition expr.Expr) *DataFrame {
	return df.step("frame: Filter", func(h *handle.Frame) error { return h.Filter(ast.Expr(condition)) })
}

// Head returns the first n rows, or all but the last -n.
func (df *DataFrame) Head(n int) *DataFrame {
	return df.step("frame: Head", func(h *handle.Frame) error { return h.Slice(0, n) })
}

// Tail returns the last n rows, or all but the first -n.
func (df *DataFrame) Tail(n int) *DataFrame {
	return df.step("frame: Tail", func(h *handle.Frame) error {
		if n == 0 {
			return h.Slice(0, 0)
		}
		return h.Slice(-max(n, -plan.End), plan.End)
	})
}

// SortValues sorts by columns or index levels, each rising with missing values last. Rows that tie keep their order.
func (df *DataFrame) SortValues(names ...string) *DataFrame {
	return df.step("frame: SortValues", func(h *handle.Frame) error { return h.Sort(ast.Columns(names)) })
}

// SortBy is [DataFrame.SortValues] for expressions, which may end in Desc and NAFirst.
func (df *DataFrame) SortBy(keys ...expr.Expr) *DataFrame {
	return df.step("frame: SortBy", func(h *handle.Frame) error { return h.Sort(handle.Exprs(keys)) })
}
