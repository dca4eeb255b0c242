package group

import (
	"context"
	"errors"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

// ErrUnique is what Add returns, if the grouping may give up, when [BySorting] or [ByHashing] would be faster.
var ErrUnique = errors.New("the keys hardly repeat")

// hardlyRepeat reports whether a worker's first rows show that the groups will not fit in cache.
func (g *Grouping) hardlyRepeat(w *worker) bool {
	p, first := &w.probe, max(g.limit/64, 4)
	if !g.MayGiveUp || p.taken == 3 || w.rows < [...]int{first, 2 * first, 2 * p.rows}[p.taken] {
		return false
	}
	before := *p
	*p = probe{p.taken + 1, w.rows, w.table.index.Hashed()}
	rows, keys, many := float64(p.rows), float64(p.keys), float64(min(g.limit, g.rows/4+1))
	switch p.taken {
	case 1: // fewer repeats than in drawing from many keys
		return keys > 0 && rows-keys < rows*(rows-1)/2*(1/many-1/float64(g.rows))
	case 3: // equal keys stand together, and new ones come as fast as at first
		early, late := float64(before.keys)/float64(before.rows), float64(p.keys-before.keys)/float64(p.rows-before.rows)
		return w.rise.over && late >= 0.25 && late*float64(g.rows) > many && late > 0.97*early && early < 0.9
	}
	return false
}

// probe is the latest of three looks at a worker's first table.
type probe struct{ taken, rows, keys int }

// Lists reports whether an aggregate keeps its values in order, which [BySorting] does best for any keys.
func (s *Spec) Lists() bool {
	return len(s.keys) > 0 && slices.ContainsFunc(s.aggregates, func(a Aggregate) bool { return a.Func == agg.List || a.Func == agg.Go })
}

func (s *Spec) keysOf(rows *column.Table) *column.Table {
	return rows.Select(mem.Iota(make([]int, len(s.keys)), 0))
}

// edge is where a piece starts.
type edge struct{ place, group int }

// pieceWork puts the keys of the groups between two edges, and returns their answers.
type pieceWork func(ctx context.Context, a *mem.Arena, keys []vec.Assembler, from, to edge) ([]column.Column, error)

// inPieces assembles the result of pieces that share no group, and so need no merging.
func inPieces(ctx context.Context, spec *Spec, edges []edge, do pieceWork) (*column.Table, error) {
	groups := edges[len(edges)-1].group
	out, err := vec.NewAssemblers(spec.Result.Fields, groups)
	if err != nil {
		return nil, err
	}
	for key := range spec.keys {
		out[key].KeepCodes = true
	}
	alone := par.WithThreads(ctx, 1)
	err = par.Each(ctx, len(edges)-1, func(_, i int) error {
		if edges[i].group == edges[i+1].group {
			return nil
		}
		a := mem.NewArena()
		defer a.Free()
		answers, err := do(alone, a, out, edges[i], edges[i+1])
		for at := range answers {
			out[len(spec.keys)+at].Adopt(edges[i].group, &answers[at])
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return vec.Finish(ctx, spec.Result, out, groups)
}

// addRows is add for some rows of whole columns.
func (s *states) addRows(ctx context.Context, ids []uint32, args []column.Column, rows []uint32, first int64) error {
	a, taken := mem.NewArena(), make([]*column.Column, len(args))
	defer a.Free()
	return par.Ranges(ctx, len(rows), stepRows, func(_, lo, hi int) error {
		a.Reset()
		for i := range args {
			taken[i] = new(vec.Take(a, &args[i], rows[lo:hi]))
		}
		s.add(ids[lo:hi], taken, first+int64(lo))
		return nil
	})
}

// stepRows is how many rows of a piece are gathered at once.
const stepRows = 1 << 14
