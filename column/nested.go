package column

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/quolldf/quoll/dtype"
)

// OfLists returns the lists that offsets cut out of elements. A missing list must be empty.
func OfLists(offsets []int64, elements Column, valid Bitmap) Column {
	return Column{Type: dtype.List(elements.Type), Len: len(offsets) - 1, Valid: valid, Offsets: offsets, Children: []Column{elements}}
}

// Elements returns the values of all of a list column's rows. The first stands at Offsets[0] in the child.
func (c *Column) Elements() Column {
	return c.Children[0].Slice(int(c.Offsets[0]), int(c.Offsets[c.Len]))
}

// Text returns a category as dictionary text, sharing its codes. Any other column comes back as it is.
func (c *Column) Text() Column {
	if !c.Type.IsCategory() {
		return *c
	}
	return Column{Type: dtype.String, Len: c.Len, Valid: c.Valid, Data: c.Data, Dict: dictionaryOf(c.Type)}
}

// recentCategories lets batch after batch share one dictionary, without keeping every type alive.
var recentCategories struct {
	sync.Mutex
	types        [64]dtype.Type
	dictionaries [64]*Dictionary
	next         int
}

func dictionaryOf(t dtype.Type) *Dictionary {
	recent := &recentCategories
	recent.Lock()
	defer recent.Unlock()
	if i := slices.Index(recent.types[:], t); i >= 0 {
		return recent.dictionaries[i]
	}
	values := t.Categories()
	if len(values) == 0 {
		values = []string{""} // for the code that missing rows hold
	}
	d := &Dictionary{Values: Column{Type: dtype.String, Len: len(values), Offsets: make([]int64, 1, len(values)+1)}, Sorted: slices.IsSorted(values)}
	for _, v := range values {
		d.Values.Data = append(d.Values.Data, v...)
		d.Values.Offsets = append(d.Values.Offsets, int64(len(d.Values.Data)))
	}
	recent.types[recent.next], recent.dictionaries[recent.next] = t, d
	recent.next = (recent.next + 1) % len(recent.types)
	return d
}

func (c *Column) nestedValue(i int) any {
	if c.Type.IsList() {
		values := make([]any, 0, c.Offsets[i+1]-c.Offsets[i])
		for at := c.Offsets[i]; at < c.Offsets[i+1]; at++ {
			values = append(values, c.Children[0].Value(int(at)))
		}
		return values
	}
	fields := make(map[string]any, len(c.Children))
	for f, field := range c.Type.Fields() {
		fields[field.Name] = c.Children[f].Value(i)
	}
	return fields
}

func (c *Column) checkChildren() error {
	if !c.Type.IsList() {
		return (&Table{Schema: dtype.NewSchema(c.Type.Fields()...), Columns: c.Children, Len: c.Len}).Check()
	}
	if len(c.Children) != 1 || c.Children[0].Type != c.Type.Element() {
		return fmt.Errorf("the elements are not those of %s", c.Type)
	}
	if !c.cuts(c.Children[0].Len) {
		return errors.New("list offsets are out of order or range")
	}
	return c.Children[0].Check()
}

func (c *Column) checkCodes() error {
	n := len(c.Type.Categories())
	for i, code := range c.Codes() {
		if int(code) >= n && c.Has(i) {
			return fmt.Errorf("row %d has code %d of %d categories", i, code, n)
		}
	}
	return nil
}
