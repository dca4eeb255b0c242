// Package csv reads and writes delimited text as pandas does, on all cores.
//
// Reading takes two passes. The first cuts the files into chunks of whole rows and
// counts them, so that the second can parse each chunk straight into the result.
// Types come from every row, and no answer depends on where the cuts fall.
package csv

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/internal/textfile"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/opt"
)

// Format is comma-separated text, and TSV is the same with tabs. In reading, both find the separator by themselves.
var (
	Format = format.Format{Name: "CSV", Extensions: []string{"csv", "txt", "psv"}, Open: defaultSizes.open, Write: writerWith(',')}
	TSV    = format.Format{Name: "TSV", Extensions: []string{"tsv", "tab"}, Open: defaultSizes.open, Write: writerWith('\t')}
)

// sizes are in bytes. Tests shrink them.
type sizes struct {
	chunk int // with its field positions, stays in a core's cache
	part  int // of a Source
	kept  int // the most that stays in memory of a Source or a pipe
}

var defaultSizes = sizes{chunk: 256 << 10, part: 8 << 20, kept: 128 << 20}

// layout is what the first pass learns.
type layout struct {
	inputs []*input
	chunks []chunk
	names  *dtype.Schema // a column's type is Null unless it is declared
	found  []evidence    // by column
}

func (z sizes) survey(ctx context.Context, r format.Request) (*layout, error) {
	pattern, separator := r.Pattern, rune(option.Get[opt.Separator](r.Options))
	if _, err := format.Narrow[opt.ForReadCSV]("CSV", r.Options); err != nil {
		return nil, err
	}
	if err := checkSeparator(separator); err != nil {
		return nil, err
	}
	l := &layout{inputs: make([]*input, len(r.Files))}
	err := par.Each(ctx, len(r.Files), func(_, i int) error {
		f, err := textfile.Open(ctx, &r.Files[i], option.Get[opt.Encoding](r.Options))
		if l.inputs[i] = (&input{File: f}); err != nil {
			return err
		}
		return l.inputs[i].readHeader(ctx, byte(separator))
	})
	if err != nil {
		return nil, err
	}
	for _, in := range l.inputs[1:] {
		if err := in.checkHeader(l.inputs[0]); err != nil {
			return nil, err
		}
	}
	if err := l.declare(option.Get[opt.Types](r.Options)); err != nil {
		return nil, fmt.Errorf("%s: declared types: %w", pattern, err)
	}
	// Wide files get larger chunks, so that each column's share of one repays its upkeep.
	if l.chunks, err = cut(ctx, l.inputs, z.chunk*min(1+len(l.found)/128, 32)); err != nil {
		return nil, err
	}
	// Short rows under a wide header would turn a small file into more cells than memory holds.
	if cells := l.cells(); cells > 1<<30 && cells > 64*byteSize(l.chunks) {
		return nil, fmt.Errorf("%s: the header has %d columns, but the rows are so much shorter that they cannot belong to it", pattern, len(l.found))
	}
	return l, nil
}

func (l *layout) cells() (n int64) {
	for _, c := range l.chunks {
		n += int64(c.rows) * int64(len(l.found))
	}
	return n
}

func checkSeparator(r rune) error {
	if r < 0 || r >= utf8.RuneSelf || r == '"' || r == '\n' || r == '\r' {
		return fmt.Errorf("the separator %q must be an ASCII character other than a quote or a line break", r)
	}
	return nil
}

func (l *layout) declare(types map[string]dtype.Type) error {
	fields := make([]dtype.Field, len(l.inputs[0].names))
	for i, name := range l.inputs[0].names {
		fields[i] = dtype.Field{Name: name, Type: types[name]}
	}
	l.names, l.found = dtype.NewSchema(fields...), make([]evidence, len(fields))
	for _, name := range slices.Sorted(maps.Keys(types)) {
		if _, err := l.names.Lookup(name); err != nil {
			return err
		}
		if types[name] == dtype.Null {
			return fmt.Errorf("column %q: %w: null holds no values", name, dtype.ErrType)
		}
		if err := types[name].Check(); err != nil {
			return fmt.Errorf("column %q: %w", name, err)
		}
	}
	return nil
}

func (l *layout) allColumns() []int { return upTo(len(l.found)) }

func upTo(n int) []int { return mem.Iota(make([]int, n), 0) }
