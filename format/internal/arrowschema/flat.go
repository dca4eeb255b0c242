package arrowschema

import (
	"encoding/binary"
	"errors"
	"iter"

	flatbuffers "github.com/google/flatbuffers/go"
)

// Table is a FlatBuffers table, whose slots count from 0. The zero Table has none.
// Its methods panic at a bad offset, so their callers defer [Guard].
type Table struct{ flat flatbuffers.Table }

// Root returns the outermost table of data.
func Root(data []byte) Table { return at(data[:len(data):len(data)], 0) }

func at(data []byte, pointer flatbuffers.UOffsetT) Table {
	return Table{flatbuffers.Table{Bytes: data, Pos: pointer + flatbuffers.GetUOffsetT(data[pointer:])}}
}

// Guard, when deferred, turns the panic at a bad offset into an error.
func Guard(err *error) {
	if recover() != nil {
		*err = errors.New("its Arrow metadata cannot be read")
	}
}

func (t Table) offset(slot int) flatbuffers.UOffsetT {
	if t.flat.Bytes == nil {
		return 0
	}
	return flatbuffers.UOffsetT(t.flat.Offset(flatbuffers.VOffsetT(4 + 2*slot)))
}

// Has reports whether a slot is filled.
func (t Table) Has(slot int) bool { return t.offset(slot) != 0 }

// Number returns the signed number of size bytes in a slot, or else fallback.
func (t Table) Number(slot, size int, fallback int64) int64 {
	if !t.Has(slot) {
		return fallback
	}
	var word [8]byte
	copy(word[8-size:], t.flat.Bytes[t.flat.Pos+t.offset(slot):][:size])
	return int64(binary.LittleEndian.Uint64(word[:])) >> (64 - 8*size)
}

// Child returns the table in a slot.
func (t Table) Child(slot int) Table {
	if !t.Has(slot) {
		return Table{}
	}
	return at(t.flat.Bytes, t.flat.Pos+t.offset(slot))
}

// Vector returns the bytes of a list whose items have one size, or of a text.
func (t Table) Vector(slot, size int) []byte {
	if !t.Has(slot) {
		return nil
	}
	return t.flat.Bytes[t.flat.Vector(t.offset(slot)):][:size*t.flat.VectorLen(t.offset(slot))]
}

// Children yields the tables of a list.
func (t Table) Children(slot int) iter.Seq[Table] {
	return func(yield func(Table) bool) {
		for i := range len(t.Vector(slot, 4)) / 4 {
			if !yield(at(t.flat.Bytes, t.flat.Vector(t.offset(slot))+flatbuffers.UOffsetT(4*i))) {
				return
			}
		}
	}
}
