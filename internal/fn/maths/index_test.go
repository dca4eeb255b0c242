package maths

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/govalue"
)

func checkIndex[T comparable](t *testing.T, keys int, value func(n int64) T) {
	t.Helper()
	r := rand.New(rand.NewPCG(7, 8))
	draw := func(n int) ([]T, *column.Column) {
		values := make([]T, n)
		for i := range values {
			values[i] = value(r.Int64N(int64(4*keys+4)) - int64(keys))
		}
		c, err := govalue.FromSome(values, nil)
		if err != nil {
			t.Fatal(err)
		}
		return values, &c
	}
	known, keyColumn := draw(keys)
	sought, soughtColumn := draw(3000)
	want := map[T]uint32{}
	for i, key := range known {
		want[key] = uint32(i + 1)
	}
	for i, got := range newIndex(keyColumn).find(nil, soughtColumn) {
		if got != want[sought[i]] {
			t.Fatalf("%v among %d keys: got position %d, want %d", sought[i], keys, got, want[sought[i]])
		}
	}
}

func TestTheIndexFindsWhatAGoMapFinds(t *testing.T) {
	for _, keys := range []int{0, 1, 3, 200, 20_000} {
		checkIndex(t, keys, func(n int64) int16 { return int16(n) })
		checkIndex(t, keys, func(n int64) int64 { return n * 0x1E3779B97F4A7C15 })
		checkIndex(t, keys, func(n int64) uint64 { return uint64(n) })
		checkIndex(t, keys, func(n int64) float32 { return float32(n) / 4 })
		checkIndex(t, keys, func(n int64) string { return strconv.FormatInt(n*n*n*n, 3) })
	}
}
