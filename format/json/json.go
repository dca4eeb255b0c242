// Package json reads and writes JSON and JSON Lines, on all cores.
//
// Reading takes two passes. The first cuts the files into chunks of whole rows and counts them. The second
// lists where each chunk has the values of each key, and then converts them a column at a time.
// Types come from every value, and no answer depends on where the cuts fall.
package json

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/internal/refine"
	"github.com/quolldf/quoll/format/internal/textfile"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

// Format is one JSON value, and Lines is a record a line. In reading, both find the layout by themselves.
// They differ only for a file of one object, which for Lines is one record.
var (
	Format = format.Format{Name: "JSON", Extensions: []string{"json"}, Open: reader{textfile.DefaultSizes, false}.open, Write: writeDocument}
	Lines  = format.Format{Name: "JSON Lines", Extensions: linesExtensions, Open: reader{textfile.DefaultSizes, true}.open, Write: writeLines}
)

var linesExtensions = []string{"jsonl", "ndjson"}

type reader struct {
	textfile.Sizes
	lines bool
}

// files is what the first pass learns.
type files struct {
	pattern       string
	chunks        []textfile.Chunk
	size, allRows int64
	layouts       map[textfile.File]layout
	// rebuilt files were in another orient, so that positions in them mean nothing to the user.
	rebuilt  map[textfile.File]bool
	labelled bool
}

func (z reader) survey(ctx context.Context, r format.Request) (*files, error) {
	all := &files{pattern: r.Pattern, layouts: map[textfile.File]layout{}, rebuilt: map[textfile.File]bool{}}
	orient := option.Get[opt.Orient](r.Options)
	if orient > opt.OrientValues {
		return nil, fmt.Errorf("there is no orient %d", orient)
	}
	for i := range r.Files {
		f, err := textfile.Open(ctx, &r.Files[i], option.Get[opt.Encoding](r.Options))
		if err != nil {
			return nil, err
		}
		layout, chunks, err := cut(ctx, f, z.Chunk)
		if err != nil {
			return nil, err
		}
		_, rows := textfile.Measure(chunks)
		oneObject, isLines := layout == asSequence && rows == 1, z.lines || slices.Contains(linesExtensions, storage.Extension(f.Path))
		switch keyed := orient == opt.OrientColumns || orient == opt.OrientIndex || orient == opt.OrientSplit; {
		case len(chunks) == 0 && !isLines:
			return nil, fmt.Errorf("%s is empty: it has no JSON value", f.Path)
		case keyed && !oneObject:
			return nil, fmt.Errorf("%s is not one object, as this orient needs", f.Path)
		case keyed, oneObject && orient == 0 && !isLines:
			d, err := rebuild(ctx, f, chunks[0].Lo, orient, len(r.Files) > 1)
			if err != nil {
				return nil, err
			} else if d == nil {
				break
			}
			records := storage.Bytes(f.Path, d.records)
			f = textfile.File{File: &records}
			all.rebuilt[f], all.labelled = true, all.labelled || d.labelled
			if layout, chunks, err = cut(ctx, f, z.Chunk); err != nil {
				return nil, err
			}
		}
		all.layouts[f], all.chunks = layout, append(all.chunks, chunks...)
	}
	all.size, all.allRows = textfile.Measure(all.chunks)
	return all, nil
}

func (z reader) open(ctx context.Context, r format.Request) (contents format.Contents, _ error) {
	if _, err := format.Narrow[opt.ForReadJSON]("JSON", r.Options); err != nil {
		return contents, err
	}
	declared, err := refine.Declared(r.Options)
	if err != nil {
		return contents, err
	}
	all, err := z.survey(ctx, r)
	if err != nil {
		return contents, err
	}
	uses := r.Uses()
	keep := r.Eager || all.size < r.MayKeep(z.Kept)/2
	p := all.newPass(ctx, mem.Iota(make([]int, len(all.chunks)), 0), declared, func(name string) bool { return uses(name) || name == labelKey }, keep)
	defer p.free()
	if err := p.sweep(ctx, true); err != nil {
		return contents, err
	}
	if err := p.checkNames(r.Named(declared)); err != nil {
		return contents, fmt.Errorf("%s: %w", r.Pattern, err)
	}
	if keep {
		if contents.Table, err = p.table(ctx); err != nil {
			return contents, err
		}
	}
	if !r.Eager {
		source := &textfile.Source{Name: fmt.Sprintf("json %q", r.Pattern), Chunks: all.chunks, Types: p.schema(), Kept: contents.Table, Parse: all.parser(p.schema())}
		contents = format.Contents{Source: source.Divided(z.Part)}
	}
	if all.labelled && p.rows() > 0 {
		contents.Index = []format.Level{{Column: labelKey}}
	}
	return refine.Apply(ctx, contents, r)
}

// checkNames refuses names that no record has. Without records, the declared columns are all there are.
func (p *pass) checkNames(names []string) error {
	var fields []dtype.Field
	if p.rows() == 0 {
		for _, name := range slices.Sorted(maps.Keys(p.declared)) {
			fields = append(fields, dtype.Field{Name: name, Type: p.declared[name]})
		}
		return p.redraft(fields)
	}
	for _, name := range p.found.names() {
		fields = append(fields, dtype.Field{Name: name})
	}
	found := dtype.NewSchema(fields...)
	for _, name := range names {
		if _, err := found.Lookup(name); err != nil {
			return err
		}
	}
	return nil
}

// parser returns the function that reads chunks again, once their types are known.
func (f *files) parser(schema *dtype.Schema) func(ctx context.Context, chunks, cols []int) (*column.Table, error) {
	return func(ctx context.Context, chunks, cols []int) (*column.Table, error) {
		wanted := schema.Select(cols)
		p := f.newPass(ctx, chunks, nil, func(name string) bool { return wanted.Index(name) >= 0 }, true)
		defer p.free()
		if err := p.redraft(wanted.Fields); err != nil {
			return nil, err
		}
		return p.table(ctx)
	}
}
