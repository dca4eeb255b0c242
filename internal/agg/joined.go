package agg

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// Join is the texts in order with Params.Text between them, and empty for a group without any.
var Join = &Func{
	Name: "Join", Ordered: always,
	types: func(t dtype.Type) (_, _ dtype.Type, ok bool) {
		if t == dtype.Null || t.Kind() == dtype.KindCategory {
			t = dtype.String
		}
		return t, t, t.IsText()
	},
	start: func(c Call) Accumulator { return &joined{typ: c.Args[0], separator: c.Text} },
}

// joined keeps each batch's text for a group with its position, since parts of a group merge in any order.
type joined struct {
	typ       dtype.Type
	separator string // stands before each text of a run
	runs      [][]run
}

type run struct {
	position int64
	text     []byte
}

func (j *joined) Grow(groups int) { j.runs = grown(j.runs, groups) }

// grown is mem.Extend for values that hold pointers.
func grown[T any](s []T, n int) []T { return append(s, make([]T, max(n-len(s), 0))...) }

func (j *joined) Add(ids []uint32, args []*column.Column, first int64) {
	values := args[0]
	for i, id := range ids {
		if !values.Has(i) {
			continue
		}
		if runs := j.runs[id]; len(runs) == 0 || runs[len(runs)-1].position != first {
			j.runs[id] = append(runs, run{position: first})
		}
		last := &j.runs[id][len(j.runs[id])-1]
		last.text = append(append(last.text, j.separator...), values.Bytes(i)...)
	}
}

// In a state, each run is its position, its length and its text.
const runHeader = 16

func (j *joined) Merge(ids []uint32, state []column.Column) {
	for i, id := range ids {
		for rest := state[0].Bytes(i); len(rest) > 0; {
			end := runHeader + binary.LittleEndian.Uint64(rest[8:])
			j.runs[id], rest = append(j.runs[id], run{int64(binary.LittleEndian.Uint64(rest)), rest[runHeader:end:end]}), rest[end:]
		}
	}
}

func (j *joined) State() []column.Column { return []column.Column{j.column(dtype.Binary, runHeader)} }

func (j *joined) Result(context.Context, []int64) (column.Column, error) {
	return j.column(j.typ, 0), nil
}

func (j *joined) column(t dtype.Type, header int) column.Column {
	size := 0
	for _, runs := range j.runs {
		for _, r := range runs {
			size += header + len(r.text)
		}
	}
	out := vec.Missing(nil, t, len(j.runs))
	out.Valid, out.Data = nil, mem.Make[byte](size)[:0]
	for id, runs := range j.runs {
		slices.SortFunc(runs, func(a, b run) int { return cmp.Compare(a.position, b.position) })
		for i, r := range runs {
			if header > 0 {
				out.Data = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(out.Data, uint64(r.position)), uint64(len(r.text)))
			} else if i == 0 {
				r.text = r.text[len(j.separator):]
			}
			out.Data = append(out.Data, r.text...)
		}
		out.Offsets[id+1] = int64(len(out.Data))
	}
	return out
}
