package syntax

import "strings"

// argument is an expression or a star.
func (p *parser) argument() *Expr {
	at := p.At
	if p.take("*") {
		return p.made(at, Expr{Kind: Star})
	}
	if !p.atName() || !p.peek().is(".") || !p.ahead(2).is("*") {
		return p.expr()
	}
	table := p.name()
	p.expect(".", "*")
	return p.made(at, Expr{Kind: Star, Path: []Name{table}})
}

func (p *parser) call() *Expr {
	at := p.At
	e := Expr{Kind: Call, Text: strings.ToLower(p.next().text)}
	var c Clauses
	if p.expect("("); !p.is(")") && !p.wordedArguments(&e) {
		if c.Distinct = p.take("DISTINCT"); !c.Distinct {
			p.take("ALL")
		}
		e.Args = commas(p, p.argument)
		c.IgnoreNulls = p.ignoresNulls()
		c.Order = p.orderBy()
	}
	p.expect(")")
	if c.Order == nil && p.take("WITHIN", "GROUP", "(") {
		if c.Order, c.Within = p.orderBy(), true; c.Order == nil {
			p.unexpected("ORDER BY")
		}
		p.expect(")")
	}
	if p.take("FILTER", "(") {
		p.expect("WHERE")
		c.Filter = p.expr()
		p.expect(")")
	}
	if p.is("IGNORE", "RESPECT") && (e.Text == "first" || e.Text == "last" || p.ahead(2).is("OVER")) { // or else they are an outer call's
		c.IgnoreNulls = p.ignoresNulls()
	}
	if p.take("OVER") {
		c.Over = p.window()
	}
	if c.Distinct || c.IgnoreNulls || c.Order != nil || c.Filter != nil || c.Over != nil {
		e.Clauses = &c
	}
	return p.made(at, e)
}

func (p *parser) ignoresNulls() bool {
	return !p.take("RESPECT", "NULLS") && p.take("IGNORE", "NULLS")
}

// wordedArguments parses the arguments of the functions that the standard spells with keywords, and reports whether e is one.
func (p *parser) wordedArguments(e *Expr) bool {
	switch e.Text {
	case "extract":
		field := &Expr{Span: p.Span, Kind: String, Text: p.text}
		if p.kind != word && p.kind != quotedText {
			p.unexpected("a field such as YEAR")
		}
		p.next()
		p.expect("FROM")
		e.Text, e.Args = "date_part", []*Expr{field, p.expr()}
	case "position":
		e.Args = []*Expr{p.above(membership)}
		p.more(e, "IN")
	case "substring", "substr":
		if e.Args = []*Expr{p.expr()}; p.is("FOR") {
			e.Args = append(e.Args, &Expr{Span: p.Span, Kind: Number, Text: "1"})
		}
		p.more(e, "FROM", "FOR")
	case "trim":
		p.trimArguments(e)
	default:
		return false
	}
	return true
}

// more adds the arguments that follow commas, or else each of some keywords.
func (p *parser) more(e *Expr, keywords ...string) {
	if p.take(",") {
		e.Args = append(e.Args, commas(p, p.expr)...)
		return
	}
	for _, keyword := range keywords {
		if p.take(keyword) {
			e.Args = append(e.Args, p.expr())
		}
	}
}

func (p *parser) trimArguments(e *Expr) {
	if p.is("BOTH", "LEADING", "TRAILING") && !p.peek().is(")", ",") {
		e.Text = map[string]string{"BOTH": "trim", "LEADING": "ltrim", "TRAILING": "rtrim"}[p.next().text]
	}
	if !p.is("FROM") {
		e.Args = commas(p, p.expr)
	}
	if p.take("FROM") {
		e.Args = append([]*Expr{p.expr()}, e.Args...)
	}
}

func (p *parser) window() *Window {
	w := &Window{}
	if !p.take("(") {
		w.Base = p.name()
		return w
	}
	if p.atName() && !p.is("PARTITION", "ROWS", "RANGE", "GROUPS") && p.peek().is(")", "ORDER", "ROWS", "RANGE") {
		w.Base = p.name()
	}
	if p.take("PARTITION") {
		p.expect("BY")
		w.Partition = commas(p, p.expr)
	}
	if w.Order = p.orderBy(); p.is("ROWS", "RANGE") {
		w.Frame = p.frame()
	}
	p.expect(")")
	return w
}

func (p *parser) frame() *Frame {
	at := p.At
	f := &Frame{Range: p.next().text == "RANGE"}
	between := p.take("BETWEEN")
	if f.Start = p.bound(); between {
		p.expect("AND")
		f.End = p.bound()
	}
	f.Span = p.since(at)
	if f.Start.Side > f.End.Side || f.Start == (Bound{Side: 1}) || f.End == (Bound{Side: -1}) {
		p.fail(f.Span, "the frame starts after it ends")
	}
	return f
}

func (p *parser) bound() (b Bound) {
	if p.take("CURRENT", "ROW") {
		return b
	}
	if !p.take("UNBOUNDED") {
		b.Offset = p.above(membership)
	}
	switch {
	case p.take("PRECEDING"):
		b.Side = -1
	case p.take("FOLLOWING"):
		b.Side = 1
	default:
		p.unexpected("PRECEDING or FOLLOWING")
	}
	return b
}
