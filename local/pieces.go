package local

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/spill"
	"github.com/quolldf/quoll/internal/vec"
)

// A taker runs a piece of a plan. The piece may read files that are gone once it returns.
type taker = func(piece plan.Node) error

// pieces hands take a series of plans that fit in memory, whose rows are those of n in order.
func (e *execution) pieces(n plan.Node, take taker) error {
	if err := e.ctx.Err(); err != nil {
		return err
	}
	if !e.streamsInSteps(n) && (!e.tight || e.fits(n)) {
		err := take(n)
		if _, gaveUp := errors.AsType[*tooLarge](err); !gaveUp {
			return err
		}
		e.tighten()
	}
	switch n := n.(type) {
	case *produced:
		return n.pieces(take)
	case *plan.Table:
		return cut(n.Data, e.piece, taking(take))
	case *plan.Scan:
		return e.scanInPieces(n, take)
	case *plan.Project, *plan.Filter, *plan.Batches:
		return e.piecewise(n, take)
	case *plan.RowNumber:
		return e.numberInPieces(n, take)
	case *plan.Union:
		return e.unionInPieces(n, take)
	case *plan.Slice:
		return e.sliceInPieces(n, take)
	case *plan.Explode:
		return e.expand(n, func(t *column.Table) (*column.Table, error) { return e.run(n.WithInputs(plan.NewTable(t))) }, take)
	case *plan.Shared:
		return e.sharedInPieces(n, take)
	case *plan.Sort:
		return e.sortInPieces(n, take)
	case *plan.Aggregate:
		return e.aggregateInPieces(n, take)
	case *plan.Join:
		return e.joinInPieces(n, take)
	case *plan.Window:
		return e.windowInPieces(n, take)
	}
	return fmt.Errorf("the local backend cannot run this step: %s", n)
}

// streamsInSteps reports whether running n whole would hold many rows that could as well pass by, whatever the limit.
func (e *execution) streamsInSteps(n plan.Node) bool {
	switch below := belowPipeline(n).(type) {
	case *plan.Slice:
		if _, joins := belowPipeline(below.Input()).(*plan.Join); joins {
			return false // it stops the join early
		}
	case *plan.Union, *plan.Explode, *plan.Project, *plan.Filter, *plan.RowNumber:
	default:
		return false
	}
	return e.weigh(n).largest > e.step
}

// produced is a step of a plan whose pieces come from a function.
type produced struct {
	schema *dtype.Schema
	pieces func(take taker) error
}

func (p *produced) Schema() *dtype.Schema             { return p.schema }
func (*produced) Inputs() []plan.Node                 { return nil }
func (p *produced) WithInputs(...plan.Node) plan.Node { return p }
func (*produced) String() string                      { return "Pieces" }

func taking(take taker) func(*column.Table) error {
	return func(t *column.Table) error { return take(plan.NewTable(t)) }
}

// fitted returns the columns of n that schema has, in its order, and missing values for the others.
func fitted(n plan.Node, schema *dtype.Schema) plan.Node {
	terms := fn.ColumnsOf(schema.Fields)
	for i, f := range schema.Fields {
		if n.Schema().Index(f.Name) < 0 {
			terms[i] = fn.Literal(vec.Missing(nil, f.Type, 1))
		}
	}
	return plan.NewProject(n, schema.Names(), terms)
}

// tables yields the rows of n in order, unless there are none.
func (e *execution) tables(n plan.Node, yield func(*column.Table) error) error {
	return e.pieces(n, func(piece plan.Node) (failed error) {
		p, err := e.pipeline(piece, nil)
		if e.sizes = (plan.Estimator{}); err != nil {
			return err
		}
		if parts := p.pieces(); parts > 1 { // each goroutine holds one
			row := max(e.weigh(piece).row(), e.weigh(belowPipeline(piece)).row())
			room := e.piece / (row * float64(p.origin()) / float64(parts))
			p.ctx = par.WithThreads(p.ctx, par.Workers(p.ctx, int(min(room, float64(parts)))))
		}
		err = p.stream(func(t *column.Table) bool {
			failed = yield(t)
			return failed == nil
		})
		return cmp.Or(failed, err)
	})
}

// steps is tables for a reader that takes only so much at a time.
func (e *execution) steps(n plan.Node, yield func(*column.Table) error) error {
	return e.tables(n, func(t *column.Table) error {
		return cut(t, e.step, func(t *column.Table) error { return cmp.Or(e.ctx.Err(), yield(t)) })
	})
}

// cut yields the rows of t in slices of about so many bytes.
func cut(t *column.Table, bytes float64, yield func(*column.Table) error) (err error) {
	size := footprint(t)
	if t.Len <= fewestRows || size <= 1.25*bytes {
		return yield(t)
	}
	rows := max(int(float64(t.Len)*bytes/size), fewestRows)
	if rows > 256 {
		rows &^= 63 // bitmaps are then shared
	}
	for lo := 0; err == nil && lo < t.Len; lo += rows {
		err = cut(t.Slice(lo, min(lo+rows, t.Len)), bytes, yield)
	}
	return err
}

// piecewise runs a step on each piece of its input.
func (e *execution) piecewise(n plan.Node, take taker) error {
	return e.pieces(n.Inputs()[0], func(piece plan.Node) error { return take(n.WithInputs(piece)) })
}

// scanInPieces takes at least a part at a time.
func (e *execution) scanInPieces(n *plan.Scan, take taker) error {
	some := func(from, to int) *plan.Scan {
		scan := *n
		scan.Parts = n.Parts[from:to]
		return &scan
	}
	from, bytes := 0, 0.0
	for i := range n.Parts {
		size := e.weigh(some(i, i+1)).bytes()
		if bytes += size; bytes > e.piece && i > from {
			if err := take(some(from, i)); err != nil {
				return err
			}
			from, bytes = i, size
		}
	}
	return take(some(from, len(n.Parts)))
}

func (e *execution) numberInPieces(n *plan.RowNumber, take taker) error {
	next := n.First
	return e.tables(n.Input(), func(t *column.Table) error {
		next += int64(t.Len)
		return take(plan.NewRowNumber(plan.NewTable(t), n.Name, next-int64(t.Len)))
	})
}

func (e *execution) unionInPieces(n *plan.Union, take taker) error {
	for _, input := range n.Inputs() {
		if err := e.pieces(input, take); err != nil {
			return err
		}
	}
	return nil
}

func (e *execution) sharedInPieces(n *plan.Shared, take taker) error {
	if t := e.shared[n]; t != nil {
		return e.pieces(plan.NewTable(t), take)
	}
	if e.stored[n] == nil {
		rows, release, err := e.store(n.Input())
		if e.releases = append(e.releases, release); err != nil {
			return err
		} else if e.stored == nil {
			e.stored = map[*plan.Shared]plan.Node{}
		}
		e.stored[n] = rows
	}
	return e.pieces(e.stored[n], take)
}

func (e *execution) sliceInPieces(n *plan.Slice, take taker) error {
	if n.Start < 0 && -float64(n.Start)*e.weigh(n.Input()).row() <= e.piece {
		return e.tail(n, take)
	} else if !n.FromStart() {
		return e.storing(n.Input(), func(rows plan.Node) error { return e.pieces(n.WithInputs(rows), take) })
	}
	enough, seen := errors.New("enough rows for this slice"), 0
	err := e.tables(n.Input(), func(t *column.Table) (err error) {
		if lo, hi := max(n.Start-seen, 0), min(n.Stop-seen, t.Len); lo < hi {
			err = take(plan.NewTable(detached(t, lo, hi)))
		}
		if seen += t.Len; err == nil && seen >= n.Stop {
			return enough
		}
		return err
	})
	if errors.Is(err, enough) {
		return nil
	}
	return err
}

// tail keeps only the rows that may be among the last.
func (e *execution) tail(n *plan.Slice, take taker) error {
	last, seen := buffer{schema: n.Schema()}, 0
	err := e.tables(n.Input(), func(t *column.Table) error {
		seen += t.Len
		last.add(detached(t, max(t.Len+n.Start, 0), t.Len))
		for len(last.tables) > 1 && last.rows-last.tables[0].Len >= -n.Start {
			last.rows, last.tables[0], last.tables = last.rows-last.tables[0].Len, nil, last.tables[1:]
		}
		return nil
	})
	if err != nil {
		return err
	}
	t, err := last.empty(e.ctx)
	if err != nil {
		return err
	}
	lo, hi := n.Bounds(seen)
	return take(plan.NewTable(t.Slice(lo-seen+t.Len, hi-seen+t.Len)))
}

// expand runs a step that makes any number of rows of each of its first input's, on as few of those as keep its result small.
func (e *execution) expand(n plan.Node, run func(*column.Table) (*column.Table, error), take taker) error {
	room := 2 * e.step
	widest := int(max(room/e.weigh(n).row(), fewestRows))
	rows := widest
	return e.steps(n.Inputs()[0], func(t *column.Table) error {
		for lo := 0; lo < t.Len; {
			hi, usual := min(lo+rows, t.Len), e.most
			if e.most = room; hi-lo == 1 {
				e.most = math.Inf(1) // no more than its list, or the table that it is joined with
			}
			made, err := run(t.Slice(lo, hi))
			e.most = usual
			if large, gaveUp := errors.AsType[*tooLarge](err); gaveUp && hi-lo > 1 {
				rows = int(max(float64(hi-lo)*min(room/large.bytes, 0.5), 1))
				continue
			} else if err != nil {
				return err
			}
			if lo = hi; sizeOf(made, spill.Size) < room/4 {
				rows = min(2*rows, widest)
			}
			if err := cut(made, e.piece, taking(take)); err != nil {
				return err
			}
		}
		return nil
	})
}
