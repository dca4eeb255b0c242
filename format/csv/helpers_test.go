package csv

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

type (
	reading = []opt.ForRead
	writing = []opt.ForWrite
)

// spelledOut serves the paths that are "=" and a file's text.
type spelledOut struct{ storage.Stream }

func (spelledOut) Serves(path string) bool { return strings.HasPrefix(path, "=") }

func (spelledOut) List(_ context.Context, path string) ([]storage.File, error) {
	return []storage.File{storage.Bytes("in.csv", []byte(path[1:]))}, nil
}

func (z sizes) contents(ctx context.Context, pattern string, o reading, eager bool) (format.Contents, error) {
	in, err := storage.Find(ctx, pattern, storage.Options{Storages: []storage.Storage{spelledOut{}}})
	if err != nil {
		return format.Contents{}, err
	}
	return z.open(ctx, format.Request{Input: in, Options: o, Eager: eager})
}

func (z sizes) read(ctx context.Context, pattern string, o reading) (*column.Table, error) {
	c, err := z.contents(ctx, pattern, o, true)
	return c.Table, err
}

func (z sizes) scan(ctx context.Context, pattern string, o reading) (plan.Source, error) {
	c, err := z.contents(ctx, pattern, o, false)
	return c.Source, err
}

func save(t testing.TB, content string) string {
	t.Helper()
	return saveAs(t, filepath.Join(t.TempDir(), "in.csv"), content)
}

func saveAs(t testing.TB, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// show spells a table as `a int64 [1 nil]; b string ["x" ""]`.
func show(table *column.Table) string {
	columns := make([]string, len(table.Columns))
	for i, f := range table.Schema.Fields {
		c, cells := &table.Columns[i], make([]string, table.Len)
		for row := range cells {
			if cells[row] = text.Literal(c, row); c.Type.IsText() && c.Has(row) {
				cells[row] = fmt.Sprintf("%q", c.Bytes(row))
			}
		}
		columns[i] = fmt.Sprintf("%s %s %s", f.Name, f.Type, cells)
	}
	return strings.Join(columns, "; ")
}

// readByParts reads each part of a source on its own, as the engine does.
func (z sizes) readByParts(ctx context.Context, pattern string, o reading) (*column.Table, error) {
	s, err := z.scan(ctx, pattern, o)
	if err != nil {
		return nil, err
	}
	tables := make([]*column.Table, len(s.Parts()))
	err = par.Each(ctx, len(tables), func(_, i int) (err error) {
		if tables[i], err = s.Read(ctx, []int{i}, upTo(len(s.Schema().Fields))); err != nil {
			return err
		}
		if tables[i].Len != s.Parts()[i] {
			return fmt.Errorf("part %d has %d rows, not %d", i, tables[i].Len, s.Parts()[i])
		}
		return tables[i].Check()
	})
	if err != nil {
		return nil, err
	}
	return vec.Concat(ctx, s.Schema(), tables)
}

// everyWay reads whole and by parts, kept and reparsed, in default chunks and in chunks of the given sizes.
func everyWay(t *testing.T, pattern string, o reading, chunks []int, check func(way string, got *column.Table, err error)) {
	t.Helper()
	for i, chunk := range append([]int{defaultSizes.Chunk}, chunks...) {
		ctx := par.WithThreads(t.Context(), 1+i%3)
		for way, read := range map[string]func(context.Context, string, reading) (*column.Table, error){
			"read":     sizes{chunk, 0, 1 << 20}.read,
			"kept":     sizes{chunk, 3 * chunk, 1 << 30}.readByParts,
			"reparsed": sizes{chunk, 3 * chunk, 0}.readByParts,
		} {
			got, err := read(ctx, pattern, o)
			if err == nil {
				err = got.Check()
			}
			check(fmt.Sprintf("%s in chunks of %d", way, chunk), got, err)
		}
	}
}

func expect(t *testing.T, pattern string, o reading, want string, chunks ...int) {
	t.Helper()
	everyWay(t, pattern, o, chunks, func(way string, got *column.Table, err error) {
		if err != nil {
			t.Fatalf("%s: %v", way, err)
		}
		if got := show(got); got != want {
			t.Fatalf("%s:\n got %.2000s\nwant %.2000s", way, got, want)
		}
	})
}

// columnOfLine may be left out of an expected message.
var columnOfLine = regexp.MustCompile(`, column \d+:`)

func expectError(t *testing.T, pattern string, o reading, want string) {
	t.Helper()
	everyWay(t, pattern, o, []int{1, 3, 7}, func(way string, _ *column.Table, err error) {
		if err == nil || !strings.Contains(err.Error(), want) && !strings.Contains(columnOfLine.ReplaceAllString(err.Error(), ":"), want) {
			t.Fatalf("%s: got error %v, want %s", way, err, want)
		}
	})
}
