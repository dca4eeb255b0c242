package local

import (
	"errors"
	"fmt"
	"math"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/spill"
	"github.com/quolldf/quoll/internal/vec"
)

// budget divides a query's memory. All sizes are bytes.
//
// Work on a table takes a few times its size, and the collector needs room too. So a plan runs whole only if its
// largest table is a third of the limit. Otherwise one step at a time gives pieces and one takes them,
// beside the tables that joins and shared steps keep.
type budget struct {
	limit float64
	dir   string
	// most is the largest table that a join or an explosion may make before it gives up with [tooLarge].
	most float64
	// piece is the most rows to work on at once, and step the most that move on together.
	piece, step float64
	// pool is what is left for tables that stay in memory meanwhile.
	pool float64
	// ceiling is the most for rows that cannot be divided.
	ceiling float64
	// fan is how many buckets rows are dealt into, and how many sorted runs are merged at once.
	fan int
	// tight says that the plan has proved too large to run whole.
	tight bool
	// wanted is the step that decides the rows of a result in memory, which has room for wantedRows.
	wanted     plan.Node
	wantedRows float64

	weights  map[*plan.Shared]weight
	stored   map[*plan.Shared]plan.Node
	releases []func()
}

const (
	// fewestRows always fit, so that dividing rows ends under any limit.
	fewestRows = 4
	// lowestCeiling is less than the process itself takes, so there is no sense in refusing it.
	lowestCeiling = 32 << 20
	// threadBytes is room for a goroutine's scratch, hash table and part of a file.
	threadBytes = 32 << 20
)

func (b Backend) budget() budget {
	limit := float64(b.Limit())
	ceiling := max(limit, lowestCeiling)
	if b.MemoryLimit <= 0 {
		ceiling = float64(spill.Available() / 2) // GOMEMLIMIT is no reason to refuse
	}
	return budget{
		limit: limit, dir: b.SpillDir, most: limit / 3, piece: limit / 10, step: min(limit/60, 8<<20), pool: limit / 5, ceiling: ceiling,
		fan: int(min(max(limit/(2<<20), 8), 128)),
	}
}

// release frees the rows of shared steps.
func (e *execution) release() {
	for _, release := range e.releases {
		release()
	}
}

// tooLarge is how a step gives up, before any of its rows has gone anywhere.
type tooLarge struct {
	step  plan.Node
	bytes float64 // at least
	cause string
}

func (t *tooLarge) Error() string {
	return fmt.Sprintf("the rows of %s exceed the memory limit", t.step)
}

// tighten has all further work run in pieces.
func (e *execution) tighten() {
	if !e.tight {
		e.tight, e.most = true, e.piece
		e.ctx = par.WithThreads(e.ctx, par.Workers(e.ctx, int(max(min(e.limit/threadBytes, math.MaxInt32), 2))))
		e.meter.Current().Merged(piecewise{}).Time(0)
	}
}

type piecewise struct{}

func (piecewise) String() string { return "All steps, in pieces under the memory limit" }

// result returns all of n's rows.
func (e *execution) result(n plan.Node) (*column.Table, error) {
	w := e.weigh(n)
	if w.largest <= e.most && w.bytes() <= e.ceiling || e.gainsNothingInPieces(n, w) {
		t, err := e.run(n)
		large, gaveUp := errors.AsType[*tooLarge](err)
		if !gaveUp {
			return t, err
		} else if large.bytes > e.ceiling && large.step == rowsFrom(n) {
			return nil, fmt.Errorf("%s, so %w", large.cause, e.resultTooLarge())
		}
	}
	e.tighten()
	e.wanted, e.wantedRows = rowsFrom(n), e.ceiling/max(w.fixed-rowBytes, 1)
	return e.collect(e.watched(n))
}

// watched has the rows of a result counted before a sort or a window takes them all to disk.
func (e *execution) watched(n plan.Node) plan.Node {
	if n != e.wanted {
		return n.WithInputs(e.watched(n.Inputs()[0]))
	} else if len(n.Inputs()) == 0 {
		return n
	}
	return e.asResult(n)
}

// asResult returns n, which fails as soon as it has more rows than the result has room for.
func (e *execution) asResult(n plan.Node) plan.Node {
	return &produced{n.Schema(), func(take taker) error {
		rows := 0.0
		return e.tables(n, func(t *column.Table) error {
			if rows += float64(t.Len); rows > e.wantedRows {
				return e.resultTooLarge()
			}
			return take(plan.NewTable(t))
		})
	}}
}

// gainsNothingInPieces reports whether n's own rows, which must be held in any case, are all that is large about it.
func (e *execution) gainsNothingInPieces(n plan.Node, w weight) bool {
	if len(rowsFrom(n).Inputs()) == 0 && w.largest <= min(2*w.bytes(), e.limit) && w.bytes() <= e.ceiling {
		return true
	}
	for { // these steps share a table's memory
		switch n.(type) {
		case *plan.Project, *plan.RowNumber, *plan.Slice:
			n = n.Inputs()[0]
		default:
			_, held := n.(*plan.Table)
			return held
		}
	}
}

// rowsFrom returns the step that decides how many rows n has.
func rowsFrom(n plan.Node) plan.Node {
	switch step := n.(type) {
	case *plan.Project, *plan.RowNumber, *plan.Window:
		return rowsFrom(n.Inputs()[0])
	case *plan.Sort:
		if step.Limit == plan.End {
			return rowsFrom(step.Input())
		}
	}
	return n
}

// collect is run for a plan that takes pieces.
func (e *execution) collect(n plan.Node) (*column.Table, error) {
	var tables []*column.Table
	var bytes float64
	err := e.tables(n, func(t *column.Table) error {
		t = trimmed(t)
		if tables, bytes = append(tables, t), bytes+sizeOf(t, spill.Size); bytes > e.ceiling {
			return e.resultTooLarge()
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return vec.Concat(e.ctx, n.Schema(), tables)
}

func (e *execution) resultTooLarge() error {
	return spill.Refusal("the result", e.ceiling, "write it to a file or read it row by row, which needs no room for all of it")
}

// indivisible checks the size of rows that must be worked on at once.
func (e *execution) indivisible(bytes float64, what string) error {
	if 2*bytes > e.ceiling {
		return spill.Refusal(what, e.ceiling, "it cannot be done in pieces, so filter the rows or raise the limit")
	}
	return nil
}
