package window

import (
	"fmt"
	"slices"

	"github.com/quolldf/quoll/column"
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

func (j *job) floatProducts() (column.Column, error) {
	values := j.floats(0)
	return slide(j, monoid[float64, float64]{
		none:   1,
		add:    func(to, product *float64, row int) { *to = *product * values[row] },
		answer: func(front, back *float64, _ int64) (float64, bool) { return *front * *back, true },
	})
}
