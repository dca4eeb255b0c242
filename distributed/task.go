package distributed

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

// run does a task and returns the size of each bucket. Nothing is kept unless all of it succeeds.
func (w *Worker) run(ctx context.Context, task wire.Task) ([]wire.Size, error) {
	p, err := task.Plan.Build(func(schema *dtype.Schema, parts wire.Parts) (*column.Table, error) {
		return w.gather(ctx, schema, parts)
	})
	if err != nil {
		return nil, err
	}
	t, err := w.engine.Run(ctx, p)
	if err != nil {
		return nil, err
	}
	buckets, err := split(ctx, t, task.Split)
	if err != nil {
		return nil, err
	}
	sizes := make([]wire.Size, len(buckets))
	for i, bucket := range buckets {
		sizes[i] = wire.SizeOf(bucket)
	}
	return sizes, w.store.put(ctx, task.Output, buckets)
}

// gather returns the rows of parts in order, straight from the workers that hold them.
func (w *Worker) gather(ctx context.Context, schema *dtype.Schema, parts wire.Parts) (*column.Table, error) {
	const atOnce = 8
	tables := make([]*column.Table, len(parts))
	fetches, fetching := errgroup.WithContext(ctx)
	fetches.SetLimit(atOnce)
	for i, part := range parts {
		fetches.Go(func() (err error) {
			if part.Worker == w.Addr() {
				tables[i], err = w.store.get(part)
			} else {
				tables[i], err = w.peers.get(fetching, part)
			}
			if err == nil && tables[i].Len != part.Rows {
				return fmt.Errorf("a partition on %s has %d rows instead of %d", part.Worker, tables[i].Len, part.Rows)
			}
			return err
		})
	}
	if err := fetches.Wait(); err != nil {
		return nil, err
	}
	return vec.Concat(ctx, schema, tables)
}

func split(ctx context.Context, t *column.Table, s wire.Split) ([]*column.Table, error) {
	if s.Buckets == 0 {
		return []*column.Table{t}, nil
	}
	if last := len(t.Columns) - 1; len(s.Keys) == 0 {
		rest := &column.Table{Schema: dtype.NewSchema(t.Schema.Fields[:last]...), Columns: t.Columns[:last], Len: t.Len}
		return vec.Split(ctx, rest, column.Values[uint32](&t.Columns[last]), s.Buckets)
	}
	buckets := mem.Make[uint32](t.Len)
	err := par.Ranges(ctx, t.Len, 1<<18, func(_, lo, hi int) error {
		hasher := keys.Hasher{Seed: s.Seed}
		copy(buckets[lo:], hasher.Buckets(t.Select(s.Keys).Slice(lo, hi).Columns, hi-lo, s.Buckets))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return vec.Split(ctx, t, buckets, s.Buckets)
}

// sample returns n evenly spaced rows. It cuts long texts short, since any prefix is as good a bound between ranges.
func sample(t *column.Table, n int) *column.Table {
	const longest = 1024
	rows := make([]uint32, n)
	for i := range rows {
		rows[i] = uint32((2*int64(i) + 1) * int64(t.Len) / int64(2*n))
	}
	out := &column.Table{Schema: t.Schema, Len: n}
	for _, c := range t.Columns {
		if !c.Type.IsText() {
			out.Columns = append(out.Columns, vec.Take(nil, &c, rows))
			continue
		}
		prefixes := make([][]byte, n)
		for i, row := range rows {
			if text := c.Bytes(int(row)); c.Has(int(row)) {
				prefixes[i] = text[:min(len(text), longest)]
			}
		}
		out.Columns = append(out.Columns, vec.OfTexts(c.Type, prefixes, vec.GatherBits(nil, c.Valid, rows)))
	}
	return out
}
