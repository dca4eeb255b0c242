package arrowschema

import (
	"cmp"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
)

// The members of the union Type in Schema.fbs.
const (
	null = iota + 1
	integers
	floats
	binaries
	strings
	booleans
	decimals
	dates
	times
	timestamps
	intervals
	lists
	structs
	unions
	fixedBinaries
	fixedLists
	maps
	durations
	largeBinaries
	largeStrings
	largeLists
	runs
	binaryViews
	stringViews
	listViews
	largeListViews
)

var plainTypes = map[int64]arrow.DataType{
	null: arrow.Null, booleans: arrow.FixedWidthTypes.Boolean,
	binaries: arrow.BinaryTypes.Binary, largeBinaries: arrow.BinaryTypes.LargeBinary, binaryViews: arrow.BinaryTypes.BinaryView,
	strings: arrow.BinaryTypes.String, largeStrings: arrow.BinaryTypes.LargeString, stringViews: arrow.BinaryTypes.StringView,
}

// bufferCounts lists the types that do not have two.
var bufferCounts = map[int64]int{
	null: 0, runs: 0, structs: 1, fixedLists: 1, binaries: 3, strings: 3, largeBinaries: 3, largeStrings: 3, listViews: 3, largeListViews: 3,
}

var refused = map[int64]string{intervals: "intervals", unions: "unions", runs: "run-end encoded arrays"}

// describe gives a field, which has its children, the type that a member of the union describes.
func (r *reader) describe(f *Field, member int64, t Table) error {
	count, listed := bufferCounts[member]
	if f.Buffers, f.Views = 2, member == binaryViews || member == stringViews; listed {
		f.Buffers = count
	} else if member == unions && t.Number(0, 2, 0) == 0 {
		f.Buffers = 1
	}
	children := make([]arrow.Field, len(f.Children))
	for i := range children {
		children[i] = arrow.Field{Name: f.Children[i].Name, Type: f.Children[i].RowType(), Nullable: true}
		f.Refusal = cmp.Or(f.Refusal, f.Children[i].Refusal)
	}
	switch {
	case refused[member] != "":
		f.Type, f.Refusal = arrow.Null, fmt.Errorf("no column holds Arrow's %s", refused[member])
	case member == structs:
		f.Type = arrow.StructOf(children...)
	case len(children) == 1:
		f.Type = list(member, t, children[0].Type)
	case len(children) == 0:
		f.Type = r.flat(member, t)
	}
	if f.Type == nil {
		return fmt.Errorf("its Arrow type (number %d) is unknown or damaged", member)
	}
	return nil
}

func list(member int64, t Table, element arrow.DataType) arrow.DataType {
	switch member {
	case lists, maps:
		return arrow.ListOf(element)
	case largeLists:
		return arrow.LargeListOf(element)
	case listViews:
		return arrow.ListViewOf(element)
	case largeListViews:
		return arrow.LargeListViewOf(element)
	case fixedLists:
		return arrow.FixedSizeListOf(int32(t.Number(0, 4, 0)), element)
	}
	return nil
}

func (r *reader) flat(member int64, t Table) arrow.DataType {
	unit := func(fallback arrow.TimeUnit) arrow.TimeUnit {
		return [...]arrow.TimeUnit{arrow.Second, arrow.Millisecond, arrow.Microsecond, arrow.Nanosecond}[t.Number(0, 2, int64(fallback))]
	}
	switch member {
	case integers:
		return integer(t)
	case floats:
		return [...]arrow.DataType{arrow.FixedWidthTypes.Float16, arrow.PrimitiveTypes.Float32, arrow.PrimitiveTypes.Float64}[t.Number(0, 2, 0)]
	case decimals:
		precision, scale := int32(t.Number(0, 4, 0)), int32(t.Number(1, 4, 0))
		return map[int64]arrow.DataType{
			32: &arrow.Decimal32Type{Precision: precision, Scale: scale}, 64: &arrow.Decimal64Type{Precision: precision, Scale: scale},
			128: &arrow.Decimal128Type{Precision: precision, Scale: scale}, 256: &arrow.Decimal256Type{Precision: precision, Scale: scale},
		}[t.Number(2, 4, 128)]
	case dates:
		return [...]arrow.DataType{arrow.PrimitiveTypes.Date32, arrow.PrimitiveTypes.Date64}[t.Number(0, 2, 1)]
	case times:
		if t.Number(1, 4, 32) == 32 {
			return &arrow.Time32Type{Unit: unit(arrow.Millisecond)}
		}
		return &arrow.Time64Type{Unit: unit(arrow.Millisecond)}
	case timestamps:
		return &arrow.TimestampType{Unit: unit(arrow.Second), TimeZone: r.text(t, 1)}
	case durations:
		return &arrow.DurationType{Unit: unit(arrow.Millisecond)}
	case fixedBinaries:
		return &arrow.FixedSizeBinaryType{ByteWidth: int(t.Number(0, 4, 0))}
	}
	return plainTypes[member]
}

func integer(t Table) arrow.DataType {
	p := &arrow.PrimitiveTypes
	byWidth := map[int64]arrow.DataType{8: p.Uint8, 16: p.Uint16, 32: p.Uint32, 64: p.Uint64}
	if t.Number(1, 1, 0) != 0 {
		byWidth = map[int64]arrow.DataType{8: p.Int8, 16: p.Int16, 32: p.Int32, 64: p.Int64}
	}
	return byWidth[t.Number(0, 4, 0)]
}
