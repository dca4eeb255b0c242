package lower

import (
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/nested"
	"github.com/quolldf/quoll/internal/sql/syntax"
	"github.com/quolldf/quoll/internal/text"
)

func (s *scope) expr(e *syntax.Expr) *fn.Term {
	t := s.known[e]
	if t == nil {
		if t = s.key(e); t == nil {
			t = s.shared(s.exprOnce(e))
			spell(t, syntax.Excerpt(s.text, e.Span))
		}
		s.known[e] = t
	}
	return t
}

// spell marks the calls that an expression has added to those of its parts, which are marked already.
func spell(t *fn.Term, source string) {
	if t.Func != nil && t.Spelling == "" {
		t.Spelling = source
		for _, arg := range t.Args {
			spell(arg, source)
		}
	}
}

func (s *scope) exprs(all []*syntax.Expr) []*fn.Term {
	terms := make([]*fn.Term, len(all))
	for i, e := range all {
		terms[i] = s.expr(e)
	}
	return terms
}

// row returns the values in parentheses, or else the one value.
func (s *scope) row(e *syntax.Expr) []*fn.Term {
	if e.Kind == syntax.Row {
		return s.exprs(e.Args)
	}
	return []*fn.Term{s.expr(e)}
}

func (s *scope) exprOnce(e *syntax.Expr) *fn.Term {
	switch e.Kind {
	case syntax.Column:
		return s.column(e)
	case syntax.Null:
		return weak(null(dtype.Null))
	case syntax.Bool:
		return boolean(e.Text == "TRUE")
	case syntax.Number:
		number, ok := parseNumber(e.Text)
		if !ok {
			s.fail(e.Span, "the number is out of range")
		}
		return number
	case syntax.String:
		return words(e.Text)
	case syntax.Parameter:
		value, err := s.env.Parameter(e.Text)
		s.check(e.Span, err)
		return value
	case syntax.Interval:
		return s.duration(e)
	case syntax.Operator:
		return s.operator(e)
	case syntax.Call:
		return s.function(e)
	case syntax.Case:
		return s.cases(e)
	case syntax.Cast:
		return s.conversion(e)
	case syntax.Field:
		return s.field(s.expr(e.Args[0]), e.Path[0])
	case syntax.Scalar:
		return s.scalar(e)
	case syntax.Exists:
		return s.exists(e)
	case syntax.In, syntax.Any, syntax.All:
		return s.quantifiedValue(e)
	case syntax.Star:
		s.fail(e.Span, "a star stands only in a select list or in count(*)")
	}
	s.refuse(e.Span, "a row of values outside a comparison")
	return nil
}

// parseNumber gives an integer, an exact decimal, or a float if there is an exponent or more digits than a decimal has.
func parseNumber(digits string) (*fn.Term, bool) {
	if n, err := strconv.ParseInt(digits, 10, 64); err == nil {
		return integer(n), true
	}
	if d, err := column.ParseDecimal(digits); err == nil && !strings.ContainsAny(digits, "eE") {
		return decimal(d), true
	}
	f, ok := text.ParseFloat(digits, 64)
	if !ok || !strings.ContainsAny(digits, "0123456789") {
		return nil, false
	}
	return float(f), true
}

func decimal(d column.Decimal) *fn.Term {
	return weak(fn.Literal(column.Of(d.Type(), []decimal128.Num{d.Unscaled}, nil)))
}

func (l *lowerer) field(t *fn.Term, name syntax.Name) *fn.Term {
	if !t.Type.IsStruct() {
		l.fail(name.Span, "%w: only a struct has fields, not %s", dtype.ErrType, t.Type)
	}
	found := Best(t.Type.Fields(), name.Text, func(f dtype.Field) string { return f.Name })
	if len(found) == 0 {
		l.check(name.Span, noName("the struct has no field", name.Text, namesOf(t.Type.Fields())))
	} else if len(found) > 1 {
		l.fail(name.Span, "the name is ambiguous: it may be %q or %q", found[0].Name, found[1].Name)
	}
	value, err := nested.Field(t, found[0].Name)
	l.check(name.Span, err)
	return l.shared(value)
}

func (s *scope) cases(e *syntax.Expr) *fn.Term {
	var conditions, values []*fn.Term
	for i := 0; i+1 < len(e.Args); i += 2 {
		conditions, values = append(conditions, s.condition(e.Args[i], true)), append(values, s.expr(e.Args[i+1]))
	}
	values = s.unified(e.Span, "CASE", append(values, s.expr(e.Args[len(e.Args)-1])))
	t := values[len(conditions)]
	for i := len(conditions) - 1; i >= 0; i-- {
		t = choose(conditions[i], values[i], t)
	}
	return t
}

// choose is fn.When for values of one type, settled now if the condition is constant.
func choose(condition, then, otherwise *fn.Term) *fn.Term {
	switch {
	case condition.Value == nil:
		return call(fn.When, condition, then.Strong(), otherwise.Strong())
	case condition.Value.Bits().Get(0):
		return then
	}
	return otherwise
}

func (l *lowerer) coalesce(at syntax.Span, terms []*fn.Term) *fn.Term {
	terms = l.unified(at, "coalesce", terms)
	t := terms[0]
	for _, next := range terms[1:] {
		t = call(fn.FillNA, t, next)
	}
	return t
}
