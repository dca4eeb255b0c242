package expr

import (
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/ast"
)

func (e Expr) aggregate(f *agg.Func) Expr { return Expr(ast.Expr(e).Aggregate(f)) }

// Size is the number of a group's rows. Like all aggregates it is for Agg.
func Size() Expr { return Expr(ast.Size()) }

// Count is the number of a group's values that are present. All aggregates skip missing values.
func (e Expr) Count() Expr { return e.aggregate(agg.Count) }

// Sum is the sum of a group's values, and 0 if it has none. Integer sums are exact:
// only a result that does not fit is an error. Texts are joined.
func (e Expr) Sum() Expr { return e.aggregate(agg.Sum) }

// Mean is the average of a group's values.
func (e Expr) Mean() Expr { return e.aggregate(agg.Mean) }

// Std is the sample standard deviation of a group's values, and missing below two.
func (e Expr) Std() Expr { return e.aggregate(agg.Std) }

// Var is the square of [Expr.Std].
func (e Expr) Var() Expr { return e.aggregate(agg.Var) }

// Min is the least of a group's values.
func (e Expr) Min() Expr { return e.aggregate(agg.Min) }

// Max is the greatest of a group's values.
func (e Expr) Max() Expr { return e.aggregate(agg.Max) }

// First is the first of a group's values that is present.
func (e Expr) First() Expr { return e.aggregate(agg.First) }

// Last is the last of a group's values that is present.
func (e Expr) Last() Expr { return e.aggregate(agg.Last) }
