package parquet_test

import (
	"bytes"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/opt"
)

func TestLargeTextColumns(t *testing.T) {
	const n = 30_000
	r := rand.New(rand.NewPCG(1, 2))
	group := func(value func(row int) string) column.Column {
		values, valid := make([]string, n), vec.NoBits(nil, n)
		for row := range values {
			if r.IntN(10) > 0 {
				values[row] = value(row)
				valid.Set(row)
			}
		}
		return vec.OfTexts(dtype.String, values, valid)
	}
	free := func(longest int) column.Column {
		return group(func(row int) string { return strconv.Itoa(row) + strings.Repeat("é", r.IntN(longest)) })
	}
	repeated := func(size int) column.Column {
		return group(func(row int) string { return strings.Repeat("abc"[row%3:][:1], size) })
	}
	for name, groups := range map[string][]column.Column{
		"free text":           {free(120), free(2), free(20)},
		"codes and gaps":      {free(90), repeated(2), vec.Missing(nil, dtype.String, n), free(50)},
		"more than the guess": {free(90), repeated(300), free(10)},
	} {
		file := written(t, groups, opt.RowGroupSize(n), opt.Uncompressed)
		source := open(t, save(t, file))
		for _, threads := range []int{1, 4} {
			if got := read(t, threads, source, upTo(len(groups)), []int{0}); digest(got.Columns[0]) != digest(groups...) {
				t.Errorf("%s on %d threads: the values differ", name, threads)
			}
		}
		middle := len(file) / 3
		file[middle+bytes.Index(file[middle:], []byte("é"))] = 0xFF
		_, err := readAll(par.WithThreads(t.Context(), 4), save(t, file))
		wantError(t, err, "damaged")
	}
}
