package lower

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/naming"
	"github.com/quolldf/quoll/internal/sql/syntax"
)

// function is a function of one row's values, composed from the engine's.
type function struct {
	least, most int
	build       func(c site) *fn.Term
}

const many = math.MaxInt

var functions map[string]function

func init() { // since the tables' functions lead back to this one
	functions = map[string]function{}
	for _, family := range []map[string]function{choiceFunctions(), numberFunctions(), textFunctions(), timeFunctions(), nestedFunctions()} {
		maps.Copy(functions, byEachName(family))
	}
}

// byEachName opens a table whose keys may list several names.
func byEachName[T any](table map[string]T) map[string]T {
	opened := map[string]T{}
	for names, value := range table {
		for name := range strings.FieldsSeq(names) {
			opened[name] = value
		}
	}
	return opened
}

// Functions returns the names of all functions, sorted.
func Functions() []string {
	names := slices.AppendSeq(slices.AppendSeq(slices.Clone(onlyWindows), maps.Keys(functions)), maps.Keys(aggregates))
	slices.Sort(names)
	return names
}

// absent has what to do instead of functions that other dialects' users ask for.
var absent = byEachName(map[string]string{
	"rand random":              "take a Sample of the frame",
	"explode unnest":           "put it in FROM, after a comma",
	"collect_list collect_set": "use array_agg, which keeps nulls",
	"split":                    "use string_split, which takes plain text",
})

func (s *scope) function(e *syntax.Expr) *fn.Term {
	_, exists := functions[e.Text]
	switch {
	case isWindow(e):
		s.fail(e.Span, "a window function cannot stand in %s", s.clause)
	case isAggregate(e):
		s.fail(e.Span, "an aggregate cannot stand in %s", s.clause)
	case slices.Contains(onlyWindows, e.Text):
		s.fail(e.Span, "%s needs OVER", e.Text)
	case absent[e.Text] != "":
		s.fail(e.Span, "%s is %w; %s", e.Text, syntax.ErrUnsupported, absent[e.Text])
	case !exists:
		s.fail(syntax.Span{At: e.At, End: e.At + strings.IndexByte(s.source(e.Span), '(')}, "there is no such function%s", naming.Suggest(e.Text, Functions()))
	case e.Clauses != nil:
		s.fail(e.Span, "%s is no aggregate, so it takes only plain arguments", e.Text)
	}
	return s.invoke(e, e.Text)
}

// invoke calls the function of a name on e's arguments.
func (s *scope) invoke(e *syntax.Expr, name string) *fn.Term {
	f := functions[name]
	s.checkArity(e, name, f.least, f.most)
	return f.build(site{s, e, strings.ToLower(e.Text), s.exprs(e.Args)})
}

func (l *lowerer) checkArity(e *syntax.Expr, name string, least, most int) {
	if len(e.Args) >= least && len(e.Args) <= most {
		return
	}
	wanted := fmt.Sprintf("%d to %d arguments", least, most)
	switch {
	case most == many:
		wanted = fmt.Sprint(least, " or more arguments")
	case least == 1 && most == 1:
		wanted = "1 argument"
	case least == most:
		wanted = fmt.Sprint(least, " arguments")
	}
	l.fail(e.Span, "%s takes %s, not %d", name, wanted, len(e.Args))
}

// site is one call with its arguments. Its methods return them as the types that functions take.
type site struct {
	*scope
	*syntax.Expr
	name string
	args []*fn.Term
}

func (c site) do(f *fn.Func, args ...*fn.Term) *fn.Term { return c.apply(c.Span, f, args...) }

func (c site) need(i int, ok bool, what string) {
	if !ok && c.args[i].Type != dtype.Null {
		c.fail(c.Span, "%w: %s needs %s, not %s", dtype.ErrType, c.name, what, c.args[i].Type)
	}
}

func (c site) number(i int) *fn.Term {
	if c.need(i, c.args[i].Type.IsNumeric(), "a number"); c.args[i].Type == dtype.Null {
		return null(dtype.Int64)
	}
	return c.args[i]
}

func (c site) float(i int) *fn.Term { return fn.Converted(c.number(i).Strong(), dtype.Float64) }

func (c site) whole(i int) *fn.Term {
	c.need(i, c.args[i].Type.IsInteger(), "a whole number")
	return fn.Converted(c.args[i], dtype.Int64)
}

func (c site) text(i int) *fn.Term {
	t := fn.AsText(c.args[i])
	c.need(i, t.Type == dtype.String, "text")
	return fn.Converted(t, dtype.String)
}

// textOr is text for an argument that may be left out.
func (c site) textOr(i int, absent string) *fn.Term {
	if i < len(c.args) {
		return c.text(i)
	}
	return words(absent)
}

// spelled takes any type, as its text.
func (c site) spelled(i int) *fn.Term { return c.cast(c.Span, c.args[i], dtype.String) }

func (c site) time(i int) *fn.Term { return c.point(c.Span, c.args[i]) }

func (c site) date(i int) *fn.Term { return fn.Converted(c.time(i).Strong(), dtype.Date) }

func choiceFunctions() map[string]function {
	return map[string]function{
		"coalesce":   {1, many, func(c site) *fn.Term { return c.coalesce(c.Span, c.args) }},
		"ifnull nvl": {2, 2, func(c site) *fn.Term { return c.coalesce(c.Span, c.args) }},
		"nvl2":       {3, 3, func(c site) *fn.Term { return c.either(call(fn.NotNA, c.args[0])) }},
		"if iff":     {3, 3, func(c site) *fn.Term { return c.either(c.holds(c.asBoolean(c.Span, c.args[0]), true)) }},
		"nullif": {2, 2, func(c site) *fn.Term {
			return choose(c.holds(c.compare(c.Span, "=", c.args[0], c.args[1]), true), null(c.args[0].Type), c.args[0])
		}},
		"isnull":    {1, 1, func(c site) *fn.Term { return call(fn.IsNA, c.args[0]) }},
		"isnotnull": {1, 1, func(c site) *fn.Term { return call(fn.NotNA, c.args[0]) }},
		"greatest":  {1, many, func(c site) *fn.Term { return c.best(">=") }},
		"least":     {1, many, func(c site) *fn.Term { return c.best("<=") }},
		"typeof":    {1, 1, func(c site) *fn.Term { return words(c.args[0].Type.String()) }},
	}
}

// either is the second argument where a condition is true, and else the third.
func (c site) either(condition *fn.Term) *fn.Term {
	values := c.unified(c.Span, c.name, c.args[1:])
	return choose(condition, values[0], values[1])
}

// best is the argument that beats all others, leaving out nulls.
func (c site) best(op string) *fn.Term {
	values := c.unified(c.Span, c.name, c.args)
	t := values[0]
	for _, next := range values[1:] {
		t = choose(call(fn.Or, call(fn.IsNA, next), c.holds(c.compare(c.Span, op, t, next), true)), t, next)
	}
	return t
}
