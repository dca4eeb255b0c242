package vec

import (
	"context"
	"slices"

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
	if len(rows) <= chunkRows {
		out := &column.Table{Schema: t.Schema, Columns: make([]column.Column, len(t.Columns)), Len: len(rows)}
		for i := range t.Columns {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			out.Columns[i] = Take(nil, &t.Columns[i], rows)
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
		out[col].PutTaken(a, lo, &t.Columns[col], rows[lo:min(lo+chunkRows, len(rows))])
		return nil
	})
	if err != nil {
		return nil, err
	}
	return Finish(ctx, t.Schema, out, len(rows))
}

// Deal returns the rows of t bucket after bucket, otherwise in their order, and where each of the n buckets ends.
func Deal(ctx context.Context, t *column.Table, buckets []uint32, n int) (_ *column.Table, ends []int, err error) {
	next := make([]int, n+1)
	for _, b := range buckets {
		next[b+1]++
	}
	for b := range n {
		next[b+1] += next[b]
	}
	if slices.IsSorted(buckets) {
		return t, next[1:], nil
	}
	rows := mem.Make[uint32](len(buckets))
	for i, b := range buckets {
		if i%chunkRows == 0 && ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		rows[next[b]] = uint32(i)
		next[b]++
	}
	t, err = TakeTable(ctx, t, rows)
	return t, next[:n], err
}

// Split is Deal with a table for each bucket.
func Split(ctx context.Context, t *column.Table, buckets []uint32, n int) ([]*column.Table, error) {
	dealt, ends, err := Deal(ctx, t, buckets, n)
	if err != nil {
		return nil, err
	}
	parts, start := make([]*column.Table, n), 0
	for b, end := range ends {
		parts[b], start = dealt.Slice(start, end), end
	}
	return parts, nil
}
