package ipc

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format/internal/arrowschema"
	"github.com/quolldf/quoll/format/internal/codec"
	"github.com/quolldf/quoll/format/internal/dataset"
	"github.com/quolldf/quoll/internal/mem"
)

// batch is where the arrays of a record batch lie.
type batch struct {
	file   *file
	rows   int
	fields []field
	nodes  []node // by field
	codec  codec.Codec
	dictionaries
}

// node is one array.
type node struct {
	rows, missing int
	buffers       []dataset.Range
	children      []node
}

// layout is what is left of a record batch's lists.
type layout struct {
	nodes, buffers, viewBuffers []byte
	body                        dataset.Range
}

// take removes a number from one of the lists. At their end it panics, as the tables do at a bad offset.
func take(list *[]byte) int64 {
	n := binary.LittleEndian.Uint64(*list)
	*list = (*list)[8:]
	return int64(n)
}

func (f *file) newBatch(t arrowschema.Table, body dataset.Range, fields []field) (b *batch, err error) {
	rows := t.Number(0, 8, 0)
	if rows < 0 || rows > column.MaxRows {
		return nil, fmt.Errorf("a record batch has %d rows; the limit is %d", rows, column.MaxRows)
	}
	b = &batch{file: f, rows: int(rows), fields: fields, dictionaries: f.current}
	if t.Has(3) {
		b.codec = [...]codec.Codec{codec.LZ4Frame, codec.Zstd}[t.Child(3).Number(0, 1, 0)]
	}
	l := layout{t.Vector(1, 16), t.Vector(2, 16), t.Vector(4, 8), body}
	if b.nodes, err = l.read(fields); err != nil {
		return nil, err
	}
	for _, n := range b.nodes {
		if n.rows != b.rows {
			return nil, damaged("a column of %d rows in a record batch of %d", n.rows, b.rows)
		}
	}
	if len(l.nodes)+len(l.buffers) > 0 {
		return nil, damaged("a record batch has more columns than the schema")
	}
	return b, nil
}

func (l *layout) read(fields []field) (nodes []node, err error) {
	nodes = make([]node, len(fields))
	for i := range fields {
		f, n, count := &fields[i], &nodes[i], int64(2)
		if n.rows, n.missing = int(take(&l.nodes)), int(take(&l.nodes)); n.missing < 0 || n.missing > n.rows {
			return nil, damaged("%d missing values among %d", n.missing, n.rows)
		}
		if f.encoding == nil {
			if count = int64(f.buffers); f.views {
				count += take(&l.viewBuffers)
			}
		}
		for range count {
			at, size := take(&l.buffers), take(&l.buffers)
			if at < 0 || size < 0 || size > l.body.End-l.body.Start-at {
				return nil, damaged("a buffer lies outside its message")
			}
			n.buffers = append(n.buffers, dataset.Range{Start: l.body.Start + at, End: l.body.Start + at + size})
		}
		if f.encoding == nil {
			if n.children, err = l.read(f.children); err != nil {
				return nil, err
			}
		}
	}
	return nodes, nil
}

func (n *node) appendRanges(all []dataset.Range) []dataset.Range {
	all = append(all, n.buffers...)
	for i := range n.children {
		all = n.children[i].appendRanges(all)
	}
	return all
}

// column reads a column as its type, and checks all of it.
func (b *batch) column(ctx context.Context, a *mem.Arena, r io.ReaderAt, col int, t dtype.Type) (column.Column, error) {
	data, err := b.array(ctx, a, r, &b.fields[col], &b.nodes[col])
	if err != nil {
		return column.Column{}, err
	}
	return b.file.importer.Column(t, data)
}

func (b *batch) array(ctx context.Context, a *mem.Arena, r io.ReaderAt, f *field, n *node) (_ arrow.ArrayData, err error) {
	buffers := make([]*memory.Buffer, len(n.buffers))
	for i, place := range n.buffers {
		data, err := b.buffer(ctx, a, r, place)
		if err != nil {
			return nil, err
		}
		buffers[i] = memory.NewBufferBytes(data)
	}
	if f.encoding != nil {
		return array.NewDataWithDictionary(f.encoding, n.rows, buffers, n.missing, 0, b.of(f)), nil
	}
	children := make([]arrow.ArrayData, len(n.children))
	for i := range children {
		if children[i], err = b.array(ctx, a, r, &f.children[i], &n.children[i]); err != nil {
			return nil, err
		}
	}
	return array.NewData(f.values, n.rows, buffers, children, n.missing, 0), nil
}

func (b *batch) buffer(ctx context.Context, a *mem.Arena, r io.ReaderAt, place dataset.Range) ([]byte, error) {
	words := func(a *mem.Arena, n int64) []byte { return mem.Cast[byte](mem.Take[uint64](a, int(n+7)/8))[:n] }
	if b.codec == codec.None || place.End == place.Start {
		data := words(a, place.End-place.Start)
		return data, dataset.ReadAt(r, data, place.Start)
	} else if place.End-place.Start < 8 {
		return nil, damaged("a compressed buffer lacks its size")
	}
	scratch := mem.NewArena()
	defer scratch.Free()
	packed := words(scratch, place.End-place.Start)
	if err := dataset.ReadAt(r, packed, place.Start); err != nil {
		return nil, err
	}
	switch size := take(&packed); {
	case size == -1: // it did not shrink
		return append(words(a, int64(len(packed)))[:0], packed...), nil
	case size < 0 || size > b.codec.MostFrom(len(packed)):
		return nil, damaged("a buffer of %d bytes claims to hold %d", len(packed), size)
	case size > b.file.limit:
		return nil, dataset.ErrLimit(size, b.file.limit)
	default:
		data := words(a, size)
		if err := b.codec.Decompress(ctx, data, packed); err != nil {
			return nil, damaged("a compressed buffer: %w", err)
		}
		return data, ctx.Err()
	}
}
