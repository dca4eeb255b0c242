package agg

import (
	"bytes"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// Min and Max are missing for a group without values.
var (
	Min = &Func{Name: "Min", types: sameType, New: func(t, _ dtype.Type) Accumulator { return &extreme{cells{typ: t}, -1} }}
	Max = &Func{Name: "Max", types: sameType, New: func(t, _ dtype.Type) Accumulator { return &extreme{cells{typ: t}, 1} }}
)

type extreme struct {
	cells
	sign int // of a comparison that a better value wins
}

func (e *extreme) Add(ids []uint32, values *column.Column, _ int64) {
	if improve := improvers[e.typ.Storage().Kind()]; improve != nil {
		improve(e, ids, values)
		return
	}
	for i, id := range ids {
		if values.Has(i) && (!e.filled.Get(int(id)) || e.compare(values, i, id) == e.sign) {
			e.set(id, values, i)
		}
	}
}

func (e *extreme) compare(values *column.Column, row int, id uint32) int {
	switch {
	case e.typ.IsText():
		return bytes.Compare(values.Bytes(row), e.texts[id])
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

// improve branches on a better value, which soon becomes rare. Of two zeros the negative one is less, whatever their order.
func improve[T vec.Number](e *extreme, ids []uint32, c *column.Column) {
	best, filled, greatest := mem.Cast[T](e.data), e.filled, e.sign > 0
	for i, v := range column.Values[T](c)[:len(ids)] {
		id := int(ids[i])
		switch old := best[id]; {
		case filled.Get(id) && (greatest && v < old || !greatest && v > old || v == old && v != 0), !c.Has(i):
		case !filled.Get(id):
			best[id] = v
			filled.Set(id)
		case greatest:
			best[id] = max(old, v)
		default:
			best[id] = min(old, v)
		}
	}
}

func (e *extreme) Merge(ids []uint32, state []column.Column) { e.Add(ids, &state[0], 0) }
func (e *extreme) State() []column.Column                    { return []column.Column{e.column()} }
func (e *extreme) Result([]int64) (column.Column, error)     { return e.column(), nil }
