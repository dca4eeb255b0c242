package format

import (
	"errors"
	"fmt"
	"iter"
	"net/url"
	"slices"
	"sort"
	"strings"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/text"
)

// MissingKey stands for a missing value in the name of a folder such as year=2024.
const MissingKey = "__HIVE_DEFAULT_PARTITION__"

// Partition calls write for each run of rows that agree in some columns, with the folders that name
// those values, as in "year=2024/city=Oslo/". If there are no rows, it calls write once with all the columns.
func (r Rows) Partition(keys []string, write func(folders string, rows Rows) error) error {
	p := partition{keys: keys}
	data, part := dtype.NewSchema(r.Schema.Fields[r.Levels:]...), Rows{Levels: r.Levels, Batches: p.run}
	for _, name := range keys {
		i, err := data.Lookup(name)
		switch {
		case err != nil:
			return err
		case data.Fields[i].Type.IsNested() || name == "":
			return fmt.Errorf("%w: column %q (%s) cannot name a folder", dtype.ErrType, name, data.Fields[i].Type)
		case slices.Contains(p.inPath, r.Levels+i):
			return fmt.Errorf("column %q stands twice", name)
		}
		p.inPath, part.InPath = append(p.inPath, r.Levels+i), append(part.InPath, data.Fields[i])
	}
	p.stored = slices.DeleteFunc(mem.Iota(make([]int, len(r.Schema.Fields)), 0), func(i int) bool { return slices.Contains(p.inPath, i) })
	if part.Schema = r.Schema.Select(p.stored); len(p.stored) == 0 {
		return errors.New("all columns name folders, which leaves none for the files")
	}
	next, stop := iter.Pull2(r.Batches)
	defer stop()
	if p.next = next; !p.fill() && p.err == nil {
		r.Batches = func(func(*column.Table, error) bool) {}
		return write("", r)
	}
	for p.fill() {
		p.current = p.folders(0)
		if err := write(p.current, part); err != nil {
			return err
		}
	}
	return p.err
}

type partition struct {
	keys           []string
	inPath, stored []int
	next           func() (*column.Table, error, bool)
	// rest is the rows that have come and are not yet written, and current the folders of the run.
	rest    *column.Table
	current string
	err     error
}

// fill reports whether there are more rows.
func (p *partition) fill() bool {
	for p.err == nil && (p.rest == nil || p.rest.Len == 0) {
		var more bool
		if p.rest, p.err, more = p.next(); !more {
			return false
		}
	}
	return p.err == nil
}

func (p *partition) run(yield func(*column.Table, error) bool) {
	for p.fill() && p.folders(0) == p.current {
		t := p.rest
		n := sort.Search(t.Len, func(row int) bool { return p.folders(row) != p.current })
		if p.rest = t.Slice(n, t.Len); !yield(t.Slice(0, n).Select(p.stored), nil) {
			return
		}
	}
	if p.err != nil {
		yield(nil, p.err)
	}
}

func (p *partition) folders(row int) (path string) {
	for i, col := range p.inPath {
		value := MissingKey
		if c := p.rest.Columns[col].Slice(row, row+1); c.Has(0) {
			value = spelledKey(&c)
		}
		path += escaped(p.keys[i]) + "=" + value + "/"
	}
	return path
}

func spelledKey(c *column.Column) string {
	switch value := string(text.Of(c)(nil, 0)); {
	case c.Type == dtype.Bool:
		return strings.ToLower(value)
	case c.Type.IsFloat() && value == "-0.0": // which sorts among the other zeros
		return "0.0"
	case c.Type.IsText():
		return escaped(string(c.Bytes(0)))
	default:
		return escaped(value)
	}
}

// escaped leaves only letters, digits and a few marks, and none first that would hide a folder or pass for [MissingKey].
func escaped(name string) string {
	name = strings.ReplaceAll(url.QueryEscape(name), "+", "%20")
	if strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") {
		return fmt.Sprintf("%%%X", name[0]) + name[1:]
	}
	return name
}
