package pyexpr

import (
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/quolldf/quoll/expr"
)

// call has the arguments of a function or method, under the names of its parameters.
type call struct {
	*parser
	name  token
	given map[string]value
}

// method is a function or method with parameters, which are apart by spaces. One that ends in ? is optional.
type method[Receiver any] struct {
	parameters string
	make       func(Receiver, call) expr.Expr
}

// arguments reads the brackets after a name.
func (p *parser) arguments(name token, parameters string) call {
	c, names := call{p, name, map[string]value{}}, strings.Fields(strings.ReplaceAll(parameters, "?", ""))
	p.expect("(")
	for position := 0; p.err == nil && !p.accept(")"); position++ {
		at, keyword := p.peek(), ""
		if at.kind == word && p.tokens[1].is("=") {
			keyword, p.tokens, position = at.text, p.tokens[2:], len(names)
		} else if position < len(names) {
			keyword = names[position]
		}
		if _, twice := c.given[keyword]; twice || !slices.Contains(names, keyword) {
			p.fail(at, "%s does not take this argument; its parameters are (%s)", name.text, strings.Join(names, ", "))
		}
		if c.given[keyword] = p.expression(); !p.accept(",") {
			p.expect(")")
			break
		}
	}
	for parameter := range strings.FieldsSeq(parameters) {
		if _, ok := c.given[parameter]; !ok && !strings.HasSuffix(parameter, "?") {
			p.fail(name, "the argument %s is lacking", parameter)
		}
	}
	return c
}

// argument returns a constant argument, or fallback if it is left out or None.
func argument[T bool | string | int64 | float64](c call, parameter string, fallback T) T {
	given, to := reflect.ValueOf(c.given[parameter]), reflect.TypeFor[T]()
	switch {
	case !given.IsValid():
		return fallback
	case given.Kind() == to.Kind(), given.CanInt() && (to.Kind() == reflect.Int64 || to.Kind() == reflect.Float64):
		return given.Convert(to).Interface().(T)
	}
	c.fail(c.name, "the argument %s must be a constant of type %s", parameter, to)
	return fallback
}

func (c call) integer(parameter string, fallback int) int {
	return int(argument(c, parameter, int64(fallback)))
}

func (c call) text(parameter string) string { return argument(c, parameter, "") }

func (c call) expr(parameter string) expr.Expr { return c.column(c.given[parameter]) }

// invoke calls the method of a receiver that a token names.
func invoke[Receiver any](p *parser, receiver Receiver, name token, plain map[string]func(Receiver) expr.Expr, others map[string]method[Receiver]) value {
	if f, ok := plain[name.text]; ok {
		p.arguments(name, "")
		return f(receiver)
	} else if m, ok := others[name.text]; ok {
		return m.make(receiver, p.arguments(name, m.parameters))
	}
	return p.unknown(name, maps.Keys(plain), maps.Keys(others))
}

func (p *parser) unknown(name token, known ...iter.Seq[string]) value {
	var all []string
	for _, names := range known {
		all = slices.AppendSeq(all, names)
	}
	slices.Sort(all)
	return p.fail(name, "there is no support for this name (have %s)", strings.Join(all, ", "))
}

func (p *parser) function(name token) value {
	if f, ok := maths[name.text]; ok {
		return f(p.arguments(name, "x").expr("x"))
	}
	if name.text == "arctan2" {
		c := p.arguments(name, "y x")
		return c.expr("y").ArcTan2(c.expr("x"))
	}
	return p.unknown(name, maps.Keys(maths), slices.Values([]string{"arctan2"}))
}

func (p *parser) attribute(of value, name token) value {
	switch receiver := of.(type) {
	case expr.Str:
		return invoke(p, receiver, name, plainOfText, methodsOfText)
	case expr.Dt:
		if f, ok := fieldsOfTimes[name.text]; ok {
			return f(receiver)
		} else if !p.peek().is("(") {
			return p.unknown(name, maps.Keys(fieldsOfTimes))
		}
		return invoke(p, receiver, name, plainOfTimes, methodsOfTimes)
	}
	switch e := p.column(of); name.text {
	case "str":
		return e.Str()
	case "dt":
		return e.Dt()
	case "values":
		return e
	default:
		if f, ok := fieldsOfTimes[name.text]; ok { // as on an index of times
			return f(e.Dt())
		}
		return invoke(p, e, name, plainOfValues, methodsOfValues)
	}
}

// subscript reads str[position].
func (p *parser) subscript(bracket token, of value) value {
	s, ok := of.(expr.Str)
	if !ok {
		return p.fail(bracket, "there is no support for a subscript, other than of str")
	}
	c := call{p, bracket, map[string]value{"position": p.expression()}}
	if p.peek().is(":") {
		return p.fail(p.peek(), "there is no support for a slice in brackets; use str.slice")
	}
	p.expect("]")
	return s.Get(c.integer("position", 0))
}
