// Package arrowschema reads and writes the schema that starts an Arrow stream, and that Parquet files keep in their footer.
// Arrow's own reader of it allocates whatever damaged bytes ask for.
package arrowschema

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/arrowdata"
)

// MaxFields is the most columns that a file may have, counting those within lists and structs.
const MaxFields = 1_000_000

// The errors for a schema beyond the limits.
var (
	ErrTooWide = fmt.Errorf("it has more than the limit of %d columns", MaxFields)
	ErrTooDeep = fmt.Errorf("its lists and structs nest deeper than the limit of %d", dtype.MaxDepth)
)

// Schema is the columns of a file and the writer's notes.
type Schema struct {
	Fields []Field
	Notes  map[string]string
}

// Field is a column, or a part of a nested one.
type Field struct {
	Name string
	// Type is that of the values. If Encoding is set, rows are positions in the dictionary that has the number ID.
	Type     arrow.DataType
	Encoding *arrow.DictionaryType
	ID       int64
	Children []Field
	// Buffers is how many an array of Type has. Views have further ones.
	Buffers int
	Views   bool
	// Refusal, if set, says why no column holds the values.
	Refusal error
}

// RowType returns the type of the field's rows.
func (f *Field) RowType() arrow.DataType {
	if f.Encoding != nil {
		return f.Encoding
	}
	return f.Type
}

// Marker precedes the length of a message, except in streams from before Arrow 0.15.
const Marker = "\xff\xff\xff\xff"

// Of returns the Arrow form of a schema, with pandas' note.
func Of(s *dtype.Schema, pandas string) *arrow.Schema {
	notes := arrow.NewMetadata([]string{"pandas"}, []string{pandas})
	return arrow.NewSchema(arrowdata.Schema(s).Fields(), &notes)
}

// Encode returns the message that holds a schema.
func Encode(s *arrow.Schema) ([]byte, error) {
	var message bytes.Buffer
	payload := ipc.GetSchemaPayload(s, nil)
	_, err := payload.WritePayload(&message)
	return message.Bytes(), err
}

// Decode reads what [Encode] returns.
func Decode(message []byte) (_ *Schema, err error) {
	defer Guard(&err)
	return Read(Root(bytes.TrimPrefix(message, []byte(Marker))[4:]).Child(2))
}

// Read reads the table Schema of Arrow's Schema.fbs.
func Read(t Table) (s *Schema, err error) {
	defer Guard(&err)
	if t.Number(0, 2, 0) != 0 {
		return nil, errors.New("big-endian Arrow data is not supported")
	}
	r := reader{budget: 16 * len(t.flat.Bytes)}
	s = &Schema{Notes: map[string]string{}}
	for pair := range t.Children(2) {
		s.Notes[r.text(pair, 0)] = r.text(pair, 1)
	}
	s.Fields, err = r.fields(t, 1, 0, false)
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

func (r *reader) fields(parent Table, slot, depth int, encoded bool) (all []Field, err error) {
	for t := range parent.Children(slot) {
		if r.count++; r.count > MaxFields {
			return nil, ErrTooWide
		} else if depth > dtype.MaxDepth {
			return nil, ErrTooDeep
		}
		f := Field{Name: r.text(t, 0)}
		if f.Children, err = r.fields(t, 5, depth+1, encoded || t.Has(4)); err != nil {
			return nil, err
		}
		if err := r.describe(&f, t.Number(2, 1, 0), t.Child(3)); err != nil {
			return nil, fmt.Errorf("field %q: %w", f.Name, err)
		}
		if encoding := t.Child(4); t.Has(4) {
			f.ID, f.Encoding = encoding.Number(0, 8, 0), &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int32, ValueType: f.Type, Ordered: encoding.Number(2, 1, 0) != 0}
			if encoding.Has(1) {
				f.Encoding.IndexType = integer(encoding.Child(1))
			}
			if encoded || f.Encoding.IndexType == nil {
				f.Refusal = errors.New("its dictionary is of a kind that is not supported")
			}
		}
		all = append(all, f)
	}
	return all, nil
}
