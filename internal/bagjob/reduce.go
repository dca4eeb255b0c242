package bagjob

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"reflect"
	"slices"

	"github.com/quolldf/quoll/internal/mem"
)

// Total is the count and sum of some numbers other than NaN. Integers are summed in 128 bits, and so exactly.
type Total struct {
	N         int
	Float     float64
	High, Low uint64
}

// Add adds another total to t.
func (t *Total) Add(other Total) {
	low, carry := bits.Add64(t.Low, other.Low, 0)
	*t = Total{t.N + other.N, t.Float + other.Float, t.High + other.High + carry, low}
}

// Integer returns the sum of the integers.
func (t Total) Integer() *big.Int {
	high := big.NewInt(int64(t.High))
	return high.Add(high.Lsh(high, 64), new(big.Int).SetUint64(t.Low))
}

func sum(numbers reflect.Value) (t Total) {
	for i := range numbers.Len() {
		switch v := numbers.Index(i); {
		case v.CanInt():
			t.Add(Total{N: 1, High: uint64(v.Int() >> 63), Low: uint64(v.Int())})
		case v.CanUint():
			t.Add(Total{N: 1, Low: v.Uint()})
		case !math.IsNaN(v.Float()):
			t.Add(Total{N: 1, Float: v.Float()})
		}
	}
	return t
}

func widened[T any](values reflect.Value, get func(reflect.Value) T) []T {
	out := make([]T, values.Len())
	for i := range out {
		out[i] = get(values.Index(i))
	}
	return out
}

// Leaders returns the positions of the n largest or least of a slice of ordered values, best first. Ties keep their order, and NaN is left out.
func Leaders(keys reflect.Value, n int, least bool) []int {
	switch zero := reflect.Zero(keys.Type().Elem()); {
	case zero.CanInt():
		return leaders(widened(keys, reflect.Value.Int), n, least)
	case zero.CanUint():
		return leaders(widened(keys, reflect.Value.Uint), n, least)
	case zero.CanFloat():
		return leaders(widened(keys, reflect.Value.Float), n, least)
	}
	return leaders(widened(keys, reflect.Value.String), n, least)
}

func leaders[K cmp.Ordered](keys []K, n int, least bool) (best []int) {
	order := func(i, j int) int {
		if least {
			return cmp.Compare(keys[i], keys[j])
		}
		return cmp.Compare(keys[j], keys[i])
	}
	trim := func() {
		slices.SortFunc(best, func(i, j int) int { return cmp.Or(order(i, j), i-j) })
		best = best[:min(n, len(best))]
	}
	worst := -1
	for i := 0; i < len(keys) && n > 0; i++ {
		if isNaN(keys[i]) || worst >= 0 && order(i, worst) >= 0 {
			continue
		} else if best = append(best, i); len(best)/2 >= n {
			trim()
			worst = best[n-1]
		}
	}
	trim()
	return best
}

func isNaN[K comparable](key K) bool {
	same := key
	return key != same
}

func group(keys reflect.Value) []int {
	switch zero := reflect.Zero(keys.Type().Elem()); {
	case zero.CanInt():
		return number(widened(keys, reflect.Value.Int))
	case zero.Kind() == reflect.String:
		return number(widened(keys, reflect.Value.String))
	}
	return number(widened(keys, reflect.Value.Interface))
}

func number[K comparable](keys []K) []int {
	groups, known := make([]int, len(keys)), map[K]int{}
	for i, key := range keys {
		id, ok := known[key]
		if !ok {
			id = len(known)
			known[key] = id
		}
		groups[i] = id
	}
	return groups
}

func firsts(groups []int) (positions []int) {
	for i, id := range groups {
		if id == len(positions) {
			positions = append(positions, i)
		}
	}
	return positions
}

func tally(groups []int) (sizes []int) {
	for _, id := range groups {
		if id == len(sizes) {
			sizes = append(sizes, 0)
		}
		sizes[id]++
	}
	return sizes
}

func where(conditions []bool) []int {
	positions := make([]int, 0, len(conditions))
	for i, holds := range conditions {
		if holds {
			positions = append(positions, i)
		}
	}
	return positions
}

func upTo(n int) []int { return mem.Iota(make([]int, n), 0) }
