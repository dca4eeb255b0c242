package plan

import (
	"fmt"
	"math"
	"slices"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/group"
	"github.com/quolldf/quoll/internal/naming"
)

// Project computes one term for each field of its schema.
type Project struct {
	unary
	Terms []*fn.Term
}

// NewProject returns the projection with these distinct names.
func NewProject(input Node, names []string, terms []*fn.Term) *Project {
	fields := make([]dtype.Field, len(terms))
	for i, t := range terms {
		fields[i] = dtype.Field{Name: names[i], Type: t.Type}
	}
	return &Project{over(input, dtype.NewSchema(fields...)), terms}
}

// WithInputs returns p over another input.
func (p *Project) WithInputs(inputs ...Node) Node {
	return &Project{over(inputs[0], p.schema), p.Terms}
}

// inline rewrites terms over p's output as terms over its input.
func (p *Project) inline(terms []*fn.Term) []*fn.Term {
	return fn.Substitute(terms, func(name string) *fn.Term { return p.Terms[p.schema.Index(name)] })
}

func (p *Project) String() string {
	return "Project " + list(upTo(len(p.Terms)), func(i int) string {
		name, t := p.schema.Fields[i].Name, p.Terms[i]
		if t.IsColumn() && t.Name == name {
			return t.Exact()
		}
		return naming.Quote(name) + " = " + t.Exact()
	})
}

// Filter keeps the rows on which all conditions are true. A condition cannot fail on a row that an earlier one dropped.
type Filter struct {
	unary
	Conditions []*fn.Term
}

// NewFilter returns the filter by boolean terms.
func NewFilter(input Node, conditions ...*fn.Term) *Filter {
	return &Filter{over(input, input.Schema()), conditions}
}

// WithInputs returns f over another input.
func (f *Filter) WithInputs(inputs ...Node) Node { return NewFilter(inputs[0], f.Conditions...) }

func (f *Filter) String() string { return "Filter " + list(f.Conditions, (*fn.Term).Exact) }

// RowNumber adds a last column that counts rows from First.
type RowNumber struct {
	unary
	Name  string
	First int64
}

// NewRowNumber returns the numbering under a name that input lacks.
func NewRowNumber(input Node, name string, first int64) *RowNumber {
	return &RowNumber{over(input, withNumbers(input.Schema(), name)), name, first}
}

func withNumbers(s *dtype.Schema, name string) *dtype.Schema {
	return dtype.NewSchema(slices.Concat(s.Fields, []dtype.Field{{Name: name, Type: dtype.Int64}})...)
}

// WithInputs returns r over another input.
func (r *RowNumber) WithInputs(inputs ...Node) Node { return NewRowNumber(inputs[0], r.Name, r.First) }

func (r *RowNumber) String() string {
	return fmt.Sprintf("RowNumber %s from %d", naming.Quote(r.Name), r.First)
}

// End is the Stop of a [Slice] that runs to the last row, and the Limit of a [Sort] without one.
const End = math.MaxInt

// Slice keeps rows Start to Stop. As in Python, negative bounds count from the end.
type Slice struct {
	unary
	Start, Stop int
}

// NewSlice returns the slice, with bounds that count from the start if the number of rows is known.
func NewSlice(input Node, start, stop int) *Slice {
	s := &Slice{over(input, input.Schema()), start, stop}
	if start < 0 || stop < 0 {
		if rows, known := Rows(input); known {
			s.Start, s.Stop = s.Bounds(rows)
		}
	}
	return s
}

// Bounds returns the rows that s keeps of this many.
func (s *Slice) Bounds(rows int) (lo, hi int) {
	resolve := func(bound int) int {
		if bound < 0 {
			return max(rows+bound, 0)
		}
		return min(bound, rows)
	}
	return resolve(s.Start), max(resolve(s.Start), resolve(s.Stop))
}

// FromStart reports whether the slice is known without knowing where the rows end.
func (s *Slice) FromStart() bool { return s.Start >= 0 && s.Stop >= 0 }

// WithInputs returns s over another input.
func (s *Slice) WithInputs(inputs ...Node) Node { return NewSlice(inputs[0], s.Start, s.Stop) }

func (s *Slice) String() string {
	if s.Stop == End {
		return fmt.Sprintf("Slice [%d:]", s.Start)
	}
	return fmt.Sprintf("Slice [%d:%d]", s.Start, s.Stop)
}

// Sort orders rows by keys and keeps the first Limit. Rows that tie keep their order.
type Sort struct {
	unary
	Keys  []SortKey
	Limit int
}

// SortKey is a column to sort by. Missing values come last in either direction, unless MissingFirst.
type SortKey struct {
	Column                   string
	Descending, MissingFirst bool
}

// NewSort returns the sort by at least one key.
func NewSort(input Node, keys []SortKey, limit int) *Sort {
	return &Sort{over(input, input.Schema()), keys, limit}
}

// WithInputs returns s over another input.
func (s *Sort) WithInputs(inputs ...Node) Node { return NewSort(inputs[0], s.Keys, s.Limit) }

func (s *Sort) String() string {
	kind := "Sort"
	if s.Limit != End {
		kind = fmt.Sprint("Top ", s.Limit)
	}
	return kind + " by " + list(s.Keys, SortKey.String)
}

func (k SortKey) String() string {
	text := naming.Quote(k.Column)
	if k.Descending {
		text += " descending"
	}
	if k.MissingFirst {
		text += " missing first"
	}
	return text
}

// Aggregate has a row for each distinct key, missing values included, in no particular order.
// Without keys it has one row. Its columns are the keys and then the aggregates.
type Aggregate struct {
	unary
	Keys       []dtype.Field
	Aggregates []group.Aggregate
	Phase      Phase
	// First is the position of the input's first row among those of all partial phases.
	First int64
	Spec  *group.Spec
}

// Phase lets machines share an [Aggregate].
type Phase uint8

// Whole turns rows into answers. Partial turns rows into states, and Final turns states into answers.
const (
	Whole Phase = iota
	Partial
	Final
)

// NewAggregate returns one phase of an aggregation.
func NewAggregate(input Node, keys []dtype.Field, aggregates []group.Aggregate, phase Phase, first int64) *Aggregate {
	spec := group.NewSpec(keys, aggregates)
	schema := spec.Result
	if phase == Partial {
		schema = spec.Partial()
	}
	return &Aggregate{over(input, schema), keys, aggregates, phase, first, spec}
}

// WithInputs returns a over another input.
func (a *Aggregate) WithInputs(inputs ...Node) Node {
	moved := *a
	moved.input[0] = inputs[0]
	return &moved
}

func (a *Aggregate) String() string {
	return fmt.Sprintf("Aggregate%s [%s] by [%s]", [...]string{"", " partial", " final"}[a.Phase],
		list(a.Aggregates, func(g group.Aggregate) string { return naming.Quote(g.Result.Name) + " = " + g.Label() }),
		list(a.Keys, func(f dtype.Field) string { return naming.Quote(f.Name) }))
}
