package window

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// entry is a row in one of two heaps, whose least key is on top. The lower heap holds its values negated.
type entry struct {
	key float64
	row int32
}

const lower, upper = 0, 1

// halves holds the values of a frame, parted where the quantile lies.
type halves struct {
	heaps [2][]entry
	// slots has, for each row from base, its index times two plus its heap.
	slots []int32
	base  int32
}

func keyIn(side int, v float64) float64 { return v * float64(2*side-1) }

func (h *halves) top(side int) float64 { return keyIn(side, h.heaps[side][0].key) }

// put overwrites index i of a heap and restores its order.
func (h *halves) put(side, i int, e entry) {
	heap, slots, base := h.heaps[side], h.slots, h.base
	for i > 0 && e.key < heap[(i-1)/2].key {
		heap[i] = heap[(i-1)/2]
		slots[heap[i].row-base], i = int32(2*i+side), (i-1)/2
	}
	for child := 2*i + 1; child < len(heap); child = 2*i + 1 {
		if child+1 < len(heap) {
			child += int(simd.Bit(heap[child+1].key < heap[child].key))
		}
		if e.key <= heap[child].key {
			break
		}
		heap[i] = heap[child]
		slots[heap[i].row-base], i = int32(2*i+side), child
	}
	heap[i], slots[e.row-base] = e, int32(2*i+side)
}

func (h *halves) push(side int, e entry) {
	h.heaps[side] = append(h.heaps[side], e)
	h.put(side, len(h.heaps[side])-1, e)
}

// take removes index i of a heap.
func (h *halves) take(side, i int) entry {
	heap := h.heaps[side]
	taken, last := heap[i], len(heap)-1
	if h.heaps[side] = heap[:last]; i < last {
		h.put(side, i, heap[last])
	}
	return taken
}

func (h *halves) find(row int32) (side, i int) {
	slot := int(h.slots[row-h.base])
	return slot & 1, slot >> 1
}

func (h *halves) insert(row int32, v float64) {
	side := int(simd.Bit(len(h.heaps[upper]) > 0 && v >= h.top(upper)))
	h.push(side, entry{keyIn(side, v), row})
}

// replace lets one row take the place of another, which keeps the heaps' sizes.
func (h *halves) replace(old, row int32, v float64) {
	side, i := h.find(old)
	e, other := entry{keyIn(side, v), row}, h.heaps[1-side]
	if len(other) > 0 && -e.key > other[0].key {
		crossing := other[0]
		h.put(1-side, 0, entry{-e.key, row})
		e = entry{-crossing.key, crossing.row}
	}
	h.put(side, i, e)
}

// part leaves so many values in the lower heap.
func (h *halves) part(size int) {
	for len(h.heaps[lower]) != size {
		from := int(simd.Bit(len(h.heaps[lower]) < size))
		e := h.take(from, 0)
		h.push(1-from, entry{-e.key, e.row})
	}
}

func (j *job) quantiles() (column.Column, error) {
	c, values, params := j.args[0], j.floats(0), j.Func.Params
	if j.Func.Aggregate == "Median" {
		params.Number, params.Text = 0.5, agg.Linear
	}
	if c.Type == dtype.Int64 {
		values = vec.Convert[float64](nil, column.Values[int64](c))
	}
	return result(j, func() kernel[float64] {
		h, from, to := &halves{base: -1}, int32(0), int32(0)
		return func(out []float64, f *frames) error {
			if h.base < 0 {
				h.base, from, to = f.starts[0], f.starts[0], f.starts[0]
			}
			h.slots = mem.Extend(h.slots, int(f.ends[len(out)-1]-h.base))
			f.unanswerBelow(1)
			for i, start := range f.starts {
				end := f.ends[i]
				if start >= to {
					h.heaps, from, to = [2][]entry{h.heaps[lower][:0], h.heaps[upper][:0]}, start, start
				}
				for ; from < start; from++ {
					switch {
					case !c.Has(int(from)):
					case to < end && c.Has(int(to)):
						h.replace(from, to, values[to])
						to++
					default:
						h.take(h.find(from))
					}
				}
				for ; to < end; to++ {
					if c.Has(int(to)) {
						h.insert(to, values[to])
					}
				}
				if f.counts[i] == 0 {
					continue
				}
				below, above, share := agg.Place(&params, int(f.counts[i]))
				h.part(below + 1)
				if out[i] = h.top(lower); above > below {
					out[i] = agg.Between(out[i], h.top(upper), share)
				}
			}
			return nil
		}
	})
}
