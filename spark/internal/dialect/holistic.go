package dialect

import (
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
)

// The aggregates of this file see all of a group's values as one array, unless it is [Large].

// InOrder lists the values of some rows, the missing ones too.
func InOrder(over Reducer, x string) string {
	return Field(SQL("sort_array($1)", over.Of("collect_list", Tuple(over.Position(), x))), 1)
}

func (r *reduction) list() string { return InOrder(r, r.x) }

func (r *reduction) joined(separator string) string {
	return cast(SQL("array_join($1, $2)", cast(r.list(), dtype.List(dtype.String)), Text(separator)), r.Result)
}

// top walks the sorted values, with the length and first position of the current run and of the best.
func top(r *reduction) string {
	if r.Large != nil {
		return r.Large.Tally(oneZero(r.x, r.t), r.Result, func(value, rows, first string) string {
			return Tuple("count(1)", SQL("max_by($1, $2)", value, Tuple(rows, "-"+first)), SQL("max($1)", rows))
		})
	}
	const distinct, value, length, start, best, most, earliest = 0, 1, 2, 3, 4, 5, 6
	pairs := SQL("sort_array($1)", r.Of("collect_list", present(r.x, Tuple(oneZero(r.x, r.t), r.Position()))))
	none := Missing(r.t)
	last := r.fold(pairs, Tuple("0L", none, "0L", "0L", none, "0L", "0L"), func(s, pair string) string {
		x, same := Field(pair, 0), SQL("$1 <=> $2", Field(pair, 0), Field(s, value))
		rows, first := SQL("IF($1, $2 + 1, 1L)", same, Field(s, length)), SQL("IF($1, $2, $3)", same, Field(s, start), Field(pair, 1))
		keep := func(field int, better string) string {
			return SQL("IF($1 > $2 OR $1 = $2 AND $3 < $4, $5, $6)", rows, Field(s, most), first, Field(s, earliest), better, Field(s, field))
		}
		return Tuple(SQL("$1 + IF($2, 0, 1)", Field(s, distinct), same), x, rows, first, keep(best, x), keep(most, rows), keep(earliest, first))
	})
	return r.let(last, func(s string) string {
		return Tuple(Field(s, distinct), Field(s, best), SQL("nullif($1, 0)", Field(s, most)))
	})
}

func quantile(r *reduction) string {
	var values string
	if r.Large != nil {
		values, r.Number = r.Large.Around(r.x, r.t, &r.Params)
	} else {
		values = r.Of("collect_list", r.x)
	}
	name := r.Fresh("sorted")
	exact := SQL("($1 * (size($2) - 1))", double(r.Number), name)
	at := func(rounding string) string { return SQL("get($1, int($2($3)))", name, rounding, exact) }
	below, above, share := at("floor"), at("ceil"), SQL("($1 - floor($1))", exact)
	if r.Text == agg.Midpoint {
		share = "0.5D"
	}
	var out string
	switch rounding := map[string]string{agg.Lower: "floor", agg.Higher: "ceil", agg.Nearest: "rint"}[r.Text]; {
	case rounding != "":
		out = cast(oneZero(at(rounding), r.t), r.Result)
	case r.Result.IsFloat():
		out = number(r.with("CASE WHEN $1 = $2 THEN $1 + 0D WHEN $3 = 0.5D OR abs($2 - $1) = $4 THEN $1 * (1 - $3) + $2 * $3 ELSE $1 + ($2 - $1) * $3 END",
			cast(below, dtype.Float64), cast(above, dtype.Float64), share, infinity), r.Result)
	default:
		out = SQL("($1 + bigint(double($2 - $1) * $3))", below, above, share)
	}
	return SQL("transform(array(sort_array($1)), $2 -> $3)[0]", values, name, out)
}

// Nth returns value n of some rows, counted from 1 or from -1 at their end, in a Tuple. It is missing if there is none.
func (w *Writer) Nth(over Reducer, x string, n int64, skipMissing bool) string {
	place := over.Position()
	if skipMissing {
		place = present(x, place)
	}
	switch n {
	case 1:
		return over.Of("min_by", Tuple(x), place)
	case -1:
		return over.Of("max_by", Tuple(x), place)
	}
	all := Field(SQL("sort_array($1)", over.Of("collect_list", present(place, Tuple(place, Tuple(x))))), 1)
	return SQL("try_element_at($1, try_cast(nullif($2, 0) AS INT))", all, n)
}

// Weighted returns the sum or mean of some rows, each times its weight. The first weight is for the row at position first.
func (w *Writer) Weighted(over Reducer, x, first string, weights []float64, mean bool) string {
	rows := over.Of("collect_list", present(x, Tuple(over.Position(), x)))
	all := "array(" + Join(weights, ", ", func(_ int, weight float64) string { return double(weight) }) + ")"
	total := func(template string) string {
		return w.fold(rows, "0D", func(sum, row string) string {
			return SQL(template, sum, SQL("get($1, int($2 - $3))", all, Field(row, 0), first), Field(row, 1))
		})
	}
	out := total("$1 + $2 * $3")
	if mean {
		out = w.divide(out, total("$1 + $2"))
	}
	return SQL("IF(size($1) = 0, NULL, $2)", rows, number(out, dtype.Float64))
}

// Decay is how the weight of earlier rows falls, and what to make of them: "Mean", "Var" or "Std".
type Decay struct {
	Alpha                 float64
	Adjust, IgnoreMissing bool
	Aggregate             string
	MinCount              int64
}

// Decayed returns an exponentially weighted aggregate of some rows.
func (w *Writer) Decayed(over Reducer, x string, d Decay) string {
	const count, mean, variance, weight, squares = 0, 1, 2, 3, 4
	kept, fresh := double(1-d.Alpha), "1D"
	if !d.Adjust {
		fresh = double(d.Alpha)
	}
	last := w.fold(InOrder(over, x), Tuple("0L", "0D", "0D", "0D", "0D"), func(s, x string) string {
		old, oldSquares := SQL("($1 * $2)", Field(s, weight), kept), SQL("($1 * ($2 * $2))", Field(s, squares), kept)
		gap := s
		if !d.IgnoreMissing {
			gap = Tuple(Field(s, count), Field(s, mean), Field(s, variance), old, oldSquares)
		}
		total := SQL("($1 + $2)", old, fresh)
		past, share := SQL("($1 / $2)", old, total), SQL("($1 / $2)", fresh, total)
		weights := []string{total, SQL("($1 + $2 * $2)", oldSquares, fresh)}
		if !d.Adjust {
			weights = []string{"1D", SQL("$1 / ($2 * $2)", weights[1], total)}
		}
		return SQL("IF($1 IS NULL, $2, $3)", x, gap, Tuple(Field(s, count)+" + 1",
			SQL("IF($1 = $2, $1, $3 * $2 + $4 * $1)", x, Field(s, mean), past, share),
			SQL("$3 * $5 + $3 * $4 * ($1 - $2) * ($1 - $2)", x, Field(s, mean), past, share, Field(s, variance)), weights[0], weights[1]))
	})
	return number(w.let(last, func(s string) string {
		out := Field(s, mean)
		if d.Aggregate != "Mean" {
			out = SQL("IF($1 >= 2 AND $3 * $3 > $4, $2 * ($3 * $3 / ($3 * $3 - $4)), NULL)", Field(s, count), Field(s, variance), Field(s, weight), Field(s, squares))
		}
		if d.Aggregate == "Std" {
			out = SQL("sqrt($1)", out)
		}
		return SQL("IF($1 < $2, NULL, $3)", Field(s, count), max(d.MinCount, 1), out)
	}), dtype.Float64)
}

// Interpolated fills a gap in y along the line over x from the last present value before it to the first after it.
func (w *Writer) Interpolated(before, after Reducer, y, x string, onlyForward bool) string {
	from, to := before.Of("max_by", Tuple(x, y), present(y, before.Position())), after.Of("min_by", Tuple(x, y), present(y, after.Position()))
	line := w.divide(SQL("($1 - $2)", Field(to, 1), Field(from, 1)), SQL("double($1 - $2)", Field(to, 0), Field(from, 0)))
	return number(SQL("CASE WHEN $1 IS NOT NULL THEN $1 WHEN $3 IS NULL THEN IF($5, NULL, $4.col2) WHEN $4 IS NULL THEN $3.col2 "+
		"WHEN $2 = $4.col1 OR $3.col2 = $4.col2 THEN $4.col2 ELSE $6 * double($2 - $3.col1) + $3.col2 END", y, x, from, to, onlyForward, line), dtype.Float64)
}

// Finite makes an infinite value missing.
func Finite(x string) string { return SQL("IF(abs($1) < $2, $1, NULL)", x, infinity) }

// Number returns the number that a time is stored as, and any other value as it is.
func Number(x string, t dtype.Type) string { return ticks(x, t) }

// Double spells a float.
func Double(f float64) string { return double(f) }
