// Package eval computes terms over batches of rows.
//
// A function runs on every row of a batch, even where its value is not needed. A row
// that fails is only marked, and becomes an error if the mark reaches a row that counts.
//
// Scratch memory stays in cache. Functions of dictionary text run on the dictionary, and a comparison with a sorted one compares
// codes.
package eval

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/internal/vec"
)

// Program is a list of terms with what they share listed once. Goroutines may share it.
type Program struct {
	steps []step
	roots []int
}

type step struct {
	term   *fn.Term
	args   []int
	source int // the input column that the term reads as it is, or else one of these:
}

const (
	computed = -1
	position = -2
)

// Compile prepares terms over the columns of input. A column that input lacks is the rows' position.
func Compile(input *dtype.Schema, terms []*fn.Term) *Program {
	p := &Program{steps: make([]step, 0, len(terms)+4), roots: make([]int, len(terms))}
	calls, columns := map[*fn.Term]int{}, make([]int, len(input.Fields)+1)
	var add func(t *fn.Term) int
	add = func(t *fn.Term) int {
		s := step{term: t, source: computed}
		if t.IsColumn() {
			at := input.Index(t.Name)
			if s.source = at; at < 0 {
				s.source = position
			}
			if columns[at+1] > 0 {
				return columns[at+1] - 1
			}
			columns[at+1] = len(p.steps) + 1
		} else if t.Func != nil {
			if at, ok := calls[t]; ok {
				return at
			}
			s.args = make([]int, len(t.Args))
			for i, arg := range t.Args {
				s.args[i] = add(arg)
			}
			calls[t] = len(p.steps)
		}
		p.steps = append(p.steps, s)
		return len(p.steps) - 1
	}
	for i, t := range terms {
		p.roots[i] = add(t)
	}
	return p
}

// Size returns how many values the program holds for each row.
func (p *Program) Size() int { return len(p.steps) }

// Calls returns how many of those values take more than a bit to compute.
func (p *Program) Calls() (n int) {
	for _, s := range p.steps {
		if s.term.Func != nil && s.term.Type != dtype.Bool {
			n++
		}
	}
	return n
}

// Source returns the input column that a term reads as it is, if it does.
func (p *Program) Source(term int) (int, bool) {
	source := p.steps[p.roots[term]].source
	return source, source >= 0
}

// Plain reports whether all terms read input columns as they are.
func (p *Program) Plain() bool {
	return !slices.ContainsFunc(p.steps, func(s step) bool { return s.source < 0 })
}

// Evaluator runs a program for one goroutine. Its values last until the next Start.
type Evaluator struct {
	Arena *mem.Arena
	// Len is the number of rows that values have.
	Len int

	program *Program
	slots   []slot
	epoch   int
	input   *column.Table
	lo, hi  int
	first   int64
	keep    column.Bitmap
	place   []byte // for the data of the step placed
	placed  *step
}

type slot struct {
	value  column.Column
	epoch  int
	call   *fn.Call      // with the rows that the function itself failed on
	failed column.Bitmap // those, and the rows on which a needed argument failed
	lookup *lookup
}

// New returns an evaluator of p. Call Close when done.
func New(p *Program) *Evaluator {
	return &Evaluator{Arena: mem.NewArena(), program: p, slots: make([]slot, len(p.steps))}
}

// Close ends the evaluator's values.
func (e *Evaluator) Close() { e.Arena.Free() }

// Start turns to rows lo to hi of input, which must be some. The first of them has position first.
func (e *Evaluator) Start(input *column.Table, lo, hi int, first int64) {
	e.Arena.Reset()
	e.input, e.lo, e.hi, e.first = input, lo, hi, first
	e.Len, e.keep = hi-lo, nil
	e.epoch++
}

// Keep narrows the batch to the n rows whose bit is set. It is called at most once for each Start.
func (e *Evaluator) Keep(keep column.Bitmap, n int) {
	if n < e.Len {
		e.Len, e.keep = n, keep
		e.epoch++
	}
}

// Value returns one of the program's terms. It fails if any of rows does; nil stands for all.
func (e *Evaluator) Value(term int, rows column.Bitmap) (*column.Column, error) {
	at := e.program.roots[term]
	value := e.compute(at)
	if failed := e.slots[at].failed; failed != nil {
		for row := range vec.Both(e.Arena, failed, rows).Ones() {
			return nil, e.explain(at, row)
		}
	}
	if value.Len != e.Len {
		e.slots[at].value = vec.Repeat(e.Arena, value, e.Len)
		value = &e.slots[at].value
	}
	return value, nil
}

// ValueInto is Value for all rows. It tries to have the last function write values of a fixed width to place.
func (e *Evaluator) ValueInto(term int, place []byte) (*column.Column, error) {
	// With fewer rows, a bitmap could be of that size too.
	if e.Len > 64 {
		e.place, e.placed = place, &e.program.steps[e.program.roots[term]]
	}
	value, err := e.Value(term, nil)
	e.placed = nil
	return value, err
}

func (e *Evaluator) compute(at int) *column.Column {
	s, slot := &e.program.steps[at], &e.slots[at]
	if s.term.Value != nil {
		return s.term.Value
	}
	if slot.epoch == e.epoch {
		return &slot.value
	}
	slot.epoch = e.epoch
	for _, arg := range s.args {
		e.compute(arg)
	}
	if s == e.placed {
		e.Arena.Offer(e.place)
	}
	switch s.source {
	case computed:
		e.call(s, slot)
	case position:
		if e.keep == nil {
			slot.value = vec.Sequence(e.Arena, e.first, e.Len)
		} else {
			slot.value = vec.KeptSequence(e.Arena, e.first, e.keep, e.Len)
		}
	default:
		if slot.value = e.input.Columns[s.source].Slice(e.lo, e.hi); e.keep != nil {
			slot.value = vec.Keep(e.Arena, &slot.value, e.keep, e.Len)
		}
	}
	e.Arena.Offer(nil)
	return &slot.value
}

func (e *Evaluator) call(s *step, slot *slot) {
	if slot.call == nil {
		slot.call = &fn.Call{Arena: e.Arena, Type: s.term.Type, Args: make([]*column.Column, len(s.args))}
	}
	c := slot.call
	c.Len, c.Failed, c.Err = e.Len, nil, nil
	for i, arg := range s.args {
		c.Args[i] = e.compute(arg)
	}
	if !slot.lookUp(s.term) {
		slot.value = s.term.Func.Run(c)
	}
	slot.failed = c.Failed
	for i := range s.args {
		slot.failed = vec.Either(e.Arena, slot.failed, e.inherited(s, c, i))
	}
}

// inherited returns the rows on which a call needs argument i and it has failed, or nil.
func (e *Evaluator) inherited(s *step, c *fn.Call, i int) column.Bitmap {
	failed := e.slots[s.args[i]].failed
	if failed == nil || s.term.Func.Needs == nil {
		return failed
	}
	return vec.Both(e.Arena, failed, s.term.Func.Needs(c, i))
}

// explain follows a failed row down to the call that failed first.
func (e *Evaluator) explain(at, row int) error {
	s, c := &e.program.steps[at], e.slots[at].call
	for i, arg := range s.args {
		if failed := e.inherited(s, c, i); failed != nil && failed.Get(row) {
			return e.explain(arg, row)
		}
	}
	// Once more on this row alone, since the batch may have failed for several causes.
	alone := fn.Call{Type: c.Type, Len: 1, Args: slices.Clone(c.Args)}
	for i, arg := range c.Args {
		alone.Args[i] = new(arg.Slice(min(row, arg.Len-1), min(row+1, arg.Len)))
	}
	s.term.Func.Run(&alone)
	alone.Err = cmp.Or(alone.Err, c.Err)
	return failure(s.term, &alone)
}

// Explain returns the error of a call whose arguments have one row each, or nil if it has an answer.
func Explain(t *fn.Term, args []*column.Column) error {
	alone := fn.Call{Type: t.Type, Len: 1, Args: args}
	if t.Func.Run(&alone); alone.Failed == nil {
		return nil
	}
	return failure(t, &alone)
}

func failure(t *fn.Term, alone *fn.Call) error {
	values := make([]string, len(alone.Args))
	for i, arg := range alone.Args {
		values[i] = text.Literal(arg, 0)
	}
	call := cmp.Or(t.Spelling, t.String())
	if errors.As(alone.Err, new(fn.Refusal)) {
		return alone.Err
	} else if alone.Err != nil {
		return fmt.Errorf("%s of %s: %w", call, strings.Join(values, " and "), alone.Err)
	}
	if name := t.Func.Shown; name != "" {
		return fmt.Errorf("%s: %s %s %s", cmp.Or(t.Spelling, name+"("+t.Args[0].String()+")"), values[0], alone.Cause, alone.Type)
	}
	return fmt.Errorf("%s: %s %s %s", call, strings.Join(values, " with "), alone.Cause, t.Type)
}
