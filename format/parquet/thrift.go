package parquet

import (
	"errors"
	"io"
	"runtime"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// These are the parts of parquet.thrift that the reader uses. Those of package
// format are much larger, and cannot tell an absent count or checksum from zero,
// or an absent logical type from an unknown one.
type (
	footer struct {
		Elements  []element     `thrift:"2,required"`
		Rows      int64         `thrift:"3,required"`
		RowGroups []rowGroup    `thrift:"4,required"`
		Notes     []note        `thrift:"5"`
		CreatedBy string        `thrift:"6"`
		Orders    []columnOrder `thrift:"7"`
	}
	element struct {
		Type       thrift.Null[format.Type]              `thrift:"1"`
		Size       int32                                 `thrift:"2"`
		Repetition format.FieldRepetitionType            `thrift:"3"`
		Name       string                                `thrift:"4,required"`
		Children   int32                                 `thrift:"5"`
		Converted  thrift.Null[deprecated.ConvertedType] `thrift:"6"`
		Scale      int32                                 `thrift:"7"`
		Precision  int32                                 `thrift:"8"`
		Logical    thrift.Null[format.LogicalType]       `thrift:"10"`
	}
	note struct {
		Key   string `thrift:"1"`
		Value string `thrift:"2"`
	}
	columnOrder struct {
		ByType  thrift.Null[struct{}] `thrift:"1"`
		IEEE754 thrift.Null[struct{}] `thrift:"2"`
	}
	rowGroup struct {
		Columns []columnChunk `thrift:"1,required"`
		Rows    int64         `thrift:"3,required"`
	}
	columnChunk struct {
		OtherFile string                `thrift:"1"`
		Meta      chunkMeta             `thrift:"3"`
		Crypto    thrift.Null[struct{}] `thrift:"8"`
	}
	chunkMeta struct {
		Physical     format.Type                `thrift:"1,required"`
		Codec        format.CompressionCodec    `thrift:"4,required"`
		Values       int64                      `thrift:"5,required"`
		FullSize     int64                      `thrift:"6,required"`
		Size         int64                      `thrift:"7,required"`
		DataAt       int64                      `thrift:"9,required"`
		DictionaryAt int64                      `thrift:"11"`
		Statistics   statistics                 `thrift:"12"`
		Pages        []format.PageEncodingStats `thrift:"13"`
	}
	statistics struct {
		SignedMax []byte             `thrift:"1"`
		SignedMin []byte             `thrift:"2"`
		Nulls     thrift.Null[int64] `thrift:"3"`
		Distinct  int64              `thrift:"4"`
		Max       []byte             `thrift:"5"`
		Min       []byte             `thrift:"6"`
		MaxExact  bool               `thrift:"7"`
		MinExact  bool               `thrift:"8"`
		NaNs      thrift.Null[int64] `thrift:"9"`
	}
	pageHeader struct {
		Type       format.PageType    `thrift:"1,required"`
		FullSize   int32              `thrift:"2,required"`
		Size       int32              `thrift:"3,required"`
		Checksum   thrift.Null[int32] `thrift:"4"`
		V1         pageV1             `thrift:"5"`
		Dictionary dictionaryPage     `thrift:"7"`
		V2         pageV2             `thrift:"8"`
	}
	pageV1 struct {
		Rows               int32           `thrift:"1,required"`
		Encoding           format.Encoding `thrift:"2,required"`
		LevelEncoding      format.Encoding `thrift:"3,required"`
		RepetitionEncoding format.Encoding `thrift:"4"`
	}
	dictionaryPage struct {
		Values   int32           `thrift:"1,required"`
		Encoding format.Encoding `thrift:"2,required"`
	}
	pageV2 struct {
		Rows           int32             `thrift:"1,required"`
		Encoding       format.Encoding   `thrift:"4,required"`
		DefinitionSize int32             `thrift:"5,required"`
		RepetitionSize int32             `thrift:"6,required"`
		Compressed     thrift.Null[bool] `thrift:"7"`
	}
)

// unmarshal decodes the start of data, to which the result refers, and returns how many bytes that took.
func unmarshal[T footer | pageHeader](data []byte, into *T) (int, error) {
	r := &boundedReader{BytesReader: new(thrift.CompactProtocol).NewReaderFromBytes(data), size: len(data)}
	err := thrift.NewDecoder(r).Decode(into)
	for errors.Unwrap(err) != nil { // the wrappers list field numbers, which tell a user nothing
		err = errors.Unwrap(err)
	}
	return r.BytesRead(), err
}

// boundedReader keeps the decoder, which trusts sizes and recurses freely, from exhausting heap or stack.
type boundedReader struct {
	thrift.BytesReader
	size, steps int
}

var errStructure = errors.New("its structure is not Parquet's")

func (r *boundedReader) tooDeep() bool {
	const every, frames = 1024, 10_000
	r.steps++
	return r.steps%every == 0 && runtime.Callers(frames, make([]uintptr, 1)) > 0
}

func (r *boundedReader) ReadField() (thrift.Field, error) {
	if r.tooDeep() {
		return thrift.Field{}, errStructure
	}
	return r.BytesReader.ReadField()
}

func (r *boundedReader) ReadList() (thrift.List, error) {
	list, err := r.BytesReader.ReadList()
	if int(list.Size) > r.size-r.BytesRead() || r.tooDeep() {
		return list, errStructure
	}
	return list, err
}

func (r *boundedReader) ReadSet() (thrift.Set, error) { return thrift.Set{}, errStructure }
func (r *boundedReader) ReadMap() (thrift.Map, error) { return thrift.Map{}, errStructure }

// Discard passes on the method with which the decoder skips texts.
func (r *boundedReader) Discard(n int) (int, error) {
	if inner, ok := r.BytesReader.(interface{ Discard(int) (int, error) }); ok {
		return inner.Discard(n)
	}
	return 0, io.ErrNoProgress
}
