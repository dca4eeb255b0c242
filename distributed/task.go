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

// run does a task and returns the rows of each bucket. Nothing is kept unless all of it succeeds.
func (w *Worker) run(ctx context.Context, task wire.Task) ([]int, error) {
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
	rows := make([]int, len(buckets))
	for i, bucket := range buckets {
		rows[i] = bucket.Len
	}
	return rows, w.store.put(ctx, task.Output, buckets)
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
	if last := len(t.Columns) - 1; s.Keys == 0 {
		rest := &column.Table{Schema: dtype.NewSchema(t.Schema.Fields[:last]...), Columns: t.Columns[:last], Len: t.Len}
		return vec.Split(ctx, rest, column.Values[uint32](&t.Columns[last]), s.Buckets)
	}
	buckets := mem.Make[uint32](t.Len)
	err := par.Ranges(ctx, t.Len, 1<<18, func(_, lo, hi int) error {
		hasher := keys.Hasher{Seed: s.Seed}
		copy(buckets[lo:], hasher.Buckets(t.Slice(lo, hi).Columns[:s.Keys], hi-lo, s.Buckets))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return vec.Split(ctx, t, buckets, s.Buckets)
}
