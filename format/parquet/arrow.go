package parquet

import (
	"bytes"
	"encoding/base64"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/quolldf/quoll/dtype"
)

// Slots and type numbers of Arrow's Message.fbs and Schema.fbs.
const (
	messageHeader, schemaFields           = 8, 6
	fieldName, fieldTypeNumber, fieldType = 4, 8, 10
	durationUnit, timestampZone           = 4, 6
	arrowTimestamp, arrowDuration         = 10, 18
)

// restoreArrowTypes applies what Parquet's own types cannot say, zones and durations,
// from the Arrow schema that pyarrow and Polars record. Arrow's own reader of
// it would add megabytes to every program, and allocates whatever the bytes ask for.
func restoreArrowTypes(leaves []leaf, encoded string) (err error) {
	if encoded == "" {
		return nil
	}
	defer func() {
		if recover() != nil { // flatbuffers reports a bad offset in no other way
			err = damaged("its Arrow schema cannot be read")
		}
	}()
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return damaged("its Arrow schema: %w", err)
	}
	data = bytes.TrimPrefix(data, []byte("\xff\xff\xff\xff"))[4:] // a marker and the length
	child := func(t flatbuffers.Table, at flatbuffers.UOffsetT) flatbuffers.Table {
		return flatbuffers.Table{Bytes: data, Pos: t.Indirect(t.Pos + at)}
	}
	slot := func(t flatbuffers.Table, s flatbuffers.VOffsetT) flatbuffers.UOffsetT {
		return flatbuffers.UOffsetT(t.Offset(s))
	}
	text := func(t flatbuffers.Table, s flatbuffers.VOffsetT) string {
		if slot(t, s) == 0 {
			return ""
		}
		return string(t.ByteVector(t.Pos + slot(t, s)))
	}
	message := child(flatbuffers.Table{Bytes: data}, 0)
	schema := child(message, slot(message, messageHeader))
	fields := slot(schema, schemaFields)
	if fields == 0 || schema.VectorLen(fields) != len(leaves) {
		return nil // a tool that changed the columns has copied a stale schema
	}
	list := flatbuffers.Table{Bytes: data, Pos: schema.Vector(fields)}
	for i := range leaves {
		l, field := &leaves[i], child(list, flatbuffers.UOffsetT(4*i))
		restored := l.typ
		switch number := field.GetByteSlot(fieldTypeNumber, 0); {
		case text(field, fieldName) != l.name:
		case number == arrowTimestamp && l.typ.Zone() != "":
			if zone := text(child(field, slot(field, fieldType)), timestampZone); zone != "" {
				restored = dtype.Timestamp(l.typ.Unit(), zone)
			}
		case number == arrowDuration && l.typ == dtype.Int64:
			duration := child(field, slot(field, fieldType))
			restored = dtype.Duration(dtype.Unit(duration.GetInt16Slot(durationUnit, int16(dtype.Millisecond))))
		}
		if restored.Check() == nil { // an unknown zone leaves the same instants in UTC
			l.typ = restored
		}
	}
	return nil
}
