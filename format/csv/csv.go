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

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format/internal/files"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
)

// Options say how to read. The zero Options find everything out from the data.
type Options struct {
	// Separator stands between fields. If it is 0, the header shows which of , ; tab and | it is.
	Separator rune
	// Types declares the types of some columns by name.
	Types map[string]dtype.Type
}

// sizes are in bytes. Tests shrink them.
type sizes struct {
	chunk int // with its field positions, stays in a core's cache
	part  int // of a Source
	kept  int // the most that stays in memory of a Source or a pipe
}

var defaultSizes = sizes{chunk: 256 << 10, part: 8 << 20, kept: 128 << 20}

// Read returns the rows of a file, or of the files that match a glob in order of name.
func Read(ctx context.Context, pattern string, o Options) (*column.Table, error) {
	return defaultSizes.read(ctx, pattern, o)
}

func (z sizes) read(ctx context.Context, pattern string, o Options) (*column.Table, error) {
	l, err := z.survey(ctx, pattern, o)
	if err != nil {
		return nil, err
	}
	defer l.close()
	return l.read(ctx, l.chunks, l.allColumns())
}

// layout is what the first pass learns.
type layout struct {
	inputs []*input
	chunks []chunk
	names  *dtype.Schema // a column's type is Null unless it is declared
	found  []evidence    // by column
}

func (z sizes) survey(ctx context.Context, pattern string, o Options) (_ *layout, err error) {
	if err := checkSeparator(o.Separator); err != nil {
		return nil, err
	}
	found, err := files.Find(pattern)
	if err != nil {
		return nil, err
	}
	l := &layout{inputs: make([]*input, len(found))}
	defer func() {
		if err != nil {
			l.close()
		}
	}()
	err = par.Each(ctx, len(found), func(_, i int) (err error) {
		if l.inputs[i], err = openInput(ctx, found[i], z.kept/4); err != nil {
			return err
		}
		return l.inputs[i].readHeader(ctx, byte(o.Separator))
	})
	if err != nil {
		return nil, err
	}
	for _, in := range l.inputs[1:] {
		if err := in.checkHeader(l.inputs[0]); err != nil {
			return nil, err
		}
	}
	if err := l.declare(o.Types); err != nil {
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

func (l *layout) close() {
	for _, in := range l.inputs {
		if in != nil && in.spool != nil {
			_ = in.spool.Close() // only read from, and already removed
		}
	}
}
