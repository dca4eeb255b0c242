package frame

import (
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/pyexpr"
	"github.com/quolldf/quoll/opt"
)

// Query is [DataFrame.Filter] for a condition in pandas' syntax:
//
//	df.Query("0 < qty <= @most & shop in ['north', 'east']", opt.Locals{"most": 10})
//
// A name is a column, an index level or index, and stands in backticks if it is not one word. & and | bind as loosely as and and or.
// There are NumPy's functions, and pandas' commonest methods, those of str and dt among them. Give users' values
// with opt.Locals, where they are never read as syntax.
func (df *DataFrame) Query(condition string, options ...opt.ForQuery) *DataFrame {
	return df.step("frame: Query", func(h *handle.Frame) error {
		e, err := pyexpr.Expression(condition, option.Get[opt.Locals](options))
		if err != nil {
			return err
		}
		return h.Filter(ast.Expr(e))
	})
}

// Eval is [DataFrame.Assign] for lines such as "total = qty * price", in the syntax of [DataFrame.Query]. Each sees the earlier ones.
func (df *DataFrame) Eval(assignments string, options ...opt.ForQuery) *DataFrame {
	return df.step("frame: Eval", func(h *handle.Frame) error {
		lines, err := pyexpr.Assignments(assignments, option.Get[opt.Locals](options))
		for i := 0; err == nil && i < len(lines); i++ {
			err = h.Assign(lines[i].Name, ast.Expr(lines[i].Value))
		}
		return err
	})
}

// EvalSeries returns the values of an expression in the syntax of [DataFrame.Query].
func (df *DataFrame) EvalSeries(expression string, options ...opt.ForQuery) *Series {
	return asSeries(df.handle().Step("frame: EvalSeries", func(h *handle.Frame) error {
		e, err := pyexpr.Expression(expression, option.Get[opt.Locals](options))
		if err != nil {
			return err
		}
		return h.Become(ast.Expr(e).Name(), ast.Expr(e))
	}))
}
