package csv

import (
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/format/internal/cells"
	"github.com/quolldf/quoll/internal/simd"
)

const (
	// quoterBytes of a column's text are searched at once.
	quoterBytes = 8 << 10
	// leastQuoted rows repay a quoter.
	leastQuoted = 256
)

// quoter is [style.appendText] for a column of plain text. It finds the special bytes of many cells together.
type quoter struct {
	*style
	data    []byte
	offsets []int64
	// The masks cover this stretch of data.
	start, end      int64
	masks           [3][quoterBytes/64 + 1]uint64
	special, quotes cells.Tally
}

func (q *quoter) search(start int64) {
	q.start, q.end = start, min(start+quoterBytes, q.offsets[len(q.offsets)-1])
	stretch := q.data[q.start:q.end]
	words := column.Words(len(stretch))
	special, quotes, breaks := q.masks[0][:words+1], q.masks[1][:words+1], q.masks[2][:words]
	simd.Match(special[:words], stretch, q.separator, 0)
	simd.Match(quotes[:words], stretch, '"', '"')
	simd.Match(breaks, stretch, '\n', '\r')
	for w, word := range breaks {
		special[w] |= word
	}
	q.special.Reset(special)
	q.quotes.Reset(quotes)
}

func (q *quoter) appendRow(dst []byte, row int) []byte {
	start, end := q.offsets[row], q.offsets[row+1]
	cell := q.data[start:end]
	if len(cell) > quoterBytes/4 || usualMarkers.has(cell) {
		return q.appendText(dst, cell)
	} else if start < q.start || end > q.end {
		q.search(start)
	}
	lo, hi := uint32(start-q.start), uint32(end-q.start)
	if q.quotes.Before(lo) != q.quotes.Before(hi) {
		return appendQuoted(dst, cell)
	}
	// Both quotes are stored in any case, and kept if they are needed.
	at, quoted := len(dst), int(simd.Bit(q.special.Before(lo) != q.special.Before(hi)))
	dst = slices.Grow(dst, len(cell)+2)[:at+len(cell)+2]
	dst[at] = '"'
	at += quoted + copy(dst[at+quoted:], cell)
	dst[at] = '"'
	return dst[:at+quoted]
}
