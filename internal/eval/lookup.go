package eval

import (
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// lookup holds a function's answer for each value of a dictionary, and then for a missing value.
type lookup struct {
	dict    *column.Dictionary
	rows    int // seen with dict
	answers column.Column
	failed  column.Bitmap
	// When the answers are booleans that change at most twice, changes has the codes at which they do.
	changes []int32
	simple  bool
}

// lookUp answers a call whose only column is dictionary text, once enough rows have come to repay it.
func (s *slot) lookUp(t *fn.Term) bool {
	c, varying := s.call, -1
	for i, arg := range t.Args {
		if arg.Value == nil {
			if varying >= 0 {
				return false
			}
			varying = i
		}
	}
	if !t.Func.ReadsText || varying < 0 || c.Args[varying].Dict == nil {
		return false
	}
	x := c.Args[varying]
	if s.lookup == nil || s.lookup.dict != x.Dict {
		s.lookup = &lookup{dict: x.Dict}
	}
	l := s.lookup
	if l.rows += c.Len; l.rows < 2*x.Dict.Values.Len || x.Dict.Values.Len > largestLookup {
		return false
	}
	if l.answers.Len == 0 {
		l.fill(t, c, varying)
	}
	codes := x.Codes()
	if x.Valid != nil {
		codes = append(mem.Take[uint32](c.Arena, c.Len)[:0], codes...)
		for i := range x.Valid.Zeros(c.Len) {
			codes[i] = uint32(x.Dict.Values.Len)
		}
	}
	if c.Failed = vec.GatherBits(c.Arena, l.failed, codes); l.simple {
		s.value = column.OfBits(c.Len, l.compareCodes(c.Arena, codes), nil)
	} else {
		s.value = vec.Take(c.Arena, &l.answers, codes)
	}
	return true
}

// largestLookup keeps the one call on a whole dictionary short enough to cancel.
const largestLookup = 1 << 18

func (l *lookup) fill(t *fn.Term, c *fn.Call, varying int) {
	values, n := l.dict.Values, l.dict.Values.Len
	values.Len, values.Offsets = n+1, append(slices.Clip(values.Offsets), values.Offsets[n])
	values.Valid = vec.NewBitmap(nil, n+1).Fill(n + 1)
	values.Valid.Clear(n)
	whole := fn.Call{Type: c.Type, Len: n + 1, Args: slices.Clone(c.Args)}
	whole.Args[varying] = &values
	l.answers = t.Func.Run(&whole)
	l.failed = whole.Failed
	if c.Type != dtype.Bool || l.answers.Valid != nil {
		return
	}
	for code := 1; code <= n && len(l.changes) <= 2; code++ {
		if l.answers.Bits().Get(code) != l.answers.Bits().Get(code-1) {
			l.changes = append(l.changes, int32(code))
		}
	}
	l.simple = len(l.changes) <= 2
}

func (l *lookup) compareCodes(a *mem.Arena, codes []uint32) column.Bitmap {
	out, from := vec.NoBits(a, len(codes)), vec.NewBitmap(a, len(codes))
	if l.answers.Bits().Get(0) {
		out.Fill(len(codes))
	}
	for _, change := range l.changes {
		simd.CompareTo(from, mem.Cast[int32](codes), simd.Greater, change-1)
		for w, word := range from {
			out[w] ^= word
		}
	}
	return out
}
