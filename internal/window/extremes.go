package window

import (
	"math"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// ordered reads a column as words whose least is the value that comes first.
type ordered struct {
	values  []int64
	valid   column.Bitmap
	float   int64 // all ones for floats, whose sign and magnitude must become two's complement
	flip    int64
	missing int64
}

// hasWords reports whether the values of a type map to words one by one.
func hasWords(t dtype.Type) bool {
	return t.Storage().IsInteger() || t.IsFloat() || t == dtype.Bool
}

// orderedOf takes a column that hasWords. Missing values come last.
func orderedOf(c *column.Column, descending bool) *ordered {
	o := &ordered{valid: c.Valid, float: -int64(simd.Bit(c.Type.IsFloat())), flip: -int64(simd.Bit(descending)), missing: math.MaxInt64}
	if c.Type == dtype.Float32 {
		o.values = mem.Cast[int64](vec.Convert[float64](nil, column.Values[float32](c)))
	} else {
		o.values = vec.Int64s(nil, c)
	}
	if c.Type == dtype.Uint64 {
		o.flip ^= math.MinInt64
	}
	return o
}

func (o *ordered) word(row int) int64 {
	if o.valid != nil && !o.valid.Get(row) {
		return o.missing
	}
	negative := o.values[row] >> 63 & o.float
	return (o.values[row] ^ int64(uint64(negative)>>1) - negative) ^ o.flip
}

// value undoes word.
func (o *ordered) value(word int64) int64 {
	word ^= o.flip
	negative := word >> 63 & o.float
	return (word + negative) ^ int64(uint64(negative)>>1)
}

func (j *job) wantsGreatest() bool {
	return slices.Contains([]string{"Max", "MaxBy", "Any"}, j.Func.Aggregate)
}

func (j *job) extremes() (column.Column, error) {
	c, picked := j.args[len(j.args)-1], j.args[0]
	if len(j.args) == 2 { // only the values that decide need be present
		j.args = j.args[1:]
	} else if hasWords(c.Type) {
		out, err := j.leastWords(orderedOf(c, j.wantsGreatest()))
		return out.column(j.Result.Type), err
	}
	// Other values stand in by their place in sorted order.
	order, err := keys.Order(j.ctx, tableOf(*c), []keys.Sort{{Descending: j.wantsGreatest()}})
	if err != nil {
		return column.Column{}, err
	}
	places := mem.Make[int64](j.n)
	for place, row := range order {
		places[row] = int64(place)
	}
	least, err := j.leastWords(&ordered{values: places})
	if err != nil {
		return column.Column{}, err
	}
	sources := slices.Repeat([]uint32{vec.NoRow}, j.n)
	for i := range least.valid.Ones() {
		sources[i] = order[least.values[i]]
	}
	return vec.TakeOrMissing(nil, picked, sources), nil
}

func (j *job) leastWords(o *ordered) (answers[int64], error) {
	none, least := int64(math.MaxInt64), int64(1)
	if j.Func.Aggregate == "All" || j.Func.Aggregate == "Any" {
		none, least = int64(simd.Bit(j.Func.Aggregate == "All"))^o.flip, 0
	}
	return framed(j, dtype.Int64, func() kernel[int64] {
		s := newStacks(j, none)
		return func(out []int64, f *frames) error {
			s.begin(f)
			f.unanswerBelow(least)
			slideLeast(s, out, o, f.starts, f.ends)
			carry(j, s.back)
			return nil
		}
	})
}

func slideLeast(s *stacks[int64], out []int64, o *ordered, starts, ends []int32) {
	none, back, mid, next := s.front[0], s.back, s.mid, s.end
	out, ends = out[:len(starts)], ends[:len(starts)]
	for i, start := range starts {
		end := ends[i]
		if start > mid {
			front, state := s.turn(start, end), none
			for k := 1; k < len(front); k++ {
				state = min(state, o.word(int(end)-k))
				front[k] = state
			}
			back, mid, next = none, end, end
		}
		for ; next < end; next++ {
			back = min(back, o.word(int(next)))
		}
		out[i] = o.value(min(s.front[mid-start], back))
	}
	s.back, s.mid, s.end = back, mid, next
}
