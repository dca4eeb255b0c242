package join

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// Direction is where an as-of join looks for a value's match.
type Direction uint8

// The directions. The last two differ in which way a tie goes.
const (
	Backward Direction = iota
	Forward
	Nearest
	NearestOrLater
)

func (d Direction) String() string {
	return [...]string{"backward", "forward", "nearest", "nearest or later"}[d]
}

// Search says which of a key's rows an as-of join picks.
type Search struct {
	Direction Direction
	// Strict passes over equal values.
	Strict bool
	// If Limited, a match is at most FloatTolerance away for floats, and Tolerance stored units for other types.
	Limited        bool
	Tolerance      uint64
	FloatTolerance float64
	// Sorted demands that the values of both sides rise and are present. The engine checks that before it searches.
	Sorted bool
}

// Picker turns the leaders of a batch into the rows that a search picks for its values, or None. Goroutines may share it.
type Picker func(a *mem.Arena, leaders []uint32, values *column.Column)

// NewPicker groups the index in the order of on, a column of its table.
func (x *Index) NewPicker(ctx context.Context, on *column.Column, s Search) (Picker, error) {
	switch storage := on.Type.Storage(); {
	case on.Type.IsFloat():
		return newPicker(ctx, x, on, s, floats, func(lo, hi float64) uint64 {
			if lo == hi { // infinities too
				return 0
			}
			return math.Float64bits(hi - lo)
		}, math.Float64bits(math.Abs(s.FloatTolerance)))
	case storage == dtype.Uint64:
		return newPicker(ctx, x, on, s, func(_ *mem.Arena, c *column.Column) []uint64 { return column.Values[uint64](c) }, between[uint64], s.Tolerance)
	case storage.IsInteger() || storage == dtype.Bool:
		return newPicker(ctx, x, on, s, vec.Int64s, between[int64], s.Tolerance)
	case on.Type.IsText() && !s.Limited && s.Direction <= Forward:
		return newPicker(ctx, x, on, s, texts, nil, 0)
	}
	return nil, fmt.Errorf("%w: there is no distance between values of type %s", dtype.ErrType, on.Type)
}

func between[T int64 | uint64](lo, hi T) uint64 { return uint64(hi - lo) }

func floats(a *mem.Arena, c *column.Column) []float64 {
	if c.Type == dtype.Float32 {
		return vec.Convert[float64](a, column.Values[float32](c))
	}
	return column.Values[float64](c)
}

func texts(_ *mem.Arena, c *column.Column) []string {
	out := make([]string, c.Len)
	for i := range out {
		out[i] = mem.String(c.Bytes(i))
	}
	return out
}

// newPicker takes distances as words that compare as they do.
func newPicker[T cmp.Ordered](ctx context.Context, x *Index, on *column.Column, s Search,
	read func(*mem.Arena, *column.Column) []T, distance func(lo, hi T) uint64, tolerance uint64,
) (Picker, error) {
	var (
		order []uint32
		err   error
	)
	if !s.Sorted {
		if order, err = keys.Order(ctx, &column.Table{Columns: []column.Column{*on}, Len: on.Len}, []keys.Sort{{}}); err != nil {
			return nil, err
		}
		order = order[:on.Len-on.Missing()]
	}
	if err := x.Group(ctx, order); err != nil {
		return nil, err
	}
	all, sorted := read(nil, on), make([]T, len(x.members))
	err = par.Ranges(ctx, len(sorted), chunkRows, func(_, lo, hi int) error {
		vec.Gather(sorted[lo:hi], all, x.members[lo:hi])
		return nil
	})
	return func(a *mem.Arena, leaders []uint32, c *column.Column) {
		var hints [1024]int32 // where the last search of a key ended, which is near the next if values come in order
		for i := range c.Valid.Zeros(c.Len) {
			leaders[i] = None
		}
		wanted, first := read(a, c), 0
		if x.alike && s.Direction == Backward && !s.Strict && !s.Limited {
			first = latest(leaders, wanted, sorted, x.members)
		}
		for i := first; i < len(wanted); i++ {
			v, leader := wanted[i], leaders[i]
			if leader == None {
				continue
			}
			start, hint := int(x.starts[leader]), &hints[leader%uint32(len(hints))]
			values := sorted[start:x.starts[leader+1]]
			at := int(*hint)
			before, after := -1, len(values)
			if s.Direction != Forward {
				at = partition(values, v, !s.Strict, at)
				before = at - 1
			}
			if s.Direction != Backward {
				at = partition(values, v, s.Strict, at)
				after = at
			}
			*hint = int32(at)
			pick, gap := before, uint64(0)
			if before >= 0 && (s.Limited || after < len(values)) {
				gap = distance(values[before], v)
			}
			if after < len(values) {
				ahead := uint64(0)
				if s.Limited || before >= 0 {
					ahead = distance(v, values[after])
				}
				if before < 0 || ahead < gap || ahead == gap && s.Direction == NearestOrLater {
					pick, gap = after, ahead
				}
			}
			if leaders[i] = None; pick >= 0 && (!s.Limited || gap <= tolerance) {
				leaders[i] = x.members[start+pick]
			}
		}
	}, err
}

// latest picks the last of some rows whose value is not above the wanted one, for as long as those rise and have a leader.
// It returns how many it has picked. Its steps take no branch that depends on the distance, which none could predict.
func latest[T cmp.Ordered](leaders []uint32, wanted, values []T, rows []uint32) int {
	at := 0
	for i, v := range wanted {
		if leaders[i] == None || i > 0 && v < wanted[i-1] {
			return i
		}
		if at+4 <= len(values) && v < values[at+3] {
			next := values[at : at+3]
			at += int(simd.Bit(next[0] <= v) + simd.Bit(next[1] <= v) + simd.Bit(next[2] <= v))
		} else {
			at = partition(values, v, true, at)
		}
		if leaders[i] = None; at > 0 {
			leaders[i] = rows[at-1]
		}
	}
	return len(wanted)
}

// partition returns how many of the rising values are below v, or not above it with equal. It looks near hint first.
func partition[T cmp.Ordered](values []T, v T, equal bool, hint int) int {
	const near = 8
	below := func(i int) bool { return values[i] < v || equal && values[i] == v }
	lo, hi := 0, len(values)
	if hint <= hi && (hint == 0 || below(hint-1)) {
		for lo = hint; lo < min(hint+near, hi); lo++ {
			if !below(lo) {
				return lo
			}
		}
	}
	for lo < hi {
		if middle := int(uint(lo+hi) >> 1); below(middle) {
			lo = middle + 1
		} else {
			hi = middle
		}
	}
	return lo
}
