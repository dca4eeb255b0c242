package handle

import (
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
)

// Exprs opens a user's expressions.
func Exprs(all []expr.Expr) []ast.Expr {
	opened := make([]ast.Expr, len(all))
	for i, e := range all {
		opened[i] = ast.Expr(e)
	}
	return opened
}

// Apply calls apply for each of a user's options that is not nil.
func Apply[Option any](options []Option, apply func(Option)) {
	for _, o := range options {
		if any(o) != nil {
			apply(o)
		}
	}
}
