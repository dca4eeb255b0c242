package local

import (
	"context"
	"slices"
	"sync"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/eval"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

// pipeline is a Project over a Filter over a RowNumber, any of which may be absent, fused over a table, a scan or a join's probe.
type pipeline struct {
	ctx     context.Context
	schema  *dtype.Schema
	program *eval.Program // the outputs, then the conditions
	terms   int
	rows    int // of a batch
	piece   int // rows of a table that one goroutine takes at a time: whole batches
	steps   fused

	table  *column.Table
	scan   *plan.Scan
	probe  *probe
	first  int64   // position of the table's first row
	starts []int64 // position of each part of the scan's source
	total  int     // rows before any filter; for a probe, the most that there can be
	// unnumbered says that the rows have an order which positions do not tell, because the probe makes several of one.
	unnumbered bool
}

const (
	// pieceBatches is the most batches of a table that one goroutine takes at a time.
	pieceBatches = 16
	// piecesEach is how many pieces each goroutine should get at least.
	piecesEach = 6
	// fewBatches do not repay a second goroutine.
	fewBatches = 6
)

// pipeline fuses the top of n and runs what lies below. Its outputs are the named columns of n, or all if nil.
func (e *execution) pipeline(n plan.Node, names []string) (*pipeline, error) {
	p, err := e.fuse(n, names)
	if err == nil && p.unnumbered {
		err = p.joinWhole()
	}
	return p, err
}

// fuse is pipeline for a reader that needs no positions.
func (e *execution) fuse(n plan.Node, names []string) (p *pipeline, err error) {
	p = &pipeline{ctx: e.ctx, schema: n.Schema(), steps: e.meterFused(n)}
	defer p.steps.lowest.Time(0).Time(0)
	var terms []*fn.Term
	terms, n = p.outputs(n, names)
	if filter, ok := n.(*plan.Filter); ok {
		terms, n = append(slices.Clip(terms), filter.Conditions...), filter.Input()
	}
	if scan, ok := n.(*plan.Scan); ok {
		err = p.startScan(scan)
		p.program = eval.Compile(scan.Source.Schema().Select(scan.Columns), terms)
	} else {
		number, numbered := n.(*plan.RowNumber)
		if numbered {
			p.first, n = number.First, number.Input()
		}
		schema := n.Schema()
		if j, joins := n.(*plan.Join); joins {
			schema = readBy(terms, schema)
			err = p.startJoin(e, j, schema, numbered)
		} else if p.table, err = e.run(n); err == nil {
			p.total = p.table.Len
		}
		p.program = eval.Compile(schema, terms)
	}
	p.size(len(terms), e.batchRows)
	return p, err
}

// size gives a long program fewer rows at a time, so that its values stay near the cache.
func (p *pipeline) size(terms, batchRows int) {
	p.terms, p.rows = terms, min(batchRows, max(batchRows*128/(p.program.Size()+1)&^63, 64))
	p.piece = pieceBatches * p.rows
	// A middling table has smaller pieces, so that the cores finish together.
	if batches := par.Pieces(p.total, p.rows); p.table != nil && batches > fewBatches {
		p.piece = min(par.Pieces(batches, piecesEach*par.Workers(p.ctx, batches)), pieceBatches) * p.rows
	}
}

// plain reports whether the pipeline only picks columns of a table.
func (p *pipeline) plain() bool { return p.table != nil && !p.filters() && p.program.Plain() }

// outputs returns the terms that give the named columns of n, and the node that they read.
func (p *pipeline) outputs(n plan.Node, names []string) ([]*fn.Term, plan.Node) {
	all := p.schema
	if names != nil {
		fields := make([]dtype.Field, len(names))
		for i, name := range names {
			fields[i] = all.Fields[all.Index(name)]
		}
		p.schema = dtype.NewSchema(fields...)
	}
	project, projected := n.(*plan.Project)
	if projected {
		if n = project.Input(); names == nil {
			return project.Terms, n
		}
	}
	terms := make([]*fn.Term, len(p.schema.Fields))
	for i, f := range p.schema.Fields {
		if projected {
			terms[i] = project.Terms[all.Index(f.Name)]
		} else {
			terms[i] = fn.Column(f)
		}
	}
	return terms, n
}

func (p *pipeline) startScan(scan *plan.Scan) error {
	p.scan, p.starts = scan, []int64{0}
	p.total, _ = plan.Rows(scan)
	for part, rows := range scan.Source.Parts() {
		p.starts = append(p.starts, p.starts[part]+int64(rows))
	}
	if len(scan.Parts) > 1 {
		return nil
	}
	return p.load() // its rows, not its parts, are then shared among the cores
}

// load reads a scan of consecutive parts into a table.
func (p *pipeline) load() (err error) {
	if len(p.scan.Parts) > 0 {
		p.first = p.starts[p.scan.Parts[0]]
	}
	defer p.steps.source.Time(0).Time(0)
	source := p.scan.Source
	p.table, err = source.Read(p.ctx, p.scan.Parts, p.scan.Columns)
	p.scan = nil
	p.steps.scanned(source, p.total)
	return err
}

func (p *pipeline) filters() bool { return p.terms > len(p.schema.Fields) }

func (p *pipeline) pieces() int {
	if p.scan != nil {
		return len(p.scan.Parts)
	}
	if p.probe != nil {
		return p.probe.input.pieces()
	}
	return par.Pieces(p.total, p.piece)
}

// workers returns how many goroutines each will use, for callers that keep state for each.
func (p *pipeline) workers() (n int) {
	p.ctx, n = par.Pin(p.ctx, p.pieces())
	return n
}

// batch is one goroutine's view of the rows at hand. Its columns last until the next batch.
type batch struct {
	*eval.Evaluator
	worker, piece int
	lo, hi        int   // its rows in the table or part, before any filter
	position      int64 // of row lo
	part          *mem.Arena
}

// each calls do for every batch of some pieces, before any filter. A worker gets its batches in order.
func (p *pipeline) each(from, to int, do func(b *batch) error) error {
	ctx, workers := par.Pin(p.ctx, to-from)
	batches := make([]batch, workers)
	defer func() {
		for _, b := range batches {
			if b.Evaluator != nil {
				b.Close()
			}
			if b.part != nil {
				partArenas.Put(b.part)
			}
		}
	}()
	feed := func(worker, piece int, t *column.Table, lo, hi int, first int64) (err error) {
		b := &batches[worker]
		if b.Evaluator == nil {
			b.Evaluator, b.worker = eval.New(p.program), worker
		}
		for b.piece = piece; lo < hi && err == nil; lo += p.rows {
			b.lo, b.hi, b.position = lo, min(lo+p.rows, hi), first+int64(lo)
			b.Start(t, b.lo, b.hi, b.position)
			if err = do(b); err == nil {
				err = ctx.Err()
			}
		}
		return err
	}
	if p.probe != nil {
		reader := p.steps.source.Time(0)
		defer reader.Time(0)
		return p.probe.each(ctx, workers, from, to, func(b *batch, t *column.Table) error {
			p.steps.source.Count(t.Len)
			defer reader.Time(b.worker).Time(b.worker)
			return feed(b.worker, b.piece, t, 0, t.Len, b.position)
		})
	}
	return par.Each(ctx, to-from, func(worker, i int) error {
		piece := from + i
		if p.scan == nil {
			return feed(worker, piece, p.table, piece*p.piece, min((piece+1)*p.piece, p.total), p.first)
		}
		part := p.scan.Parts[piece]
		reader := p.steps.source.Time(worker)
		t, err := batches[worker].read(ctx, p.scan, part)
		if reader.Time(worker); err != nil {
			return err
		}
		p.steps.scanned(p.scan.Source, t.Len)
		return feed(worker, piece, t, 0, t.Len, p.starts[part])
	})
}

// partArenas are larger than package mem keeps.
var partArenas = sync.Pool{New: func() any { return new(mem.Arena) }}

// read returns a part of a scan, which lasts until the next.
func (b *batch) read(ctx context.Context, scan *plan.Scan, part int) (*column.Table, error) {
	lender, lends := scan.Source.(plan.Lender)
	if !lends {
		return scan.Source.Read(par.WithThreads(ctx, 1), []int{part}, scan.Columns)
	}
	if b.part == nil {
		b.part = partArenas.Get().(*mem.Arena)
	}
	b.part.Reset()
	return lender.Lend(ctx, b.part, part, scan.Columns)
}

// mask returns the rows of a batch that pass all conditions, or nil if there are none to pass, and their number.
func (p *pipeline) mask(b *batch) (keep column.Bitmap, n int, err error) {
	defer p.steps.filter.Time(b.worker).Time(b.worker)
	keep, n, err = passing(b.Evaluator, len(p.schema.Fields), p.terms)
	p.steps.filter.Count(n)
	return keep, n, err
}

// passing is mask for a range of an evaluator's terms. Each counts only on the rows that passed those before it.
func passing(b *eval.Evaluator, from, to int) (keep column.Bitmap, n int, _ error) {
	n = b.Len
	for term := from; term < to && n > 0; term++ {
		passes, err := b.Value(term, keep)
		if err != nil {
			return nil, 0, err
		}
		keep = vec.Both(b.Arena, keep, passes.Bits())
		n = keep.Count()
	}
	return keep, n, nil
}

// eachKept is each for the rows that pass the filter, with their output columns. It skips empty batches.
func (p *pipeline) eachKept(from, to int, do func(b *batch, columns []*column.Column) error) error {
	outputs := make([][]*column.Column, p.workers())
	return p.each(from, to, func(b *batch) error {
		keep, n, err := p.mask(b)
		if n == 0 {
			return err
		}
		b.Keep(keep, n)
		if outputs[b.worker] == nil {
			outputs[b.worker] = make([]*column.Column, len(p.schema.Fields))
		}
		columns := outputs[b.worker]
		reader := p.steps.top.Time(b.worker)
		for i := range columns {
			if columns[i], err = b.Value(i, nil); err != nil {
				return err
			}
		}
		reader.Time(b.worker)
		return do(b, columns)
	})
}
