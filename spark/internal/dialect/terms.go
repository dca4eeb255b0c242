package dialect

import (
	"maps"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/builtin"
	"github.com/quolldf/quoll/internal/fn"
)

// translation spells a call, in the type of its carrier.
type translation func(c *call) string

// functions has a translation for each of Quoll's functions, by name.
var functions = map[string]translation{}

func init() {
	for _, family := range []map[string]translation{core, arithmetic, casts, mathematics, random, plainTexts, letters, patterns, timeFields, timeMoves, timeTexts, lists} {
		maps.Copy(functions, family)
	}
}

// Knows reports whether a function of that name is translated, or refused on purpose.
func Knows(name string) bool { return functions[name] != nil }

// template is the translation that puts the arguments into SQL.
func template(text string) translation {
	return func(c *call) string { return c.spell(text) }
}

// Rows is where terms are computed.
type Rows struct {
	// Column spells one of the input's columns.
	Column func(name string) string
	// Hoist, if set, computes SQL once on all rows, and returns its name.
	Hoist func(sql string) string
	// Peek, if set, runs a query for up to so many distinct values of some text.
	Peek func(sql string, most int) []string
}

// call is a term with its arguments spelled.
type call struct {
	*Writer
	*fn.Term
	rows *Rows
	// args may each be used many times. A query of its own needs them whole instead.
	args, whole []string
}

// spell is SQL with the arguments as the first values.
func (c *call) spell(template string, more ...any) string {
	values := make([]any, len(c.args))
	for i, arg := range c.args {
		values[i] = arg
	}
	return SQL(template, append(values, more...)...)
}

func (c *call) typeOf(i int) dtype.Type { return c.Args[i].Type }

// setting returns a literal text, or "" if it is left out.
func (c *call) setting(i int) string {
	if i >= len(c.Args) || c.Args[i].Value == nil || !c.Args[i].Value.Has(0) {
		return ""
	}
	return string(c.Args[i].Value.Bytes(0))
}

// integer returns an argument if it is a literal int64.
func (c *call) integer(i int) (int64, bool) {
	if i >= len(c.Args) || c.Args[i].Value == nil || !c.Args[i].Value.Has(0) {
		return 0, false
	}
	return column.Values[int64](c.Args[i].Value)[0], true
}

func (c *call) flag(i int) bool { return c.Args[i].Value.Bits().Get(0) }

// Spark recurses over an expression and cannot share its parts, so larger ones are computed in steps where that is safe.
const (
	hoistedCalls = 48
	mostCalls    = 1 << 13
)

// Terms spells terms. The first so many are computed on every row, and the others only on some.
func (w *Writer) Terms(rows Rows, terms []*fn.Term, always int) []string {
	s := speller{w, &rows, map[*fn.Term]spelled{}, map[*fn.Term]bool{}, map[*fn.Term]int{}}
	s.count(terms)
	for _, t := range terms[:min(always, len(terms))] {
		s.need(t)
	}
	out := make([]string, len(terms))
	for i, t := range terms {
		out[i] = s.term(t).sql
	}
	return out
}

type speller struct {
	*Writer
	rows   *Rows
	done   map[*fn.Term]spelled
	needed map[*fn.Term]bool // on every row
	uses   map[*fn.Term]int
}

func (s speller) count(terms []*fn.Term) {
	for _, t := range terms {
		if s.uses[t]++; s.uses[t] == 1 {
			s.count(t.Args)
		}
	}
}

type spelled struct {
	sql   string
	calls int
}

func (s speller) need(t *fn.Term) {
	if t.Func == nil || s.needed[t] {
		return
	}
	s.needed[t] = true
	for i, arg := range t.Args {
		if i == 0 || t.Func.Needs == nil {
			s.need(arg)
		}
	}
}

func (s speller) term(t *fn.Term) spelled {
	switch out, ok := s.done[t]; {
	case ok:
		return out
	case t.IsColumn():
		return spelled{s.rows.Column(t.Name), 0}
	case t.Value != nil:
		return spelled{Literal(t.Value, 0), 0}
	}
	out := s.call(t)
	large := out.calls > hoistedCalls || s.uses[t] > 1 && out.calls > 1 && len(out.sql) > mostRepeated/2
	if large && s.rows.Hoist != nil && (s.needed[t] || !fn.CanFail(t)) {
		out = spelled{s.rows.Hoist(out.sql), 0}
	} else if out.calls > mostCalls {
		out = spelled{s.Refuse("a branch or join condition of more than %d calls", mostCalls), 0}
	}
	s.done[t] = out
	return out
}

func (s speller) call(t *fn.Term) spelled {
	if t.Func == fn.When || t.Func == fn.And || t.Func == fn.Or {
		return s.chain(t)
	}
	t = unpacked(t)
	c, calls := &call{Writer: s.Writer, Term: t, rows: s.rows}, 1
	for _, arg := range t.Args {
		out := s.term(arg)
		c.whole, calls = append(c.whole, out.sql), calls+out.calls
	}
	translate := translationOf(s.Writer, t.Func)
	if t.Func.Needs != nil {
		c.args = c.whole
		return spelled{translate(c), calls}
	}
	return spelled{s.lets(c.whole, func(args []string) string {
		c.args = args
		return translate(c)
	}), calls}
}

func translationOf(w *Writer, f *fn.Func) translation {
	switch {
	case builtin.Func(f.Name) != f:
		w.RefuseGo()
	case functions[f.Name] == nil:
		w.Refuse("%s", f.Name)
	default:
		return functions[f.Name]
	}
	return template("NULL")
}

// chain spells a run of one choice or connective flat, since Spark's parser recurses on parentheses.
func (s speller) chain(t *fn.Term) (out spelled) {
	var parts []string
	add := func(t *fn.Term) {
		part := s.term(t)
		parts, out.calls = append(parts, part.sql), out.calls+part.calls+1
	}
	if f := t.Func; f != fn.When {
		for ; t.Func == f; t = t.Args[0] {
			add(t.Args[1])
		}
		add(t)
		slices.Reverse(parts)
		out.sql = "(" + Join(parts, map[*fn.Func]string{fn.And: " AND ", fn.Or: " OR "}[f], itself) + ")"
		return out
	}
	for ; t.Func == fn.When; t = t.Args[2] {
		add(t.Args[0])
		add(t.Args[1])
	}
	add(t)
	out.sql = "CASE" + Join(parts[:len(parts)-1], "", func(i int, part string) string { return [...]string{" WHEN ", " THEN "}[i%2] + part })
	out.sql = "(" + out.sql + " ELSE " + parts[len(parts)-1] + " END)"
	return out
}

func itself(_ int, text string) string { return text }

// Check refuses a call if Terms would, and returns the arguments that are left to check.
func (w *Writer) Check(t *fn.Term) []*fn.Term {
	t = unpacked(t)
	args := slices.Repeat([]string{"x"}, len(t.Args))
	translationOf(w, t.Func)(&call{w, t, &Rows{Peek: func(string, int) []string { return nil }}, args, args})
	return t.Args
}
