package dataset

import (
	"fmt"
	"iter"
	"unicode/utf8"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// GroupBytes is about the most memory that the rows of a group take, which bounds that of a writer.
const GroupBytes = 64 << 20

// Grouped yields the pieces of each group, none of which is empty. An error ends it.
type Grouped = iter.Seq2[[]*column.Table, error]

// Groups yields the rows of tables in groups of some number, or fewer where they would take more than about so many bytes.
func Groups(tables iter.Seq2[*column.Table, error], rows, bytes int) Grouped {
	return func(yield func([]*column.Table, error) bool) {
		var group []*column.Table
		held, size := 0, 0
		for t, err := range tables {
			if err != nil {
				yield(nil, err)
				return
			}
			for lo := 0; lo < t.Len; {
				piece := t.Slice(lo, lo+min(t.Len-lo, rows-held))
				for piece.Len > 1 && size+plainSize(piece.Columns) > bytes+bytes/4 {
					piece = piece.Slice(0, piece.Len/2)
				}
				group, lo, held, size = append(group, piece), lo+piece.Len, held+piece.Len, size+plainSize(piece.Columns)
				if held == rows || size >= bytes/2 && lo < t.Len || size >= bytes {
					if !yield(group, nil) {
						return
					}
					group, held, size = nil, 0, 0
				}
			}
		}
		if held > 0 {
			yield(group, nil)
		}
	}
}

// CheckText refuses strings that are not UTF-8, which no reader would take back. Go's own strings may hold any bytes.
func CheckText(c *column.Column) error {
	switch text := c.Text(); {
	case c.Len == 0:
	case c.Type.IsList():
		elements := c.Elements()
		return CheckText(&elements)
	case c.Type.IsStruct():
		for i := range c.Children {
			if err := CheckText(&c.Children[i]); err != nil {
				return err
			}
		}
	case text.Type != dtype.String:
	case text.Dict != nil && text.Dict.Values.Len <= c.Len && CheckText(&text.Dict.Values) == nil:
	default:
		return checkPlain(vec.Plain(nil, &text))
	}
	return nil
}

func checkPlain(c column.Column) error {
	data := c.Data[:c.Offsets[c.Len]]
	ok := simd.ValidUTF8(data[c.Offsets[0]:])
	for _, start := range c.Offsets {
		ok = ok && (start >= int64(len(data)) || utf8.RuneStart(data[start]))
	}
	for row := 0; !ok && row < c.Len; row++ {
		if !utf8.Valid(c.Bytes(row)) {
			return fmt.Errorf("the string %.80q is not UTF-8", c.Bytes(row))
		}
	}
	return nil
}

// plainSize returns about how many bytes columns take once their dictionaries are spelled out.
func plainSize(columns []column.Column) (size int) {
	for i := range columns {
		switch c := &columns[i]; {
		case c.Len == 0:
		case c.Type.IsList():
			size += 8*c.Len + plainSize([]column.Column{c.Elements()})
		case c.Dict != nil:
			size += plainSize([]column.Column{c.Dict.Values}) / c.Dict.Values.Len * c.Len
		case c.Offsets != nil:
			size += 8*c.Len + int(c.Offsets[c.Len]-c.Offsets[0])
		default:
			size += len(c.Data) + plainSize(c.Children)
		}
	}
	return size
}
