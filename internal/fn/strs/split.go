package strs

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/regex"
	"github.com/quolldf/quoll/internal/vec"
)

// The functions that split take a separator and the most splits to make, or -1. An empty separator stands for runs of
// white space. They give a list, or with a further argument the part at that position, counted from the end if negative.
var (
	Split      = define("Split", list, func(b *batch) column.Column { return b.lists(b.fromLeft()) }, str, integer)
	SplitPart  = define("SplitPart", str, func(b *batch) column.Column { return b.pick(b.fromLeft()) }, str, integer, integer)
	RSplit     = define("RSplit", list, func(b *batch) column.Column { return b.lists(b.fromRight()) }, str, integer)
	RSplitPart = define("RSplitPart", str, func(b *batch) column.Column { return b.pick(b.fromRight()) }, str, integer, integer)
	// SplitMatches also gives the groups of each separator.
	SplitMatches     = definePattern("SplitMatches", list, func(b *batch, s *search) column.Column { return b.lists(b.atMatches(s)) }, integer)
	SplitMatchesPart = definePattern("SplitMatchesPart", str, func(b *batch, s *search) column.Column { return b.pick(b.atMatches(s)) }, integer, integer)
)

// PartOf has for each function that splits into a list the one that gives a single part.
var PartOf = map[*fn.Func]*fn.Func{Split: SplitPart, RSplit: RSplitPart, SplitMatches: SplitMatchesPart}

// parts has where pieces of a row start and end. One that starts at none is missing.
type parts [][2]int

// splitter appends the parts of a row.
type splitter func(out parts, row int, s string) parts

func (b *batch) lists(split splitter) column.Column {
	offsets, spans := mem.Take[int64](b.Arena, b.Len+1), parts(mem.Take[[2]int](b.Arena, b.Len+min(len(b.all())/4, 1<<20))[:0])
	offsets[0] = 0
	for row := range b.Len {
		if b.valid == nil || b.valid.Get(row) {
			spans = split(spans, row, b.at(row))
		}
		offsets[row+1] = int64(len(spans))
	}
	values := column.Column{Type: dtype.String, Len: len(spans)}
	starts, ends := mem.Take[int64](b.Arena, len(spans)), mem.Take[int64](b.Arena, len(spans))
	for row := range b.Len {
		for i, base := offsets[row], b.offsets[row]; i < offsets[row+1]; i++ {
			if starts[i], ends[i] = base+int64(spans[i][0]), base+int64(spans[i][1]); spans[i][0] == none {
				starts[i], ends[i], values.Valid = base, base, vec.Present(b.Arena, &values)
				values.Valid.Clear(int(i))
			}
		}
	}
	values.Data, values.Offsets = vec.JoinText(b.Arena, b.data, starts, ends)
	return column.OfLists(offsets, values, b.valid)
}

// pick returns the part that the fourth argument asks for.
func (b *batch) pick(split splitter) column.Column {
	positions, spans := b.integers(3), make(parts, 0, 16)
	return b.cut(func(row int, s string) (start, end int) {
		spans = split(spans[:0], row, s)
		at := positions.at(row)
		if at < 0 {
			at += int64(len(spans))
		}
		if at < 0 || at >= int64(len(spans)) {
			return none, none
		}
		return spans[at][0], spans[at][1]
	})
}

// limits returns the most splits that each row needs, which is fewer if only one of the first parts is wanted.
func (b *batch) limits() integers {
	limits := b.integers(2)
	if len(b.Args) > 3 && len(limits) == 1 && b.Args[3].Len == 1 {
		if needed := b.integers(3)[0] + 1; needed > 0 && (limits[0] < 0 || limits[0] > needed) {
			return integers{needed}
		}
	}
	return limits
}

func (b *batch) fromLeft() splitter {
	separators, limits := b.texts(1), b.limits()
	if len(separators.constant) == 1 && len(b.all()) < math.MaxInt32 {
		return b.atByte(separators.constant, limits)
	}
	return func(out parts, row int, s string) parts {
		separator, left, done := separators.at(row), limits.at(row), 0
		if separator == "" {
			return words(out, s, left)
		}
		for ; left != 0; left-- {
			at := strings.Index(s[done:], separator)
			if at < 0 {
				break
			}
			out, done = append(out, [2]int{done, done + at}), done+at+len(separator)
		}
		return append(out, [2]int{done, len(s)})
	}
}

// atByte finds the separators of all rows at once. It must see the rows in order.
func (b *batch) atByte(separator string, limits integers) splitter {
	places, next := b.places(b.candidates(regex.Needle{Text: separator})), 0
	return func(out parts, row int, s string) parts {
		base, left, done, i := int(b.offsets[row]-b.offsets[0]), limits.at(row), 0, next
		for ; int(places[i])-base < len(s); i++ {
			if at := int(places[i]) - base; left != 0 {
				out, done, left = append(out, [2]int{done, at}), at+1, left-1
			}
		}
		next = i
		return append(out, [2]int{done, len(s)})
	}
}

func (b *batch) fromRight() splitter {
	separators, limits := b.texts(1), b.integers(2)
	return func(out parts, row int, s string) parts {
		separator, left, first := separators.at(row), limits.at(row), len(out)
		if separator == "" {
			out = words(out, s, -1)
			if joined := int64(len(out)-first) - left; left >= 0 && joined > 0 {
				out[first+int(joined)-1][0] = 0
				out = slices.Delete(out, first, first+int(joined)-1)
			}
			return out
		}
		for ; left != 0; left-- {
			at := strings.LastIndex(s, separator)
			if at < 0 {
				break
			}
			out, s = append(out, [2]int{at + len(separator), len(s)}), s[:at]
		}
		out = append(out, [2]int{0, len(s)})
		slices.Reverse(out[first:])
		return out
	}
}

func (b *batch) atMatches(s *search) splitter {
	limit := b.limits()[0]
	return func(out parts, row int, text string) parts {
		done := 0
		if s.possible.Get(row) {
			for groups := range s.All(text, limit) {
				out, done = append(out, [2]int{done, groups[0]}), groups[1]
				for i := 2; i < len(groups); i += 2 {
					out = append(out, [2]int(groups[i:]))
				}
			}
			s.check(b, row)
		}
		return append(out, [2]int{done, len(text)})
	}
}

// isSpace is Python's idea of white space, which has four more control characters than Go's.
func isSpace(r rune) bool {
	if r < utf8.RuneSelf {
		return r <= ' ' && (r >= 0x1c || r >= '\t' && r <= '\r')
	}
	return unicode.IsSpace(r)
}

// words appends the runs between white space. After limit of them, the rest is one.
func words(out parts, s string, limit int64) parts {
	start := none
	for i, r := range s {
		switch space := r <= ' ' && isSpace(r) || r >= utf8.RuneSelf && isSpace(r); {
		case space && start != none:
			out, start, limit = append(out, [2]int{start, i}), none, limit-1
		case !space && start == none:
			if start = i; limit == 0 {
				return append(out, [2]int{start, len(s)})
			}
		}
	}
	if start != none {
		out = append(out, [2]int{start, len(s)})
	}
	return out
}
