package agg

import (
	"context"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// Any is false and All true for a group without values. Only zero and the empty text are false.
// With KeepMissing a missing value is true, as NaN is in Python.
var (
	Any = truthFunc("Any", true)
	All = truthFunc("All", false)
)

func truthFunc(name string, sought bool) *Func {
	return &Func{
		Name: name, seesMissing: true,
		types: func(t dtype.Type) (_, _ dtype.Type, ok bool) {
			if t.IsText() {
				return t, dtype.Bool, true
			}
			return dtype.Bool, dtype.Bool, t.IsNumeric() || t == dtype.Bool || t == dtype.Null
		},
		start: func(c Call) Accumulator { return &truth{sought: sought, keepMissing: c.KeepMissing} },
	}
}

// truth notes the groups with a value that decides the answer.
type truth struct {
	sought, keepMissing bool
	groups              int
	found               column.Bitmap
}

func (t *truth) Grow(groups int) {
	t.groups, t.found = groups, mem.Extend(t.found, column.Words(groups))
}

func (t *truth) Add(ids []uint32, args []*column.Column, _ int64) {
	if t.groups == 1 && t.found.Get(0) {
		return
	}
	a, c := mem.NewArena(), args[0]
	defer a.Free()
	trues := vec.NoBits(a, c.Len)
	if c.Type == dtype.Bool {
		trues = c.Bits()
	}
	for i := 0; c.Type.IsText() && i < c.Len; i++ {
		if c.Has(i) && len(c.Bytes(i)) > 0 {
			trues.Set(i)
		}
	}
	switch {
	case !t.sought:
		t.note(ids, vec.Both(a, vec.Not(a, trues, c.Len), c.Valid))
	case t.keepMissing && c.Valid != nil:
		t.note(ids, vec.Either(a, trues, vec.Not(a, c.Valid, c.Len)))
	default:
		t.note(ids, trues)
	}
}

func (t *truth) note(ids []uint32, rows column.Bitmap) {
	for row := range rows.Ones() {
		if id := int(ids[row]); !t.found.Get(id) {
			t.found.Set(id)
		}
	}
}

func (t *truth) Merge(ids []uint32, state []column.Column) { t.note(ids, state[0].Bits()) }
func (t *truth) State() []column.Column {
	return []column.Column{column.OfBits(t.groups, t.found, nil)}
}

func (t *truth) Result(context.Context, []int64) (column.Column, error) {
	if !t.sought {
		t.found = vec.Not(nil, t.found, t.groups)
	}
	return t.State()[0], nil
}
