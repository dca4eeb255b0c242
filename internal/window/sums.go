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
			by := []float64{1}
			if mean {
				by = mem.Take[float64](f.arena, len(out))
				simd.SmallToFloats(by, f.counts)
			}
			simd.Sums{Sum: out, Lost: lost}.Divide(out, by)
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
