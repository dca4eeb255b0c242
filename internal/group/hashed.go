package group

import (
	"context"
	"math/bits"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

// ByHashing is [BySorting] with the groups in order of their first rows. A piece is the groups that start in a range of rows.
func ByHashing(ctx context.Context, spec *Spec, rows *column.Table, batchRows int) (*column.Table, error) {
	const mostPieces = 256
	a := mem.NewArena()
	defer a.Free()
	distinct, err := keys.NewDistinct(ctx, a, spec.keysOf(rows))
	if err != nil {
		return nil, err
	}
	h := hashed{Distinct: distinct, shift: bits.Len(uint(max(batchRows, rows.Len/mostPieces, 32)))}
	size := 1 << h.shift
	h.repeats = make([]repeats, par.Pieces(rows.Len, size))
	if err := par.Ranges(ctx, rows.Len, size, func(_, lo, hi int) error { return h.dealRepeats(ctx, lo, hi) }); err != nil {
		return nil, err
	}
	edges := []edge{{}}
	for lo := 0; lo < rows.Len; lo += size {
		hi := min(lo+size, rows.Len)
		edges = append(edges, edge{hi, edges[len(edges)-1].group + h.Firsts.Slice(lo, hi).Count()})
	}
	return inPieces(ctx, spec, edges, func(ctx context.Context, a *mem.Arena, out []vec.Assembler, from, to edge) ([]column.Column, error) {
		own, firsts, n := rows.Slice(from.place, to.place), h.Firsts.Slice(from.place, to.place), to.group-from.group
		for key := range spec.keys {
			if c := &own.Columns[key]; c.Type.IsFloat() {
				out[key].Put(from.group, new(keys.Canonical(a, vec.Keep(a, c, firsts, n))))
			} else {
				out[key].PutKept(a, from.group, c, firsts, n)
			}
		}
		s, args := newStates(spec), make([]*column.Column, len(own.Columns)-len(spec.keys))
		for i := range args {
			args[i] = new(vec.Keep(a, &own.Columns[len(spec.keys)+i], firsts, n))
		}
		s.grow(n)
		s.add(mem.Iota(mem.Take[uint32](a, n), 0), args, int64(from.place))
		later, ids := h.repeatsOf(a, from.place, firsts)
		if err := s.addRows(ctx, ids, rows.Columns[len(spec.keys):], later, int64(to.place)); err != nil {
			return nil, err
		}
		return s.appendAnswers(ctx, nil)
	})
}

type hashed struct {
	*keys.Distinct
	shift   int       // that turns a row into its piece
	repeats []repeats // in each piece's rows
}

// repeats is rows and their leaders, in order of the leader's piece.
type repeats struct {
	rows, leaders []uint32
	starts        []int
}

var repeatsSchema = dtype.NewSchema(dtype.Field{Name: "row", Type: dtype.Uint32}, dtype.Field{Name: "leader", Type: dtype.Uint32})

func (h *hashed) dealRepeats(ctx context.Context, lo, hi int) error {
	a := mem.NewArena()
	defer a.Free()
	rows, leaders := h.Repeats(nil, lo, hi)
	pieces := mem.Take[uint32](a, len(rows))
	for i, leader := range leaders {
		pieces[i] = leader >> h.shift
	}
	t := &column.Table{Schema: repeatsSchema, Columns: []column.Column{column.Of(dtype.Uint32, rows, nil), column.Of(dtype.Uint32, leaders, nil)}, Len: len(rows)}
	t, ends, err := vec.Deal(par.WithThreads(ctx, 1), t, pieces, lo>>h.shift+1)
	if err == nil {
		h.repeats[lo>>h.shift] = repeats{column.Values[uint32](&t.Columns[0]), column.Values[uint32](&t.Columns[1]), slices.Insert(ends, 0, 0)}
	}
	return err
}

// repeatsOf returns the later rows of the groups that start in the piece from lo, and which of those each belongs to.
func (h *hashed) repeatsOf(a *mem.Arena, lo int, firsts column.Bitmap) (rows, ids []uint32) {
	piece, n := lo>>h.shift, 0
	for _, r := range h.repeats[piece:] {
		n += r.starts[piece+1] - r.starts[piece]
	}
	rows, ids = mem.Take[uint32](a, n)[:0], mem.Take[uint32](a, n)[:0]
	for _, r := range h.repeats[piece:] {
		from, to := r.starts[piece], r.starts[piece+1]
		rows, ids = append(rows, r.rows[from:to]...), append(ids, r.leaders[from:to]...)
	}
	before, count := mem.Take[uint32](a, len(firsts)), 0
	for w, word := range firsts {
		before[w], count = uint32(count), count+bits.OnesCount64(word)
	}
	for i, leader := range ids {
		at := leader - uint32(lo)
		ids[i] = before[at>>6] + uint32(bits.OnesCount64(firsts[at>>6]&(1<<(at&63)-1)))
	}
	return rows, ids
}
