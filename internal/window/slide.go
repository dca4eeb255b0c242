package window

import (
	"fmt"
	"math"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
)

// stacks holds a moving frame as two parts: the rows from mid on as one state, and those before as a state for each
// row that the frame may start at. When its start passes mid, the frame's end becomes mid. So a row is added at most
// twice and never subtracted, and leaves no trace once it is out.
type stacks[S any] struct {
	front    []S // at i, of the i rows before mid
	back     S   // of the rows from mid to end
	mid, end int32
}

// newStacks returns those of a run. In an unbounded frame, back starts from the earlier shares of the rows.
func newStacks[S any](j *job, none S) *stacks[S] {
	return &stacks[S]{front: []S{none}, back: resumed(j, none), mid: -1}
}

// begin readies s for a batch.
func (s *stacks[S]) begin(f *frames) {
	if s.mid < 0 {
		s.mid, s.end = f.starts[0], f.starts[0]
	}
}

// turn makes end the middle, and returns the front for the caller to fill after its first, empty state.
func (s *stacks[S]) turn(start, end int32) []S {
	n := int(end-start) + 1
	if n > len(s.front) {
		s.front = slices.Grow(s.front, n-len(s.front))[:n]
	}
	return s.front[:n]
}

// monoid is an aggregate whose states merge. Add gets the rows in which all arguments are present, in either direction.
type monoid[S, T any] struct {
	none   S
	add    func(to, s *S, row int)
	answer func(front, back *S, count int64) (_ T, fits bool)
	least  int64 // count that has an answer
}

// slide runs a monoid. The commonest ones have loops of their own, since a call for each row doubles their time.
func slide[S, T any](j *job, m monoid[S, T]) (column.Column, error) {
	valid := j.valid()
	return result(j, func() kernel[T] {
		s := newStacks(j, m.none)
		return func(out []T, f *frames) error {
			s.begin(f)
			f.unanswerBelow(m.least)
			for i, start := range f.starts {
				end := f.ends[i]
				if start > s.mid {
					front := s.turn(start, end)
					for k := 1; k < len(front); k++ {
						if row := int(end) - k; valid == nil || valid.Get(row) {
							m.add(&front[k], &front[k-1], row)
						} else {
							front[k] = front[k-1]
						}
					}
					s.back, s.mid, s.end = m.none, end, end
				}
				for ; s.end < end; s.end++ {
					if valid == nil || valid.Get(int(s.end)) {
						m.add(&s.back, &s.back, int(s.end))
					}
				}
				var fits bool
				if out[i], fits = m.answer(&s.front[s.mid-start], &s.back, f.counts[i]); !fits && f.answered.Get(i) {
					return j.overflow()
				}
			}
			carry(j, s.back)
			return nil
		}
	})
}

func (j *job) overflow() error { return fmt.Errorf("the result overflows %s", j.Result.Type) }

func (j *job) floatSums() (column.Column, error) {
	values, mean := j.floats(0), j.Func.Aggregate == "Mean"
	return result(j, func() kernel[float64] {
		s := newStacks(j, simd.Compensated{})
		return func(out []float64, f *frames) error {
			lost := mem.Take[float64](f.arena, len(out))
			s.begin(f)
			slideSums(s, out, lost, values, f.starts, f.ends)
			if mean {
				divideSums(out, lost, f.counts)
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
func slideSums(s *stacks[simd.Compensated], sums, lost, values []float64, starts, ends []int32) {
	back, mid, next := s.back, s.mid, s.end
	sums, lost, ends = sums[:len(starts)], lost[:len(starts)], ends[:len(starts)]
	for i, start := range starts {
		end := ends[i]
		if start > mid {
			front, state := s.turn(start, end), simd.Compensated{}
			for k := 1; k < len(front); k++ {
				state = state.Plus(values[int(end)-k])
				front[k] = state
			}
			back, mid, next = simd.Compensated{}, end, end
		}
		for ; next < end; next++ {
			back = back.Plus(values[next])
		}
		front := s.front[mid-start]
		both := front.Plus(back.Sum)
		sums[i], lost[i] = both.Sum, both.Lost+back.Lost
	}
	s.back, s.mid, s.end = back, mid, next
}

// restored returns a sum with what it lost, which is NaN if the sum is not finite.
func restored(sum, lost float64) float64 {
	if math.IsNaN(lost) {
		return sum
	}
	return sum + lost
}

// divideSums divides what a rough quotient leaves over too, so that the mean of equal values is that value.
func divideSums(sums, lost []float64, counts []int64) {
	sums, lost = sums[:len(counts)], lost[:len(counts)]
	for i, count := range counts {
		n := float64(count)
		share := 1 / n
		mean := sums[i] * share
		// Half its digits times a count of up to 2²⁷ is exact, and so is what that leaves.
		high := math.Float64frombits(math.Float64bits(mean) &^ (1<<27 - 1))
		sums[i] = restored(high, (sums[i]-high*n+lost[i])*share)
	}
}

func (j *job) floatProducts() (column.Column, error) {
	values := j.floats(0)
	return slide(j, monoid[float64, float64]{
		none:   1,
		add:    func(to, product *float64, row int) { *to = *product * values[row] },
		answer: func(front, back *float64, _ int64) (float64, bool) { return *front * *back, true },
	})
}
