package syntax

// How tightly operators bind.
const (
	disjunction = iota + 1
	conjunction
	negation
	test
	comparison
	membership
	concatenation
	sum
	product
	sign
)

var levels = map[string]int{
	"OR": disjunction, "AND": conjunction, "IS": test,
	"=": comparison, "==": comparison, "<>": comparison, "!=": comparison, "<": comparison, "<=": comparison, ">": comparison, ">=": comparison, "<=>": comparison,
	"NOT": membership, "IN": membership, "BETWEEN": membership, "LIKE": membership, "ILIKE": membership, "RLIKE": membership, "REGEXP": membership,
	"||": concatenation, "+": sum, "-": sum, "*": product, "/": product, "%": product, "DIV": product,
}

var synonyms = map[string]string{"==": "=", "!=": "<>", "REGEXP": "RLIKE"}

// made completes an expression that starts at a byte and ends with the last token passed.
func (p *parser) made(at int, e Expr) *Expr {
	e.Span = p.since(at)
	if e.Query != nil {
		e.height = e.Query.height + 1
	}
	for _, part := range e.Parts() {
		e.height = max(e.height, part.height+1)
	}
	p.checkChain(e.height, e.Span)
	return &e
}

func (p *parser) operator(at int, name string, args ...*Expr) *Expr {
	return p.made(at, Expr{Kind: Operator, Text: name, Args: args})
}

func (p *parser) negatedIf(negated bool, e *Expr) *Expr {
	if negated {
		return p.operator(e.At, "NOT", e)
	}
	return e
}

func (p *parser) expr() *Expr { return p.above(0) }

// above parses an expression whose operators bind more tightly than a level.
func (p *parser) above(floor int) *Expr {
	p.enter()
	defer p.leave()
	at := p.At
	left := p.prefixed()
	for p.kind == word || p.kind == symbol {
		level := levels[p.text]
		if level <= floor {
			break
		}
		negated := p.take("NOT")
		if negated && (levels[p.text] != membership || p.kind != word || p.is("NOT")) {
			p.unexpected("IN, BETWEEN or LIKE")
		}
		name := p.next().text
		if synonyms[name] != "" {
			name = synonyms[name]
		}
		switch level {
		case test:
			left = p.test(at, left)
		case membership:
			left = p.negatedIf(negated, p.membership(at, name, left))
		case comparison:
			if left = p.comparison(at, name, left); p.kind == symbol && levels[p.text] == comparison {
				p.fail(p.Span, "comparisons do not chain; use AND, BETWEEN or parentheses")
			}
		default:
			left = p.operator(at, name, left, p.above(level))
		}
	}
	return left
}

func (p *parser) prefixed() *Expr {
	switch at := p.At; {
	case p.take("NOT"):
		return p.operator(at, "NOT", p.above(negation))
	case p.is("-") && p.peek().kind == number && !scan(p.source, p.peek().End).is("::"):
		p.next() // as one literal, since the least integer has no opposite
		return p.made(at, Expr{Kind: Number, Text: "-" + p.next().text})
	case p.is("-", "+"):
		return p.operator(at, p.next().text, p.above(sign))
	}
	return p.suffixed()
}

func (p *parser) suffixed() *Expr {
	at := p.At
	e := p.primary()
	for {
		switch {
		case p.take("::"):
			e = p.made(at, Expr{Kind: Cast, Text: "cast", Args: []*Expr{e}, Type: p.typeName()})
		case p.take("."):
			e = p.made(at, Expr{Kind: Field, Args: []*Expr{e}, Path: []Name{p.anyName()}})
		case p.take("["):
			index := p.expr()
			if p.is(":") || p.kind == parameter {
				p.refuse(p.Span, "a slice in brackets")
			}
			p.expect("]")
			e = p.operator(at, "[]", e, index)
		case p.take("AT", "TIME", "ZONE"):
			e = p.operator(at, "AT TIME ZONE", e, p.primary())
		default:
			return e
		}
	}
}

// test parses what follows IS.
func (p *parser) test(at int, left *Expr) *Expr {
	negated := p.take("NOT")
	switch {
	case p.take("NULL"), p.take("UNKNOWN"):
		return p.negatedIf(negated, p.operator(at, "IS NULL", left))
	case p.is("TRUE", "FALSE"):
		return p.negatedIf(negated, p.operator(at, "IS "+p.next().text, left))
	case !p.take("DISTINCT", "FROM"):
		p.unexpected("NULL, TRUE, FALSE or DISTINCT FROM")
	}
	return p.negatedIf(!negated, p.operator(at, "<=>", left, p.above(test)))
}

func (p *parser) comparison(at int, name string, left *Expr) *Expr {
	kind := Any
	if p.is("ALL") {
		kind = All
	}
	if name == "<=>" || !p.take("ANY", "(") && !p.take("SOME", "(") && !p.take("ALL", "(") {
		return p.operator(at, name, left, p.above(comparison))
	}
	return p.made(at, Expr{Kind: kind, Text: name, Args: []*Expr{left}, Query: p.subquery()})
}

// subquery parses a query and the parenthesis that closes it.
func (p *parser) subquery() *Query {
	q := p.query()
	p.expect(")")
	return q
}

func (p *parser) membership(at int, name string, left *Expr) *Expr {
	switch name {
	case "IN":
		if !p.is("(") {
			p.unexpected("(")
		}
		if p.take("(", ")") {
			return p.operator(at, name, left)
		}
		list := p.parenthesized()
		if list.Kind == Scalar {
			return p.made(at, Expr{Kind: In, Args: []*Expr{left}, Query: list.Query})
		}
		return p.operator(at, name, append([]*Expr{left}, list.Args...)...)
	case "BETWEEN":
		if p.is("SYMMETRIC") && !p.peek().is("AND") {
			p.refuse(p.Span, "BETWEEN SYMMETRIC")
		}
		low := p.above(membership)
		p.expect("AND")
		return p.operator(at, name, left, low, p.above(membership))
	}
	if p.is("ANY", "SOME", "ALL") && p.peek().is("(") {
		p.refuse(p.Span, name+" "+p.text)
	}
	args := []*Expr{left, p.above(membership)}
	if name != "RLIKE" && p.take("ESCAPE") {
		args = append(args, p.above(membership))
	}
	return p.operator(at, name, args...)
}

// parenthesized returns a subquery, or else a row of one or more values.
func (p *parser) parenthesized() *Expr {
	at := p.next().At
	if p.atQuery() {
		return p.made(at, Expr{Kind: Scalar, Query: p.subquery()})
	}
	values := commas(p, p.expr)
	if len(values) == 1 && values[0].Kind == Scalar && !p.is("AS") {
		q := p.queryFrom(values[0].Query) // the inner parentheses may hold only its first operand
		p.expect(")")
		return p.made(at, Expr{Kind: Scalar, Query: q})
	}
	p.expect(")")
	return p.made(at, Expr{Kind: Row, Args: values})
}
