package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestFewGroupsSumAsRowByRow(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for groups := 2; groups < 9; groups++ {
		n := 500 + r.IntN(3000)
		ids, integers, floats := make([]uint32, n), make([]int64, n), make([]float64, n)
		want, got, sums := make([]int64, groups), make([]int64, groups), make([]Compensated, groups)
		for i := range ids {
			ids[i], integers[i] = r.Uint32N(uint32(groups)), r.Int64N(1<<30)-1<<29
			floats[i] = float64(integers[i])
			want[ids[i]] += 2 * integers[i]
		}
		for range 2 {
			AddInto(got, ids, integers)
			AddFloatsInto(sums, ids, floats)
		}
		if !slices.Equal(got, want) || !slices.EqualFunc(sums, want, func(c Compensated, sum int64) bool { return c.Sum+c.Lost == float64(sum) }) {
			t.Errorf("%d groups: got %v and %v, want %v", groups, got, sums, want)
		}
	}
	sums := make([]Compensated, 2)
	if AddFloatsInto(sums, make([]uint32, 1000), slices.Repeat([]float64{math.MaxFloat64, -math.MaxFloat64}, 500)); sums[0] != (Compensated{}) {
		t.Errorf("values that cancel in order gave %v", sums[0])
	}
}
