package expr

import (
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/opt"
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

// With gives options to the aggregate that e ends with:
//
//	qty.Sum().With(opt.MinCount(1))
//	qty.Std().With(opt.DDOF(0), opt.SkipNA(false))
func (e Expr) With(options ...opt.ForAggregate) Expr { return Expr(ast.Expr(e).With(options)) }

// Prod is the product of a group's values, and 1 if it has none. A product of integers that does not fit is an error.
func (e Expr) Prod() Expr { return e.aggregate(agg.Prod) }

// Sem is the standard error of the mean of a group's values.
func (e Expr) Sem() Expr { return e.aggregate(agg.Sem) }

// Skew is the unbiased skewness of a group's values, and missing below three.
func (e Expr) Skew() Expr { return e.aggregate(agg.Skew) }

// Kurt is the unbiased excess kurtosis of a group's values, and missing below four.
func (e Expr) Kurt() Expr { return e.aggregate(agg.Kurt) }

// Median is the exact middle of a group's values.
func (e Expr) Median() Expr { return e.aggregate(agg.Median) }

// Quantile is the exact value below which the share q of a group's values lie.
func (e Expr) Quantile(q float64) Expr {
	return Expr(ast.Aggregate(agg.Quantile, agg.Params{Number: q}, ast.Expr(e)))
}

// Any is true if one of a group's values is: any but false, zero and the empty text.
func (e Expr) Any() Expr { return e.aggregate(agg.Any) }

// All is true unless one of a group's values is false, zero or the empty text.
func (e Expr) All() Expr { return e.aggregate(agg.All) }

// NUnique is the number of a group's distinct values.
func (e Expr) NUnique() Expr { return e.aggregate(agg.NUnique) }

// Unique lists a group's distinct values in order of appearance, the missing value included.
func (e Expr) Unique() Expr { return e.aggregate(agg.Unique) }

// ToList lists all of a group's values in order, the missing ones included.
func (e Expr) ToList() Expr { return e.aggregate(agg.List) }

// Mode is the most frequent of a group's values, and the least of several.
func (e Expr) Mode() Expr { return e.aggregate(agg.Mode) }

// Join is a group's texts in order, with separator between them.
func (e Expr) Join(separator string) Expr {
	return Expr(ast.Aggregate(agg.Join, agg.Params{Text: separator}, ast.Expr(e)))
}

func (e Expr) paired(f *agg.Func, other Expr) Expr {
	return Expr(ast.Aggregate(f, agg.Params{}, ast.Expr(e), ast.Expr(other)))
}

// Corr is Pearson's correlation of e and other, over a group's rows where both are present.
func (e Expr) Corr(other Expr) Expr { return e.paired(agg.Corr, other) }

// Cov is the sample covariance of e and other, over a group's rows where both are present.
func (e Expr) Cov(other Expr) Expr { return e.paired(agg.Cov, other) }

// MaxBy is e in the first of a group's rows where by is greatest.
func (e Expr) MaxBy(by Expr) Expr { return e.paired(agg.MaxBy, by) }

// MinBy is e in the first of a group's rows where by is least.
func (e Expr) MinBy(by Expr) Expr { return e.paired(agg.MinBy, by) }

// IdxMax is the label of the first of a group's rows where e is greatest. It is missing for a group without values.
// A label of several levels is a struct, which DataFrame.Loc takes.
func (e Expr) IdxMax() Expr { return e.labelAt(agg.MaxBy) }

// IdxMin is the label of the first of a group's rows where e is least.
func (e Expr) IdxMin() Expr { return e.labelAt(agg.MinBy) }

func (e Expr) labelAt(f *agg.Func) Expr {
	return Expr(ast.WholeLabel().Alias(ast.Expr(e).Name())).paired(f, e)
}
