package lower

import (
	"slices"
	"unicode/utf8"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/maths"
	"github.com/quolldf/quoll/internal/fn/sqlfn"
	"github.com/quolldf/quoll/internal/fn/strs"
	"github.com/quolldf/quoll/internal/sql/syntax"
)

func (s *scope) operator(e *syntax.Expr) *fn.Term {
	at, x := e.Span, e.Args[0]
	switch e.Text {
	case "AND", "OR":
		return connect(e.Text == "AND", s.boolean(x), s.boolean(e.Args[1]))
	case "NOT":
		return call(fn.Not, s.boolean(x))
	case "IS NULL":
		return call(fn.IsNA, s.expr(x))
	case "IS TRUE", "IS FALSE":
		return call(fn.FillNA, s.condition(x, e.Text == "IS TRUE"), boolean(false))
	case "=", "<>", "<", "<=", ">", ">=":
		return s.compareRows(at, e.Text, s.row(x), s.row(e.Args[1]))
	case "<=>":
		return s.same(at, s.expr(x), s.expr(e.Args[1]))
	case "BETWEEN":
		return call(fn.And, s.compare(at, ">=", s.expr(x), s.expr(e.Args[1])), s.compare(at, "<=", s.expr(x), s.expr(e.Args[2])))
	case "IN":
		return s.among(e)
	case "LIKE", "ILIKE":
		return s.like(e)
	case "RLIKE":
		return s.invoke(e, "regexp_like")
	case "||":
		return s.invoke(e, "concat")
	case "[]":
		return s.invoke(e, "get")
	case "AT TIME ZONE":
		return s.atZone(at, s.expr(x), s.constantText(at, "the zone", s.expr(e.Args[1])))
	}
	if len(e.Args) == 1 {
		return s.signed(e)
	} else if moved := s.moved(e); moved != nil {
		return moved
	}
	return s.arithmetic(at, e.Text, s.expr(x), s.expr(e.Args[1]))
}

func (s *scope) signed(e *syntax.Expr) *fn.Term {
	x := s.expr(e.Args[0])
	if !isNumber(x.Type) && !isDuration(x.Type) {
		s.fail(e.Span, "%w: %s does not take %s", dtype.ErrType, e.Text, x.Type)
	} else if e.Text == "+" {
		return x
	}
	return s.apply(e.Span, fn.Neg, x)
}

func isNumber(t dtype.Type) bool   { return t.IsNumeric() || t == dtype.Null }
func isDuration(t dtype.Type) bool { return t.Kind() == dtype.KindDuration }
func isPoint(t dtype.Type) bool    { return t == dtype.Date || t.Kind() == dtype.KindTimestamp }

var arithmetic = map[string]*fn.Func{"+": fn.Add, "-": fn.Sub, "*": fn.Mul, "/": fn.Div, "%": sqlfn.Remainder, "DIV": fn.FloorDiv}

func (l *lowerer) arithmetic(at syntax.Span, op string, x, y *fn.Term) *fn.Term {
	if x.Type == dtype.Null && y.Type == dtype.Null {
		x = null(dtype.Int64)
	}
	if t := l.dateArithmetic(at, op, x, y); t != nil {
		return t
	}
	left, right := x, y
	switch {
	case op == "/" && y.Type.IsNumeric():
		right = l.nonZero(y)
	case op == "DIV" && isNumber(x.Type) && isNumber(y.Type): // of a multiple, so that it rounds towards zero
		left, right = call(fn.Sub, x, call(sqlfn.Remainder, x, y)), l.nonZero(y)
	case op == "-":
		left, right = l.alignedInZone(at, x, y), l.alignedInZone(at, y, x)
	}
	t, err := fn.Apply(arithmetic[op], left, right)
	if err != nil || slices.ContainsFunc([]*fn.Term{x, y}, func(t *fn.Term) bool { return !isNumber(t.Type) && !t.Type.IsTemporal() }) {
		l.fail(at, "%w: %s does not take %s and %s", dtype.ErrType, op, describe(x), describe(y))
	}
	switch {
	case op == "DIV":
		return fn.Converted(t, dtype.Int64)
	case t.Weak && isConstant(t) && t.Type.Kind() == dtype.KindDecimal: // no wider than its value, or it would widen the columns that it meets
		return decimal(t.Value.Value(0).(column.Decimal))
	}
	return t
}

// nonZero returns a divisor that is null instead of zero.
func (l *lowerer) nonZero(y *fn.Term) *fn.Term {
	return choose(call(fn.Ne, y, integer(0)), y, null(y.Type))
}

// among is IN with a list.
func (s *scope) among(e *syntax.Expr) *fn.Term {
	// Comparisons let the optimizer skip parts of files, but a longer list is faster as a set.
	const mostCompared = 8
	x := s.row(e.Args[0])
	list := s.listed(e.Args[1:], x[0].Type)
	var tests []*fn.Term
	var set []*column.Column
	for _, values := range list {
		test := s.compareRows(e.Span, "=", x, values)
		if len(x) == 1 && len(list) > mostCompared && test.Func == sqlfn.Known && isConstant(values[0]) {
			if sides := test.Args[0].Args; test.Args[0].Func == fn.Eq && isConstant(sides[1]) && sides[0] == x[0] && !x[0].Type.IsCategory() && !x[0].Type.IsNested() {
				set = append(set, sides[1].Value)
				continue
			}
		}
		tests = append(tests, test)
	}
	if set != nil {
		member, err := maths.IsIn(x[0], set...)
		s.check(e.Span, err)
		tests = append(tests, member)
	}
	return anyOf(tests)
}

// listed returns the rows in the list of IN. A slice that is bound to a parameter stands for its values.
func (s *scope) listed(items []*syntax.Expr, wanted dtype.Type) (rows [][]*fn.Term) {
	for _, item := range items {
		row := s.row(item)
		if item.Kind != syntax.Parameter || !row[0].Type.IsList() || wanted.IsList() {
			rows = append(rows, row)
			continue
		}
		for i, values := 0, row[0].Value.Elements(); i < values.Len; i++ {
			rows = append(rows, []*fn.Term{weak(fn.Literal(values.Slice(i, i+1)))})
		}
	}
	return rows
}

// anyOf returns a balanced OR, so that a long list does not nest deeply.
func anyOf(tests []*fn.Term) *fn.Term {
	switch len(tests) {
	case 0:
		return boolean(false)
	case 1:
		return tests[0]
	}
	return call(fn.Or, anyOf(tests[:len(tests)/2]), anyOf(tests[len(tests)/2:]))
}

func (s *scope) like(e *syntax.Expr) *fn.Term {
	c := site{s, e, e.Text, s.exprs(e.Args)}
	x, pattern, escape := c.text(0), c.text(1), ""
	if len(e.Args) > 2 {
		if escape = s.constantText(e.Args[2].Span, "ESCAPE", c.args[2]); utf8.RuneCountInString(escape) > 1 {
			s.fail(e.Args[2].Span, "ESCAPE takes one character")
		}
	}
	if e.Text == "ILIKE" {
		x, pattern, escape = call(strs.Lower, x), call(strs.Lower, pattern), string(call(strs.Lower, words(escape)).Value.Bytes(0))
	}
	t, err := sqlfn.Like(x, pattern, escape)
	s.check(e.Span, err)
	return t
}
