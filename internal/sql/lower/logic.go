package lower

import (
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/sqlfn"
	"github.com/quolldf/quoll/internal/sql/syntax"
)

// The engine's comparisons are never null. SQL's are those under sqlfn.Known, which makes them null beside a null.
// A filter only asks whether a condition is true, so there holds takes Known off again and leaves what the optimizer understands.

var comparisons = map[string]*fn.Func{"=": fn.Eq, "<>": fn.Ne, "<": fn.Lt, "<=": fn.Le, ">": fn.Gt, ">=": fn.Ge}

var negations = map[*fn.Func]*fn.Func{fn.Eq: fn.Ne, fn.Ne: fn.Eq, fn.Lt: fn.Ge, fn.Ge: fn.Lt, fn.Gt: fn.Le, fn.Le: fn.Gt}

// bound is the boolean call of f on arguments that already have the types it takes.
func bound(f *fn.Func, args ...*fn.Term) *fn.Term {
	return &fn.Term{Type: dtype.Bool, Func: f, Args: args}
}

// known is a test that is null where any of its operands is.
func known(test *fn.Term, operands ...*fn.Term) *fn.Term {
	args := []*fn.Term{test}
	for _, operand := range operands {
		if isNull(operand) {
			return null(dtype.Bool)
		} else if operand.Value == nil {
			args = append(args, operand)
		}
	}
	if len(args) == 1 {
		return test.Strong()
	}
	return call(sqlfn.Known, args...)
}

func (l *lowerer) compare(at syntax.Span, op string, x, y *fn.Term) *fn.Term {
	x, y = l.comparable(at, x, y), l.comparable(at, y, x)
	test, err := fn.Apply(comparisons[op], x, y)
	switch {
	case err == nil:
	case x.Type.Ordered() && isConstant(y) || y.Type.Ordered() && isConstant(x):
		l.check(at, err) // the text is none of the categories, so it has no place in their order
	case x.Type.IsCategory() || y.Type.IsCategory(): // one without an order compares as text
		return l.compare(at, op, fn.AsText(x), fn.AsText(y))
	default:
		l.fail(at, "%w: %s cannot be compared with %s by %s", dtype.ErrType, describe(x), describe(y), op)
	}
	return known(test, x, y)
}

// describe names a term's type for a message, with its value if it is a text that might have been read as another.
func describe(t *fn.Term) string {
	if t.Weak && t.Type == dtype.String {
		return "the text " + t.String()
	}
	return t.Type.String()
}

// comparable reads a text literal beside a number or boolean as one, and a wall-clock time beside an instant in that one's zone.
func (l *lowerer) comparable(at syntax.Span, t, other *fn.Term) *fn.Term {
	switch {
	case t.Weak && t.Type == dtype.String && isConstant(t) && other.Type.IsNumeric():
		if number, ok := parseNumber(string(t.Value.Bytes(0))); ok {
			return number
		}
	case t.Weak && t.Type == dtype.String && other.Type == dtype.Bool:
		return l.cast(at, t, dtype.Bool)
	}
	return l.alignedInZone(at, t, other)
}

func (l *lowerer) compareRows(at syntax.Span, op string, x, y []*fn.Term) *fn.Term {
	switch {
	case len(x) != len(y):
		l.fail(at, "%d values are compared with %d", len(x), len(y))
	case len(x) == 1:
		return l.compare(at, op, x[0], y[0])
	case op == "<>":
		return call(fn.Not, l.compareRows(at, "=", x, y))
	case op == "=":
		return call(fn.And, l.compare(at, op, x[0], y[0]), l.compareRows(at, op, x[1:], y[1:]))
	}
	tied := call(fn.And, l.compare(at, "=", x[0], y[0]), l.compareRows(at, op, x[1:], y[1:]))
	return call(fn.Or, l.compare(at, op[:1], x[0], y[0]), tied)
}

// same is IS NOT DISTINCT FROM.
func (l *lowerer) same(at syntax.Span, x, y *fn.Term) *fn.Term {
	equal := l.holds(l.compare(at, "=", x, y), true)
	if isNull(equal) {
		equal = boolean(false)
	}
	t := l.shared(call(fn.Or, equal, call(fn.And, call(fn.IsNA, x), call(fn.IsNA, y))))
	if equal.Func == fn.Eq && x.Value == nil && y.Value == nil {
		l.sameness[t] = [2]*fn.Term(equal.Args)
	}
	return t
}

// sameFields is same for two columns of one type, as a condition for join alone.
func (l *lowerer) sameFields(x, y dtype.Field) *fn.Term {
	t := bound(fn.Eq, fn.Column(x), fn.Column(y))
	l.sameness[t] = [2]*fn.Term(t.Args)
	return t
}

type verdict struct {
	condition *fn.Term
	answer    bool
}

// holds returns a term that is true just where a condition has an answer. Elsewhere it is false or null.
func (all *termTable) holds(t *fn.Term, answer bool) *fn.Term {
	v := verdict{t, answer}
	if all.verdicts[v] == nil {
		all.verdicts[v] = all.holdsOnce(t, answer)
	}
	return all.verdicts[v]
}

func (all *termTable) holdsOnce(t *fn.Term, answer bool) *fn.Term {
	_, nullSafe := all.sameness[t]
	switch {
	case t.Func == fn.Not:
		return all.holds(t.Args[0], !answer)
	case t.Func == sqlfn.Known:
		return knownHolds(t.Args[0], t.Args[1:], answer)
	case (t.Func == fn.And || t.Func == fn.Or) && !nullSafe:
		return connect(t.Func == fn.And == answer, all.holds(t.Args[0], answer), all.holds(t.Args[1], answer))
	case answer:
		return t
	case t.Func == fn.IsNA:
		return call(fn.NotNA, t.Args[0])
	}
	return call(fn.Not, t)
}

func connect(both bool, x, y *fn.Term) *fn.Term {
	if both {
		return call(fn.And, x, y)
	}
	return call(fn.Or, x, y)
}

func knownHolds(test *fn.Term, operands []*fn.Term, answer bool) *fn.Term {
	switch {
	case answer:
	case negations[test.Func] != nil:
		test = bound(negations[test.Func], test.Args...)
	default:
		test = call(fn.Not, test)
	}
	if test.Func != fn.Ne && (answer || negations[test.Func] != nil) {
		return test // it is not true beside a null
	}
	for _, operand := range operands {
		test = call(fn.And, test, call(fn.NotNA, operand))
	}
	return test
}

// conjuncts appends the conditions that are all true just where t is.
func conjuncts(t *fn.Term, all []*fn.Term) []*fn.Term {
	seen := map[*fn.Term]bool{}
	var add func(t *fn.Term)
	add = func(t *fn.Term) {
		switch {
		case seen[t]:
		case t.Func == fn.And:
			add(t.Args[0])
			add(t.Args[1])
		case !isConstant(t) || !t.Value.Bits().Get(0):
			all = append(all, t)
		}
		seen[t] = true
	}
	add(t)
	return all
}

// condition is holds for an expression. It spares subqueries the work of telling false from null.
func (s *scope) condition(e *syntax.Expr, answer bool) *fn.Term {
	if s.key(e) == nil && s.known[e] == nil {
		switch {
		case e.Kind == syntax.In || e.Kind == syntax.Any || e.Kind == syntax.All:
			return s.quantifiedIs(e, answer)
		case e.Kind != syntax.Operator:
		case e.Text == "NOT":
			return s.condition(e.Args[0], !answer)
		case e.Text == "AND" || e.Text == "OR":
			return connect(e.Text == "AND" == answer, s.condition(e.Args[0], answer), s.condition(e.Args[1], answer))
		}
	}
	return s.holds(s.boolean(e), answer)
}

func (s *scope) boolean(e *syntax.Expr) *fn.Term { return s.asBoolean(e.Span, s.expr(e)) }

func (l *lowerer) asBoolean(at syntax.Span, t *fn.Term) *fn.Term {
	if t.Type != dtype.Bool && t.Type != dtype.Null {
		l.fail(at, "%w: a condition must be boolean, but this is %s", dtype.ErrType, t.Type)
	}
	return fn.Converted(t.Strong(), dtype.Bool)
}
