package syntax

import (
	"strconv"
	"strings"
)

func (p *parser) primary() *Expr {
	at := p.At
	switch {
	case p.kind == number:
		return p.made(at, Expr{Kind: Number, Text: p.next().text})
	case p.kind == quotedText:
		return p.made(at, Expr{Kind: String, Text: p.next().text})
	case p.kind == parameter:
		return p.parameter()
	case p.is("("):
		e := p.parenthesized()
		if e.Kind == Row && len(e.Args) == 1 {
			return e.Args[0]
		}
		return e
	case p.take("NULL"):
		return p.made(at, Expr{Kind: Null})
	case p.is("TRUE", "FALSE"):
		return p.made(at, Expr{Kind: Bool, Text: p.next().text})
	case p.take("CASE"):
		return p.cases(at)
	case !p.atName():
		p.unexpected("an expression")
	}
	if p.kind == word {
		if e := p.keyworded(); e != nil {
			return e
		}
	}
	path := []Name{p.name()}
	for p.is(".") && !p.peek().is("*") {
		p.next()
		path = append(path, p.anyName())
		p.checkChain(len(path), p.Span)
	}
	return p.made(at, Expr{Kind: Column, Path: path})
}

// keyworded parses what starts with a word that is no column here, or returns nil.
func (p *parser) keyworded() *Expr {
	switch at, after := p.At, p.peek(); {
	case p.is("INTERVAL") && (after.kind == quotedText || after.kind == number || after.kind == parameter || after.is("(") || p.atSignedAmount()):
		p.next()
		return p.interval(at)
	case p.take("EXISTS", "("):
		return p.made(at, Expr{Kind: Exists, Query: p.subquery()})
	case p.is("CAST", "TRY_CAST") && after.is("("):
		e := Expr{Kind: Cast, Text: strings.ToLower(p.next().text)}
		p.next()
		e.Args = []*Expr{p.expr()}
		p.expect("AS")
		e.Type = p.typeName()
		p.expect(")")
		return p.made(at, e)
	case after.is("("):
		return p.call()
	case p.is("ARRAY") && after.is("["):
		p.refuse(p.Span, unsupported["["])
	case p.is("DATE", "TIME", "TIMESTAMP", "TIMESTAMPTZ", "TIMESTAMP_NTZ", "DECIMAL") && after.kind == quotedText, p.is("TIMESTAMP") && p.atZone():
		to := p.typeName()
		return p.made(at, Expr{Kind: Cast, Text: "cast", Type: to, Args: []*Expr{p.primary()}})
	case after.kind == quotedText && after.At == p.End:
		p.refuse(Span{at, after.End}, "a text literal with a prefix")
	case p.is("CURRENT_DATE", "CURRENT_TIMESTAMP"):
		return p.made(at, Expr{Kind: Call, Text: strings.ToLower(p.next().text)})
	}
	return nil
}

// ahead returns the nth token after the one at hand.
func (p *parser) ahead(n int) token {
	t := p.token
	for range n {
		t = scan(p.source, t.End)
	}
	return t
}

func (p *parser) atSignedAmount() bool { return p.peek().is("-", "+") && p.ahead(3).unit() != "" }
func (p *parser) atZone() bool         { return p.peek().is("WITH", "WITHOUT") && p.ahead(2).is("TIME") }

func (t token) unit() string {
	if t.kind != word {
		return ""
	}
	return units[t.text]
}

func (p *parser) parameter() *Expr {
	t := p.next()
	position, err := strconv.Atoi(t.text)
	switch {
	case t.text == "":
		p.plain, position = true, p.positions+1
	case err != nil:
		return p.made(t.At, Expr{Kind: Parameter, Text: t.text})
	case position < 1:
		p.fail(t.Span, "parameters count from 1")
	default:
		p.numbered = true
	}
	if p.positions = max(p.positions, position); p.plain && p.numbered {
		p.fail(t.Span, "use either ? or numbered parameters, not both")
	}
	return p.made(t.At, Expr{Kind: Parameter, Text: strconv.Itoa(position)})
}

func (p *parser) cases(at int) *Expr {
	var subject *Expr
	if !p.is("WHEN") {
		subject = p.expr()
	}
	var args []*Expr
	for p.expect("WHEN"); args == nil || p.take("WHEN"); {
		condition := p.expr()
		if subject != nil {
			condition = p.operator(condition.At, "=", subject, condition)
		}
		p.expect("THEN")
		args = append(args, condition, p.expr())
		p.checkChain(len(args)/2, p.Span)
	}
	rest := &Expr{Span: p.Span, Kind: Null}
	if p.take("ELSE") {
		rest = p.expr()
	}
	p.expect("END")
	return p.made(at, Expr{Kind: Case, Args: append(args, rest)})
}

// interval returns an amount of one unit, or the sum of several.
func (p *parser) interval(at int) (total *Expr) {
	add := func(amount *Expr, unit string) {
		part := p.made(at, Expr{Kind: Interval, Text: unit, Args: []*Expr{amount}})
		if total != nil {
			part = p.operator(at, "+", total, part)
		}
		total = part
	}
	if p.kind == quotedText && p.peek().unit() == "" {
		t := p.next()
		words := strings.Fields(t.text)
		for ; len(words) >= 2 && units[strings.ToUpper(words[1])] != ""; words = words[2:] {
			add(&Expr{Span: t.Span, Kind: String, Text: words[0]}, units[strings.ToUpper(words[1])])
		}
		if total == nil || len(words) > 0 {
			p.fail(t.Span, "an interval is numbers with units, such as '1 day 12 hours'")
		}
		return total
	}
	p.enter()
	defer p.leave()
	for total == nil || (p.kind == number || p.kind == quotedText) && p.peek().unit() != "" {
		amount := p.prefixed()
		if p.unit() == "" {
			p.unexpected("a unit such as DAY")
		}
		add(amount, p.next().unit())
	}
	if p.is("TO") {
		p.refuse(p.Span, "an interval with TO")
	}
	return total
}

func (p *parser) typeName() *Type {
	if p.kind != word {
		p.unexpected("a type")
	}
	at, name := p.At, strings.ToLower(p.text)
	p.next()
	_ = name == "double" && p.take("PRECISION") || name == "character" && p.take("VARYING")
	t := &Type{}
	if p.is("(") && p.peek().kind == number {
		t.Numbers = enclosed(p, func() int {
			n, err := strconv.Atoi(p.text)
			if p.kind != number || err != nil {
				p.unexpected("a whole number")
			}
			p.next()
			return n
		})
	}
	if name == "timestamp" && !p.take("WITHOUT", "TIME", "ZONE") && p.take("WITH", "TIME", "ZONE") {
		name = "timestamptz"
	}
	if t.Name = (Name{p.since(at), name}); name == "array" || name == "struct" || name == "map" || p.is("[") {
		p.refuse(t.Span, "a cast to a nested type")
	}
	return t
}
