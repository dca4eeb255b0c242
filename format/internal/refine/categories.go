package refine

import (
	"maps"
	"slices"
	"sync"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
)

// categories makes a declared category. One that lists no values gets those of the column, sorted.
type categories struct {
	typ   dtype.Type
	fixed bool
	mu    sync.Mutex
	codes map[string]int32
}

func newCategories(t dtype.Type) *categories {
	c := &categories{codes: map[string]int32{}}
	c.set(t)
	c.fixed = len(c.codes) > 0
	return c
}

func (c *categories) set(t dtype.Type) {
	c.typ = t
	for code, value := range t.Categories() {
		c.codes[value] = int32(code)
	}
}

func (*categories) open() bool { return true }

func (c *categories) see(values *column.Column) (misfit int, reason string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for row := range values.Len {
		if _, known := c.codes[string(values.Bytes(row))]; known || !values.Has(row) {
			continue
		} else if c.fixed {
			return row, "is not in " + c.typ.String()
		}
		c.codes[string(values.Bytes(row))] = 0
	}
	return -1, ""
}

func (c *categories) decide() (dtype.Type, error) {
	if values := slices.Sorted(maps.Keys(c.codes)); !c.fixed && c.typ.Ordered() {
		c.set(dtype.OrderedCategory(values...))
	} else if !c.fixed {
		c.set(dtype.Category(values...))
	}
	return c.typ, nil
}

func (c *categories) convert(values *column.Column) column.Column {
	codes := make([]int32, values.Len)
	for row := range codes {
		if values.Has(row) {
			codes[row] = c.codes[string(values.Bytes(row))]
		}
	}
	return column.Of(c.typ, codes, values.Valid)
}
