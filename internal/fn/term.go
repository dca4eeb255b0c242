// Package fn defines the element-wise functions, each in one place with its name,
// type rule and kernel, and the typed expressions that call them.
package fn

import (
	"cmp"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/naming"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/internal/vec"
)

// Term is a type-checked expression: a call, a literal or else a column. Terms never
// change, and may share arguments, so a walk must visit each call once.
type Term struct {
	Type dtype.Type
	Name string // of a column

	Value *column.Column // a literal's one row
	// Weak marks a user's literal, or a chain of choices among them. It takes the type of what it meets if it can.
	Weak    bool
	written *Term // the literal as the user gave it, if this weak one was converted from it

	Func *Func
	Args []*Term
	// Spelling, unless empty, is the SQL that a call was made for. The error of a failing row shows it instead of the call.
	Spelling string
}

// Column returns the term that reads a field.
func Column(f dtype.Field) *Term { return &Term{Type: f.Type, Name: f.Name} }

// ColumnsOf returns the terms that read the fields.
func ColumnsOf(fields []dtype.Field) []*Term {
	terms, all := make([]*Term, len(fields)), make([]Term, len(fields))
	for i, f := range fields {
		all[i].Type, all[i].Name, terms[i] = f.Type, f.Name, &all[i]
	}
	return terms
}

// Literal returns the term whose every row is the one row of c.
func Literal(c column.Column) *Term {
	if c.Type.IsText() && c.Dict == nil && c.Has(0) {
		c = vec.Repeat(nil, &c, 1) // one dictionary then serves all batches
	}
	if c.Type.IsList() && c.Children[0].Type.IsText() && c.Children[0].Len <= fewEntries {
		elements := c.Elements()
		c = column.OfLists(vec.Rebased(nil, &c), hashtab.NewInterner(elements.Type).Encode(nil, &elements), c.Valid)
	}
	return &Term{Type: c.Type, Value: &c}
}

// IsColumn reports whether t reads a column as it is.
func (t *Term) IsColumn() bool { return t.Func == nil && t.Value == nil }

func (t *Term) isCast() bool { return t.Func == cast || t.Func == widen }

// Strong returns t with its type fixed.
func (t *Term) Strong() *Term {
	if !t.Weak {
		return t
	}
	strong := *t
	strong.Weak = false
	return &strong
}

// Apply returns the call of f after checking its arguments and converting them to the types it needs.
func Apply(f *Func, args ...*Term) (*Term, error) {
	for i := 0; f.ReadsText && !f.Compares && i < len(args); i++ {
		args[i] = AsText(args[i])
	}
	result, err := f.Bind(f, args)
	if err != nil {
		return nil, err
	}
	weak := f == When && args[1].Weak && args[2].Weak && (args[1].Value != nil || args[2].Value != nil)
	return folded(&Term{Type: result, Func: f, Args: args, Weak: weak}), nil
}

// folded returns a call of literals as a literal, unless it fails: no row may need it.
func folded(t *Term) *Term {
	if t.Func.Across != nil {
		return t
	}
	for _, arg := range t.Args {
		if arg.Value == nil {
			return t
		}
	}
	call := Call{Type: t.Type, Len: 1, Args: make([]*column.Column, len(t.Args))}
	weak := !t.isCast()
	for i, arg := range t.Args {
		call.Args[i], weak = arg.Value, weak && arg.Weak
	}
	value := t.Func.Run(&call)
	if call.Failed != nil {
		return t
	}
	literal := Literal(value)
	literal.Weak = weak
	return literal
}

// Columns calls visit with the name of each column that the terms read, at least once.
func Columns(terms []*Term, visit func(name string)) {
	seen := map[*Term]bool{}
	var walk func(t *Term)
	walk = func(t *Term) {
		if t.IsColumn() {
			visit(t.Name)
		} else if t.Func != nil && !seen[t] {
			seen[t] = true
			for _, arg := range t.Args {
				walk(arg)
			}
		}
	}
	for _, t := range terms {
		walk(t)
	}
}

// Substitute returns the terms with each column replaced by a term of the same type.
func Substitute(terms []*Term, by func(name string) *Term) []*Term {
	return Rewrite(terms, func(t *Term) *Term {
		if t.IsColumn() {
			return by(t.Name)
		}
		return t
	})
}

// Rewrite returns the terms with each part replaced by what change makes of it, which has the same type. Arguments come first.
func Rewrite(terms []*Term, change func(*Term) *Term) []*Term {
	done := map[*Term]*Term{}
	var walk func(t *Term) *Term
	walk = func(t *Term) *Term {
		if t.Func == nil {
			return change(t)
		}
		if done[t] == nil {
			call := &Term{Type: t.Type, Func: t.Func, Args: make([]*Term, len(t.Args)), Spelling: t.Spelling}
			for i, arg := range t.Args {
				call.Args[i] = walk(arg)
			}
			done[t] = change(folded(call))
		}
		return done[t]
	}
	out := make([]*Term, len(terms))
	for i, t := range terms {
		out[i] = walk(t)
	}
	return out
}

// String returns the term as it stands in a message. Long terms are cut short.
func (t *Term) String() string { return mem.String(t.append(nil, false, naming.Shown)) }

// Exact is [Term.String] for a printed plan, where columns have the plan's own names.
func (t *Term) Exact() string { return mem.String(t.append(nil, false, naming.Quote)) }

func (t *Term) append(dst []byte, nested bool, spell func(name string) string) []byte {
	const longest = 200
	switch {
	case len(dst) > longest:
		return append(dst, "..."...)
	case t.IsColumn():
		return append(dst, spell(t.Name)...)
	case t.Func == nil:
		return append(dst, text.Literal(t.Value, 0)...)
	case t.Func.symbol != "" && nested:
		return append(t.append(append(dst, '('), false, spell), ')')
	case t.Func.symbol != "":
		return t.Args[1].append(append(t.Args[0].append(dst, true, spell), " "+t.Func.symbol+" "...), true, spell)
	}
	dst = append(dst, t.Func.Name+"("...)
	for i, arg := range t.Args {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		dst = arg.append(dst, false, spell)
	}
	if t.isCast() {
		dst = append(dst, ", "+t.Type.String()...)
	}
	return append(dst, ')')
}

// Source returns the user's name for the first column that t reads, if any.
func (t *Term) Source() (source string) {
	Columns([]*Term{t}, func(name string) { source = cmp.Or(source, naming.Source(name)) })
	return source
}
