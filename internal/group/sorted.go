package group

import (
	"context"
	"errors"
	"math/bits"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

// ErrSortInstead is what Add returns, if the grouping may sort, when [BySorting] would be faster.
var ErrSortInstead = errors.New("the keys hardly repeat")

// Sorting says which keys a grouping may leave to [BySorting].
type Sorting uint8

// Text without a dictionary is slower to sort than to hash, so it pays only if the groups must come in order.
const (
	NoKeys Sorting = iota
	CodedKeys
	AllKeys
)

// probed reports, once for each worker, whether its first rows repeat so little that the groups will not fit in cache.
func (g *Grouping) probed(w *worker) bool {
	if w.probed || w.rows < max(g.limit/64, 4) {
		return false
	}
	w.probed = true
	if g.Sorts == NoKeys || g.Sorts == CodedKeys && w.table.index.Interns() || w.table.index.Hashed() == 0 {
		return false
	}
	rows, groups := float64(w.rows), float64(min(g.limit, g.rows/4+1))
	return rows-float64(w.table.index.Hashed()) < rows*(rows-1)/2*(1/groups-1/float64(g.rows))
}

// Lists reports whether an aggregate keeps its values in order, which [BySorting] does best for any keys.
func (s *Spec) Lists() bool {
	return len(s.keys) > 0 && slices.ContainsFunc(s.aggregates, func(a Aggregate) bool { return a.Func == agg.List || a.Func == agg.Go })
}

// BySorting returns a row of answers for each group, in order of key. The rows are the keys and then the arguments.
// It takes a piece of the sorted rows at a time, which starts and ends with a group and needs no merging.
func BySorting(ctx context.Context, spec *Spec, rows *column.Table, batchRows int) (*column.Table, error) {
	if rows.Len == 0 {
		return vec.Empty(spec.Result), nil
	}
	sorted, err := keys.NewSorted(ctx, rows.Select(mem.Iota(make([]int, len(spec.keys)), 0)))
	if err != nil {
		return nil, err
	}
	pieces := piecesOf(sorted.Starts, rows.Len, 2*batchRows)
	groups := pieces[len(pieces)-1].group
	out, err := vec.NewAssemblers(spec.Result.Fields, groups)
	if err != nil {
		return nil, err
	}
	for key := range spec.keys {
		out[key].KeepCodes = true
	}
	alone := par.WithThreads(ctx, 1)
	err = par.Each(ctx, len(pieces)-1, func(_, i int) error {
		a, from, to := mem.NewArena(), pieces[i], pieces[i+1]
		defer a.Free()
		for key := range spec.keys {
			out[key].Put(from.group, new(sorted.Key(a, key, from.place, to.place, to.group-from.group)))
		}
		answers, err := answerPiece(alone, a, spec, sorted, rows.Columns[len(spec.keys):], from, to)
		for at := range answers {
			out[len(spec.keys)+at].Adopt(from.group, &answers[at])
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return vec.Finish(ctx, spec.Result, out, groups)
}

// edge is where a piece starts.
type edge struct{ place, group int }

// piecesOf cuts n places at the first start after every so many, and ends with the edge after the last.
func piecesOf(starts column.Bitmap, n, size int) []edge {
	edges, groups := []edge{{}}, 0
	for w, word := range starts {
		if place := w*64 + bits.TrailingZeros64(word); word != 0 && place >= edges[len(edges)-1].place+size {
			edges = append(edges, edge{place, groups})
		}
		groups += bits.OnesCount64(word)
	}
	return append(edges, edge{n, groups})
}

func answerPiece(ctx context.Context, a *mem.Arena, spec *Spec, sorted *keys.Sorted, args []column.Column, from, to edge) ([]column.Column, error) {
	const step = 1 << 14
	s, taken, id := newStates(spec), make([]*column.Column, len(args)), uint32(0)
	s.grow(to.group - from.group)
	for lo := from.place; lo < to.place; lo += step {
		a.Reset()
		rows := sorted.Rows[lo:min(lo+step, to.place)]
		ids := mem.Take[uint32](a, len(rows))
		for i := range ids {
			id += uint32(sorted.Starts[(lo+i)>>6] >> ((lo + i) & 63) & 1)
			ids[i] = id - 1
		}
		for i := range args {
			taken[i] = new(vec.Take(a, &args[i], rows))
		}
		if s.add(ids, taken, int64(lo)); ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	answers, err := s.appendAnswers(ctx, nil)
	for i := 0; err == nil && i < len(answers); i++ {
		if spec.aggregates[i].Func == agg.Position { // the one answer that compares the rows of different groups
			for group, place := range column.Values[int64](&answers[i]) {
				column.Values[int64](&answers[i])[group] = int64(sorted.Rows[place-1]) + 1
			}
		}
	}
	return answers, err
}
