package parquet

import (
	"cmp"
	"context"
	"encoding/base64"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format/internal/arrowschema"
	"github.com/quolldf/quoll/format/internal/dataset"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// arrowKey names a note in the footer.
const arrowKey = "ARROW:schema"

// restoreArrowTypes applies what Parquet's own types cannot say (zones, seconds, durations
// and categories) from the Arrow schema that pyarrow, Polars and Quoll record.
func restoreArrowTypes(leaves []leaf, encoded string) error {
	if encoded == "" {
		return nil
	}
	message, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return damaged("its Arrow schema: %w", err)
	}
	schema, err := arrowschema.Decode(message)
	if err != nil {
		return damaged("its Arrow schema: %w", err)
	}
	restoreAll(leaves, schema.Fields, true)
	return nil
}

// restoreAll passes over what does not match: a tool that changed the columns may have copied a stale schema.
func restoreAll(leaves []leaf, fields []arrowschema.Field, named bool) {
	for i := 0; i < len(leaves) && len(leaves) == len(fields); i++ {
		if !named || leaves[i].name == fields[i].Name {
			leaves[i].restore(&fields[i])
		}
	}
}

func (l *leaf) restore(f *arrowschema.Field) {
	restoreAll(l.parts, f.Children, l.typ.IsStruct())
	switch {
	case f.Kind == arrowschema.Timestamp && l.typ.Kind() == dtype.KindTimestamp:
		// An unknown zone leaves the same instants in UTC.
		if zoned := dtype.Timestamp(l.typ.Unit(), f.Zone); l.typ.Zone() != "" && f.Zone != "" && zoned.Check() == nil {
			l.typ = zoned
		}
		if f.Unit == dtype.Second && l.typ.Unit() == dtype.Millisecond {
			l.meant = dtype.Timestamp(dtype.Second, l.typ.Zone())
		}
	case f.Kind == arrowschema.Duration && l.typ == dtype.Int64:
		l.typ = dtype.Duration(f.Unit)
	case f.Encoding != nil && l.typ == dtype.String:
		l.meant = dataset.Category(nil, f.Encoding.Ordered)
	}
}

// meantType returns the type that the writer had.
func (l *leaf) meantType() dtype.Type {
	if l.parts != nil {
		return l.typeFrom((*leaf).meantType)
	}
	return cmp.Or(l.meant, l.typ)
}

// findCategories gives each category the values of its dictionary pages, in their order.
func (f *file) findCategories(ctx context.Context, r io.ReaderAt) (err error) {
	var (
		chunks []*chunk
		ranges []dataset.Range
	)
	for _, group := range f.chunks {
		for i := range group {
			for _, c := range group[i].flat() {
				if c.meant.IsCategory() && c.refusal == nil && c.chunkMeta != nil && c.start >= int64(len(magic)) && c.end <= f.pagesEnd {
					whole := c.pagesRange()
					if c.allCoded() && c.DataAt > c.start {
						whole.End = min(whole.End, c.DataAt+headerBytes)
					}
					chunks, ranges = append(chunks, c), append(ranges, whole)
				}
			}
		}
	}
	if f.Remote && !slices.ContainsFunc(chunks, func(c *chunk) bool { return !c.allCoded() }) {
		if r, err = dataset.FetchApart(ctx, r, ranges); err != nil {
			return err
		}
	}
	found := map[*leaf]*vocabulary{}
	for _, c := range chunks {
		if found[c.leaf] == nil {
			found[c.leaf] = newVocabulary(dtype.String)
		}
		if err := c.addTexts(ctx, r, found[c.leaf]); err != nil {
			return c.explain(err)
		}
	}
	for l, v := range found {
		values := make([]string, v.Len())
		for i := range values {
			values[i] = mem.String(v.Dictionary().Values.Bytes(i))
		}
		l.meant = dataset.Category(values, l.meant.Ordered())
	}
	return nil
}

// allCoded reports whether the footer promises that the dictionary page has all of the chunk's values.
func (c *chunk) allCoded() bool {
	return len(c.Pages) > 0 && !slices.ContainsFunc(c.Pages, func(p format.PageEncodingStats) bool {
		return p.PageType != format.DictionaryPage && p.Count > 0 && !usesDictionary(p.Encoding)
	})
}

// addTexts adds the entries of the dictionary page and then any other values.
func (c *chunk) addTexts(ctx context.Context, r io.ReaderAt, v *vocabulary) error {
	a := mem.NewArena()
	defer a.Free()
	if c.end <= c.start {
		return nil
	}
	var pages pageReader
	pages.reset(r, c, c.start, c.start)
	if err := pages.next(ctx, c.rows); err != nil {
		return err
	}
	if n := int(pages.header.Dictionary.Values); pages.header.Type == format.DictionaryPage && n > 0 {
		_, data, err := pages.body(ctx, a)
		if err != nil {
			return err
		}
		entries, err := c.decodeValues(a, format.Plain, data, n)
		if err == nil {
			err = v.intern(mem.Take[uint32](a, n), entries)
		}
		if err != nil {
			return err
		}
	}
	if c.allCoded() || c.rows == 0 {
		return nil
	}
	var all strand
	if err := all.read(ctx, a, r, c); err != nil {
		return err
	}
	if n := c.rows - all.values.Missing(); n > 0 {
		present := vec.Keep(a, &all.values, vec.Present(a, &all.values), n)
		v.Encode(a, new(vec.Plain(a, &present)))
	}
	return nil
}
