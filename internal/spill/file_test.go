package spill

import (
	"bufio"
	"errors"
	"os"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/vec"
)

func everyLayout(n int) *column.Table {
	texts, offsets, valid := make([]string, n), make([]int64, n+1), vec.NoBits(nil, n)
	for i := range texts {
		if texts[i], offsets[i+1] = strings.Repeat("é", i%3), offsets[i]+int64(i%2); i%5 > 0 {
			valid.Set(i)
		}
	}
	text, numbers := vec.OfTexts(dtype.String, texts, nil), vec.Sequence(nil, 7, n)
	coded := hashtab.NewInterner(dtype.String).Encode(nil, &text)
	pair := dtype.Struct(dtype.Field{Name: "a", Type: dtype.String}, dtype.Field{Name: "b", Type: dtype.Int64})
	structs := vec.Structs(nil, pair, n, []column.Column{coded, numbers}, valid)
	t := &column.Table{Len: n, Columns: []column.Column{
		text, vec.Masked(nil, &coded, valid), numbers, column.OfBits(n, valid, nil), column.Of(dtype.Int8, vec.Convert[int8](nil, offsets[1:]), nil),
		structs, column.OfLists(offsets, structs, nil), vec.Missing(nil, dtype.Null, n), vec.Missing(nil, dtype.List(dtype.String), n),
	}}
	fields := make([]dtype.Field, len(t.Columns))
	for i := range fields {
		fields[i] = dtype.Field{Name: string(rune('a' + i)), Type: t.Columns[i].Type}
	}
	t.Schema = dtype.NewSchema(fields...)
	return t
}

func TestBlocksReadBack(t *testing.T) {
	file, all := &File{Dir: t.TempDir()}, everyLayout(300)
	defer file.Close()
	for _, want := range []*column.Table{all, all.Slice(0, 1), all.Slice(67, 70), all.Slice(3, 200)} {
		block, err := file.Write(want)
		if err != nil {
			t.Fatal(err)
		}
		got, err := block.Read()
		if err != nil || got.Check() != nil || got.Len != want.Len {
			t.Fatalf("%d rows do not come back whole: %v", want.Len, err)
		}
		for col := range want.Columns {
			for row := range want.Len {
				if x, y := got.Columns[col].Value(row), want.Columns[col].Value(row); !reflect.DeepEqual(x, y) {
					t.Fatalf("row %d of column %d is %v, want %v", row, col, x, y)
				}
			}
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestAFullDiskIsNamed(t *testing.T) {
	file := &File{Dir: "roomless", file: new(os.File), out: encoder{Writer: bufio.NewWriter(fullDisk{})}}
	if _, err := file.Write(everyLayout(3)); !errors.Is(err, syscall.ENOSPC) || !strings.Contains(err.Error(), "cannot spill to the folder roomless") {
		t.Errorf("got %v", err)
	}
}
