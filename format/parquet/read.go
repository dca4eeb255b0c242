package parquet

import (
	"cmp"
	"context"
	"io"
	"slices"
	"sync/atomic"

	"github.com/parquet-go/parquet-go/format"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

const (
	// spanRows is the size to which a long chunk is cut, so that all cores share it.
	spanRows = 1 << 17
	// taskValues is the least work that repays a goroutine and the opening of a file.
	taskValues = 1 << 16
)

// span is a run of whole pages of a chunk, and where its rows go.
type span struct {
	*chunk
	out      *output
	from, to int64 // in the file
	at, n    int   // in the result
	earlier  int   // rows of the chunk
	coded    bool  // whether a cut span needs the dictionary page
	turn     *turn
}

// output is one column of the result.
type output struct {
	*vec.Assembler
	result *column.Column
	typ    dtype.Type
	rows   int
	done   atomic.Int64
	texts
	levels *levels // of a strand
}

// deliver counts n rows as decoded. Whoever brings the last ones finishes
// the column, while the other workers go on to the next.
func (o *output) deliver(ctx context.Context, n int) (err error) {
	if o.done.Add(int64(n)) == int64(o.rows) {
		*o.result, err = o.Finish(ctx)
		o.keepVocabulary()
	}
	return err
}

func (s *source) Read(ctx context.Context, parts, cols []int) (*column.Table, error) {
	return s.read(ctx, nil, parts, cols)
}

func (s *source) Lend(ctx context.Context, a *mem.Arena, part int, cols []int) (*column.Table, error) {
	return s.read(par.WithThreads(ctx, 1), a, []int{part}, cols)
}

func (s *source) read(ctx context.Context, a *mem.Arena, parts, cols []int) (*column.Table, error) {
	schema, n := s.schema.Select(cols), 0
	for _, part := range parts {
		n += s.rows[part]
	}
	assemblers, err := vec.NewAssemblers(schema.Fields, n)
	if err != nil {
		return nil, err
	}
	ctx, workers := par.Pin(ctx, max(2, n*len(cols)))
	streaming := len(parts) == 1 && workers == 1
	table := &column.Table{Schema: schema, Columns: make([]column.Column, len(cols)), Len: n}
	outputs := make([]output, len(cols))
	for i, col := range cols {
		out := &outputs[i]
		out.Assembler, out.result, out.typ, out.rows = &assemblers[i], &table.Columns[i], schema.Fields[i].Type, n
		if out.Arena = a; out.typ.IsText() {
			out.vocabularies = make([]*vocabulary, workers)
			if out.KeepCodes = streaming; streaming {
				out.pool = &s.vocabularies[col]
			}
		}
	}
	spans, err := s.spans(parts, cols, outputs)
	if streaming { // the scout's second page then outlasts its first
		slices.SortStableFunc(spans, func(x, y span) int { return cmp.Compare(x.to-x.from, y.to-y.from) })
	}
	if err == nil && !streaming {
		err = chooseQueues(ctx, spans, outputs)
	}
	if err == nil && !streaming {
		spans, err = cutLong(ctx, spans, workers > 1)
		queue(spans)
	}
	if err == nil {
		err = decodeAll(ctx, spans)
	}
	switch {
	case err != nil:
		return nil, err
	case n == 0:
		return vec.Empty(schema), nil
	}
	return table, nil
}

// spans returns a span for each chunk with rows. Within a local file they go column by column,
// so that a column's vocabulary stays in the cache. Within a remote one they go as they lie.
func (s *source) spans(parts, cols []int, outputs []output) ([]span, error) {
	spans, start := make([]span, 0, len(parts)*len(cols)), 0
	for len(parts) > 0 && len(cols) > 0 {
		n, at := 1, start
		for n < len(parts) && s.chunks[parts[n]][0].file == s.chunks[parts[0]][0].file && !s.chunks[parts[0]][0].file.Remote {
			n++
		}
		for i, col := range cols {
			at = start
			for _, part := range parts[:n] {
				c := &s.chunks[part][col]
				if c.refusal != nil {
					return nil, c.explain(c.refusal)
				}
				if c.rows > 0 {
					spans = append(spans, span{chunk: c, out: &outputs[i], from: c.start, to: c.end, at: at, n: c.rows})
				}
				at += c.rows
			}
		}
		parts, start = parts[n:], at
	}
	return spans, nil
}

func usesDictionary(e format.Encoding) bool {
	return e == format.RLEDictionary || e == format.PlainDictionary //nolint:staticcheck // deprecated for writers only
}

func decodeAll(ctx context.Context, spans []span) error {
	var tasks [][]span
	total := 0
	for _, s := range spans {
		total += s.n
	}
	// Longer tasks give the scout more pages to pair, as long as each worker has several.
	least := min(max(taskValues, total/8/par.Workers(ctx, len(spans)+1)), 8*taskValues)
	if par.Workers(ctx, 2) == 1 {
		least = total
	}
	for len(spans) > 0 {
		n := 0
		for size := 0; n < len(spans) && size < least && spans[n].file == spans[0].file && spans[n].turn == nil; n++ {
			size += spans[n].n
		}
		n = max(n, 1) // a page that takes turns is a task of its own
		if spans[0].file.Remote {
			n = oneDownload(spans)
		}
		tasks, spans = append(tasks, spans[:n]), spans[n:]
	}
	active := make([]*decoder, par.Workers(ctx, len(tasks)))
	for worker := range active {
		active[worker] = newDecoder(worker)
		defer active[worker].free()
	}
	return par.Each(ctx, len(tasks), func(worker, i int) error {
		defer tasks[i][0].turn.leave()
		return tasks[i][0].file.Use(ctx, func(r io.ReaderAt) (err error) {
			if r, err = download(ctx, r, tasks[i]); err != nil {
				return err
			}
			active[worker].scout.start(r, tasks[i])
			for at, s := range tasks[i] {
				active[worker].scout.reached = at
				if err := active[worker].decode(ctx, r, s); err != nil {
					return s.explain(err)
				}
				if err := s.out.deliver(ctx, s.n); err != nil {
					return err
				}
			}
			return nil
		})
	})
}
