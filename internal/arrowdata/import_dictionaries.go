package arrowdata

import (
	"fmt"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/internal/vec"
)

// dictionaryOf unwraps the nil that Arrow's method hides in an interface.
func dictionaryOf(data arrow.ArrayData) (arrow.ArrayData, error) {
	if values, ok := data.Dictionary().(*array.Data); ok && values != nil {
		return values, nil
	}
	return nil, fmt.Errorf("%w: it lacks its dictionary", errDamaged)
}

// categoryOf returns the category of the dictionaries' distinct values, in the order that they first come.
func categoryOf(arrays []arrow.ArrayData, ordered bool) (dtype.Type, error) {
	var (
		values []string
		latest arrow.ArrayData
		seen   = map[string]bool{}
	)
	for _, data := range arrays {
		dictionary, err := dictionaryOf(data)
		if data.Len() == 0 && err != nil || err == nil && dictionary == latest {
			continue
		}
		var texts column.Column
		if latest = dictionary; err == nil {
			texts, err = new(Importer).Column(dtype.String, dictionary)
		}
		if err != nil {
			return dtype.Null, err
		}
		for row := range vec.Present(nil, &texts).Ones() {
			if value := mem.String(texts.Bytes(row)); !seen[value] {
				values, seen[value] = append(values, value), true
			}
		}
	}
	if ordered {
		return dtype.OrderedCategory(values...), nil
	}
	return dtype.Category(values...), nil
}

// decoded reads a dictionary array. Text stays as codes, into a dictionary without repeats or missing values.
func (x *Importer) decoded(t dtype.Type, s span) (out column.Column, _ error) {
	encoding := storage(s.DataType()).(*arrow.DictionaryType)
	dictionary, err := dictionaryOf(s.ArrayData)
	if err != nil {
		return out, err
	}
	type key struct {
		data arrow.ArrayData
		as   dtype.Type
	}
	load, _ := x.dictionaries.LoadOrStore(key{dictionary, t}, sync.OnceValues(func() (column.Column, error) { return x.entries(t, dictionary, encoding.Ordered) }))
	entries, err := load.(func() (column.Column, error))()
	if err != nil {
		return out, err
	}
	indexType := ownTypes[encoding.IndexType.ID()]
	if !indexType.IsInteger() {
		return out, fmt.Errorf("%w: its indices are %s", errDamaged, encoding.IndexType)
	}
	indices, err := x.numbers(indexType, s)
	switch b := indices.Bounds; {
	case err != nil:
		return out, err
	case indices.Missing() == s.n:
		return vec.Missing(nil, t, s.n), nil
	case !b.Known || b.Min < 0 || b.Max >= int64(entries.Len):
		return out, fmt.Errorf("%w: an index lies outside its dictionary of %d values", errDamaged, entries.Len)
	case x.OwnData:
		return column.OfCodes(indices.Codes(), entries.Dict, s.valid), nil
	case indexType.Width() == 4:
		return vec.TakeFound(nil, &entries, indices.Codes(), s.valid), nil
	}
	return vec.TakeFound(nil, &entries, vec.Convert[uint32](nil, vec.Int64s(nil, &indices)), s.valid), nil
}

// entries returns the values of a dictionary as type t.
func (x *Importer) entries(t dtype.Type, dictionary arrow.ArrayData, ordered bool) (column.Column, error) {
	stored := t
	if t.IsCategory() {
		stored = dtype.String
	}
	values, err := x.Column(stored, dictionary)
	switch {
	case err != nil || !stored.IsText() || values.Len == 0:
		return values, err
	case x.OwnData:
		return column.Column{Len: values.Len, Dict: &column.Dictionary{Values: vec.Clone(&values), Sorted: ordered}}, nil
	}
	texts := hashtab.NewInterner(stored)
	if !t.IsCategory() {
		return texts.Encode(nil, &values), nil
	}
	none := column.Column{Type: t}
	texts.Translation(none.Text().Dict)
	coded, n := texts.Encode(nil, &values), len(t.Categories())
	for row, code := range coded.Codes() {
		if int(code) >= n && coded.Has(row) {
			return coded, fmt.Errorf("%w: %s is not among the values of %s", dtype.ErrType, text.Literal(&values, row), t)
		}
	}
	return column.Of(t, coded.Codes(), coded.Valid), nil
}
