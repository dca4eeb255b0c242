package dialect

import (
	"fmt"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
)

// level reports whether all values of x are equal and finite. Spark finds a trace of spread in those, where it merges the means of partitions.
func (r *reduction) level(x string) string {
	return SQL("($1 - $2 = 0D)", r.Of("max", cast(x, dtype.Float64)), r.Of("min", cast(x, dtype.Float64)))
}

// paired returns each argument on the rows that have both.
func (r *reduction) paired() (x, y string) { return present(r.Args[1], r.x), present(r.x, r.Args[1]) }

func covariance(r *reduction) string {
	x, y := r.paired()
	return number(r.corrected(SQL("($3 * IF($1 OR $2, 0D, 1D) + 0D)", r.level(x), r.level(y), r.Of("covar_pop", r.Args...))), r.Result)
}

func correlation(r *reduction) string {
	x, y := r.paired()
	scale := SQL("IF($1 * $2 IN (0D, $3), sqrt($1) * sqrt($2), sqrt($1 * $2))", r.Of("var_pop", x), r.Of("var_pop", y), infinity)
	out := SQL("IF($1 OR $2, NULL, try_divide($3, $4))", r.level(x), r.level(y), r.Of("covar_pop", r.Args...), scale)
	return r.with("IF(abs($1) > 1, signum($1), $1)", number(out, r.Result))
}

// corrected turns a variance that divides by the count into one that divides by less.
func (r *reduction) corrected(variance string) string {
	return SQL("IF($2 > $3, $1 * ($2 / ($2 - $4)), NULL)", variance, r.count(), double(max(r.DDOF(), 0)), double(r.DDOF()))
}

func spread(answer string) func(*reduction) string {
	return func(r *reduction) string {
		out := SQL(answer, r.corrected(SQL("IF($1, 0D, $2)", r.level(r.x), r.Of("var_pop", cast(r.x, dtype.Float64)))), r.count())
		if r.Result.IsFloat() {
			return number(out, r.Result)
		}
		return r.let(out, func(out string) string {
			return SQL("IF($1 >= 9223372036854775808D, $2, bigint($1))", out, r.Raise(fmt.Errorf("%s: the deviation overflows %s", r.Label, r.Result)))
		})
	}
}

// shape corrects one of Spark's for the size of the sample.
func shape(fewest int, function, answer string) func(*reduction) string {
	return func(r *reduction) string {
		n, biased, flat := r.count(), SQL("IF($1, NULL, $2)", r.level(r.x), r.Of(function, r.x)), 0.0
		if r.Moving && r.Name == agg.Kurt.Name {
			flat = -3
		}
		return number(SQL("IF($1 >= $2, coalesce($3, $4), NULL)", n, fewest, SQL(answer, n, biased), double(flat)), r.Result)
	}
}
