package plan

import (
	"fmt"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/naming"
)

// Table is rows in this process's memory.
type Table struct {
	leaf
	Data *column.Table
	// picked says that it holds some of the keys of what it is joined with.
	picked bool
}

// NewTable returns the leaf for data.
func NewTable(data *column.Table) *Table { return &Table{leaf: leaf{data.Schema}, Data: data} }

// WithInputs returns t.
func (t *Table) WithInputs(...Node) Node { return t }

func (t *Table) String() string { return fmt.Sprintf("Table of %d rows", t.Data.Len) }

// Held is rows that a remote backend keeps.
type Held struct {
	leaf
	Len int
	// Ref is how that backend finds them.
	Ref fmt.Stringer
}

// NewHeld returns the leaf for rows that a backend keeps.
func NewHeld(schema *dtype.Schema, rows int, ref fmt.Stringer) *Held {
	return &Held{leaf{schema}, rows, ref}
}

// WithInputs returns h.
func (h *Held) WithInputs(...Node) Node { return h }

func (h *Held) String() string { return fmt.Sprintf("Held %d rows in %s", h.Len, h.Ref) }

// Scan reads some columns of some parts of a source.
type Scan struct {
	leaf
	Source         Source
	Columns, Parts []int
	// Position, unless empty, names a last column with each row's number in the whole source.
	Position string
}

// NewScan returns the scan of a whole source.
func NewScan(source Source) *Scan {
	return newScan(source, upTo(len(source.Schema().Fields)), upTo(len(source.Parts())), "")
}

func newScan(source Source, columns, parts []int, position string) *Scan {
	schema := source.Schema().Select(columns)
	if position != "" {
		schema = withNumbers(schema, position)
	}
	return &Scan{leaf{schema}, source, columns, parts, position}
}

// Narrowed returns the scan of the same source with these fields.
func (s *Scan) Narrowed(columns, parts []int, position string) *Scan {
	return newScan(s.Source, columns, parts, position)
}

func (s *Scan) withParts(parts []int) *Scan {
	return &Scan{s.leaf, s.Source, s.Columns, parts, s.Position}
}

func upTo(n int) []int { return mem.Iota(make([]int, n), 0) }

// WithInputs returns s.
func (s *Scan) WithInputs(...Node) Node { return s }

func (s *Scan) String() string {
	return fmt.Sprintf("Scan %s [%s], %d of %d parts", s.Source, list(s.schema.Names(), naming.Quote), len(s.Parts), len(s.Source.Parts()))
}
