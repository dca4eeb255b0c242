package group

import (
	"context"
	"math/bits"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// BySorting returns a row of answers for each group, in order of key. The rows are the keys and then the arguments.
// It takes a piece of the sorted rows at a time, which starts and ends with a group and needs no merging.
func BySorting(ctx context.Context, spec *Spec, rows *column.Table, batchRows int) (*column.Table, error) {
	if rows.Len == 0 {
		return vec.Empty(spec.Result), nil
	}
	sorted, err := keys.NewSorted(ctx, spec.keysOf(rows))
	if err != nil {
		return nil, err
	}
	edges := piecesOf(sorted.Starts, rows.Len, 2*batchRows)
	return inPieces(ctx, spec, edges, func(ctx context.Context, a *mem.Arena, out []vec.Assembler, from, to edge) ([]column.Column, error) {
		for key := range spec.keys {
			out[key].Put(from.group, new(sorted.Key(a, key, from.place, to.place, to.group-from.group)))
		}
		return answerPiece(ctx, a, spec, sorted, rows.Columns[len(spec.keys):], from, to)
	})
}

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
	s, id := newStates(spec), uint32(0)
	s.grow(to.group - from.group)
	for lo := from.place; lo < to.place; lo += stepRows {
		a.Reset()
		rows := sorted.Rows[lo:min(lo+stepRows, to.place)]
		ids := mem.Take[uint32](a, len(rows))
		for i := range ids {
			id += uint32(sorted.Starts[(lo+i)>>6] >> ((lo + i) & 63) & 1)
			ids[i] = id - 1
		}
		if err := s.addRows(ctx, ids, args, rows, int64(lo)); err != nil {
			return nil, err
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
