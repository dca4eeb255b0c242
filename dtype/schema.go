package dtype

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/quolldf/quoll/internal/naming"
)

// ErrNoColumn is matched by errors about a column name that does not exist.
var ErrNoColumn = errors.New("no such column")

// Field is a named, typed column.
type Field struct {
	Name string
	Type Type
}

// Schema is an ordered list of fields with distinct names. It is never changed once made.
type Schema struct {
	Fields []Field

	indexOnce sync.Once
	index     map[string]int
}

// NewSchema returns the schema of fields, which it keeps.
func NewSchema(fields ...Field) *Schema { return &Schema{Fields: fields} }

// searchedFields is the most fields for which a search beats building a map.
const searchedFields = 24

// Index returns the position of the first field called name, or -1.
func (s *Schema) Index(name string) int {
	if len(s.Fields) <= searchedFields {
		for i := range s.Fields {
			if s.Fields[i].Name == name {
				return i
			}
		}
		return -1
	}
	s.indexOnce.Do(func() {
		s.index = make(map[string]int, len(s.Fields))
		for i := len(s.Fields) - 1; i >= 0; i-- {
			s.index[s.Fields[i].Name] = i + 1
		}
	})
	return s.index[name] - 1
}

// Lookup is like Index, with an error that lists the names there are.
func (s *Schema) Lookup(name string) (int, error) {
	if i := s.Index(name); i >= 0 {
		return i, nil
	}
	const skimmed, listed = 8, 30
	names, hint := s.Names(), ""
	if len(names) > skimmed {
		hint = naming.Suggest(name, names)
	}
	if len(names) > listed {
		names = append(names[:listed], fmt.Sprintf("and %d more", len(names)-listed))
	} else if len(names) == 0 {
		names = []string{"none"}
	}
	return -1, fmt.Errorf("%w %q (have %s)%s", ErrNoColumn, name, strings.Join(names, ", "), hint)
}

// Names returns the fields' names in order.
func (s *Schema) Names() []string {
	names := make([]string, len(s.Fields))
	for i, f := range s.Fields {
		names[i] = f.Name
	}
	return names
}

// Select returns the schema of the fields at the given positions.
func (s *Schema) Select(positions []int) *Schema {
	fields := make([]Field, len(positions))
	for i, p := range positions {
		fields[i] = s.Fields[p]
	}
	return NewSchema(fields...)
}

// CheckNames reports a name that stands twice.
func (s *Schema) CheckNames() error {
	for i, f := range s.Fields {
		if s.Index(f.Name) != i {
			return fmt.Errorf("two columns are called %q; column names must be unique", f.Name)
		}
	}
	return nil
}

// Unused returns name if no field has it, and else name with a number.
func (s *Schema) Unused(name string) string {
	for stem, n := name, len(s.Fields); slices.ContainsFunc(s.Fields, func(f Field) bool { return f.Name == name }); n++ {
		name = naming.Numbered(stem, n)
	}
	return name
}
