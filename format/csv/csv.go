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

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/internal/numerals"
	"github.com/quolldf/quoll/format/internal/refine"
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

type sizes textfile.Sizes

var defaultSizes = sizes(textfile.DefaultSizes)

// layout is what the first pass learns.
type layout struct {
	inputs   []*input
	chunks   []chunk
	names    *dtype.Schema // a column's type is Null unless it is declared
	dialects []dialect     // by column
	found    []evidence    // by column
}

// open for a scan reads the files once to learn their types. It keeps the rows if they are few.
func (z sizes) open(ctx context.Context, r format.Request) (contents format.Contents, _ error) {
	l, err := z.survey(ctx, r)
	if err != nil {
		return contents, err
	}
	source := &textfile.Source{Name: fmt.Sprintf("csv %q", r.Pattern), Chunks: extents(l.chunks)}
	size, rows := textfile.Measure(source.Chunks)
	if textfile.TooSparse(size, rows*int64(len(l.found))) {
		return contents, fmt.Errorf("%s: the header has %d columns, but the rows are so much shorter that they cannot belong to it", r.Pattern, len(l.found))
	}
	cols, uses := []int(nil), r.Uses()
	for col, f := range l.names.Fields {
		if uses(f.Name) {
			cols = append(cols, col)
		}
	}
	// No cell takes more than eight bytes besides its text, unless it is a declared decimal.
	keep := r.Eager || size+8*rows*int64(len(cols)) <= r.MayKeep(z.Kept)
	p := l.newPass(ctx, l.chunks, cols, keep)
	if keep {
		source.Kept, err = p.table(ctx)
	} else {
		err = p.learn(ctx)
	}
	if err != nil {
		return contents, err
	}
	for k, col := range cols {
		l.found[col] = p.builders[k].found
	}
	if err := l.checkTotals(ctx, cols); err != nil {
		return contents, err
	}
	shown := upTo(len(cols))
	if _, chosen := option.Find[opt.UseCols](r.Options); rows > 0 && !chosen {
		shown = shown[:len(shown)-l.spareColumns()]
	}
	if source.Types = p.schema().Select(shown); r.Eager {
		return refine.Apply(ctx, format.Contents{Table: source.Kept.Select(shown)}, r)
	}
	source.Parse = func(ctx context.Context, chunks, wanted []int) (*column.Table, error) {
		return l.newPass(ctx, pick(l.chunks, chunks), pick(cols, wanted), true).table(ctx)
	}
	return refine.Apply(ctx, format.Contents{Source: source.Divided(z.Part)}, r)
}

// spareColumns counts the last columns that have neither a name nor a value, which a separator at the end of each line leaves.
func (l *layout) spareColumns() (n int) {
	for col := len(l.found) - 1; col > 0 && n < l.inputs[0].unnamed && l.found[col]&^sawEmpty == 0 && l.names.Fields[col].Type == dtype.Null; col-- {
		n++
	}
	return n
}

func pick[T any](all []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, p := range positions {
		picked[i] = all[p]
	}
	return picked
}

func upTo(n int) []int { return mem.Iota(make([]int, n), 0) }

func (z sizes) survey(ctx context.Context, r format.Request) (*layout, error) {
	if err := checkOptions(r.Options); err != nil {
		return nil, err
	}
	l := &layout{inputs: make([]*input, len(r.Files))}
	err := par.Each(ctx, len(r.Files), func(_, i int) (err error) {
		l.inputs[i], err = openInput(ctx, &r.Files[i], r.Options)
		return err
	})
	for i := 1; err == nil && i < len(l.inputs); i++ {
		err = l.inputs[i].checkHeader(l.inputs[0])
	}
	if err != nil {
		return nil, err
	}
	if err := l.declare(r); err != nil {
		return nil, fmt.Errorf("%s: %w", r.Pattern, err)
	}
	l.chooseDialects(r.Options)
	// Wide files get larger chunks, so that each column's share of one repays its upkeep.
	l.chunks, err = cut(ctx, l.inputs, z.Chunk*min(1+len(l.found)/128, 32), int64(option.Or(r.Options, opt.NRows(allRows))))
	return l, err
}

func (l *layout) declare(r format.Request) error {
	types, err := refine.Declared(r.Options)
	if err != nil {
		return err
	}
	fields := make([]dtype.Field, len(l.inputs[0].names))
	for i, name := range l.inputs[0].names {
		if fields[i] = (dtype.Field{Name: name, Type: types[name]}); types[name].IsNested() {
			return fmt.Errorf("column %q: %w: CSV cannot hold %s", name, dtype.ErrType, types[name])
		}
	}
	l.names, l.found = dtype.NewSchema(fields...), make([]evidence, len(fields))
	for _, name := range slices.Concat(r.Named(types), slices.Sorted(maps.Keys(option.Get[opt.NAValuesOf](r.Options)))) {
		if _, err := l.names.Lookup(name); err != nil {
			return err
		}
	}
	return l.names.CheckNames()
}

func (l *layout) chooseDialects(options []opt.ForRead) {
	named, keepUsual := option.Get[opt.NAValues](options), bool(option.Or(options, opt.KeepDefaultNA(true)))
	d := dialect{markers: usualMarkers, decimal: byte(option.Get[opt.Decimal](options)), thousands: rune(option.Get[opt.Thousands](options)), alone: len(l.found) == 1}
	if len(named) > 0 || !keepUsual {
		d.markers = newMarkers(named, keepUsual)
	}
	if d.decimal == 0 && (d.thousands == '.' || d.thousands == ',') {
		d.decimal = byte(d.thousands) ^ '.' ^ ','
	}
	var proven evidence
	for _, in := range l.inputs {
		proven, d.semicolons = proven|in.marks, d.semicolons || in.separator == ';'
	}
	if d.decimal != 0 {
		d.refused = (numerals.Point | numerals.Comma) &^ numerals.Proof(rune(d.decimal))
	} else if !slices.ContainsFunc(l.inputs, func(in *input) bool { return in.separator != ',' }) {
		d.refused = numerals.Comma
	}
	if d.decimal == 0 {
		d.decimal = map[evidence]byte{numerals.Point: '.', numerals.Comma: ','}[proven&^d.refused]
	}
	l.dialects = slices.Repeat([]dialect{d}, len(l.found))
	for name, own := range option.Get[opt.NAValuesOf](options) {
		l.dialects[l.names.Index(name)].markers = newMarkers(slices.Concat(own, named), keepUsual)
	}
}
