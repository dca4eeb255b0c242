package arrowdata

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/internal/vec"
)

var errOffsets = fmt.Errorf("%w: its offsets are out of order or range", errDamaged)

// integers reads a buffer of offsets or sizes.
func (s span) integers(i, extra int) ([]int64, error) {
	switch s.kind() {
	case arrow.LARGE_STRING, arrow.LARGE_BINARY, arrow.LARGE_LIST, arrow.LARGE_LIST_VIEW:
		wide, err := s.cells(i, 8, extra)
		return mem.Cast[int64](wide), err
	}
	narrow, err := s.cells(i, 4, extra)
	return vec.Convert[int64](nil, mem.Cast[int32](narrow)), err
}

// offsets returns where the rows of a text or list array begin and end among size bytes or elements.
func (s span) offsets(size int) (offsets []int64, err error) {
	width := -1
	switch t := storage(s.DataType()).(type) {
	case *arrow.FixedSizeBinaryType:
		width = t.ByteWidth
	case *arrow.FixedSizeListType:
		width = int(t.Len())
	default:
		offsets, err = s.integers(1, 1)
	}
	if width == 0 || width > 0 && size/width >= s.start+s.n {
		offsets = mem.Make[int64](s.n + 1)
		for i := range offsets {
			offsets[i] = int64((s.start + i) * width)
		}
	}
	if err == nil && (offsets == nil || offsets[0] < 0 || offsets[s.n] > int64(size) || !slices.IsSorted(offsets)) {
		err = errOffsets
	}
	return offsets, err
}

// withValid returns plain text or lists with the span's missing rows, which Arrow need not leave empty.
func (s span) withValid(c column.Column) column.Column {
	for row := range s.valid.Zeros(s.n) {
		if c.Offsets[row] != c.Offsets[row+1] {
			return vec.Masked(nil, &c, s.valid)
		}
	}
	c.Valid = s.valid
	return c
}

func (x *Importer) texts(t dtype.Type, s span) (c column.Column, err error) {
	c = column.Column{Type: t, Len: s.n, Data: s.buffer(2)}
	switch s.kind() {
	case arrow.STRING_VIEW, arrow.BINARY_VIEW:
		c.Data, c.Offsets, err = s.viewedTexts()
	case arrow.FIXED_SIZE_BINARY:
		c.Data = s.buffer(1)
		fallthrough
	default:
		c.Offsets, err = s.offsets(len(c.Data))
	}
	if err != nil {
		return c, err
	}
	if c = s.withValid(c); t == dtype.String && !x.OwnData {
		err = checkUTF8(&c)
	}
	return c, err
}

func (s span) viewedTexts() (data []byte, offsets []int64, _ error) {
	const width, inline = 16, 12
	views, err := s.cells(1, width, 0)
	if err != nil {
		return nil, nil, err
	}
	offsets = make([]int64, s.n+1)
	for row := range s.n {
		view := views[row*width:][:width]
		switch size := int64(binary.LittleEndian.Uint32(view)); {
		case s.valid != nil && !s.valid.Get(row):
		case size <= inline:
			data = append(data, view[4:4+size]...)
		default:
			buffer, start := s.buffer(2+int(binary.LittleEndian.Uint32(view[8:]))), int64(binary.LittleEndian.Uint32(view[12:]))
			if start+size > int64(len(buffer)) {
				return nil, nil, errOffsets
			}
			data = append(data, buffer[start:start+size]...)
		}
		offsets[row+1] = int64(len(data))
	}
	return data, offsets, nil
}

func checkUTF8(c *column.Column) error {
	end := c.Offsets[c.Len]
	splits := func(at int64) bool { return at < end && !utf8.RuneStart(c.Data[at]) }
	if simd.ValidUTF8(c.Data[c.Offsets[0]:end]) && !slices.ContainsFunc(c.Offsets, splits) {
		return nil
	}
	for row := range c.Len {
		if !utf8.Valid(c.Bytes(row)) {
			return fmt.Errorf("%w: the string %s is not UTF-8", errDamaged, text.Literal(c, row))
		}
	}
	return nil
}

func (x *Importer) lists(t dtype.Type, s span) (column.Column, error) {
	c := column.Column{Type: t, Len: s.n}
	if len(s.Children()) != 1 {
		return c, fmt.Errorf("%w: its lists have no array of elements", errDamaged)
	}
	child := s.Children()[0]
	if s.kind() == arrow.LIST_VIEW || s.kind() == arrow.LARGE_LIST_VIEW {
		return x.viewedLists(t, s, child)
	}
	var err error
	if c.Offsets, err = s.offsets(child.Len()); err != nil {
		return c, err
	}
	elements, err := x.read(t.Element(), child, int(c.Offsets[0]), int(c.Offsets[s.n]-c.Offsets[0]))
	if err != nil {
		return c, err
	}
	c.Offsets, c.Children = mem.Cast[int64](offsetsFromZero(&c)), []column.Column{elements}
	return s.withValid(c), nil
}

func (x *Importer) viewedLists(t dtype.Type, s span, child arrow.ArrayData) (column.Column, error) {
	c := column.Column{Type: t, Len: s.n, Valid: s.valid}
	places, errPlaces := s.integers(1, 0)
	sizes, errSizes := s.integers(2, 0)
	elements, err := x.Column(t.Element(), child)
	if err = errors.Join(errPlaces, errSizes, err); err != nil {
		return c, err
	}
	starts, ends, total := make([]int64, s.n), make([]int64, s.n), int64(0)
	for row := range vec.Present(nil, &c).Ones() {
		if places[row] < 0 || sizes[row] < 0 || sizes[row] > int64(elements.Len)-places[row] {
			return c, errOffsets
		}
		starts[row], ends[row], total = places[row], places[row]+sizes[row], total+sizes[row]
	}
	if total > column.MaxRows {
		return c, fmt.Errorf("%d elements are more than the %d that one process holds in a column of lists", total, column.MaxRows)
	}
	c.Children, c.Offsets = vec.JoinLists(nil, &elements, starts, ends)
	return c, nil
}
