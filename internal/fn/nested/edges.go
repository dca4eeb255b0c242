package nested

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/internal/vec"
)

func intervals(edges []string, right bool) []string {
	format, labels := "[%s, %s)", make([]string, len(edges)-1)
	if right {
		format = "(%s, %s]"
	}
	for i := range labels {
		labels[i] = fmt.Sprintf(format, edges[i], edges[i+1])
	}
	return labels
}

// spellEdges rounds floats as pandas does. With lowered, the first moves down a step to show that its bin holds it.
func spellEdges(edges column.Column, precision int, lowered bool) []string {
	if edges.Type.IsTemporal() || edges.Type == dtype.Int64 && (!lowered || precision == 0) {
		shown := vec.Clone(&edges)
		if ticks := column.Values[int64](&shown); lowered && ticks[0] > math.MinInt64 {
			ticks[0]--
		}
		return Spelled(&shown)
	}
	var shown []float64
	if edges.Type == dtype.Int64 {
		shown = vec.Convert[float64](nil, column.Values[int64](&edges))
	} else {
		shown, precision = roundedApart(column.Values[float64](&edges), precision)
	}
	if lowered {
		shown[0] -= math.Pow10(-precision)
	}
	texts := make([]string, len(shown))
	for i, edge := range shown {
		texts[i] = string(text.AppendFloat(nil, edge, 64))
	}
	return texts
}

// roundedApart rounds to the least precision, from the one given, at which the edges stay distinct.
func roundedApart(edges []float64, least int) ([]float64, int) {
	const enough = 20
	round := func(precision int) []float64 {
		out := slices.Clone(edges)
		for i, edge := range edges {
			digits := precision
			if size := math.Abs(edge); size < 1 && size > 0 { // its leading zeros do not count
				digits -= int(math.Floor(math.Log10(size))) + 1
			}
			if rounded := math.RoundToEven(edge*math.Pow10(digits)) / math.Pow10(digits); !math.IsInf(rounded, 0) && !math.IsNaN(rounded) {
				out[i] = rounded
			}
		}
		return out
	}
	for precision := least; precision < enough; precision++ {
		if len(slices.Compact(round(precision))) == len(edges) {
			return round(precision), precision
		}
	}
	return round(least), least
}

// EvenEdges returns the list of the edges of n equally wide bins over two extremes, of a type from Cuttable.
// As in pandas the open end lies a thousandth of the range further out.
func EvenEdges(least, greatest *column.Column, n int, right bool) (*fn.Term, error) {
	if !least.Has(0) {
		return nil, errors.New("there are no values to cut")
	}
	if least.Type.IsTemporal() {
		return evenTimes(least.Type, integer(least), integer(greatest), n, right)
	}
	lo, hi := column.Values[float64](least)[0], column.Values[float64](greatest)[0]
	if math.IsInf(hi-lo, 0) || math.IsNaN(hi-lo) {
		return nil, errors.New("values that reach infinity cannot be cut into equally wide bins")
	}
	margin := float64((hi - lo) * 0.001)
	if room := cmp.Or(float64(0.001*math.Abs(lo)), 0.001); lo == hi {
		lo, hi = lo-room, hi+room
	}
	edges := append(Steps(lo, hi, n), hi)
	if right {
		edges[0] -= margin
	} else {
		edges[n] += margin
	}
	return listLiteral(column.Of(dtype.Float64, edges, nil)), nil
}

// Steps returns the starts of n equal parts of a range, rounded as numpy's linspace rounds them.
func Steps(lo, hi float64, n int) []float64 {
	starts, step := make([]float64, n), (hi-lo)/float64(n)
	for i := range starts {
		starts[i] = float64(float64(i)*step) + lo
	}
	return starts
}

func evenTimes(t dtype.Type, lo, hi int64, n int, right bool) (*fn.Term, error) {
	margin := int64((float64(hi) - float64(lo)) * 0.001)
	if room := max(margin, t.Unit().PerSecond()); hi-lo < 0 || lo < math.MinInt64+room || hi > math.MaxInt64-room {
		return nil, fmt.Errorf("the edges would be beyond the range of %s", t)
	}
	if lo == hi {
		lo, hi = lo-t.Unit().PerSecond(), hi+t.Unit().PerSecond()
	}
	edges := make([]int64, n+1)
	for i, start := range Steps(0, float64(hi-lo), n) {
		edges[i] = lo + int64(start)
	}
	if edges[n] = hi; right {
		edges[0] -= margin
	} else {
		edges[n] += margin
	}
	return listLiteral(column.Of(t, edges, nil)), nil
}
