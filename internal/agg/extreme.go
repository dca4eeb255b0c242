package agg

import (
	"bytes"
	"cmp"
	"context"
	"math"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// Min and Max are missing for a group without values.
var (
	Min = &Func{Name: "Min", types: orderedTypes, start: func(c Call) Accumulator { return &extreme{cells: cells{typ: c.Args[0]}, sign: -1} }}
	Max = &Func{Name: "Max", types: orderedTypes, start: func(c Call) Accumulator { return &extreme{cells: cells{typ: c.Args[0]}, sign: 1} }}
)

func orderedTypes(t dtype.Type) (_, _ dtype.Type, _ bool) {
	return t, t, !t.IsCategory() || t.Ordered()
}

type extreme struct {
	cells
	sign   int    // of a comparison that a better value wins
	packed []byte // scratch
	// A group's best code so far in a sorted dictionary, plus one, spares comparing most texts.
	dict  *column.Dictionary
	codes []uint32
	// For numbers: how many groups have been given the worst, and what turns those that still have it into missing values.
	primed int
	settle func()
}

func (e *extreme) Add(ids []uint32, args []*column.Column, _ int64) {
	values := args[0]
	if improve := improvers[e.typ.Storage().Kind()]; improve != nil {
		improve(e, ids, values)
		return
	}
	if values.Dict != nil && values.Dict.Sorted && (e.dict == nil || e.dict == values.Dict) {
		e.dict, e.codes = values.Dict, mem.Extend(e.codes, e.n)
		for i, code := range values.Codes() {
			if best := e.codes[ids[i]]; (best == 0 || cmp.Compare(code+1, best) == e.sign) && values.Has(i) {
				e.codes[ids[i]] = code + 1
				e.offer(ids[i], values, i)
			}
		}
		return
	}
	for i, id := range ids {
		if values.Has(i) {
			e.offer(id, values, i)
		}
	}
}

func (e *extreme) offer(id uint32, values *column.Column, row int) {
	if !e.filled.Get(int(id)) || e.compare(values, row, id) == e.sign {
		e.set(id, values, row)
	}
}

func (e *extreme) compare(values *column.Column, row int, id uint32) int {
	switch {
	case e.typ.IsText():
		return bytes.Compare(values.Bytes(row), e.texts[id])
	case e.typ.IsNested():
		e.packed = vec.AppendPacked(e.packed[:0], values, row)
		return bytes.Compare(e.packed, e.texts[id])
	case e.typ == dtype.Bool:
		return int(simd.Bit(values.Bits().Get(row))) - int(simd.Bit(column.Bitmap(e.data).Get(int(id))))
	}
	return column.Values[decimal128.Num](values)[row].Cmp(mem.Cast[decimal128.Num](e.data)[id])
}

var improvers = map[dtype.Kind]func(*extreme, []uint32, *column.Column){
	dtype.KindInt8: improve[int8](math.MinInt8, math.MaxInt8), dtype.KindUint8: improve[uint8](0, math.MaxUint8),
	dtype.KindInt16: improve[int16](math.MinInt16, math.MaxInt16), dtype.KindUint16: improve[uint16](0, math.MaxUint16),
	dtype.KindInt32: improve[int32](math.MinInt32, math.MaxInt32), dtype.KindUint32: improve[uint32](0, math.MaxUint32),
	dtype.KindInt64: improve[int64](math.MinInt64, math.MaxInt64), dtype.KindUint64: improve[uint64](0, math.MaxUint64),
	dtype.KindFloat32: improve(float32(math.Inf(-1)), float32(math.Inf(1))), dtype.KindFloat64: improve(math.Inf(-1), math.Inf(1)),
}

// improve takes no branch on the values. Until the end, a group without any holds the worst number of the type.
func improve[T vec.Number](least, greatest T) func(*extreme, []uint32, *column.Column) {
	return func(e *extreme, ids []uint32, c *column.Column) {
		best, values, keep, worst, better := mem.Cast[T](e.data)[:e.n], column.Values[T](c)[:len(ids)], c.Valid, greatest, simd.Less
		if e.sign > 0 {
			worst, better = least, simd.Greater
		}
		if e.settle == nil {
			e.settle = func() { settleBest(e, worst) }
		}
		simd.Fill(best[e.primed:], worst)
		e.primed = e.n
		a := mem.NewArena()
		defer a.Free()
		rows := vec.NewBitmap(a, len(ids))
		if e.n == 1 && best[0] != worst { // a better value soon becomes rare
			simd.CompareTo(rows, values, better, best[0])
			keep = vec.Both(a, keep, rows)
		} else {
			simd.CompareTo(rows, values, simd.Equal, worst)
			for row := range vec.Both(a, keep, rows).Ones() {
				e.filled.Set(int(ids[row]))
			}
		}
		keepBest(best, kept(a, ids, keep), kept(a, values, keep), e.sign > 0)
	}
}

//go:noinline
func keepBest[T vec.Number](best []T, ids []uint32, values []T, greatest bool) {
	if values = values[:len(ids)]; greatest {
		for i, id := range ids {
			best[id] = max(best[id], values[i])
		}
		return
	}
	for i, id := range ids {
		best[id] = min(best[id], values[i])
	}
}

func settleBest[T vec.Number](e *extreme, worst T) {
	best := mem.Cast[T](e.data)[:e.primed]
	for id, v := range best {
		if v != worst || e.filled.Get(id) {
			best[id] = v + 0 // which makes -0 and 0 one value
			e.filled.Set(id)
		} else {
			best[id] = 0
		}
	}
}

// column ends the accumulator.
func (e *extreme) column() column.Column {
	if e.settle != nil {
		e.settle()
		e.settle = nil
	}
	return e.cells.column()
}

func (e *extreme) Merge(ids []uint32, state []column.Column) {
	e.Add(ids, []*column.Column{&state[0]}, 0)
}
func (e *extreme) State() []column.Column                                 { return []column.Column{e.column()} }
func (e *extreme) Result(context.Context, []int64) (column.Column, error) { return e.column(), nil }
