package lower

import (
	"encoding/binary"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/sql/syntax"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/internal/vec"
)

// termTable tells which terms are written alike, so that they match as keys and are computed once.
type termTable struct {
	ids    map[*fn.Term]int
	shapes map[shape]int
	first  []*fn.Term // of each id
	// verdicts remembers what holds has made of conditions, and sameness the sides of each null-safe equality.
	verdicts map[verdict]*fn.Term
	sameness map[*fn.Term][2]*fn.Term
}

type shape struct {
	f       *fn.Func
	t       dtype.Type
	literal bool
	// detail is a column's name, a literal's text or the ids of a call's arguments.
	detail string
}

func newTermTable() termTable {
	return termTable{ids: map[*fn.Term]int{}, shapes: map[shape]int{}, verdicts: map[verdict]*fn.Term{}, sameness: map[*fn.Term][2]*fn.Term{}}
}

func (all *termTable) id(t *fn.Term) int {
	if id, ok := all.ids[t]; ok {
		return id
	}
	s := shape{t.Func, t.Type, t.Value != nil, t.Name}
	if t.Func != nil {
		s.detail = all.idsOf(t.Args)
	} else if s.literal && t.Value.Has(0) {
		s.detail = string(text.Of(t.Value)([]byte{'='}, 0))
	}
	id, ok := all.shapes[s]
	if !ok {
		id, all.first = len(all.first), append(all.first, t)
		all.shapes[s] = id
	}
	all.ids[t] = id
	return id
}

func (all *termTable) idsOf(terms []*fn.Term) string {
	var ids []byte
	for _, t := range terms {
		ids = binary.AppendUvarint(ids, uint64(all.id(t)))
	}
	return string(ids)
}

// shared returns the first call that was written like t.
func (all *termTable) shared(t *fn.Term) *fn.Term {
	if t.Func == nil {
		return t
	}
	id := all.id(t)
	return all.first[id].Strong()
}

// apply is the call of f, or else a mistake at that place.
func (l *lowerer) apply(at syntax.Span, f *fn.Func, args ...*fn.Term) *fn.Term {
	t, err := fn.Apply(f, slices.Clone(args)...)
	l.check(at, err)
	return t
}

// call is apply for arguments that f is known to take.
func call(f *fn.Func, args ...*fn.Term) *fn.Term {
	t, err := fn.Apply(f, args...)
	if err != nil {
		panic(err)
	}
	return t
}

func weak(t *fn.Term) *fn.Term {
	literal := *t
	literal.Weak = true
	return &literal
}

func integer(n int64) *fn.Term {
	c := column.Of(dtype.Int64, []int64{n}, nil)
	c.Bounds = vec.Measure(&c)
	return weak(fn.Literal(c))
}

func float(f float64) *fn.Term { return weak(fn.Literal(column.Of(dtype.Float64, []float64{f}, nil))) }

func words(s string) *fn.Term { return weak(fn.Literal(vec.OfTexts(dtype.String, []string{s}, nil))) }

func boolean(b bool) *fn.Term {
	bits := column.Bitmap{0}
	if b {
		bits.Set(0)
	}
	return fn.Literal(column.OfBits(1, bits, nil))
}

func null(t dtype.Type) *fn.Term { return fn.Literal(vec.Missing(nil, t, 1)) }

func isNull(t *fn.Term) bool { return t.Type == dtype.Null || t.Value != nil && !t.Value.Has(0) }

func isConstant(t *fn.Term) bool { return t.Value != nil && t.Value.Has(0) }

func strong(terms []*fn.Term) []*fn.Term {
	fixed := make([]*fn.Term, len(terms))
	for i, t := range terms {
		fixed[i] = t.Strong()
	}
	return fixed
}

// when is a value where a condition is true, and else null.
func when(condition, value *fn.Term) *fn.Term {
	return call(fn.When, condition, value.Strong(), null(value.Type))
}

// ordered gives a category without an order of its own that of its text.
func ordered(t *fn.Term) *fn.Term {
	if t.Type.Ordered() {
		return t
	}
	return fn.AsText(t)
}

// reads reports whether terms read any column of a schema.
func reads(schema *dtype.Schema, terms ...*fn.Term) (found bool) {
	fn.Columns(terms, func(name string) { found = found || schema.Index(name) >= 0 })
	return found
}

// unified converts terms to one type that holds all their values.
func (l *lowerer) unified(at syntax.Span, what string, terms []*fn.Term) []*fn.Term {
	terms, common := slices.Clone(terms), dtype.Null
	if zoned := slices.IndexFunc(terms, func(t *fn.Term) bool { return t.Type.Zone() != "" }); zoned >= 0 {
		for i, t := range terms {
			terms[i] = l.alignedInZone(at, t, terms[zoned])
		}
	}
	for _, literals := range [...]bool{false, true} {
		for i, t := range terms {
			if t.Weak != literals {
				continue
			}
			if t.Type.IsCategory() && slices.ContainsFunc(terms, func(other *fn.Term) bool { return other.Type != t.Type && other.Type != dtype.Null }) {
				t = fn.AsText(t)
			} else if literals {
				t = fn.Adapted(t, common)
			}
			wider, ok := fn.Common(common, t.Type)
			if !ok || wider.IsNumeric() && (common == dtype.Bool || t.Type == dtype.Bool) {
				l.fail(at, "%w: %s mixes %s and %s; CAST one of them", dtype.ErrType, what, common, t.Type)
			}
			terms[i], common = t, wider
		}
	}
	for i, t := range terms {
		terms[i] = fn.Converted(t.Strong(), common)
	}
	return terms
}

// The constants that clauses and functions take.

func (l *lowerer) wholeNumber(at syntax.Span, what string, t *fn.Term) int64 {
	if t.Type.IsInteger() {
		t = fn.Converted(t, dtype.Int64)
	}
	if t.Type != dtype.Int64 || !isConstant(t) {
		l.fail(at, "%s must be a constant whole number", what)
	}
	return column.Values[int64](t.Value)[0]
}

func (l *lowerer) count(at syntax.Span, what string, t *fn.Term, least int64) int64 {
	n := l.wholeNumber(at, what, t)
	if n < least {
		l.fail(at, "%s must be at least %d", what, least)
	}
	return n
}

func (l *lowerer) constantNumber(at syntax.Span, what string, t *fn.Term) float64 {
	if !t.Type.IsNumeric() || !isConstant(t) {
		l.fail(at, "%s must be a constant number", what)
	}
	return column.Values[float64](fn.Converted(t, dtype.Float64).Value)[0]
}

func (l *lowerer) constantText(at syntax.Span, what string, t *fn.Term) string {
	if t.Type != dtype.String || !isConstant(t) {
		l.fail(at, "%s must be a constant text", what)
	}
	return string(t.Value.Bytes(0))
}
