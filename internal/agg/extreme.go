package agg

import (
	"bytes"
	"cmp"
	"context"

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
	sign   int           // of a comparison that a better value wins
	better column.Bitmap // scratch
	packed []byte        // scratch
	// A group's best code so far in a sorted dictionary, plus one, spares comparing most texts.
	dict  *column.Dictionary
	codes []uint32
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
	dtype.KindInt8: improve[int8], dtype.KindInt16: improve[int16], dtype.KindInt32: improve[int32], dtype.KindInt64: improve[int64],
	dtype.KindUint8: improve[uint8], dtype.KindUint16: improve[uint16], dtype.KindUint32: improve[uint32], dtype.KindUint64: improve[uint64],
	dtype.KindFloat32: improve[float32], dtype.KindFloat64: improve[float64],
}

// improve branches on a better value, which soon becomes rare.
func improve[T vec.Number](e *extreme, ids []uint32, c *column.Column) {
	best, filled, values, greatest := mem.Cast[T](e.data), e.filled, column.Values[T](c)[:len(ids)], e.sign > 0
	offer := func(id, row int) {
		if v := values[row]; (!filled.Get(id) || greatest && v > best[id] || !greatest && v < best[id]) && c.Has(row) {
			best[id] = v + 0 // which makes -0 and 0 one value, whatever their order
			filled.Set(id)
		}
	}
	if e.n > 1 || !filled.Get(0) {
		for row, id := range ids {
			offer(int(id), row)
		}
		return
	}
	e.better = mem.Extend(e.better[:0], column.Words(len(ids)))
	simd.CompareTo(e.better, values, [...]simd.Order{simd.Less, simd.Greater}[simd.Bit(greatest)], best[0])
	for row := range e.better.Ones() {
		offer(0, row)
	}
}

func (e *extreme) Merge(ids []uint32, state []column.Column) {
	e.Add(ids, []*column.Column{&state[0]}, 0)
}
func (e *extreme) State() []column.Column                                 { return []column.Column{e.column()} }
func (e *extreme) Result(context.Context, []int64) (column.Column, error) { return e.column(), nil }
