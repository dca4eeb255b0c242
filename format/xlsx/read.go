package xlsx

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/internal/heading"
	"github.com/quolldf/quoll/format/internal/refine"
	"github.com/quolldf/quoll/internal/loose"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

// reader makes one table of a sheet from each file.
type reader struct {
	format.Request
	declared opt.Types
	sheets   []*sheet
	texts    loose.Texts
	// A few cells far apart, or one long text in many, can stand for far more bytes than a file has. These count too.
	limit int64
	size  atomic.Int64
}

func open(ctx context.Context, request format.Request) (format.Contents, error) {
	r := &reader{Request: request}
	_, refused := format.Narrow[opt.ForReadExcel]("xlsx", r.Options)
	declared, err := refine.Declared(r.Options)
	if err := cmp.Or(refused, err); err != nil {
		return format.Contents{}, err
	}
	r.declared = declared
	for _, f := range r.Files {
		if err := useBook(ctx, f, r.Options, func(b *book) error { return r.add(ctx, b) }); err != nil {
			return format.Contents{}, err
		}
	}
	table, err := r.table(ctx)
	if _, chosen := option.Find[opt.SkipFooter](r.Options); err == nil && !chosen {
		err = r.checkTotals(ctx, table)
	}
	if err != nil {
		return format.Contents{}, err
	}
	return refine.Apply(ctx, format.Contents{Table: table}, request)
}

func (r *reader) add(ctx context.Context, b *book) error {
	s, err := b.sheet(ctx, &r.texts, r.Options)
	if err != nil {
		return err
	} else if err := s.findTable(r.Options); err != nil {
		return fmt.Errorf("sheet %q: %w", s.name, err)
	}
	if r.sheets, r.limit = append(r.sheets, s), max(r.limit, r.limit+b.limit); !slices.Equal(s.names, r.sheets[0].names) {
		return fmt.Errorf("sheet %q has the columns %q, but %s has %q", s.name, s.names, r.Files[0].Path, r.sheets[0].names)
	}
	return nil
}

func (r *reader) claim(bytes int) error {
	if r.size.Add(int64(bytes)) > r.limit {
		return fmt.Errorf("%s: %w", r.Pattern, storage.TooLarge(r.limit))
	}
	return nil
}

func (r *reader) table(ctx context.Context) (*column.Table, error) {
	var all, fields []dtype.Field
	var positions []int
	uses := r.Uses()
	for i, name := range r.sheets[0].names {
		if all = append(all, dtype.Field{Name: name}); uses(name) {
			fields, positions = append(fields, all[i]), append(positions, i)
		}
	}
	header := dtype.NewSchema(all...)
	for _, name := range r.Named(r.declared) {
		if _, err := header.Lookup(name); err != nil {
			return nil, fmt.Errorf("%s: sheet %q: %w", r.Files[0].Path, r.sheets[0].name, err)
		}
	}
	t := &column.Table{Columns: make([]column.Column, len(fields))}
	for _, s := range r.sheets {
		t.Len += len(s.body)
	}
	if err := r.claim(8 * t.Len * len(fields)); err != nil {
		return nil, err
	}
	err := par.Each(ctx, len(fields), func(_, i int) (err error) {
		t.Columns[i], err = r.column(positions[i], fields[i].Name)
		fields[i].Type = t.Columns[i].Type
		return err
	})
	t.Schema = dtype.NewSchema(fields...)
	return t, err
}

func (r *reader) checkTotals(ctx context.Context, t *column.Table) error {
	first := 0
	for i, s := range r.sheets {
		rows := t.Slice(first, first+len(s.body))
		if first += rows.Len; s.totals() < 0 {
			continue
		}
		row := s.body[s.totals()]
		err := heading.CheckTotals(ctx, func(yield func(*column.Table, error) bool) { yield(rows, nil) }, s.totals(), s.rows[len(s.rows)-1]+1-row)
		if err != nil {
			return fmt.Errorf("%s: sheet %q: row %d: %w", r.Files[i].Path, s.name, row+1, err)
		}
	}
	return nil
}

// place names a row of a column for a message.
func (r *reader) place(row, position int) string {
	i := 0
	for ; row >= len(r.sheets[i].body); i++ {
		row -= len(r.sheets[i].body)
	}
	s := r.sheets[i]
	return fmt.Sprintf("%s: sheet %q: cell %s, in column %q", r.Files[i].Path, s.name, cellName(s.body[row], s.used[position]), s.names[position])
}

func (r *reader) column(position int, name string) (column.Column, error) {
	v := loose.Values{Texts: &r.texts}
	for _, s := range r.sheets {
		v.Rows = s.values(v.Rows, s.used[position], slices.Contains(option.Get[opt.IndexCol](r.Options), name))
	}
	markers, size := option.Get[opt.NAValues](r.Options), 0
	for i, value := range v.Rows {
		switch {
		case value.Kind == uncalculated:
			return column.Column{}, fmt.Errorf("%s: its formula was saved without a value; have a spreadsheet program calculate and save it, "+
				"or leave it out with opt.UseCols or opt.SkipFooter", r.place(i, position))
		case len(markers) > 0 && slices.Contains(markers, string(r.texts.Spell(nil, value))):
			v.Rows[i] = loose.Value{}
		case value.Kind == loose.Text:
			size += len(r.texts.At(value))
		}
	}
	if err := r.claim(size); err != nil {
		return column.Column{}, err
	}
	t, declared := r.declared[name]
	if declared && slices.Contains(option.Get[opt.ParseDates](r.Options), name) {
		if c := r.inferred(v); c.Type.Kind() == dtype.KindTimestamp {
			return c, nil
		}
	}
	if !declared {
		return r.inferred(v), nil
	} else if t.IsNumeric() {
		unmark(v, true)
	}
	for i, value := range v.Rows {
		switch {
		case value.Kind == loose.Text && !t.IsText() && isBlank(r.texts.At(value)):
			v.Rows[i] = loose.Value{}
		case value.Kind == loose.Float && t.Kind() == dtype.KindDecimal: // as Excel shows it
			shown, _ := text.ParseFloat(strconv.FormatFloat(value.Float64(), 'e', exactDigits-1, 64), 64)
			v.Rows[i] = loose.OfFloat(shown)
		}
	}
	c, misfit := v.As(t)
	if misfit >= 0 {
		return c, fmt.Errorf("%s: %w: %.80q is no %s", r.place(misfit, position), dtype.ErrType, r.texts.Spell(nil, v.Rows[misfit]), t)
	}
	return c, nil
}
