package expr

import (
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
)

// When starts a choice among values. The first condition that is true wins:
//
//	expr.When(n.Lt(0)).Then("owed").When(n.Gt(0)).Then("due").Otherwise("settled")
func When(condition Expr) Branch { return Branch{condition: condition} }

// Branch is a condition that awaits its value.
type Branch struct {
	earlier   *Cases
	condition Expr
}

// Then gives the value for the rows where the condition is true.
func (b Branch) Then(value any) Cases { return Cases{b, Lit(value)} }

// Cases is a choice so far. Used as a value, it is missing where no condition is true.
type Cases struct {
	last  Branch
	value Expr
}

// When adds a condition for the rows that no earlier one took.
func (c Cases) When(condition Expr) Branch { return Branch{&c, condition} }

// Otherwise gives the value for all remaining rows.
func (c Cases) Otherwise(value any) Expr {
	rest := ast.Expr(Lit(value))
	for cases := &c; cases != nil; cases = cases.last.earlier {
		rest = ast.Call(fn.When, ast.Expr(cases.last.condition), ast.Expr(cases.value), rest)
	}
	return Expr(rest)
}
