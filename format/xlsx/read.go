package xlsx

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/internal/refine"
	"github.com/quolldf/quoll/internal/loose"
	"github.com/quolldf/quoll/internal/mem"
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

func isBlank(content []byte) bool {
	content = text.Trim(content)
	return slices.Contains(loose.Markers, string(content)) || string(content) == "None" || string(content) == "NaT"
}

// inferred gives a column the type of its cells. Text among other values takes their type if all of it
// spells such a value or a missing one; otherwise, the others are spelled as text.
func (r *reader) inferred(v loose.Values) column.Column {
	kinds := v.Kinds()
	if kinds&loose.Text != 0 && kinds != loose.Text {
		if typed := retyped(v); typed.Kinds().Type() != dtype.String {
			if c := r.inferred(typed); c.Type != dtype.String {
				return c
			}
		}
	}
	switch {
	case kinds == 0:
		return v.AsFirst(dtype.Float64) // as in pandas
	case kinds == loose.Date && bool(option.Get[opt.InferDates](r.Options)):
		return v.AsFirst(dtype.Date)
	}
	return v.AsFirst(kinds.Type())
}

// retyped reads each text as the value that it spells, up to the first that spells none.
func retyped(v loose.Values) loose.Values {
	v.Rows = slices.Clone(v.Rows)
	for i, value := range v.Rows {
		if value.Kind != loose.Text {
			continue
		}
		content := text.Trim(v.Texts.At(value))
		if isBlank(content) {
			v.Rows[i] = loose.Value{}
		} else if number, ok := spelledNumber(content); ok {
			v.Rows[i] = number
		} else if at, ok := isoTime(content); ok {
			v.Rows[i] = at
		} else if truth, ok := text.ParseBool(content); !ok {
			break
		} else if v.Rows[i] = (loose.Value{Kind: loose.Bool}); truth {
			v.Rows[i].Bits = 1
		}
	}
	return v
}

// spelledNumber takes only text that the number gives back, so not 007, 1e3 or more digits than it holds.
func spelledNumber(content []byte) (loose.Value, bool) {
	if n, err := strconv.ParseInt(mem.String(content), 10, 64); err == nil {
		return loose.Value{Kind: loose.Int, Bits: n}, strconv.FormatInt(n, 10) == string(content)
	}
	f, ok := text.ParseFloat(mem.String(content), 64)
	if bytes.IndexByte(content, '.') >= 0 {
		content = bytes.TrimSuffix(bytes.TrimRight(content, "0"), []byte("."))
	}
	return loose.OfFloat(f), ok && (strconv.FormatFloat(f, 'f', -1, 64) == string(content) || bytes.HasSuffix(content, []byte("inf")))
}
