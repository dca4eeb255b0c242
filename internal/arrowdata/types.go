// Package arrowdata turns columns into Arrow arrays and back. Where the layouts agree the result
// shares memory with its source, which must then stay unchanged and, if not Go's own, unfreed.
package arrowdata

import (
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/quolldf/quoll/dtype"
)

var arrowTypes = map[dtype.Type]arrow.DataType{
	dtype.Null: arrow.Null, dtype.Bool: arrow.FixedWidthTypes.Boolean,
	dtype.Int8: arrow.PrimitiveTypes.Int8, dtype.Int16: arrow.PrimitiveTypes.Int16,
	dtype.Int32: arrow.PrimitiveTypes.Int32, dtype.Int64: arrow.PrimitiveTypes.Int64,
	dtype.Uint8: arrow.PrimitiveTypes.Uint8, dtype.Uint16: arrow.PrimitiveTypes.Uint16,
	dtype.Uint32: arrow.PrimitiveTypes.Uint32, dtype.Uint64: arrow.PrimitiveTypes.Uint64,
	dtype.Float32: arrow.PrimitiveTypes.Float32, dtype.Float64: arrow.PrimitiveTypes.Float64,
	dtype.String: arrow.BinaryTypes.LargeString, dtype.Binary: arrow.BinaryTypes.LargeBinary,
	dtype.Date: arrow.PrimitiveTypes.Date32,
}

var ownTypes = func() map[arrow.Type]dtype.Type {
	all := map[arrow.Type]dtype.Type{
		arrow.FLOAT16: dtype.Float32, arrow.DATE64: dtype.Date,
		arrow.STRING: dtype.String, arrow.STRING_VIEW: dtype.String,
		arrow.BINARY: dtype.Binary, arrow.BINARY_VIEW: dtype.Binary, arrow.FIXED_SIZE_BINARY: dtype.Binary,
	}
	for ours, theirs := range arrowTypes {
		all[theirs.ID()] = ours
	}
	return all
}()

// Type returns the Arrow type of t. Text and lists are the large kinds, and a category is a dictionary.
func Type(t dtype.Type) arrow.DataType {
	switch t.Kind() {
	case dtype.KindDecimal:
		return &arrow.Decimal128Type{Precision: int32(t.Precision()), Scale: int32(t.Scale())}
	case dtype.KindTimestamp:
		return &arrow.TimestampType{Unit: arrow.TimeUnit(t.Unit()), TimeZone: t.Zone()}
	case dtype.KindDuration:
		return &arrow.DurationType{Unit: arrow.TimeUnit(t.Unit())}
	case dtype.KindCategory:
		return &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int32, ValueType: Type(dtype.String), Ordered: t.Ordered()}
	case dtype.KindList:
		return arrow.LargeListOf(Type(t.Element()))
	case dtype.KindStruct:
		return arrow.StructOf(Schema(dtype.NewSchema(t.Fields()...)).Fields()...)
	}
	return arrowTypes[t]
}

// Schema returns the Arrow schema of s.
func Schema(s *dtype.Schema) *arrow.Schema {
	fields := make([]arrow.Field, len(s.Fields))
	for i, f := range s.Fields {
		fields[i] = arrow.Field{Name: f.Name, Type: Type(f.Type), Nullable: true}
	}
	return arrow.NewSchema(fields, nil)
}

// FromType returns the type that holds the values of an Arrow type. A time of day is a duration, and a map a list of structs.
// As in pandas, a dictionary of strings is a category, of the values that the arrays' dictionaries have. Without arrays it is text.
func FromType(t arrow.DataType, arrays ...arrow.ArrayData) (dtype.Type, error) {
	ours, err := fromType(t, arrays, 0)
	if err == nil {
		err = ours.Check()
	}
	return ours, err
}

func fromType(t arrow.DataType, arrays []arrow.ArrayData, depth int) (dtype.Type, error) {
	if depth > dtype.MaxDepth {
		return dtype.Null, fmt.Errorf("%w: Arrow types nest more than %d deep", dtype.ErrType, dtype.MaxDepth)
	}
	switch t := storage(t).(type) {
	case arrow.DecimalType:
		return dtype.Decimal(int(t.GetPrecision()), int(t.GetScale())), nil
	case *arrow.TimestampType:
		return dtype.Timestamp(dtype.Unit(t.Unit), t.TimeZone), nil
	case arrow.TemporalWithUnit:
		return dtype.Duration(dtype.Unit(t.TimeUnit())), nil
	case *arrow.DictionaryType:
		values, err := fromType(t.ValueType, nil, depth+1)
		if err != nil || values != dtype.String || len(arrays) == 0 {
			return values, err
		}
		return categoryOf(arrays, t.Ordered)
	case arrow.ListLikeType:
		element, err := fromType(t.Elem(), children(arrays, 0), depth+1)
		return dtype.List(element), err
	case *arrow.StructType:
		fields := make([]dtype.Field, t.NumFields())
		for i, f := range t.Fields() {
			ours, err := fromType(f.Type, children(arrays, i), depth+1)
			if err != nil {
				return ours, err
			}
			fields[i] = dtype.Field{Name: f.Name, Type: ours}
		}
		return dtype.Struct(fields...), nil
	}
	ours, ok := ownTypes[storage(t).ID()]
	if !ok {
		return ours, fmt.Errorf("%w: no column holds Arrow's %s", dtype.ErrType, t)
	}
	return ours, nil
}

func storage(t arrow.DataType) arrow.DataType {
	if extension, ok := t.(arrow.ExtensionType); ok {
		return storage(extension.StorageType())
	}
	return t
}

// children leaves out the arrays that lack one, which reading them then reports.
func children(arrays []arrow.ArrayData, i int) (all []arrow.ArrayData) {
	for _, data := range arrays {
		if i < len(data.Children()) {
			all = append(all, data.Children()[i])
		}
	}
	return all
}
