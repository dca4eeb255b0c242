package window_test

import (
	"cmp"
	"math"
	"slices"

	"github.com/quolldf/quoll/internal/window"
)

var missing = math.NaN()

// record is a row of the test's table, with NaN for a missing value.
type record struct{ key, order, x, y float64 }

// over is how a call sees the rows.
type over struct{ partitioned, ordered, descending, missingFirst bool }

func (o over) compare(a, b record) int {
	switch noA, noB := math.IsNaN(a.order), math.IsNaN(b.order); {
	case !o.ordered || noA && noB:
		return 0
	case noA || noB:
		if noA == o.missingFirst {
			return -1
		}
		return 1
	case o.descending:
		return cmp.Compare(b.order, a.order)
	}
	return cmp.Compare(a.order, b.order)
}

// reference computes f for one row at a time.
func reference(all []record, o over, f window.Func) []float64 {
	out, partitions := make([]float64, len(all)), map[uint64][]int{}
	for i, r := range all {
		if !o.partitioned {
			r.key = 0
		}
		partitions[math.Float64bits(r.key)] = append(partitions[math.Float64bits(r.key)], i)
	}
	for _, members := range partitions {
		slices.SortStableFunc(members, func(a, b int) int { return o.compare(all[a], all[b]) })
		rows := make([]record, len(members))
		for at, i := range members {
			rows[at] = all[i]
		}
		for at, i := range members {
			if out[i] = o.answer(rows, at, f); f.KeepMissing && math.IsNaN(rows[at].x) {
				out[i] = missing
			}
		}
	}
	return out
}

// side is the sign of where row j lies from a bound of row i.
func (o over) side(rows []record, i, j int, b window.Bound, open int) int {
	own := rows[i]
	switch {
	case b.Unit == window.Unbounded:
		return 0
	case b.Unit == window.ByRows:
		return cmp.Compare(int64(j-i), b.Offset)
	case b.Unit == window.ByDistance && o.descending:
		own.order -= float64(b.Offset)
	case b.Unit == window.ByDistance:
		own.order += float64(b.Offset)
	}
	if side := o.compare(rows[j], own); side != 0 || !b.Open || math.IsNaN(own.order) {
		return side
	}
	return open
}

func (o over) answer(rows []record, i int, f window.Func) float64 {
	if f.Kind >= window.RowNumber {
		return o.place(rows, i, f)
	}
	var all, xs, ys []float64
	for j, r := range rows {
		if o.side(rows, i, j, f.Frame.Start, -1) >= 0 && o.side(rows, i, j, f.Frame.End, 1) <= 0 {
			if all = append(all, r.x); !math.IsNaN(r.x) && (f.Aggregate != "Cov" || !math.IsNaN(r.y)) {
				xs, ys = append(xs, r.x), append(ys, r.y)
			}
		}
	}
	switch {
	case f.Kind == window.Decaying:
		return decayed(rows[:i+1], f.Decay.Alpha)
	case f.Kind == window.Interpolated:
		return interpolated(rows, i)
	case f.Aggregate == "Size":
		return float64(len(all))
	case int64(len(xs)) < f.Frame.MinPeriods:
		return missing
	case f.Kind == window.Aggregated:
		return aggregate(f, xs, ys)
	case f.SkipMissing:
		all = xs
	}
	if at := int(f.N); at > 0 && at <= len(all) {
		return all[at-1]
	} else if at < 0 && -at <= len(all) {
		return all[len(all)+at]
	}
	return missing
}

func (o over) place(rows []record, i int, f window.Func) float64 {
	var before, through, sets float64
	for j, r := range rows {
		if side := o.compare(r, rows[i]); side <= 0 {
			if through++; side < 0 {
				before++
			}
			if j == 0 || o.compare(rows[j-1], r) != 0 {
				sets++
			}
		}
	}
	n, tile := float64(len(rows)), 0
	for filled := 0; f.Kind == window.NTile && filled <= i; tile++ {
		filled += (len(rows) + int(f.N) - 1 - tile) / int(f.N)
	}
	return map[window.Kind]float64{
		window.RowNumber: float64(i) + float64(f.N), window.RowsLeft: n - 1 - float64(i) + float64(f.N),
		window.Rank: before + 1, window.MaxRank: through, window.AverageRank: (before + 1 + through) / 2, window.DenseRank: sets,
		window.PercentRank: before / max(n-1, 1), window.CumeDist: through / n, window.NTile: float64(tile),
	}[f.Kind]
}

func sum(values []float64, of func(i int, v float64) float64) (total float64) {
	for i, v := range values {
		total += of(i, v)
	}
	return total
}

func aggregate(f window.Func, xs, ys []float64) float64 {
	itself, n := func(_ int, v float64) float64 { return v }, float64(len(xs))
	mean, meanY, sorted := sum(xs, itself)/n, sum(ys, itself)/n, slices.Sorted(slices.Values(xs))
	moment := func(power float64) float64 {
		return sum(xs, func(_ int, v float64) float64 { return math.Pow(v-mean, power) }) / n
	}
	switch name := f.Aggregate; {
	case name == "Count":
		return n
	case name == "Sum":
		return sum(xs, itself)
	case name == "NUnique":
		return float64(len(slices.Compact(sorted)))
	case n < max(1, map[string]float64{"Var": 2, "Cov": 2, "Skew": 3}[name]):
		return missing
	case name == "Var":
		return moment(2) * n / (n - 1)
	case name == "Cov":
		return sum(xs, func(i int, v float64) float64 { return (v - mean) * (ys[i] - meanY) }) / (n - 1)
	case name == "Skew" && moment(2) == 0:
		return 0
	case name == "Skew":
		return math.Sqrt(n*(n-1)) / (n - 2) * moment(3) / math.Pow(moment(2), 1.5)
	case name == "Quantile":
		at := f.Params.Number * (n - 1)
		return sorted[int(at)] + (sorted[int(math.Ceil(at))]-sorted[int(at)])*(at-math.Floor(at))
	case name == "MaxBy":
		return ys[slices.Index(xs, sorted[len(xs)-1])]
	case name == "Mode":
		times := map[float64]int{}
		for _, v := range xs {
			times[v]++
		}
		return slices.MaxFunc(sorted, func(a, b float64) int { return times[a] - times[b] })
	}
	return map[string]float64{"Mean": mean, "Min": sorted[0], "Max": sorted[len(xs)-1], "First": xs[0], "Last": xs[len(xs)-1]}[f.Aggregate]
}

func decayed(rows []record, alpha float64) float64 {
	var total, weights float64
	weight := 1.0
	for _, r := range slices.Backward(rows) {
		if !math.IsNaN(r.x) {
			total, weights = total+weight*r.x, weights+weight
		}
		weight *= 1 - alpha
	}
	return total / weights
}

func interpolated(rows []record, i int) float64 {
	before, after := i, i
	for before >= 0 && math.IsNaN(rows[before].x) {
		before--
	}
	for after < len(rows) && math.IsNaN(rows[after].x) {
		after++
	}
	switch {
	case before < 0 && after == len(rows):
		return missing
	case before < 0:
		return rows[after].x
	case after == len(rows) || after == before:
		return rows[before].x
	}
	return rows[before].x + (rows[after].x-rows[before].x)*float64(i-before)/float64(after-before)
}
