package csv

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/opt"
)

// texts makes a column in which "?" is missing.
func texts(values ...string) column.Column {
	c := column.Column{Type: dtype.String, Len: len(values), Offsets: []int64{0}, Valid: vec.NoBits(nil, len(values))}
	for i, v := range values {
		if v != "?" {
			c.Valid.Set(i)
			c.Data = append(c.Data, v...)
		}
		c.Offsets = append(c.Offsets, int64(len(c.Data)))
	}
	return c
}

// tableOf takes the column names separated by slashes.
func tableOf(names string, columns ...column.Column) *column.Table {
	fields := make([]dtype.Field, len(columns))
	for i, name := range strings.Split(names, "/") {
		fields[i] = dtype.Field{Name: name, Type: columns[i].Type}
	}
	return &column.Table{Schema: dtype.NewSchema(fields...), Columns: columns, Len: columns[0].Len}
}

func write(ctx context.Context, w io.Writer, o writing, schema *dtype.Schema, tables ...*column.Table) error {
	return Format.Write(ctx, w, format.Rows{Schema: schema, Batches: func(yield func(*column.Table, error) bool) {
		for i := 0; i < len(tables) && yield(tables[i], nil); i++ {
		}
	}}, o)
}

func written(t *testing.T, o writing, tables ...*column.Table) string {
	t.Helper()
	var out strings.Builder
	if err := write(t.Context(), &out, o, tables[0].Schema, tables...); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestWriterSpelling(t *testing.T) {
	first := column.Bitmap{1}
	mixed := tableOf("n/f/b/d/a,b",
		column.Of(dtype.Int64, []int64{-1, 0}, first), column.Of(dtype.Float64, []float64{2, 1e16}, nil),
		column.OfBits(2, first, nil), column.Of(dtype.Date, []int32{1, 0}, first), texts(`say "hi"`, "x y"))
	for want, got := range map[string]string{
		"n,f,b,d,\"a,b\"\n-1,2.0,True,1970-01-02,\"say \"\"hi\"\"\"\n,1e+16,False,,x y\n": written(t, writing{}, mixed.Slice(0, 1), mixed.Slice(1, 2)),

		"\"-1\"-2.0\n-1e+16\n": written(t, writing{opt.Separator('-'), opt.Header(false)}, mixed.Select([]int{0, 1})),
		"n\n-1\n\"\"\n":        written(t, writing{}, mixed.Select([]int{0})),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNoRowsStillHaveAHeader(t *testing.T) {
	var out strings.Builder
	if err := write(t.Context(), &out, nil, tableOf("a/b", texts("x"), texts("y")).Schema); err != nil || out.String() != "a,b\n" {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func TestWriterErrors(t *testing.T) {
	table, ctx := tableOf("a", texts("caf\xe9")), t.Context()
	r, broken := io.Pipe()
	r.CloseWithError(errors.New("disk full"))
	for want, err := range map[string]error{
		"disk full":       write(ctx, broken, nil, table.Schema, table),
		"separator":       write(ctx, io.Discard, writing{opt.Separator('\n')}, table.Schema, table),
		"needs one verb":  write(ctx, io.Discard, writing{opt.FloatFormat("%s")}, table.Schema, table),
		"does not apply":  write(ctx, io.Discard, writing{opt.OrientSplit}, table.Schema, table),
		"writing latin1":  write(ctx, io.Discard, writing{opt.Encoding("latin1")}, table.Schema, tableOf("a", texts("日"))),
		"wrong type":      write(ctx, io.Discard, nil, dtype.NewSchema(dtype.Field{Name: "a", Type: dtype.Int64}), table),
		"not valid UTF-8": write(ctx, io.Discard, nil, table.Schema, table),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTextReadsBackTheSame(t *testing.T) {
	awkward := []string{"?", "", "NA", "None", "nan", " ", "\t", `"`, `""`, `a"b`, "a,b", "a;b", "a|b", "\n", "\r", "a\r\nb", " a ", "\ufeffa", "a\x00b", "sep=", "é"}
	for _, separator := range separators {
		o := writing{opt.Separator(separator)}
		for _, value := range awkward {
			name := strings.ReplaceAll(value, "?", "v")
			if name == "" {
				name = "v"
			}
			for _, table := range []*column.Table{
				tableOf(name, texts(value, value, value, "x")),
				tableOf(name+"/k", texts(value, "x", "?"), texts("x", value, "?")),
			} {
				t.Run(fmt.Sprintf("%q %q", separator, value), func(t *testing.T) {
					expect(t, save(t, written(t, o, table)), reading{}, show(table))
				})
			}
		}
	}
	for _, table := range []*column.Table{tableOf("a", vec.Missing(nil, dtype.Float64, 2)), tableOf("a", texts("None", "NA", "?", ""))} {
		expect(t, save(t, written(t, writing{}, table)), reading{}, show(table))
	}
}

func TestManyRowsReadBackTheSame(t *testing.T) {
	const rows = 30_000
	r := rand.New(rand.NewPCG(1, 2))
	ints, floats, words := make([]int64, rows), make([]float64, rows), make([]string, rows)
	for i := range ints {
		ints[i], floats[i] = int64(r.Uint64())>>r.IntN(64), r.NormFloat64()*math.Pow10(r.IntN(40)-20)
		words[i] = []string{"?", "", "NA", "a,\"b\"\n", strings.Repeat("w", 900)}[r.IntN(5)]
	}
	table := tableOf("i/f/s", column.Of(dtype.Int64, ints, nil), column.Of(dtype.Float64, floats, nil), texts(words...))
	out := written(t, writing{}, table)
	got, err := defaultSizes.read(t.Context(), save(t, out), reading{})
	if err != nil || show(got) != show(table) {
		t.Fatal("the rows differ: ", err)
	}
	if written(t, writing{}, got) != out {
		t.Error("codes are written differently from plain text")
	}
}

func TestAGapInALoneColumnReadsBackAsMissing(t *testing.T) {
	for _, typ := range []dtype.Type{dtype.Date, dtype.Timestamp(dtype.Microsecond, "Europe/Berlin"), dtype.Duration(dtype.Microsecond), dtype.List(dtype.Int64)} {
		expect(t, save(t, written(t, writing{}, tableOf("a", vec.Missing(nil, typ, 1)))+"x\n"), reading{}, `a string [nil "x"]`)
	}
}
