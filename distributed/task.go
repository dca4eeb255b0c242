package distributed

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"golang.org/x/sync/errgroup"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

// run does a task and returns the size of each bucket. Nothing is kept unless all of it succeeds.
func (w *Worker) run(ctx context.Context, task wire.Task) (_ []wire.Size, err error) {
	done := w.activity.start(task.Query, task.Output.Session)
	defer func() { done(err) }()
	// Tasks wait while the rows of those before them fill the memory for work. No task waits for another's rows.
	weight := int64(min(task.Plan.Bytes(), w.workBytes()))
	if err := w.working.Acquire(ctx, weight); err != nil {
		return nil, err
	}
	defer w.working.Release(weight)
	p, err := task.Plan.Build(w.functions, func(schema *dtype.Schema, leaf *wire.Leaf) (plan.Node, error) {
		if leaf.Source == (wire.Key{}) {
			t, err := w.gather(ctx, schema, leaf.Parts)
			if err != nil {
				return nil, err
			}
			return plan.NewTable(t), nil
		}
		it, err := w.store.find(leaf.Source)
		if err != nil {
			return nil, err
		}
		return plan.NewScan(it.source).Narrowed(leaf.Columns, leaf.Chunks, leaf.Position), nil
	})
	if err != nil {
		return nil, err
	}
	t, err := w.engine.Run(ctx, p)
	if err != nil {
		return nil, err
	} else if task.Write != nil {
		return []wire.Size{{Rows: t.Len}}, w.write(ctx, task.Output, *task.Write, t)
	}
	t, ends, err := deal(ctx, t, task.Split)
	if err != nil {
		return nil, err
	}
	sizes, start := make([]wire.Size, len(ends)), 0
	for i, end := range ends {
		sizes[i], start = wire.SizeOf(t.Slice(start, end)), end
	}
	return sizes, w.store.put(ctx, task.Output, &item{Size: wire.SizeOf(t), table: t})
}

// gather returns the rows of parts in order, straight from the workers that hold them.
func (w *Worker) gather(ctx context.Context, schema *dtype.Schema, parts []wire.Part) (*column.Table, error) {
	const atOnce = 8
	if len(parts) == 1 && parts[0].Worker == w.Addr() {
		t, err := w.store.get(ctx, parts[0])
		if err == nil {
			t.Schema = schema
		}
		return t, err
	}
	starts := make([]int, len(parts)+1)
	for i, part := range parts {
		starts[i+1] = starts[i] + part.Rows
	}
	if len(parts) > 1 {
		w.activity.gathered(starts[len(parts)])
	}
	columns, err := vec.NewAssemblers(schema.Fields, starts[len(parts)])
	if err != nil {
		return nil, err
	}
	for i := range columns {
		columns[i].MergeCodes = true
	}
	fetches, fetching := errgroup.WithContext(ctx)
	fetches.SetLimit(atOnce)
	for i, part := range parts {
		fetches.Go(func() (err error) {
			defer par.Recover(&err)
			if part.Worker != w.Addr() {
				return w.peers.get(fetching, part, func(stream flight.DataStreamReader) error {
					return wire.ReceiveInto(stream, columns, starts[i], part.Rows)
				})
			}
			t, err := w.store.get(fetching, part)
			if err == nil {
				place(columns, starts[i], t)
			}
			return err
		})
	}
	if err := fetches.Wait(); err != nil {
		return nil, err
	}
	return vec.Finish(ctx, schema, columns, starts[len(parts)])
}

// place leaves the rows as if they had been fetched: with the dictionaries and bounds of their own values alone.
func place(columns []vec.Assembler, at int, t *column.Table) {
	for i, c := range wire.Trimmed(t.Columns) {
		if c.Bounds.Known {
			c.Bounds = vec.Measure(&c)
		}
		columns[i].Adopt(at, &c)
	}
}

// deal returns the rows of t bucket after bucket, and where each ends.
func deal(ctx context.Context, t *column.Table, s wire.Split) (*column.Table, []int, error) {
	if last := len(t.Columns) - 1; s.Buckets > 0 && len(s.Keys) == 0 {
		rest := &column.Table{Schema: dtype.NewSchema(t.Schema.Fields[:last]...), Columns: t.Columns[:last:last], Len: t.Len}
		return vec.Deal(ctx, rest, column.Values[uint32](&t.Columns[last]), s.Buckets)
	} else if s.Buckets <= 1 {
		return t, []int{t.Len}, nil
	}
	buckets := mem.Make[uint32](t.Len)
	err := par.Ranges(ctx, t.Len, 1<<18, func(_, lo, hi int) error {
		hasher := keys.Hasher{Seed: s.Seed}
		copy(buckets[lo:], hasher.Buckets(t.Select(s.Keys).Slice(lo, hi).Columns, hi-lo, s.Buckets))
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	return vec.Deal(ctx, t, buckets, s.Buckets)
}

// evenlySpaced returns n of so many rows.
func evenlySpaced(rows, n int) []uint32 {
	picked := make([]uint32, n)
	for i := range picked {
		picked[i] = uint32((2*int64(i) + 1) * int64(rows) / int64(2*n))
	}
	return picked
}

// sample returns n evenly spaced rows. It cuts long texts short, since any prefix is as good a bound between ranges.
func sample(t *column.Table, n int) *column.Table {
	const longest = 1024
	rows := evenlySpaced(t.Len, n)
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
