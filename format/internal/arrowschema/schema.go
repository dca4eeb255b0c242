// Package arrowschema reads and writes the schema that starts an Arrow stream, and that Parquet files keep in their footer.
// Arrow's own code for it would add megabytes to every program, and allocates whatever damaged bytes ask for.
package arrowschema

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/quolldf/quoll/dtype"
)

// MaxFields is the most columns that a file may have, counting those within lists and structs.
const MaxFields = 1_000_000

// The errors for a schema beyond the limits.
var (
	ErrTooWide = fmt.Errorf("it has more than the limit of %d columns", MaxFields)
	ErrTooDeep = fmt.Errorf("its lists and structs nest deeper than the limit of %d", dtype.MaxDepth)
)

// Kind is a member of the union Type in Arrow's Schema.fbs.
type Kind uint8

// The kinds.
const (
	Null Kind = iota + 1
	Int
	Float
	Binary
	String
	Bool
	Decimal
	Date
	Time
	Timestamp
	Interval
	List
	Struct
	Union
	FixedBinary
	FixedList
	Map
	Duration
	LargeBinary
	LargeString
	LargeList
	RunEnds
	BinaryView
	StringView
	ListView
	LargeListView
)

// Schema is the columns of a file and pandas' note.
type Schema struct {
	Fields []Field
	Pandas string
}

// Field is a column, or a part of a nested one.
type Field struct {
	Name string
	Kind Kind
	// Details is the table that goes with the kind. Unit and Zone come from it, for the kinds that have them.
	Details  Table
	Unit     dtype.Unit
	Zone     string
	Children []Field
	// Encoding, if set, says that rows are positions in a dictionary of the kind's values.
	Encoding *Encoding
}

// Encoding describes a dictionary. Index is the table Int of its positions, or empty for int32.
type Encoding struct {
	ID      int64
	Ordered bool
	Index   Table
}

// Marker precedes the length of a message, except in streams from before Arrow 0.15.
const Marker = "\xff\xff\xff\xff"

// PandasKey names pandas' note.
const PandasKey = "pandas"

// Decode reads what [Encode] returns.
func Decode(message []byte) (_ *Schema, err error) {
	defer Guard(&err)
	return Read(Root(bytes.TrimPrefix(message, []byte(Marker))[4:]).Child(2))
}

// Read reads the table Schema.
func Read(t Table) (s *Schema, err error) {
	defer Guard(&err)
	if t.Number(0, 2, 0) != 0 {
		return nil, errors.New("big-endian Arrow data is not supported")
	}
	r, s := reader{budget: 16 * len(t.flat.Bytes)}, new(Schema)
	for pair := range t.Children(2) {
		if r.text(pair, 0) == PandasKey {
			s.Pandas = r.text(pair, 1)
		}
	}
	s.Fields, err = r.fields(t, 1, 0)
	return s, err
}

// reader counts what it makes, since damaged offsets may lead to one table many times.
type reader struct{ count, budget int }

func (r *reader) text(t Table, slot int) string {
	b := t.Vector(slot, 1)
	if r.budget -= 4 + len(b); r.budget < 0 {
		panic("the tables overlap")
	}
	return string(b)
}

var units = [...]dtype.Unit{dtype.Second, dtype.Millisecond, dtype.Microsecond, dtype.Nanosecond}

func (r *reader) fields(parent Table, slot, depth int) (all []Field, err error) {
	for t := range parent.Children(slot) {
		if r.count++; r.count > MaxFields {
			return nil, ErrTooWide
		} else if depth > dtype.MaxDepth {
			return nil, ErrTooDeep
		}
		f := Field{Name: r.text(t, 0), Kind: Kind(t.Number(2, 1, 0)), Details: t.Child(3)}
		switch f.Kind {
		case Timestamp:
			f.Unit, f.Zone = units[f.Details.Number(0, 2, 0)], r.text(f.Details, 1)
		case Time, Duration:
			f.Unit = units[f.Details.Number(0, 2, 1)]
		}
		if encoding := t.Child(4); t.Has(4) {
			f.Encoding = &Encoding{ID: encoding.Number(0, 8, 0), Index: encoding.Child(1), Ordered: encoding.Number(2, 1, 0) != 0}
		}
		if f.Children, err = r.fields(t, 5, depth+1); err != nil {
			return nil, err
		}
		all = append(all, f)
	}
	return all, nil
}
