package column

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/quolldf/quoll/dtype"
)

// Check verifies the column's layout and promises. It reads every row, so it is for tests and checked builds.
func (c *Column) Check() error {
	if err := c.checkLayout(); err != nil {
		return err
	}
	width := c.Width()
	for i := range c.Valid.Zeros(c.Len) {
		var filled bool
		switch {
		case width > 0:
			filled = slices.Max(c.Data[i*width:(i+1)*width]) != 0
		case c.Type.IsText() || c.Type.IsList():
			filled = c.Offsets[i] != c.Offsets[i+1]
		case c.Type.IsStruct():
			filled = slices.ContainsFunc(c.Children, func(field Column) bool { return field.Has(i) })
		default:
			filled = c.Bits().Get(i)
		}
		if filled {
			return fmt.Errorf("missing row %d holds a value", i)
		}
	}
	if c.Dict != nil {
		return c.checkDictionary()
	}
	if c.Type.IsCategory() {
		return errors.Join(c.checkCodes(), c.checkNumbers())
	}
	return c.checkNumbers()
}

func (c *Column) checkLayout() error {
	spare := func(b Bitmap) bool {
		return len(b) != Words(c.Len) || c.Len&63 != 0 && b[len(b)-1]>>(c.Len&63) != 0
	}
	switch width := c.Width(); {
	case c.Valid != nil && spare(c.Valid), c.Type == dtype.Bool && spare(c.Bits()):
		return fmt.Errorf("a bitmap has other than %d bits", c.Len)
	case c.Type == dtype.Null && c.Missing() != c.Len:
		return errors.New("a null column has a value")
	case width > 0 && len(c.Data) != c.Len*width:
		return fmt.Errorf("%d bytes for %d rows of %s", len(c.Data), c.Len, c.Type)
	case width == 0 && c.Type.IsText() && !c.cuts(len(c.Data)):
		return errors.New("text offsets are out of order or range")
	case c.Type.IsNested():
		return c.checkChildren()
	}
	return nil
}

// cuts reports whether the offsets rise, and lie within n.
func (c *Column) cuts(n int) bool {
	return len(c.Offsets) == c.Len+1 && slices.IsSorted(c.Offsets) && c.Offsets[0] >= 0 && c.Offsets[c.Len] <= int64(n)
}

func (c *Column) checkDictionary() error {
	values := &c.Dict.Values
	if values.Len == 0 || values.Type != c.Type || values.Missing() > 0 || c.Len > 0 && int(slices.Max(c.Codes())) >= values.Len {
		return errors.New("the dictionary lacks a value")
	}
	seen := make(map[string]bool, values.Len)
	for i := range values.Len {
		v := string(values.Bytes(i))
		if seen[v] || c.Dict.Sorted && i > 0 && string(values.Bytes(i-1)) > v {
			return fmt.Errorf("dictionary value %q is repeated or out of order", v)
		}
		seen[v] = true
	}
	return nil
}

func (c *Column) checkNumbers() error {
	if !c.Bounds.Known && !c.Type.IsFloat() {
		return nil
	}
	stored := *c
	stored.Type = c.Type.Storage()
	for i := range c.Len {
		v := reflect.ValueOf(stored.Value(i))
		switch {
		case !v.IsValid():
		case v.CanFloat() && math.IsNaN(v.Float()),
			v.CanInt() && (v.Int() < c.Bounds.Min || v.Int() > c.Bounds.Max),
			v.CanUint() && (int64(v.Uint()) < max(c.Bounds.Min, 0) || int64(v.Uint()) > c.Bounds.Max):
			return fmt.Errorf("row %d is %v: NaN or outside %+v", i, v, c.Bounds)
		}
	}
	return nil
}

// Check verifies that the table matches its schema, and each column with [Column.Check].
func (t *Table) Check() error {
	if len(t.Columns) != len(t.Schema.Fields) {
		return fmt.Errorf("%d columns for %d fields", len(t.Columns), len(t.Schema.Fields))
	}
	for i, f := range t.Schema.Fields {
		c := &t.Columns[i]
		if c.Type != f.Type || c.Len != t.Len {
			return fmt.Errorf("column %q has %d rows of %s, want %d of %s", f.Name, c.Len, c.Type, t.Len, f.Type)
		}
		if err := c.Check(); err != nil {
			return fmt.Errorf("column %q: %w", f.Name, err)
		}
	}
	return nil
}
