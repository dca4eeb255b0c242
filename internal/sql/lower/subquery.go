package lower

import (
	"errors"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/rows"
	"github.com/quolldf/quoll/internal/sql/syntax"
)

var errTooManyRows = errors.New("a subquery that stands for one value has more than one row")

// subquery lowers the query in e, which must have that many columns unless it is 0.
func (s *scope) subquery(e *syntax.Expr, width int) relation {
	r := s.query(e.Query, context{s, s.ctes})
	if width > 0 && len(r.columns) != width {
		s.fail(e.Span, "the subquery has %d columns, but must have %d", len(r.columns), width)
	}
	return r
}

// host returns the node that a subquery joins, given the terms that it is compared with.
func (s *scope) host(at syntax.Span, sub plan.Node, operands ...*fn.Term) *plan.Node {
	if s.sides == nil {
		return &s.node
	}
	for i, other := range [...]plan.Node{s.sides[1], s.sides[0]} {
		if s.outerColumns(sub, other) == nil && !reads(other.Schema(), operands...) {
			return &s.sides[i]
		}
	}
	s.refuse(at, "in the ON of an outer, semi or anti join, a subquery that reads both sides")
	return nil
}

// mark returns whether each row of host has a match.
func (l *lowerer) mark(host *plan.Node, sub plan.Node, conditions []*fn.Term) *fn.Term {
	found := l.newField("#found", dtype.Bool)
	*host = l.join(*host, sub, plan.JoinSpec{Kind: plan.Mark, Mark: found.Name}, conditions...)
	return fn.Column(found)
}

func (s *scope) exists(e *syntax.Expr) *fn.Term {
	sub := s.subquery(e, 0).node
	host := s.host(e.Span, sub)
	if s.outerColumns(sub, *host) == nil {
		sub = plan.NewSlice(sub, 0, 1)
	}
	sub, conditions := s.correlate(sub, *host)
	return s.mark(host, sub, conditions)
}

func (s *scope) scalar(e *syntax.Expr) *fn.Term {
	sub := s.subquery(e, 1)
	value := sub.columns[0].term.Strong()
	one, ok := sub.node.(*plan.Aggregate)
	if !ok || len(one.Keys) > 0 {
		var g aggregation
		first, size := g.add(s.lowerer, e.Span, agg.First, value), g.add(s.lowerer, e.Span, agg.Size)
		tooMany := syntax.ErrorAt(s.text, e.Span, errTooManyRows).Error()
		value, one = when(call(rows.Require, call(fn.Not, call(fn.Gt, size, integer(1))), words(tooMany)), first), g.over(s.lowerer, sub.node, nil)
	}
	host := s.host(e.Span, one)
	if s.outerColumns(one, *host) == nil {
		*host = s.join(*host, one, plan.JoinSpec{})
		return value
	}
	groups, conditions, ok := s.pull(one.Input(), *host)
	if ok {
		groups, conditions, ok = s.pullAggregate(one, groups, conditions, *host)
	}
	if !ok {
		groups, conditions = s.forEachValue(one, *host)
	}
	*host = s.join(*host, groups, plan.JoinSpec{Kind: plan.Left}, conditions...)
	return orEmpty(one.Aggregates, []*fn.Term{value})[0]
}

var opposites = map[string]string{"=": "<>", "<>": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}

// quantified lowers IN, ANY and ALL. It returns the rows where some comparison gives the decisive answer,
// true for ANY and false for ALL, and if asked those where one is null.
func (s *scope) quantified(e *syntax.Expr, findNulls bool) (decided, unknown *fn.Term) {
	op, operands := e.Text, s.row(e.Args[0])
	switch e.Kind {
	case syntax.In:
		op = "="
	case syntax.All:
		op = opposites[op]
	}
	sub := s.stored(s.subquery(e, len(operands)))
	host := s.host(e.Span, sub.node, operands...)
	compared := s.compareRows(e.Span, op, operands, sub.terms())
	simple := len(operands) == 1 && s.outerColumns(sub.node, *host) == nil
	node, conditions := s.correlate(sub.node, *host)
	if op == "=" || !simple {
		decided = s.mark(host, node, conjuncts(s.holds(compared, true), slices.Clip(conditions)))
	}
	if !simple && findNulls {
		return decided, s.markNull(host, node, append(slices.Clip(conditions), call(fn.IsNA, compared)), operands, sub.terms())
	} else if decided != nil && !findNulls {
		return decided, nil
	}
	// One row that sums the subquery up then stands for all of them.
	var g aggregation
	of := func(f *agg.Func, args ...*fn.Term) *fn.Term {
		return g.add(s.lowerer, e.Span, f, args...)
	}
	x, y := operands[0], ordered(sub.columns[0].term)
	if x.Type != y.Type && x.Value == nil { // they compare as text, whatever order a category has
		y = fn.AsText(y)
	}
	if decided == nil {
		decided = call(fn.Or, s.holds(s.compare(e.Span, op, x, of(agg.Min, y)), true), s.holds(s.compare(e.Span, op, x, of(agg.Max, y)), true))
	}
	size := of(agg.Size)
	unknown = call(fn.Or, call(fn.Lt, of(agg.Count, y), size), call(fn.And, call(fn.IsNA, x), call(fn.Gt, size, integer(0))))
	*host = s.join(*host, g.over(s.lowerer, node, nil), plan.JoinSpec{})
	return decided, unknown
}

// markNull is mark for conditions that need a null among the operands or the subquery's values. It tries no other pairs.
func (l *lowerer) markNull(host *plan.Node, sub plan.Node, conditions, operands, values []*fn.Term) *fn.Term {
	inValues := l.mark(host, filter(sub, anyNull(values)), conditions)
	sub, flag := l.store(sub, []*fn.Term{boolean(true)})
	inOperands := l.mark(host, sub, append(slices.Clip(conditions), call(fn.Eq, anyNull(operands), fn.Column(flag[0]))))
	return call(fn.Or, inValues, inOperands)
}

func anyNull(terms []*fn.Term) *fn.Term {
	tests := make([]*fn.Term, len(terms))
	for i, t := range terms {
		tests[i] = call(fn.IsNA, t).Strong()
	}
	return anyOf(tests)
}

// quantifiedValue is the true, false or null of IN, ANY and ALL.
func (s *scope) quantifiedValue(e *syntax.Expr) *fn.Term {
	decided, unknown := s.quantified(e, true)
	answer := boolean(e.Kind != syntax.All)
	return call(fn.When, decided, answer, when(call(fn.Not, unknown), call(fn.Not, answer)))
}

// quantifiedIs is true where IN, ANY or ALL has an answer, and else false.
func (s *scope) quantifiedIs(e *syntax.Expr, answer bool) *fn.Term {
	decisive := answer == (e.Kind != syntax.All)
	decided, unknown := s.quantified(e, !decisive)
	if decisive {
		return decided
	}
	return call(fn.And, call(fn.Not, decided), call(fn.Not, unknown))
}
