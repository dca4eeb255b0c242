package window

import (
	"math"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
)

func (j *job) floatSums() (column.Column, error) {
	values, mean := j.floats(0), j.Func.Aggregate == "Mean"
	return result(j, func() kernel[float64] {
		s := newStacks(j, simd.Compensated{})
		return func(out []float64, f *frames) error {
			lost := mem.Take[float64](f.arena, len(out))
			s.begin(f)
			slideSums(s, out, lost, values, f)
			if mean {
				divideSums(out, lost, f)
			} else {
				for i, sum := range out {
					out[i] = restored(sum, lost[i])
				}
			}
			carry(j, s.back)
			return nil
		}
	})
}

// slideSums need not ask which rows are missing, since they hold zero.
func slideSums(s *stacks[simd.Compensated], sums, lost, values []float64, f *frames) {
	back, mid, next := s.back, s.mid, s.end
	for i := 0; i < len(f.starts); i++ {
		start, end := f.starts[i], f.ends[i]
		if start > mid {
			sumBackward(s.turn(start, end)[1:], values[start:end])
			back, mid, next = simd.Compensated{}, end, end
		}
		for ; next < end; next++ {
			back = back.Plus(values[next])
		}
		sums[i], lost[i] = merged(s.front[mid-start], back)
		if steps := min(int(mid-start), len(f.starts)-1-i); f.steady && steps > 0 {
			back = stepSums(sums[i+1:], lost[i+1:], values[next:][:steps], s.front[int(mid-start)-steps:], back)
			i, next = i+steps, next+int32(steps)
		}
	}
	s.back, s.mid, s.end = back, mid, next
}

func merged(front, back simd.Compensated) (sum, lost float64) {
	both := front.Plus(back.Sum)
	return both.Sum, both.Lost + back.Lost
}

func sumBackward(front []simd.Compensated, values []float64) {
	var state simd.Compensated
	front = front[:len(values)]
	for k := range front {
		state = state.Plus(values[len(values)-1-k])
		front[k] = state
	}
}

// stepSums moves both ends of the frame on by a row for each value that enters.
func stepSums(sums, lost, entering []float64, front []simd.Compensated, back simd.Compensated) simd.Compensated {
	sums, lost, front = sums[:len(entering)], lost[:len(entering)], front[:len(entering)]
	for i, v := range entering {
		back = back.Plus(v)
		sums[i], lost[i] = merged(front[len(front)-1-i], back)
	}
	return back
}

// restored returns a sum with what it lost, which is NaN if the sum is not finite.
func restored(sum, lost float64) float64 {
	if math.IsNaN(lost) {
		return sum
	}
	return sum + lost
}

func divideSums(sums, lost []float64, f *frames) {
	sums, lost = sums[:len(f.counts)], lost[:len(f.counts)]
	if f.full {
		n := float64(f.counts[0])
		for i, share := 0, 1/n; i < len(sums); i++ {
			sums[i] = quotient(sums[i], lost[i], n, share)
		}
		return
	}
	for i, count := range f.counts {
		sums[i] = quotient(sums[i], lost[i], float64(count), 1/float64(count))
	}
}

// quotient also divides what a rough one leaves over, so that the mean of equal values is that value.
// Half a float's digits times a count of up to 2²⁷ is exact. The share is 1/n.
func quotient(sum, lost, n, share float64) float64 {
	rough := math.Float64frombits(math.Float64bits(sum*share) &^ (1<<27 - 1))
	return restored(rough, (sum-rough*n+lost)*share)
}
