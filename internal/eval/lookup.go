package eval

import (
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// lookup holds a function's answer for each value of a dictionary, and then for a missing value.
type lookup struct {
	dict    *column.Dictionary
	rows    int // seen with dict
	answers column.Column
	failed  column.Bitmap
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
	if !t.Func.ReadsText || varying < 0 || c.Args[varying].Dict == nil || t.Func.Compares && c.Args[varying].Dict.Sorted {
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
	s.value, c.Failed = vec.Take(c.Arena, &l.answers, codes), vec.GatherBits(c.Arena, l.failed, codes)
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
	if c.Type.IsText() {
		l.answers = hashtab.NewInterner(c.Type).Encode(nil, &l.answers)
	}
}
