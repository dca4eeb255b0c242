package local

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

// stretch is matched rows, the rows lo to hi of the left table that they refer to, and where they go in the result.
type stretch struct {
	matched
	lo, hi, at int
	// found says which rows have a match, unless all do. Those that lack one refer to the first built row.
	found column.Bitmap
}

// whole returns all of a probe's rows. It finds the matches first, so that each value is written once, to its final place.
func (j *probe) whole(ctx context.Context) (*column.Table, error) {
	j.input.piece = pieceBatches * j.input.rows // whole batches again
	left, err := j.input.collect()
	if err != nil {
		return nil, err
	}
	j.rows *= pieceBatches / 2
	size := j.pieceRows(j.rows)
	if j.pairs() && float64(left.Len)*float64(j.index.Most)*j.rowBytes(left) > j.most {
		if err := j.checkSize(ctx, left, size); err != nil {
			return nil, err
		}
	}
	pieces := make([][]stretch, par.Pieces(left.Len, size))
	err = j.eachRange(ctx, left, size, func(w *prober, a *mem.Arena, columns []*column.Column, lo, hi int) error {
		return w.match(a, columns, hi-lo, func(m matched) error {
			s := stretch{matched: m, lo: lo, hi: hi}
			if s.left, s.keep = mem.Clone(m.left), mem.Clone(m.keep); m.lone {
				s.right, s.found = vec.SplitNoRow(nil, m.right)
			}
			if s.found == nil {
				s.right = mem.Clone(m.right)
			}
			pieces[lo/size] = append(pieces[lo/size], s)
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	stretches := slices.Concat(pieces...)
	if j.kind == plan.Full {
		stretches = append(stretches, j.leftOver(ctx, stretches)...)
	}
	return j.assemble(ctx, left, stretches)
}

func (j *probe) eachRange(ctx context.Context, left *column.Table, size int, do func(w *prober, a *mem.Arena, columns []*column.Column, lo, hi int) error) error {
	ctx, workers := par.Pin(ctx, par.Pieces(left.Len, size))
	probers, done := j.probers(ctx, workers)
	defer done()
	return par.Ranges(ctx, left.Len, size, func(worker, lo, hi int) error {
		w, t, columns := &probers[worker], left.Slice(lo, hi), make([]*column.Column, len(left.Columns))
		for i := range columns {
			columns[i] = &t.Columns[i]
		}
		w.passing.Reset()
		return do(w, w.passing, columns, lo, hi)
	})
}

// rowBytes returns about how much memory a row of the join takes.
func (j *probe) rowBytes(left *column.Table) float64 {
	bytes := 8.0 // its row of each side
	for i, l := range j.output.left {
		if l >= 0 {
			bytes += meanBytes(&left.Columns[l])
		} else {
			bytes += meanBytes(&j.built.Columns[j.output.right[i]])
		}
	}
	return bytes
}

// checkSize counts the rows without keeping them. It tests the conditions only if there are too many pairs without them.
func (j *probe) checkSize(ctx context.Context, left *column.Table, size int) error {
	var rows atomic.Int64
	row := j.rowBytes(left)
	check := func(rows int64) error {
		if bytes := float64(rows) * row; bytes > j.most {
			return &tooLarge{j.step, bytes, fmt.Sprintf("one key stands %d times on one side of the join", j.index.Most)}
		}
		return nil
	}
	err := j.eachRange(ctx, left, size, func(w *prober, a *mem.Arena, columns []*column.Column, lo, hi int) error {
		rows.Add(int64(j.index.Count(w.leaders(a, columns, hi-lo))))
		return nil
	})
	if err = cmp.Or(err, check(rows.Load())); err == nil || j.conditions == nil {
		return err
	}
	rows.Store(0)
	return j.eachRange(ctx, left, size, func(w *prober, a *mem.Arena, columns []*column.Column, lo, hi int) error {
		return w.match(a, columns, hi-lo, func(m matched) error { return check(rows.Add(int64(m.n))) })
	})
}

// leftOver returns the built rows that are in no pair, as stretches of no left rows.
func (j *probe) leftOver(ctx context.Context, pairs []stretch) (rest []stretch) {
	paired := vec.NoBits(nil, j.built.Len)
	for i := 0; i < len(pairs) && ctx.Err() == nil; i++ {
		for at, row := range pairs[i].right {
			if found := pairs[i].found; found == nil || found.Get(at) {
				paired.Set(int(row))
			}
		}
	}
	var rows []uint32
	for row := range paired.Zeros(j.built.Len) {
		rows = append(rows, uint32(row))
	}
	for run := range slices.Chunk(rows, j.rows) {
		rest = append(rest, stretch{matched: matched{n: len(run), right: run}})
	}
	return rest
}

// assemble shares the left columns if each of their rows stands once, and copies all else.
func (j *probe) assemble(ctx context.Context, left *column.Table, stretches []stretch) (*column.Table, error) {
	out := &column.Table{Schema: j.output.schema, Columns: make([]column.Column, len(j.output.left))}
	for i := range stretches {
		stretches[i].at = out.Len
		out.Len += stretches[i].n
	}
	// Unless rows can be both dropped and repeated, their number tells.
	same := out.Len == left.Len && (!j.pairs() || j.kind != plan.Inner)
	var copied []int
	for i, l := range j.output.left {
		// Until it is replaced, a column stands for the one that its rows come from.
		var err error
		if l >= 0 {
			out.Columns[i], err = vec.ForTaking(ctx, &left.Columns[l], out.Len)
		} else if r := j.output.right[i]; r >= 0 {
			out.Columns[i], err = vec.ForTaking(ctx, &j.built.Columns[r], out.Len)
		}
		if err != nil {
			return nil, err
		} else if l < 0 || !same {
			copied = append(copied, i)
		}
	}
	schema := out.Schema.Select(copied)
	assemblers, err := vec.NewAssemblers(schema.Fields, out.Len)
	if err != nil {
		return nil, err
	}
	if out.Len <= j.rows {
		ctx = par.WithThreads(ctx, 1)
	}
	// Column by column, so that all cores share one column's place in the cache.
	err = par.Each(ctx, len(copied)*len(stretches), func(_, task int) error {
		a, i := mem.NewArena(), task/len(stretches)
		defer a.Free()
		j.put(a, &assemblers[i], &out.Columns[copied[i]], copied[i], &stretches[task%len(stretches)])
		return nil
	})
	if err != nil {
		return nil, err
	}
	t, err := vec.Finish(ctx, schema, assemblers, out.Len)
	for i, at := range copied {
		out.Columns[at] = t.Columns[i]
	}
	return out, err
}

func (j *probe) put(a *mem.Arena, to *vec.Assembler, from *column.Column, output int, s *stretch) {
	switch {
	case j.output.right[output] >= 0 && j.output.left[output] < 0:
		to.PutFound(a, s.at, from, s.right, s.found)
	case j.output.left[output] < 0:
		to.Put(s.at, new(column.OfBits(s.n, vec.Present(a, &column.Column{Len: s.n, Valid: s.found}), nil)))
	case s.lo == s.hi:
		to.Put(s.at, new(vec.Missing(a, from.Type, s.n)))
	case s.left != nil:
		to.PutTaken(a, s.at, new(from.Slice(s.lo, s.hi)), s.left)
	default:
		to.PutKept(a, s.at, new(from.Slice(s.lo, s.hi)), s.keep, s.n)
	}
}
