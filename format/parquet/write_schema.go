package parquet

import (
	"errors"
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/quolldf/quoll/dtype"
)

// These are the parts of parquet.thrift that the writer needs beyond the reader's.
type (
	writtenFooter struct {
		Version   int32                  `thrift:"1,required"`
		Elements  []format.SchemaElement `thrift:"2,required"`
		Rows      int64                  `thrift:"3,required"`
		RowGroups []writtenGroup         `thrift:"4,required"`
		Notes     []note                 `thrift:"5"`
		CreatedBy string                 `thrift:"6"`
		Orders    []format.ColumnOrder   `thrift:"7"`
	}
	writtenGroup struct {
		Columns  []writtenChunk `thrift:"1,required"`
		FullSize int64          `thrift:"2,required"`
		Rows     int64          `thrift:"3,required"`
	}
	writtenChunk struct {
		Unused int64       `thrift:"2,required"`
		Meta   writtenMeta `thrift:"3"`
	}
	writtenMeta struct {
		Physical     format.Type                `thrift:"1,required"`
		Encodings    []format.Encoding          `thrift:"2,required"`
		Path         []string                   `thrift:"3,required"`
		Codec        format.CompressionCodec    `thrift:"4,required"`
		Values       int64                      `thrift:"5,required"`
		FullSize     int64                      `thrift:"6,required"`
		Size         int64                      `thrift:"7,required"`
		DataAt       int64                      `thrift:"9,required"`
		DictionaryAt int64                      `thrift:"11"`
		Statistics   statistics                 `thrift:"12"`
		Pages        []format.PageEncodingStats `thrift:"13"`
	}
	writtenPage struct {
		Type       format.PageType             `thrift:"1,required"`
		FullSize   int32                       `thrift:"2,required"`
		Size       int32                       `thrift:"3,required"`
		Checksum   int32                       `thrift:"4,required"`
		V1         thrift.Null[pageV1]         `thrift:"5"`
		Dictionary thrift.Null[dictionaryPage] `thrift:"7"`
	}
)

func marshal[T writtenFooter | writtenPage](value *T) ([]byte, error) {
	return thrift.Marshal(new(thrift.CompactProtocol), value)
}

// writtenLeaf is a flat column, or a flat part of a nested one.
type writtenLeaf struct {
	typ      dtype.Type
	physical format.Type
	path     []string
	depth
}

// describe lays out the schema. Everything in it is optional, and lists have the standard three levels.
func (w *writer) describe() error {
	root := format.SchemaElement{Name: "schema"}
	root.NumChildren.Set(int32(len(w.schema.Fields)))
	w.footer.Elements, w.leaves = []format.SchemaElement{root}, make([][]*writtenLeaf, len(w.schema.Fields))
	for col, f := range w.schema.Fields {
		if err := w.addField(col, f, nil, depth{}); err != nil {
			return fmt.Errorf("column %q: %w", f.Name, err)
		}
	}
	return nil
}

func (w *writer) addField(col int, f dtype.Field, path []string, d depth) error {
	e, children := format.SchemaElement{Name: f.Name}, f.Type.Fields()
	e.RepetitionType.Set(format.Optional)
	path, d.defined = append(slices.Clip(path), f.Name), d.defined+1
	switch {
	case f.Type.IsList():
		e.LogicalType.Value = &format.ListType{}
		e.ConvertedType.Set(deprecated.List)
		e.NumChildren.Set(1)
		repeated := format.SchemaElement{Name: "list", NumChildren: e.NumChildren}
		repeated.RepetitionType.Set(format.Repeated)
		w.footer.Elements = append(w.footer.Elements, e, repeated)
		return w.addField(col, dtype.Field{Name: "element", Type: f.Type.Element()}, append(path, "list"), depth{d.defined + 1, d.repeated + 1})
	case !f.Type.IsStruct():
		annotate(&e, f.Type)
		w.leaves[col] = append(w.leaves[col], &writtenLeaf{f.Type, e.Type.V, path, d})
		w.footer.Orders = append(w.footer.Orders, format.ColumnOrder{Value: &format.TypeDefinedOrder{}})
	case len(children) == 0:
		return errors.New("a struct without fields has no form in Parquet")
	default:
		e.NumChildren.Set(int32(len(children)))
	}
	w.footer.Elements = append(w.footer.Elements, e)
	for _, child := range children {
		if err := w.addField(col, child, path, d); err != nil {
			return err
		}
	}
	return nil
}

var writtenPhysical = map[dtype.Type]format.Type{
	dtype.Bool: format.Boolean, dtype.Float32: format.Float, dtype.Float64: format.Double, dtype.Binary: format.ByteArray,
}

// annotate gives an element a flat type, in the older annotations too.
func annotate(e *format.SchemaElement, t dtype.Type) {
	physical, listed := writtenPhysical[t]
	if !listed {
		if physical = format.Int32; t.Width() >= 8 {
			physical = format.Int64
		}
	}
	set := func(logical format.LogicalTypeValue, older deprecated.ConvertedType) {
		e.LogicalType.Value = logical
		e.ConvertedType.Set(older)
	}
	switch kind := t.Kind(); {
	case t == dtype.Null:
		e.LogicalType.Value = &format.NullType{}
	case t == dtype.String || t.IsCategory():
		physical = format.ByteArray
		set(&format.StringType{}, deprecated.UTF8)
	case t == dtype.Date:
		set(&format.DateType{}, deprecated.Date)
	case t.IsUnsigned():
		set(&format.IntType{BitWidth: int8(8 * t.Width())}, deprecated.Uint8+deprecated.ConvertedType(kind-dtype.KindUint8))
	case t == dtype.Int8 || t == dtype.Int16:
		set(&format.IntType{BitWidth: int8(8 * t.Width()), IsSigned: true}, deprecated.Int8+deprecated.ConvertedType(kind-dtype.KindInt8))
	case kind == dtype.KindDecimal:
		set(&format.DecimalType{Scale: int32(t.Scale()), Precision: int32(t.Precision())}, deprecated.Decimal)
		e.Scale.Set(int32(t.Scale()))
		e.Precision.Set(int32(t.Precision()))
		if t.Precision() <= 9 {
			physical = format.Int32
		} else if t.Precision() > 18 {
			physical = format.FixedLenByteArray
			e.TypeLength.Set(16)
		}
	case kind == dtype.KindTimestamp:
		units := [...]format.TimeUnit{{Value: &format.MilliSeconds{}}, {Value: &format.MilliSeconds{}}, {Value: &format.MicroSeconds{}}, {Value: &format.NanoSeconds{}}}
		e.LogicalType.Value = &format.TimestampType{IsAdjustedToUTC: t.Zone() != "", Unit: units[t.Unit()]}
		if t.Zone() != "" && t.Unit() < dtype.Nanosecond {
			e.ConvertedType.Set([...]deprecated.ConvertedType{deprecated.TimestampMillis, deprecated.TimestampMillis, deprecated.TimestampMicros}[t.Unit()])
		}
	}
	e.Type.Set(physical)
}
