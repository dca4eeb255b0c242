package parquet_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	parquetgo "github.com/parquet-go/parquet-go"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/parquet"
	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/opt"
)

// write writes the pieces of one column, and then fails if told to.
func write(ctx context.Context, w io.Writer, pieces []column.Column, failure error, options ...opt.ForWrite) error {
	schema := dtype.NewSchema(dtype.Field{Name: "v", Type: pieces[0].Type})
	return parquet.Format.Write(ctx, w, format.Rows{Schema: schema, Batches: func(yield func(*column.Table, error) bool) {
		for _, c := range pieces {
			if !yield(&column.Table{Schema: schema, Columns: []column.Column{c}, Len: c.Len}, nil) {
				return
			}
		}
		if failure != nil {
			yield(nil, failure)
		}
	}}, options)
}

func written(t *testing.T, pieces []column.Column, options ...opt.ForWrite) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := write(t.Context(), &file, pieces, nil, options...); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestWhatIsWrittenReadsBackWithTrueStatistics(t *testing.T) {
	for _, sample := range []string{"dictionary", "nested", "pandas"} {
		table, err := readAll(t.Context(), "testdata/"+sample+".parquet")
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range table.Columns {
			source := open(t, save(t, written(t, []column.Column{c}, opt.RowGroupSize(40))))
			if compareColumn(t, source, 0, "v", c.Type.String(), digest(c)); source.Parts()[0] != min(40, c.Len) {
				t.Errorf("the row groups have %v rows", source.Parts())
			}
		}
	}
}

func TestDictionariesGiveWayWithinAChunk(t *testing.T) {
	const n = 1 << 15
	texts := func(first, distinct int) column.Column {
		values := make([]string, n)
		for i := range values {
			values[i] = fmt.Sprintf("%040d", first+i%distinct)
		}
		return vec.OfTexts(dtype.String, values, nil)
	}
	coded := func(c column.Column) column.Column { return hashtab.NewInterner(dtype.String).Encode(nil, &c) }
	few := column.Of(dtype.Int64, slices.Repeat([]int64{5, -5}, n/2), nil)
	for _, pieces := range [][]column.Column{
		{coded(texts(0, 9)), coded(texts(5, 9)), texts(7, 9), texts(0, n), texts(n, n), coded(texts(0, 9))},
		{few, vec.Sequence(nil, 0, n), vec.Sequence(nil, n, n), vec.Missing(nil, dtype.Int64, n), few},
	} {
		data := written(t, pieces)
		compareColumn(t, open(t, save(t, data)), 0, "v", pieces[0].Type.String(), digest(pieces...))
		rows, err := parquetgo.Read[struct {
			V *string `parquet:"v"`
		}](bytes.NewReader(data), int64(len(data)))
		if last := pieces[len(pieces)-1]; err != nil || len(rows) != n*len(pieces) || *rows[len(rows)-1].V != fmt.Sprint(last.Value(n-1)) {
			t.Errorf("parquet-go reads %d rows: %v", len(rows), err)
		}
	}
}

func TestAFileHoldsNoValueThatItsRowsLack(t *testing.T) {
	all := hashtab.NewInterner(dtype.String).Encode(nil, new(vec.OfTexts(dtype.String, []string{"secret", "public"}, nil)))
	if data := written(t, []column.Column{all.Slice(1, 2)}, opt.Uncompressed); bytes.Contains(data, []byte("secret")) || !bytes.Contains(data, []byte("public")) {
		t.Errorf("the file is %q", data)
	}
}

type fullDisk struct{ room int }

func (d *fullDisk) Write(p []byte) (int, error) {
	if d.room -= len(p); d.room < 0 {
		return 0, errors.New("no space left")
	}
	return len(p), nil
}

func TestAFailedWriteNamesItsCauseAndEndsWithoutAFooter(t *testing.T) {
	numbers, small := []column.Column{vec.Sequence(nil, 0, 1000)}, opt.RowGroupSize(10)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	var file strings.Builder
	for cause, err := range map[string]error{
		"no space left":    write(t.Context(), &fullDisk{3000}, numbers, nil, small),
		"the query failed": write(t.Context(), &file, numbers, errors.New("the query failed"), small),
		"canceled":         write(cancelled, &file, numbers, nil),
		"from 1 to":        write(t.Context(), &file, numbers, nil, opt.RowGroupSize(0)),
		"does not apply":   write(t.Context(), &file, numbers, nil, opt.NARep("")),
		"without fields":   write(t.Context(), &file, []column.Column{{Type: dtype.Struct()}}, nil),
		"beyond the range": write(t.Context(), &file, []column.Column{column.Of(dtype.Timestamp(dtype.Second, ""), []int64{1 << 60}, nil)}, nil),
	} {
		wantError(t, err, cause)
	}
	if strings.Count(file.String(), "PAR1") > 1 {
		t.Error("a failed file has a footer")
	}
}
