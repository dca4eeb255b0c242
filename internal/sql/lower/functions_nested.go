package lower

import (
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/nested"
	"github.com/quolldf/quoll/internal/sql/syntax"
)

func nestedFunctions() map[string]function {
	return map[string]function{
		"array":                       {1, many, func(c site) *fn.Term { return c.do(nested.ListOf, c.unified(c.Span, c.name, c.args)...) }},
		"named_struct":                {2, many, namedStruct},
		"get":                         {2, 2, element},
		"element_at":                  {2, 2, func(c site) *fn.Term { return c.do(nested.Get, c.list(), c.fromOne(c.whole(1))) }},
		"size cardinality array_size": {1, 1, func(c site) *fn.Term { return c.do(nested.Len, c.list()) }},
		"array_contains":              {2, 2, func(c site) *fn.Term { return known(c.do(nested.Contains, c.list(), c.args[1]), c.args[1]) }},
	}
}

func namedStruct(c site) *fn.Term {
	if len(c.args)%2 != 0 {
		c.fail(c.Span, "named_struct takes names and values in pairs")
	}
	var names []string
	var values []*fn.Term
	for i := 0; i < len(c.args); i += 2 {
		names, values = append(names, c.constantText(c.Args[i].Span, "a field's name", c.args[i])), append(values, c.args[i+1])
	}
	t, err := nested.StructOf(names, values)
	c.check(c.Span, err)
	return t
}

// element is a struct's field, or a list's value counted from 0.
func element(c site) *fn.Term {
	if c.args[0].Type.IsStruct() && c.args[1].Type == dtype.String {
		return c.field(c.args[0], syntax.Name{Span: c.Args[1].Span, Text: c.constantText(c.Span, "a field's name", c.args[1])})
	}
	at := c.whole(1)
	return c.do(nested.Get, c.list(), when(call(fn.Ge, at, integer(0)), at))
}

func (c site) list() *fn.Term {
	c.need(0, c.args[0].Type.IsList(), "a list")
	return c.args[0]
}
