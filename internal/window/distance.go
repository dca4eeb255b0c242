package window

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

func (e *edges) readKey() error {
	switch t := e.key.Type; {
	case t == dtype.Float64:
		e.floats = column.Values[float64](e.key)
	case t == dtype.Float32:
		e.floats = vec.Convert[float64](nil, column.Values[float32](e.key))
	case t == dtype.Uint64:
		e.ints = mem.Make[int64](e.n)
		for i, v := range column.Values[int64](e.key) {
			e.ints[i] = v ^ math.MinInt64
		}
	case t.Kind() == dtype.KindDecimal:
		e.ints = mem.Make[int64](e.n)
		for i, v := range column.Values[decimal128.Num](e.key) {
			if e.ints[i] = int64(v.LowBits()); v.HighBits() != e.ints[i]>>63 {
				return errors.New("a frame cannot measure distances between decimals of more than 18 digits")
			}
		}
	case t.IsInteger() || t.IsTemporal() || t == dtype.Null:
		e.ints = vec.Int64s(nil, e.key)
	default:
		return fmt.Errorf("%w: a frame cannot measure distances in %s", dtype.ErrType, t)
	}
	return nil
}

// ErrUnsorted is the error for a key of a frame that is AlongLast.
var ErrUnsorted = errors.New("the times of a rolling window must be present and rise or fall throughout; sort by them first")

func (e *edges) checkKey() error {
	if e.key.Missing() > 0 {
		return ErrUnsorted
	}
	return par.Ranges(e.ctx, e.n, e.pieceRows(), func(_, from, to int) (err error) {
		e.eachPartition(from, to, func(start, end, lo, hi int) {
			if !monotonic(e.ints, start, end, lo, hi) || !monotonic(e.floats, start, end, lo, hi) {
				err = ErrUnsorted
			}
		})
		return err
	})
}

func monotonic[T int64 | float64](key []T, start, end, lo, hi int) bool {
	if key == nil {
		return true
	}
	if lo = max(lo-1, start); key[start] <= key[end-1] {
		return slices.IsSorted(key[lo:hi])
	}
	for i := lo + 1; i < hi; i++ {
		if key[i] > key[i-1] {
			return false
		}
	}
	return true
}

func (e *edges) distanceEdges(out []int32, b Bound, past, start, end, first int) {
	// The rows with a missing key are peers at one end of the partition.
	lo, hi, missing := start, end, [2]int{}
	if key := e.key; !key.Has(start) {
		lo += sort.Search(end-start, func(i int) bool { return key.Has(start + i) })
		missing = [2]int{start, lo}
	} else if !key.Has(end - 1) {
		hi = start + sort.Search(end-start, func(i int) bool { return !key.Has(start + i) })
		missing = [2]int{hi, end}
	}
	for at := max(first, missing[0]); at < min(first+len(out), missing[1]); at++ {
		out[at-first] = int32(missing[past])
	}
	from, to := max(first, lo), min(first+len(out), hi)
	if from >= to {
		return
	}
	out, beyond := out[from-first:to-first], b.Open != (past == 1)
	switch {
	case e.floats != nil:
		reach(out, e.floats[:hi], b.Float, math.Inf(1), beyond, lo, from)
	case -farthest < min(e.ints[lo], b.Offset) && e.ints[lo] < e.ints[hi-1] && max(e.ints[hi-1], b.Offset) < farthest:
		reachRising(out, e.ints[:hi], b.Offset+int64(simd.Bit(beyond)), lo, from)
	default:
		reach(out, e.ints[:hi], b.Offset, math.MaxInt64, beyond, lo, from)
	}
}

// reachRising is reach for the usual keys, which rise and are far from overflow.
func reachRising(out []int32, key []int64, distance int64, lo, first int) {
	at, _ := slices.BinarySearch(key[lo:], key[first]+distance)
	at += lo
	for i, own := range key[first:][:len(out)] {
		target := own + distance
		if at+3 <= len(key) { // uneven times would mislead a branch for each step
			next := key[at : at+3]
			at += int(simd.Bit(next[0] < target) + simd.Bit(next[1] < target) + simd.Bit(next[2] < target))
		}
		for at < len(key) && key[at] < target {
			at++
		}
		out[i] = int32(at)
	}
}

// reach sets, for each position from first, the first one from lo whose key is distance further on, or beyond that.
// The keys rise or fall.
func reach[T int64 | float64](out []int32, key []T, distance, greatest T, beyond bool, lo, first int) {
	falling, hi := key[lo] > key[len(key)-1], len(key)
	if falling {
		distance = -distance
	}
	short := func(v, target T) bool { return v != target && v > target == falling || v == target && beyond }
	at := -1
	for i := range out {
		own := key[first+i]
		target := own + distance
		switch {
		case distance > 0 && own > greatest-distance || distance < 0 && own < -greatest-1-distance:
			out[i] = int32(lo)
			if distance > 0 != falling {
				out[i] = int32(hi)
			}
			continue
		case at < 0:
			at = lo + sort.Search(hi-lo, func(j int) bool { return !short(key[lo+j], target) })
		}
		for at < hi && short(key[at], target) {
			at++
		}
		out[i] = int32(at)
	}
}
