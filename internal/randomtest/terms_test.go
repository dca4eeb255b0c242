package randomtest

import (
	"fmt"
	"math"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
)

// term is one expression twice over.
type term struct {
	field
	expr  expr.Expr
	value func(row []any) any
}

// usable returns the columns and named levels that pass a test and that answers may depend on.
func (t table) usable(test func(field) bool) (positions []int) {
	for i, f := range t.fields {
		if f.name != "" && !f.fuzzy && test(f) {
			positions = append(positions, i)
		}
	}
	return positions
}

func anyField(field) bool { return true }

func (g *generator) literal(k kind, small bool) term {
	for {
		if s := oneOf(g, shapes...); s.kind == k && (s.small || !small) {
			value := s.draw(g.IntN(6))
			if f, ok := value.(float64); ok && f == math.Trunc(f) {
				value = f + 0.5 // a whole float beside integers stays an integer
			}
			return term{s.field, expr.Lit(value), func([]any) any { return value }}
		}
	}
}

func (g *generator) leaf(t table, k kind, small bool) term {
	columns := t.usable(func(f field) bool { return f.kind == k && (f.small || !small) })
	if len(columns) == 0 || g.chance(25) {
		return g.literal(k, small)
	}
	i := oneOf(g, columns...)
	return term{t.fields[i], expr.Col(t.fields[i].name), func(row []any) any { return row[i] }}
}

var operators = map[string]func(expr.Expr, any) expr.Expr{
	"+": expr.Expr.Add, "-": expr.Expr.Sub, "*": expr.Expr.Mul, "/": expr.Expr.Div, "//": expr.Expr.FloorDiv, "%": expr.Expr.Mod,
	"==": expr.Expr.Eq, "!=": expr.Expr.Ne, "<": expr.Expr.Lt, "<=": expr.Expr.Le, ">": expr.Expr.Gt, ">=": expr.Expr.Ge,
	"&": expr.Expr.And, "|": expr.Expr.Or, "^": expr.Expr.Xor,
}

func binary(k kind, op string, a, b term, apply func(op string, a, b any) any) term {
	return term{field{kind: k}, operators[op](a.expr, b.expr), func(row []any) any { return apply(op, a.value(row), b.value(row)) }}
}

// strict applies change to present values only.
func strict(k kind, e expr.Expr, a term, change func(v any) any) term {
	return term{field{kind: k}, e, func(row []any) any {
		if v := a.value(row); v != nil {
			return change(v)
		}
		return nil
	}}
}

func (g *generator) term(t table, k kind, depth int) term {
	if depth == 0 || g.chance(15) {
		return g.leaf(t, k, false)
	}
	a, b := g.term(t, k, depth-1), g.term(t, k, depth-1)
	switch g.IntN(6) {
	case 0:
		condition := g.term(t, boolean, depth-1)
		if g.chance(30) {
			b = term{b.field, expr.Lit(nil), func([]any) any { return nil }}
		}
		return term{field{kind: k}, expr.When(condition.expr).Then(a.expr).Otherwise(b.expr), func(row []any) any {
			if condition.value(row) == true {
				return a.value(row)
			}
			return b.value(row)
		}}
	case 1:
		return term{field{kind: k}, a.expr.FillNA(b.expr), func(row []any) any {
			if v := a.value(row); v != nil {
				return v
			}
			return b.value(row)
		}}
	}
	whole, fraction := g.leaf(t, integer, true), g.leaf(t, float, true)
	switch {
	case k == integer && g.chance(20):
		return strict(k, fraction.expr.AsType(dtype.Int64), fraction, func(v any) any { return int64(v.(float64)) })
	case k == integer && g.chance(25):
		return strict(k, whole.expr.Neg().Abs(), whole, func(v any) any { return max(v.(int64), -v.(int64)) })
	case k == integer:
		return binary(k, oneOf(g, "+", "-", "*", "//", "%"), whole, g.leaf(t, integer, true), arithmetic)
	case k == float:
		return binary(k, oneOf(g, "+", "-", "*", "/"), oneOf(g, whole, g.leaf(t, float, true)), withPlainZero(fraction), arithmetic)
	case k == text && g.chance(30):
		return strict(k, whole.expr.AsType(dtype.String), whole, func(v any) any { return fmt.Sprint(v) })
	case k == text:
		return binary(k, "+", a, b, func(_ string, a, b any) any {
			if a == nil || b == nil {
				return nil
			}
			return a.(string) + b.(string)
		})
	case k == boolean:
		return g.condition(t, a, b, depth)
	}
	return a
}

// withPlainZero clears the sign of a zero, since which of two equal zeros a group keeps is not promised.
func withPlainZero(a term) term {
	return strict(float, a.expr.Add(0), a, func(v any) any { return v.(float64) + 0 })
}

func (g *generator) condition(t table, a, b term, depth int) term {
	k := oneOf(g, t.fields...).kind
	x := g.term(t, k, depth-1)
	switch g.IntN(8) {
	case 0, 1:
		return binary(boolean, oneOf(g, "&", "|", "^"), a, b, logic)
	case 2:
		return strict(boolean, a.expr.Not(), a, func(v any) any { return v == false })
	case 3:
		wanted := g.chance(50)
		return term{field{kind: boolean}, map[bool]expr.Expr{true: x.expr.IsNA(), false: x.expr.NotNA()}[wanted],
			func(row []any) any { return x.value(row) == nil == wanted }}
	}
	if k <= float && g.chance(30) {
		k = float - k
	}
	return binary(boolean, oneOf(g, "==", "!=", "<", "<=", ">", ">="), x, g.term(t, k, depth-1), comparison)
}
