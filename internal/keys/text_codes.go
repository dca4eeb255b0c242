package keys

import (
	"context"
	"sync"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

// textCodes numbers the texts of one column, and finds those of others among them.
type textCodes struct {
	// Many texts without a dictionary hardly repeat, so they stay where they are, and a code is a row.
	rows     *Distinct
	interner *hashtab.Interner

	mu           sync.Mutex
	translations map[*column.Dictionary]*translation // by family
}

// translation has our code for each code of a dictionary, once enough rows have come to repay that.
type translation struct {
	rows  int
	codes []uint32
}

// learn returns the code of each row, and the code for texts that are not there, which is above all others.
func (t *textCodes) learn(ctx context.Context, c *column.Column) (codes []uint32, absent int, err error) {
	if c.Dict == nil && c.Len > 2*batchRows {
		if t.rows, err = newDistinct(ctx, nil, &column.Table{Columns: []column.Column{*c}, Len: c.Len}, true); err != nil {
			return nil, 0, err
		}
		return t.rows.Leaders, c.Len, nil
	}
	codes, t.interner = mem.Make[uint32](c.Len), hashtab.NewInterner(c.Type)
	if c.Dict != nil {
		t.interner.Reserve(min(c.Len, c.Dict.Values.Len))
	}
	err = par.Ranges(par.WithThreads(ctx, 1), c.Len, orderRows, func(_, lo, hi int) error {
		a, part := mem.NewArena(), c.Slice(lo, hi)
		defer a.Free()
		if c.Dict != nil && c.Dict.Values.Len > 2*c.Len {
			part = vec.Plain(a, &part)
		}
		part = t.interner.Encode(a, &part)
		copy(codes[lo:], part.Codes())
		return nil
	})
	return codes, t.interner.Len(), err
}

// lookUp sets the code of each row of plain text.
func (t *textCodes) lookUp(codes []uint32, c *column.Column) {
	if t.rows == nil {
		t.interner.Lookup(codes, c)
		return
	}
	a := mem.NewArena()
	defer a.Free()
	for lo := 0; lo < c.Len; lo += batchRows {
		copy(codes[lo:], t.rows.find(a, []column.Column{c.Slice(lo, min(lo+batchRows, c.Len))}))
		a.Reset()
	}
}

func (t *textCodes) find(a *mem.Arena, c *column.Column) []uint32 {
	codes := mem.Take[uint32](a, c.Len)
	if ours := t.translation(c); ours != nil {
		vec.Gather(codes, ours, c.Codes())
	} else {
		plain := vec.Plain(a, c)
		t.lookUp(codes, &plain)
	}
	return codes
}

func (t *textCodes) translation(c *column.Column) []uint32 {
	if c.Dict == nil {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	known, size := t.translations[c.Dict.Family()], c.Dict.Values.Len
	if known == nil {
		// A scan may bring a new dictionary with each part; do not keep them all alive.
		if t.translations == nil || len(t.translations) >= 256 {
			t.translations = map[*column.Dictionary]*translation{}
		}
		known = new(translation)
		t.translations[c.Dict.Family()] = known
	}
	if known.rows += c.Len; known.rows < size/4 {
		return nil
	}
	if done := len(known.codes); done < size {
		rest := c.Dict.Values.Slice(done, size)
		known.codes = mem.Extend(known.codes, size)
		t.lookUp(known.codes[done:], &rest)
	}
	return known.codes
}
