package lower

import (
	"math"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/maths"
)

func numberFunctions() map[string]function {
	all := map[string]function{
		"abs": {1, 1, func(c site) *fn.Term {
			if isDuration(c.args[0].Type) {
				return c.do(fn.Abs, c.args[0])
			}
			return c.do(fn.Abs, c.number(0))
		}},
		"sign signum":  {1, 1, func(c site) *fn.Term { return c.do(maths.Sign, c.number(0)) }},
		"round":        rounding(maths.RoundAway),
		"bround":       rounding(maths.Round),
		"floor":        rounding(maths.Floor),
		"ceil ceiling": rounding(maths.Ceil),
		"trunc": {1, 2, func(c site) *fn.Term {
			if len(c.args) == 2 && c.args[1].Type == dtype.String {
				return fn.Converted(c.truncated(c.date(0), 1), dtype.Date)
			}
			return rounding(maths.Trunc).build(c)
		}},
		"mod": {2, 2, func(c site) *fn.Term { return c.arithmetic(c.Span, "%", c.number(0), c.number(1)) }},
		"pow power": {2, 2, func(c site) *fn.Term {
			both := call(fn.And, call(fn.NotNA, c.args[0]), call(fn.NotNA, c.args[1])) // or 1 to the power of null would be 1
			return when(both, c.do(fn.Pow, c.float(0), c.float(1)))
		}},
		"log": {1, 2, func(c site) *fn.Term {
			if len(c.args) == 1 {
				return c.logarithm(maths.Log, 0)
			}
			return c.arithmetic(c.Span, "/", c.logarithm(maths.Log, 1), c.logarithm(maths.Log, 0))
		}},
		"atan2":   {2, 2, func(c site) *fn.Term { return c.do(maths.ArcTan2, c.float(0), c.float(1)) }},
		"degrees": {1, 1, func(c site) *fn.Term { return c.do(fn.Mul, c.float(0), float(180/math.Pi)) }},
		"radians": {1, 1, func(c site) *fn.Term { return c.do(fn.Mul, c.float(0), float(math.Pi/180)) }},
		"pi":      {0, 0, func(site) *fn.Term { return float(math.Pi) }},
	}
	for name, f := range map[string]*fn.Func{"ln": maths.Log, "log2": maths.Log2, "log10": maths.Log10} {
		all[name] = function{1, 1, func(c site) *fn.Term { return c.logarithm(f, 0) }}
	}
	for name, f := range map[string]*fn.Func{
		"sqrt": maths.Sqrt, "cbrt": maths.Cbrt, "exp": maths.Exp, "sin": maths.Sin, "cos": maths.Cos, "tan": maths.Tan,
		"asin": maths.ArcSin, "acos": maths.ArcCos, "atan": maths.ArcTan, "sinh": maths.Sinh, "cosh": maths.Cosh, "tanh": maths.Tanh,
	} {
		all[name] = function{1, 1, func(c site) *fn.Term { return c.do(f, c.float(0)) }}
	}
	return all
}

func rounding(f *fn.Func) function {
	return function{1, 2, func(c site) *fn.Term {
		if len(c.args) == 1 {
			return c.do(f, c.number(0))
		}
		return c.do(f, c.number(0), integer(c.wholeNumber(c.Span, "the number of places", c.args[1])))
	}}
}

// logarithm is null for zero too.
func (c site) logarithm(f *fn.Func, arg int) *fn.Term { return c.do(f, c.nonZero(c.float(arg))) }
