package json

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/quolldf/quoll/internal/text"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/internal/textfile"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

// show spells a table as `a int64 [1 null]; b string ["x" ""]`.
func show(table *column.Table) string {
	columns := make([]string, len(table.Columns))
	for i, f := range table.Schema.Fields {
		spell, values := text.JSON(&table.Columns[i]), make([]string, table.Len)
		for row := range values {
			values[row] = string(spell(nil, row))
		}
		columns[i] = fmt.Sprintf("%s %s %s", f.Name, f.Type, values)
	}
	return strings.Join(columns, "; ")
}

// read reads text whole, or else part by part as the engine does.
func read(ctx context.Context, sizes textfile.Sizes, eager bool, text string, options ...opt.ForRead) (*column.Table, error) {
	in := storage.Input{Pattern: "in.json", Files: []storage.File{storage.Bytes("in.json", []byte(text))}}
	contents, err := reader{Sizes: sizes}.open(ctx, format.Request{Input: in, Options: options, Eager: eager})
	if err != nil {
		return nil, err
	}
	if s := contents.Source; !eager {
		tables := make([]*column.Table, len(s.Parts()))
		for i := range tables {
			if tables[i], err = s.Read(ctx, []int{i}, mem.Iota(make([]int, len(s.Schema().Fields)), 0)); err != nil {
				return nil, err
			}
		}
		if contents.Table, err = vec.Concat(ctx, s.Schema(), tables); err != nil {
			return nil, err
		}
	}
	return contents.Table, contents.Table.Check()
}

// everyWay returns the table or the error, and fails the test if that depends on how the text is cut or kept.
func everyWay(t *testing.T, text string, options ...opt.ForRead) string {
	t.Helper()
	var first string
	for i, chunk := range []int{1 << 20, 1, 13, 70} {
		for way, kept := range []int{-1, 0, 1 << 30} {
			table, err := read(par.WithThreads(t.Context(), 1+i%3), textfile.Sizes{Chunk: chunk, Part: 2 * chunk, Kept: kept}, kept < 0, text, options...)
			got := fmt.Sprint("error: ", err)
			if err == nil {
				got = show(table)
			}
			if i+way == 0 {
				first = got
			} else if got != first && (err == nil || !strings.HasPrefix(first, "error: ")) || strings.Contains(got, "panic") {
				t.Fatalf("%q in chunks of %d, keeping %d:\n%s\nbut whole:\n%s", text, chunk, kept, got, first)
			}
		}
	}
	return first
}

func written(t *testing.T, f format.Format, table *column.Table, levels int, options ...opt.ForWrite) string {
	t.Helper()
	var out strings.Builder
	if err := f.Write(t.Context(), &out, format.Rows{Schema: table.Schema, Levels: levels, Batches: only(table.Len, table.Columns...)}, options); err != nil {
		return "error: " + err.Error()
	}
	return out.String()
}
