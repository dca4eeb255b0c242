package parquet

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/format"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
)

// encoder makes one chunk. Its arena lasts for a page.
type encoder struct {
	*writtenLeaf
	a    *mem.Arena
	meta writtenMeta
	coder
	// extremes has the least and greatest of each run of values that was written out.
	extremes              []*column.Column
	dictionaryPage, pages []byte
}

var pageBuffers = sync.Pool{New: func() any { return new([]byte) }}

func newEncoder(l *writtenLeaf, codec format.CompressionCodec, a *mem.Arena, rows int) *encoder {
	e := &encoder{writtenLeaf: l, a: a, coder: coder{rows: rows}, pages: (*pageBuffers.Get().(*[]byte))[:0]}
	e.meta = writtenMeta{Physical: l.physical, Path: l.path, Codec: codec, Encodings: []format.Encoding{format.RLE}}
	e.meta.Statistics.Nulls.Set(0)
	return e
}

func (e *encoder) free() { pageBuffers.Put(new(e.pages)) }

// addPage adds n entries, given their present values and their encoded levels.
func (e *encoder) addPage(n int, values column.Column, levels ...[]byte) error {
	e.meta.Values += int64(n)
	e.meta.Statistics.Nulls.V += int64(n - values.Len)
	var (
		body     []byte
		err      error
		encoding = format.Plain
	)
	if codes, size := e.codes(e.a, e.writtenLeaf, &values); codes != nil {
		width := max(1, bits.Len(uint(size-1)))
		body, encoding = append(e.begin(levels, 6*len(codes)+padding), byte(width)), format.RLEDictionary
		var runs []byte
		runs, err = (&rle.Encoding{BitWidth: width}).EncodeInt32(body[len(body):], mem.Cast[int32](codes))
		body = append(body, runs...) // which moves nothing
	} else {
		body, err = e.plain(levels, &values)
	}
	if err != nil {
		return err
	}
	header := writtenPage{Type: format.DataPage}
	header.V1.Set(pageV1{Rows: int32(n), Encoding: encoding, LevelEncoding: format.RLE, RepetitionEncoding: format.RLE})
	e.pages, err = e.appendPage(e.pages, header, encoding, body)
	return err
}

// begin returns the start of a page's body, with room for more.
func (e *encoder) begin(levels [][]byte, room int) []byte {
	for _, run := range levels {
		room += 4 + len(run)
	}
	body := mem.Take[byte](e.a, room)[:0]
	for _, run := range levels {
		body = append(binary.LittleEndian.AppendUint32(body, uint32(len(run))), run...)
	}
	return body
}

func (e *encoder) appendPage(dst []byte, header writtenPage, encoding format.Encoding, body []byte) ([]byte, error) {
	if len(body) > math.MaxInt32/8*7 {
		return nil, fmt.Errorf("a row takes %d bytes, more than a page of Parquet holds", len(body))
	}
	packed, err := codecs[e.meta.Codec].Compress(e.a, body)
	if err != nil {
		return nil, err
	}
	header.FullSize, header.Size, header.Checksum = int32(len(body)), int32(len(packed)), int32(crc32.ChecksumIEEE(packed))
	head, err := marshal(&header)
	e.meta.FullSize += int64(len(head) + len(body))
	e.meta.Size += int64(len(head) + len(packed))
	e.count(header.Type, encoding)
	return append(append(dst, head...), packed...), err
}

func (e *encoder) count(kind format.PageType, encoding format.Encoding) {
	if i := slices.IndexFunc(e.meta.Pages, func(s format.PageEncodingStats) bool { return s.PageType == kind && s.Encoding == encoding }); i >= 0 {
		e.meta.Pages[i].Count++
		return
	}
	e.meta.Pages = append(e.meta.Pages, format.PageEncodingStats{PageType: kind, Encoding: encoding, Count: 1})
	if !slices.Contains(e.meta.Encodings, encoding) {
		e.meta.Encodings = append(e.meta.Encodings, encoding)
	}
}

// finish adds the dictionary page and the statistics.
func (e *encoder) finish() error {
	if e.meta.Values == 0 { // some readers refuse a chunk without a data page
		if err := e.addPage(0, column.Column{Type: e.typ}, make([][]byte, 1+min(e.repeated, 1))...); err != nil {
			return err
		}
	}
	if entries := e.entries(e.a, e.writtenLeaf); entries.Len > 0 {
		body, err := e.plain(nil, &entries)
		if err != nil {
			return err
		}
		header := writtenPage{Type: format.DictionaryPage}
		header.Dictionary.Set(dictionaryPage{Values: int32(entries.Len), Encoding: format.Plain})
		if e.dictionaryPage, err = e.appendPage(nil, header, format.Plain, body); err != nil {
			return err
		}
		if !e.spent && !e.typ.IsCategory() {
			e.meta.Statistics.Distinct = int64(entries.Len)
		}
	}
	e.coder = coder{}
	return e.summarize()
}
