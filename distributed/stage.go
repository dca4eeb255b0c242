package distributed

import (
	"context"
	"fmt"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
)

// piece is one partition of a plan's rows, as work that has yet to run.
type piece struct {
	// worker is where it is best run, or nil for wherever there is time.
	worker *link
	node   plan.Node
}

// each puts the same steps, lowest first, over every piece.
func each(pieces []piece, steps ...plan.Node) []piece {
	pieces = slices.Clone(pieces)
	for i := range pieces {
		for _, step := range steps {
			pieces[i].node = step.WithInputs(pieces[i].node)
		}
	}
	return pieces
}

// selecting leaves only the columns of schema.
func selecting(pieces []piece, schema *dtype.Schema) []piece {
	return each(pieces, plan.NewProject(pieces[0].node, schema.Names(), fn.ColumnsOf(schema.Fields)))
}

// present leaves only the rows that have a value in a column.
func present(pieces []piece, f dtype.Field) ([]piece, error) {
	has, err := fn.Apply(fn.NotNA, fn.Column(f))
	return each(pieces, plan.NewFilter(pieces[0].node, has)), err
}

// fieldsOf returns the fields of schema that are among names.
func fieldsOf(schema *dtype.Schema, names []string) []dtype.Field {
	return slices.DeleteFunc(slices.Clone(schema.Fields), func(f dtype.Field) bool { return !slices.Contains(names, f.Name) })
}

// inputsOf returns the parts that pieces read.
func inputsOf(pieces ...piece) (parts partList) {
	for _, p := range pieces {
		if h, ok := p.node.(*plan.Held); ok {
			parts = append(parts, h.Ref.(partList)...)
		}
		for _, input := range p.node.Inputs() {
			parts = append(parts, inputsOf(piece{node: input})...)
		}
	}
	return parts
}

// sizeOf returns the size of what pieces read, which is a guess of their own.
func sizeOf(pieces ...piece) (total wire.Size) {
	for _, p := range pieces {
		var size wire.Size
		switch n := p.node.(type) {
		case *plan.Held:
			size = n.Ref.(partList).size()
		case *plan.Table:
			size = wire.SizeOf(n.Data)
		case *plan.Scan:
			size = scanSize(n)
		default:
			for _, input := range n.Inputs() {
				below := sizeOf(piece{node: input})
				size.Rows, size.Bytes = size.Rows+below.Rows, size.Bytes+below.Bytes
			}
		}
		total.Rows, total.Bytes = total.Rows+size.Rows, total.Bytes+size.Bytes
	}
	return total
}

// barePart returns the one part that a piece is, if it is no more.
func barePart(p piece) (part, bool) {
	if h, ok := p.node.(*plan.Held); ok && len(h.Ref.(partList)) == 1 {
		return h.Ref.(partList)[0], true
	}
	return part{}, false
}

func always(part) bool { return true }

func (q *query) partFor(ctx context.Context, p piece, reusable func(part) bool) (part, error) {
	if bare, ok := barePart(p); ok && reusable(bare) {
		return bare, nil
	}
	o, err := q.run(ctx, &task{node: p.node}, p.worker)
	if err != nil {
		return part{}, err
	}
	return o.whole(), nil
}

// store returns a part with the rows of each piece. It runs those that are more than a part already.
func (q *query) store(pieces []piece) (partList, error) { return q.storeUnless(pieces, always) }

func (q *query) storeUnless(pieces []piece, reusable func(part) bool) (partList, error) {
	parts := make(partList, len(pieces))
	err := q.all(len(pieces), func(ctx context.Context, i int) (err error) {
		parts[i], err = q.partFor(ctx, pieces[i], reusable)
		return err
	})
	if err != nil {
		return nil, err
	}
	defer q.hold([]piece{{node: held(nil, parts...)}})()
	q.release(pieces)
	return parts, nil
}

// stored is store as pieces.
func (q *query) stored(pieces []piece) ([]piece, error) {
	parts, err := q.store(pieces)
	return q.cluster.piecesOf(pieces[0].node.Schema(), parts), err
}

// counted returns the same pieces with where each starts, and then the total. It runs them if it must.
func (q *query) counted(pieces []piece) (_ []piece, starts []int, err error) {
	starts = make([]int, len(pieces)+1)
	for i, p := range pieces {
		rows, known := plan.Rows(p.node)
		if !known {
			if pieces, err = q.stored(pieces); err != nil {
				return nil, nil, err
			}
			return q.counted(pieces)
		}
		starts[i+1] = starts[i] + rows
	}
	return pieces, starts, nil
}

// taskBytes is how much one task should read, so that a few fit in the memory of any worker beside what they make.
func (q *query) taskBytes() int {
	least := plan.End
	for _, l := range q.workers {
		least = min(least, l.state.Load().Memory)
	}
	return max(least/16, 1)
}

// gatherBytes is the most that one worker is sent of a frame that the user has not put in one partition.
func (q *query) gatherBytes() int { return min(2*q.taskBytes(), 256<<20) }

// mayGather refuses a step that needs all of many rows in one place.
func (q *query) mayGather(step string, parts partList) error {
	if bytes := parts.size().Bytes; len(parts) > 1 && bytes > q.gatherBytes() {
		return fmt.Errorf("%s needs all its rows on one worker, and they take %.1f MB; call Repartition(1) first if one worker can hold them", step, float64(bytes)/1e6)
	}
	return nil
}

// gathered returns one piece with the rows of all, for a step that cannot do with less.
func (q *query) gathered(step string, pieces []piece) ([]piece, error) {
	if len(pieces) == 1 {
		return pieces, nil
	}
	parts, err := q.store(pieces)
	if err == nil {
		err = q.mayGather(step, parts)
	}
	return q.together(pieces[0].node.Schema(), parts), err
}

// together returns one piece with all the parts, on the worker that has the largest.
func (q *query) together(schema *dtype.Schema, parts partList) []piece {
	var at home
	if parts = parts.slice(0, plan.End); len(parts) > 0 {
		at, _ = q.cluster.homeOf(slices.MaxFunc(parts, func(a, b part) int { return a.Bytes - b.Bytes }).output, nil)
	}
	return []piece{{at.link, held(schema, parts...)}}
}
