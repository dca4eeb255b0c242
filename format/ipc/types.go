package ipc

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"

	fbs "github.com/quolldf/quoll/format/internal/arrowschema"
)

// field is a column, or a part of a nested one.
type field struct {
	name string
	// values is their type. If encoding is set, rows are positions in the dictionary that has the number id.
	values   arrow.DataType
	encoding *arrow.DictionaryType
	id       int64
	children []field
	// buffers is how many an array of the values has. Views have further ones.
	buffers int
	views   bool
	// refusal, if set, says why no column holds the values.
	refusal error
}

func (f *field) rowType() arrow.DataType {
	if f.encoding != nil {
		return f.encoding
	}
	return f.values
}

var plainTypes = map[fbs.Kind]arrow.DataType{
	fbs.Null: arrow.Null, fbs.Bool: arrow.FixedWidthTypes.Boolean,
	fbs.Binary: arrow.BinaryTypes.Binary, fbs.LargeBinary: arrow.BinaryTypes.LargeBinary, fbs.BinaryView: arrow.BinaryTypes.BinaryView,
	fbs.String: arrow.BinaryTypes.String, fbs.LargeString: arrow.BinaryTypes.LargeString, fbs.StringView: arrow.BinaryTypes.StringView,
}

// bufferCounts lists the kinds that do not have two.
var bufferCounts = map[fbs.Kind]int{
	fbs.Null: 0, fbs.RunEnds: 0, fbs.Struct: 1, fbs.FixedList: 1,
	fbs.Binary: 3, fbs.String: 3, fbs.LargeBinary: 3, fbs.LargeString: 3, fbs.ListView: 3, fbs.LargeListView: 3,
}

var refused = map[fbs.Kind]string{fbs.Interval: "intervals", fbs.Union: "unions", fbs.RunEnds: "run-end encoded arrays"}

// fieldsOf panics, as the tables do, at details that are out of range. Its fields may lie within a dictionary.
func fieldsOf(described []fbs.Field, encoded bool) (all []field, err error) {
	all = make([]field, len(described))
	for i := range all {
		f, d := &all[i], &described[i]
		if f.children, err = fieldsOf(d.Children, encoded || d.Encoding != nil); err != nil {
			return nil, err
		}
		if f.describe(d); f.values == nil {
			return nil, fmt.Errorf("field %q: its Arrow type (number %d) is unknown or damaged", f.name, d.Kind)
		}
		if e := d.Encoding; e != nil {
			f.id, f.encoding = e.ID, &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int32, ValueType: f.values, Ordered: e.Ordered}
			if e.Index.Has(0) {
				f.encoding.IndexType = integer(e.Index)
			}
			if encoded || f.encoding.IndexType == nil {
				f.refusal = errors.New("its dictionary is of a kind that is not supported")
			}
		}
	}
	return all, nil
}

func (f *field) describe(d *fbs.Field) {
	count, listed := bufferCounts[d.Kind]
	if f.name, f.buffers, f.views = d.Name, 2, d.Kind == fbs.BinaryView || d.Kind == fbs.StringView; listed {
		f.buffers = count
	} else if d.Kind == fbs.Union && d.Details.Number(0, 2, 0) == 0 {
		f.buffers = 1
	}
	children := make([]arrow.Field, len(f.children))
	for i := range children {
		children[i] = arrow.Field{Name: f.children[i].name, Type: f.children[i].rowType(), Nullable: true}
		f.refusal = cmp.Or(f.refusal, f.children[i].refusal)
	}
	switch {
	case refused[d.Kind] != "":
		f.values, f.refusal = arrow.Null, fmt.Errorf("no column holds Arrow's %s", refused[d.Kind])
	case d.Kind == fbs.Struct:
		f.values = arrow.StructOf(children...)
	case len(children) == 1:
		f.values = list(d, children[0].Type)
	case len(children) == 0:
		f.values = flat(d)
	}
}

func list(d *fbs.Field, element arrow.DataType) arrow.DataType {
	switch d.Kind {
	case fbs.List, fbs.Map:
		return arrow.ListOf(element)
	case fbs.LargeList:
		return arrow.LargeListOf(element)
	case fbs.ListView:
		return arrow.ListViewOf(element)
	case fbs.LargeListView:
		return arrow.LargeListViewOf(element)
	case fbs.FixedList:
		return arrow.FixedSizeListOf(int32(d.Details.Number(0, 4, 0)), element)
	}
	return nil
}

func flat(d *fbs.Field) arrow.DataType {
	switch t, unit := d.Details, arrow.TimeUnit(d.Unit); d.Kind {
	case fbs.Int:
		return integer(t)
	case fbs.Float:
		return [...]arrow.DataType{arrow.FixedWidthTypes.Float16, arrow.PrimitiveTypes.Float32, arrow.PrimitiveTypes.Float64}[t.Number(0, 2, 0)]
	case fbs.Decimal:
		precision, scale := int32(t.Number(0, 4, 0)), int32(t.Number(1, 4, 0))
		return map[int64]arrow.DataType{
			32: &arrow.Decimal32Type{Precision: precision, Scale: scale}, 64: &arrow.Decimal64Type{Precision: precision, Scale: scale},
			128: &arrow.Decimal128Type{Precision: precision, Scale: scale}, 256: &arrow.Decimal256Type{Precision: precision, Scale: scale},
		}[t.Number(2, 4, 128)]
	case fbs.Date:
		return [...]arrow.DataType{arrow.PrimitiveTypes.Date32, arrow.PrimitiveTypes.Date64}[t.Number(0, 2, 1)]
	case fbs.Time:
		if t.Number(1, 4, 32) == 32 {
			return &arrow.Time32Type{Unit: unit}
		}
		return &arrow.Time64Type{Unit: unit}
	case fbs.Timestamp:
		return &arrow.TimestampType{Unit: unit, TimeZone: d.Zone}
	case fbs.Duration:
		return &arrow.DurationType{Unit: unit}
	case fbs.FixedBinary:
		return &arrow.FixedSizeBinaryType{ByteWidth: int(t.Number(0, 4, 0))}
	}
	return plainTypes[d.Kind]
}

func integer(t fbs.Table) arrow.DataType {
	p := &arrow.PrimitiveTypes
	byWidth := map[int64]arrow.DataType{8: p.Uint8, 16: p.Uint16, 32: p.Uint32, 64: p.Uint64}
	if t.Number(1, 1, 0) != 0 {
		byWidth = map[int64]arrow.DataType{8: p.Int8, 16: p.Int16, 32: p.Int32, 64: p.Int64}
	}
	return byWidth[t.Number(0, 4, 0)]
}
