package vec

import (
	"context"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
)

// chunkRows is a piece of copying that repays a goroutine and still notices a cancelled context at once.
const chunkRows = 1 << 15

func serialIfSmall(ctx context.Context, rows int) context.Context {
	if rows <= chunkRows {
		return par.WithThreads(ctx, 1)
	}
	return ctx
}

// Concat returns the rows of all tables in order. A single table comes back itself.
func Concat(ctx context.Context, schema *dtype.Schema, tables []*column.Table) (*column.Table, error) {
	type chunk struct {
		table      *column.Table
		lo, hi, at int
	}
	var chunks []chunk
	n := 0
	for _, t := range tables {
		for lo := 0; lo < t.Len; lo += chunkRows {
			chunks = append(chunks, chunk{t, lo, min(lo+chunkRows, t.Len), n + lo})
		}
		n += t.Len
	}
	if n > 0 && chunks[0].table.Len == n {
		return chunks[0].table, nil
	}
	out, err := NewAssemblers(schema.Fields, n)
	if err != nil {
		return nil, err
	}
	err = par.Each(serialIfSmall(ctx, n), len(chunks), func(_, i int) error {
		c := chunks[i]
		for col := range out {
			part := c.table.Columns[col].Slice(c.lo, c.hi)
			out[col].Adopt(c.at, &part)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return Finish(ctx, schema, out, n)
}

// TakeTable returns the rows of t at the given positions.
func TakeTable(ctx context.Context, t *column.Table, rows []uint32) (*column.Table, error) {
	return takeTable(ctx, t, rows, func(_ *mem.Arena, rows []uint32) ([]uint32, column.Bitmap) { return rows, nil })
}

// TakeTableOrMissing is TakeTable for positions that may be NoRow.
func TakeTableOrMissing(ctx context.Context, t *column.Table, rows []uint32) (*column.Table, error) {
	return takeTable(ctx, t, rows, SplitNoRow)
}

func takeTable(ctx context.Context, t *column.Table, rows []uint32, split func(*mem.Arena, []uint32) ([]uint32, column.Bitmap)) (*column.Table, error) {
	if len(rows) <= chunkRows {
		rows, found := split(nil, rows)
		out := &column.Table{Schema: t.Schema, Columns: make([]column.Column, len(t.Columns)), Len: len(rows)}
		for i := range t.Columns {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			out.Columns[i] = TakeFound(nil, &t.Columns[i], rows, found)
		}
		return out, nil
	}
	out, err := NewAssemblers(t.Schema.Fields, len(rows))
	if err != nil {
		return nil, err
	}
	// Column by column, so that all cores share one column's place in the cache.
	chunks := par.Pieces(len(rows), chunkRows)
	err = par.Each(ctx, len(out)*chunks, func(_, i int) error {
		a := mem.NewArena()
		defer a.Free()
		col, lo := i/chunks, i%chunks*chunkRows
		rows, found := split(a, rows[lo:min(lo+chunkRows, len(rows))])
		out[col].PutFound(a, lo, &t.Columns[col], rows, found)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return Finish(ctx, t.Schema, out, len(rows))
}

// Split deals the rows of t into n tables by their bucket, keeping their order.
func Split(ctx context.Context, t *column.Table, buckets []uint32, n int) ([]*column.Table, error) {
	next := make([]int, n+1)
	for _, b := range buckets {
		next[b+1]++
	}
	for b := range n {
		next[b+1] += next[b]
	}
	rows := mem.Make[uint32](len(buckets))
	for i, b := range buckets {
		if i%chunkRows == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		rows[next[b]] = uint32(i)
		next[b]++
	}
	dealt, err := TakeTable(ctx, t, rows)
	if err != nil {
		return nil, err
	}
	parts, start := make([]*column.Table, n), 0
	for b := range parts {
		parts[b], start = dealt.Slice(start, next[b]), next[b]
	}
	return parts, nil
}
