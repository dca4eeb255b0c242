package parquet_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	parquetgo "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/par"
)

func encode[T any](t *testing.T, rows []T, options ...parquetgo.WriterOption) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := parquetgo.Write(&out, rows, options...); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// event has a column for each way of decoding. In the optional ones, zero is written as null.
type event struct {
	Kind   string  `parquet:"kind,dict,optional"`
	User   string  `parquet:"user,plain"`
	ID     string  `parquet:"id,dict,optional"`
	Count  int64   `parquet:"count,dict,optional"`
	Step   int32   `parquet:"step,delta,optional"`
	Weight float64 `parquet:"weight,optional"`
}

func events(n int) []event {
	rng, rows := rand.New(rand.NewPCG(3, 4)), make([]event, n)
	for i := range rows {
		rows[i].User = strconv.Itoa(rng.IntN(3000))
		if rng.IntN(10) > 0 && i/20_000 != 1 { // with whole batches of nulls
			rows[i] = event{strconv.Itoa(i / 1000), rows[i].User, strconv.Itoa(i), 1 + rng.Int64N(900), 1 + rng.Int32N(1<<20), 1 + rng.Float64()}
		}
	}
	return rows
}

func wantEvents(t *testing.T, table *column.Table, rows []event) {
	t.Helper()
	c := table.Columns
	if table.Len != len(rows) {
		t.Fatalf("%d rows, want %d", table.Len, len(rows))
	}
	for i, want := range rows {
		got := event{User: string(c[1].Bytes(i))}
		if c[0].Has(i) && c[2].Has(i) && c[3].Has(i) && c[4].Has(i) && c[5].Has(i) {
			got = event{string(c[0].Bytes(i)), got.User, string(c[2].Bytes(i)),
				column.Values[int64](&c[3])[i], column.Values[int32](&c[4])[i], column.Values[float64](&c[5])[i]}
		}
		if got != want || c[3].Has(i) != (want.Count != 0) {
			t.Fatalf("row %d is %v, want %v", i, got, want)
		}
	}
}

func TestLongRowGroupIsSharedByWorkers(t *testing.T) {
	rows := events(270_000)
	source := open(t, save(t, encode(t, rows, parquetgo.DictionaryMaxBytes(50_000), parquetgo.Compression(&parquetgo.Snappy))))
	table := read(t, 4, source, []int{0}, []int{0, 1, 2, 3, 4, 5, 0})
	wantEvents(t, table, rows)
	if c := table.Columns; c[0].Dict == nil || !c[0].Dict.Sorted || c[1].Dict == nil || c[2].Dict != nil {
		t.Error("want sorted dictionaries for the texts that repeat, and none for the others")
	}
	if !bytes.Equal(table.Columns[0].Data, table.Columns[6].Data) {
		t.Error("a column that is asked for twice differs from itself")
	}
}

func TestRowGroupsTogetherAndOneByOne(t *testing.T) {
	const group = 10_001
	rows := events(6 * group)
	source := open(t, save(t, encode(t, rows, parquetgo.MaxRowsPerRowGroup(group), parquetgo.DataPageVersion(1))))
	table := read(t, 3, source, []int{0, 2, 3, 4, 5}, upTo(6))
	wantEvents(t, table, slices.Concat(rows[:group], rows[2*group:]))
	if c := table.Columns; c[0].Dict == nil || !c[0].Dict.Sorted || c[2].Dict != nil {
		t.Error("want a sorted dictionary for the texts that repeat, and none for the others")
	}
	streamed := make([]*column.Table, 6)
	err := par.Each(par.WithThreads(t.Context(), 3), len(streamed), func(_, part int) (err error) {
		if streamed[part], err = source.Read(par.WithThreads(t.Context(), 1), []int{part}, upTo(6)); err != nil {
			return err
		}
		return streamed[part].Check()
	})
	if err != nil {
		t.Fatal(err)
	}
	for part, table := range streamed {
		wantEvents(t, table, rows[part*group:][:group])
	}
	if n := read(t, 2, source, []int{1, 2}, nil).Len; n != 2*group {
		t.Errorf("%d rows without columns, want %d", n, 2*group)
	}
	wantEvents(t, read(t, 2, source, nil, upTo(6)), nil)
}

func TestPageHeaderLongerThanOneRead(t *testing.T) {
	long := strings.Repeat("x", 200_000) // which the header's statistics repeat
	path := save(t, encode(t, []struct{ Text string }{{long}}, parquetgo.DataPageStatistics(true)))
	if c := read(t, 1, open(t, path), []int{0}, []int{0}).Columns[0]; c.Value(0) != long {
		t.Error("the text has changed")
	}
}

func TestLevelsInTheOldestEncoding(t *testing.T) {
	page := []byte{0b1010_0000, 7, 0, 0, 0, 9, 0, 0, 0} // the format packs these levels highest bit first
	header := marshal(t, &format.PageHeader{
		UncompressedPageSize: 9, CompressedPageSize: 9,
		DataPageHeader: thrift.New(format.DataPageHeader{NumValues: 4, DefinitionLevelEncoding: format.BitPacked}),
	})
	chunk := format.ColumnMetaData{Type: format.Int32, NumValues: 4, DataPageOffset: 4, TotalCompressedSize: int64(len(header) + len(page))}
	footer := marshal(t, &format.FileMetaData{
		Schema: []format.SchemaElement{
			{NumChildren: thrift.New[int32](1)},
			{Name: "n", Type: thrift.New(format.Int32), RepetitionType: thrift.New(format.Optional)},
		},
		RowGroups: []format.RowGroup{{NumRows: 4, Columns: []format.ColumnChunk{{MetaData: chunk}}}},
	})
	c := read(t, 1, open(t, save(t, framed(append(header, page...), footer))), []int{0}, []int{0}).Columns[0]
	if got := fmt.Sprint(valuesOf(c)); got != "[7 <nil> 9 <nil>]" {
		t.Errorf("got %s", got)
	}
}

// expiring is a context that ends once it has been asked a number of times.
type expiring struct {
	context.Context
	left atomic.Int64
}

func (e *expiring) Err() error {
	if e.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancellingStopsWithinAPage(t *testing.T) {
	source := open(t, save(t, encode(t, make([]struct{ N int32 }, 200_000), parquetgo.PageBufferSize(1<<20))))
	ctx := &expiring{Context: t.Context()}
	ctx.left.Store(10)
	if table, err := source.Read(ctx, []int{0}, []int{0}); table != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancelled read", err)
	}
}

func TestGlob(t *testing.T) {
	type ab struct {
		A int64
		B string
	}
	type ba struct {
		B string
		A int64
	}
	folder := t.TempDir()
	pattern, first := filepath.Join(folder, "*.parquet"), saveAs(t, filepath.Join(folder, "1.parquet"), encode(t, []ab{{1, "y"}}))
	saveAs(t, filepath.Join(folder, "2.parquet"), encode(t, []ab{}))
	last := saveAs(t, filepath.Join(folder, "3.parquet"), encode(t, []ba{{"x", 2}, {"y", 3}}))
	table, err := readAll(t.Context(), pattern)
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(valuesOf(table.Columns[0]), valuesOf(table.Columns[1])); got != "[1 2 3] [y x y]" {
		t.Errorf("got %s", got)
	}
	for difference, data := range map[string][]byte{
		`has none of the columns`: encode(t, []struct{ C string }{{}}),
		`column "A" is int64 in `: encode(t, []struct{ A, B string }{{}}),
	} {
		saveAs(t, last, data)
		_, err := openPath(t.Context(), pattern)
		wantError(t, err, first, last, difference)
	}
}

func TestNullColumnTakesTheTypeOfOtherFiles(t *testing.T) {
	folder := t.TempDir()
	saveAs(t, filepath.Join(folder, "1"), load(t, "testdata/untyped.parquet"))
	saveAs(t, filepath.Join(folder, "2"), encode(t, []struct{ Note string }{{"late"}}))
	c := read(t, 2, open(t, filepath.Join(folder, "*")), []int{0, 1}, []int{0}).Columns[0]
	if got := fmt.Sprint(c.Type, valuesOf(c)); got != "string [<nil> <nil> late]" {
		t.Errorf("got %s", got)
	}
}
