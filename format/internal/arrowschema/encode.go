package arrowschema

import (
	"encoding/binary"
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/quolldf/quoll/dtype"
)

// Encode returns the message that holds a schema and pandas' note.
func Encode(s *dtype.Schema, pandas string) []byte {
	const version5, schemaMessage = int16(4), int8(1)
	b := builder{Builder: flatbuffers.NewBuilder(0)}
	schema := b.table(nil, b.fields(s.Fields), b.list(b.table(b.CreateString(PandasKey), b.CreateString(pandas))))
	b.Finish(b.table(version5, schemaMessage, schema))
	flat := b.FinishedBytes()
	padding := make([]byte, -len(flat)&7)
	return slices.Concat(binary.LittleEndian.AppendUint32([]byte(Marker), uint32(len(flat)+len(padding))), flat, padding)
}

type builder struct {
	*flatbuffers.Builder
	dictionaries int64
}

// table takes a number, an offset or nil for each slot.
func (b *builder) table(slots ...any) flatbuffers.UOffsetT {
	b.StartObject(len(slots))
	for slot, value := range slots {
		switch v := value.(type) {
		case bool:
			b.PrependBool(v)
		case int8:
			b.PrependInt8(v)
		case int16:
			b.PrependInt16(v)
		case int32:
			b.PrependInt32(v)
		case int64:
			b.PrependInt64(v)
		case flatbuffers.UOffsetT:
			b.PrependUOffsetT(v)
		default:
			continue
		}
		b.Slot(slot)
	}
	return b.EndObject()
}

func (b *builder) list(tables ...flatbuffers.UOffsetT) flatbuffers.UOffsetT {
	return b.CreateVectorOfTables(tables)
}

func (b *builder) fields(fields []dtype.Field) flatbuffers.UOffsetT {
	tables := make([]flatbuffers.UOffsetT, len(fields))
	for i, f := range fields {
		var encoding any
		children := f.Type.Fields()
		if f.Type.IsList() {
			children = []dtype.Field{{Name: "element", Type: f.Type.Element()}}
		} else if f.Type.IsCategory() {
			encoding = b.table(b.dictionaries, b.table(int32(32), true), f.Type.Ordered())
			b.dictionaries++
		}
		kind, details := b.describe(f.Type)
		tables[i] = b.table(b.CreateString(f.Name), true, int8(kind), b.table(details...), encoding, b.fields(children))
	}
	return b.list(tables...)
}

var plainKinds = map[dtype.Kind]Kind{
	dtype.KindNull: Null, dtype.KindBool: Bool, dtype.KindString: LargeString, dtype.KindCategory: LargeString,
	dtype.KindBinary: LargeBinary, dtype.KindList: LargeList, dtype.KindStruct: Struct,
}

func (b *builder) describe(t dtype.Type) (_ Kind, details []any) {
	switch kind := t.Kind(); {
	case t.IsInteger():
		return Int, []any{int32(8 * t.Width()), t.IsSigned()}
	case t.IsFloat():
		return Float, []any{int16(t.Width() / 4)}
	case kind == dtype.KindDecimal:
		return Decimal, []any{int32(t.Precision()), int32(t.Scale())}
	case kind == dtype.KindDate:
		return Date, []any{int16(0)}
	case kind == dtype.KindDuration:
		return Duration, []any{int16(t.Unit())}
	case kind == dtype.KindTimestamp && t.Zone() != "":
		return Timestamp, []any{int16(t.Unit()), b.CreateString(t.Zone())}
	case kind == dtype.KindTimestamp:
		return Timestamp, []any{int16(t.Unit())}
	}
	return plainKinds[t.Kind()], nil
}
