package local

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/checked"
	"github.com/quolldf/quoll/internal/meter"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/spill"
)

// Backend is the in-process engine. The zero Backend is ready for use. No setting changes an answer.
type Backend struct {
	// Threads is the most goroutines that one query uses. The default is GOMAXPROCS.
	Threads int
	// BatchRows is how many rows move together; the engine's other sizes follow it. The default suits the processor's caches.
	BatchRows int
	// MemoryLimit is the bytes that one query works in. Beyond that it keeps rows on disk.
	// The default is half of what the container, GOMEMLIMIT or the machine allows.
	MemoryLimit int64
	// SpillDir is the folder for those rows. The default is the system's for temporary files.
	SpillDir string
}

// Limit returns MemoryLimit, or its default.
func (b Backend) Limit() int64 {
	if b.MemoryLimit > 0 {
		return b.MemoryLimit
	}
	return spill.DefaultLimit()
}

const defaultBatchRows = 4096

// Name returns "local".
func (Backend) Name() string { return "local" }

// Compute runs the plans and returns a [plan.Table] for each.
func (b Backend) Compute(ctx context.Context, plans ...plan.Node) ([]plan.Node, error) {
	e, results := b.execution(ctx), plan.Optimize(plans...)
	defer e.release()
	e.expect(results...)
	for i, p := range results {
		t, err := e.result(p)
		if err != nil {
			return nil, err
		}
		results[i] = plan.NewTable(t)
	}
	return results, nil
}

// Stream runs a plan and yields its rows. It holds no more of them than the memory limit allows.
func (b Backend) Stream(ctx context.Context, p plan.Node) iter.Seq2[*column.Table, error] {
	return func(yield func(*column.Table, error) bool) {
		e, optimized := b.execution(ctx), plan.Optimize(p)[0]
		defer e.release()
		if e.expect(optimized); e.weigh(optimized).largest > e.most {
			e.tighten()
		}
		err := e.tables(optimized, func(t *column.Table) error {
			if !yield(t, nil) {
				return errAbandoned
			}
			return nil
		})
		if err != nil && !errors.Is(err, errAbandoned) {
			yield(nil, err)
		}
	}
}

var errAbandoned = errors.New("no more rows are wanted")

// Run runs a plan just as it is, without optimizing it.
func (b Backend) Run(ctx context.Context, p plan.Node) (*column.Table, error) {
	e := b.execution(ctx)
	defer e.release()
	return e.result(p)
}

// execution is the state of one call.
type execution struct {
	budget
	ctx       context.Context
	batchRows int
	shared    map[*plan.Shared]*column.Table
	sizes     plan.Estimator
	meter     *meter.Meter
}

func (b Backend) execution(ctx context.Context) *execution {
	e := &execution{budget: b.budget(), ctx: ctx, batchRows: defaultBatchRows, meter: meter.Of(ctx)}
	if b.Threads > 0 {
		e.ctx = par.WithThreads(ctx, b.Threads)
	}
	if b.BatchRows > 0 {
		e.batchRows = min(b.BatchRows, 1<<20)
	}
	return e
}

func (e *execution) run(n plan.Node) (*column.Table, error) { return e.metered(n, e.runStep) }

func (e *execution) runStep(n plan.Node) (t *column.Table, err error) {
	if err := e.ctx.Err(); err != nil {
		return nil, err
	}
	switch n := n.(type) {
	case *plan.Table:
		t = n.Data
	case *plan.Project:
		t, err = e.project(n)
	case *plan.Scan, *plan.Filter, *plan.RowNumber, *plan.Join:
		t, err = e.collected(n)
	case *plan.Slice:
		t, err = e.slice(n)
	case *plan.Sort:
		t, err = e.sort(n)
	case *plan.Aggregate:
		t, err = e.aggregate(n)
	case *plan.Window:
		t, err = e.window(n)
	case *plan.Union:
		t, err = e.union(n)
	case *plan.Explode:
		t, err = e.explode(n)
	case *plan.Batches:
		t, err = e.callOnBatches(n)
	case *plan.Shared:
		t, err = e.once(n)
	default:
		err = fmt.Errorf("the local backend cannot run this step: %s", n)
	}
	if checked.Enabled && err == nil {
		if err = t.Check(); err != nil {
			err = fmt.Errorf("%s made a broken table: %w", n, err)
		}
	}
	return t, err
}

func (e *execution) once(n *plan.Shared) (_ *column.Table, err error) {
	if e.shared == nil {
		e.shared = map[*plan.Shared]*column.Table{}
	}
	if e.shared[n] == nil {
		e.shared[n], err = e.run(n.Input())
	}
	return e.shared[n], err
}
