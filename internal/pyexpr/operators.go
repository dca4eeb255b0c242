package pyexpr

import (
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
)

var operators = map[string]func(expr.Expr, any) expr.Expr{
	"+": expr.Expr.Add, "-": expr.Expr.Sub, "*": expr.Expr.Mul, "/": expr.Expr.Div, "//": expr.Expr.FloorDiv, "%": expr.Expr.Mod, "**": expr.Expr.Pow,
	"==": expr.Expr.Eq, "!=": expr.Expr.Ne, "<": expr.Expr.Lt, "<=": expr.Expr.Le, ">": expr.Expr.Gt, ">=": expr.Expr.Ge,
	"and": expr.Expr.And, "&": expr.Expr.And, "or": expr.Expr.Or, "|": expr.Expr.Or,
}

// column returns a value as an expression.
func (p *parser) column(v value) expr.Expr {
	switch v.(type) {
	case expr.Str, expr.Dt:
		v = p.fail(p.peek(), "str and dt need a dot and a name after them")
	}
	if isList(v) {
		v = p.fail(p.peek(), "a list can stand only beside in, == or !=, or in isin")
	}
	return expr.Lit(v)
}

func isList(v value) bool {
	_, isBytes := v.([]byte)
	kind := reflect.ValueOf(v).Kind()
	return kind == reflect.Slice && !isBytes || kind == reflect.Array || kind == reflect.Map
}

func isColumn(v value) bool {
	switch v.(type) {
	case expr.Expr, interface{ Expr() expr.Expr }:
		return true
	}
	return false
}

func (p *parser) operate(operator token, left, right value) expr.Expr {
	return operators[operator.text](p.column(left), p.column(right))
}

// compare takes == with a list for in. A column is searched for constants on whichever side it stands.
func (p *parser) compare(operator token, left, right value) expr.Expr {
	if !operator.is("in", "not") && (!operator.is("==", "!=") || !isList(left) && !isList(right)) {
		return p.operate(operator, left, right)
	}
	if !isColumn(left) && isColumn(right) {
		left, right = right, left
	}
	found := p.column(left).IsIn(right)
	if operator.is("not", "!=") {
		return found.Not()
	}
	return found
}

// negated keeps a number a Go value, so that it can stand in a list or be an argument.
func (p *parser) negated(v value) value {
	switch n := v.(type) {
	case int64:
		if n != math.MinInt64 {
			return -n
		}
	case uint64:
		if n == 1<<63 {
			return int64(math.MinInt64)
		}
	case float64:
		return -n
	}
	return p.column(v).Neg()
}

// inverted is ~, which turns the bits of an integer.
func inverted(e expr.Expr) expr.Expr {
	return expr.Expr(ast.Computed(func(s ast.Scope, args []*fn.Term) (*fn.Term, error) {
		x := expr.Expr(ast.Bound("", args[0]))
		if args[0].Type.IsSigned() {
			return ast.Expr(expr.Lit(-1).Sub(x)).Bind(s)
		}
		return ast.Expr(x.Not()).Bind(s)
	}, ast.Expr(e)))
}

// resolved returns a column or index level, or else what pandas means by that name.
func (p *parser) resolved(t token, name string) value {
	if name == "inf" || name == "Inf" {
		return math.Inf(1)
	}
	level, err := strconv.Atoi(strings.TrimPrefix(name, "ilevel_"))
	isLevel := name == "index" || err == nil && strings.HasPrefix(name, "ilevel_")
	source := &parser{source: p.source}
	return expr.Expr(ast.Computed(func(s ast.Scope, _ []*fn.Term) (*fn.Term, error) {
		term, err := s.Column(name)
		if err != nil && isLevel {
			term, err = ast.Label(level).Bind(s)
		}
		if err != nil {
			return nil, source.errorAt(t, err)
		}
		return term, nil
	}).Alias(name))
}
