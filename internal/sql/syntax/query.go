package syntax

import (
	"slices"
	"strings"
)

func (p *parser) atQuery() bool { return p.startsQuery(p.source) }

// startsQuery takes VALUES for a keyword only before a parenthesis or a literal, since columns are often called so.
func (t token) startsQuery(source string) bool {
	if t.is("VALUES") {
		after := scan(source, t.End)
		return after.is("(") || after.kind == number || after.kind == quotedText
	}
	return t.is("SELECT", "WITH")
}

func (p *parser) query() *Query { return p.queryFrom(nil) }

// queryFrom parses a query whose first operand, unless nil, has been parsed.
func (p *parser) queryFrom(first Body) *Query {
	p.enter()
	defer p.leave()
	q, around := &Query{Span: p.Span}, p.tallest
	if first == nil {
		p.tallest = 0
	}
	defer func() { q.height, p.tallest = p.tallest, max(around, p.tallest) }()
	if first == nil && p.take("WITH") {
		if p.is("RECURSIVE") && !p.peek().is("AS", "(") {
			p.refuse(p.Span, "WITH RECURSIVE")
		}
		q.With = commas(p, p.cte)
		p.checkChain(len(q.With), q.Span)
	}
	q.Body = p.setOperations(p.intersections(first), func() Body { return p.intersections(nil) }, "UNION", "EXCEPT", "MINUS")
	q.Order = p.orderBy()
	limited := p.limit(q)
	if p.take("OFFSET") {
		q.Offset = p.expr()
		_ = p.take("ROW") || p.take("ROWS")
	}
	if !limited {
		p.limit(q)
	}
	return q
}

func (p *parser) cte() CTE {
	c := CTE{Alias: p.withColumns(p.name())}
	p.expect("AS")
	_ = p.take("MATERIALIZED") || p.take("NOT", "MATERIALIZED") // hints that change no answer
	p.expect("(")
	c.Query = p.query()
	p.expect(")")
	return c
}

func (p *parser) limit(q *Query) bool {
	switch {
	case p.take("LIMIT", "ALL"):
	case p.take("LIMIT"):
		if q.Limit = p.expr(); p.is(",") {
			p.refuse(p.Span, "LIMIT with two numbers (use OFFSET)")
		}
	case p.take("FETCH", "FIRST"), p.take("FETCH", "NEXT"):
		if q.Limit = (&Expr{Span: p.Span, Kind: Number, Text: "1"}); !p.is("ROW", "ROWS") {
			q.Limit = p.expr()
		}
		if !p.take("ROW") {
			p.expect("ROWS")
		}
		p.take("WITH")
		p.expect("ONLY")
	default:
		return false
	}
	return true
}

func (p *parser) intersections(first Body) Body {
	if first == nil {
		first = p.operand()
	}
	return p.setOperations(first, p.operand, "INTERSECT")
}

func (p *parser) setOperations(left Body, operand func() Body, operators ...string) Body {
	var run *SetOperation
	for length := 1; p.is(operators...); length++ {
		t := p.next()
		if t.text == "MINUS" {
			t.text = "EXCEPT"
		}
		all := p.take("ALL")
		if !all {
			p.take("DISTINCT")
		}
		if p.is("BY", "CORRESPONDING") {
			p.refuse(p.Span, "matching the columns of "+t.text+" by name")
		}
		if p.checkChain(length, t.Span); run == nil || run.Operator != t.text || run.All != all {
			run = &SetOperation{t.Span, t.text, all, []Body{left}}
		}
		run.Inputs, left = append(run.Inputs, operand()), run
	}
	return left
}

func (p *parser) operand() Body {
	switch {
	case p.take("("):
		q := p.query()
		p.expect(")")
		return q
	case p.take("VALUES"):
		return &Values{commas(p, p.expr)}
	case p.is("FROM"):
		p.refuse(p.Span, "FROM before SELECT")
	}
	return p.selection()
}

func (p *parser) selection() *Select {
	s := &Select{Span: p.Span}
	p.expect("SELECT")
	if s.Distinct = p.take("DISTINCT"); !s.Distinct {
		p.take("ALL")
	} else if p.is("ON") {
		p.refuse(p.Span, "DISTINCT ON")
	}
	s.Items = commas(p, p.item)
	if p.take("FROM") {
		around := p.tables
		p.tables = 0
		s.From = p.from()
		p.tables = around
	}
	s.Where = p.clause("WHERE")
	if p.take("GROUP") {
		if p.expect("BY"); p.take("ALL") {
			s.GroupByAll = true
		} else {
			s.GroupBy = p.groupBy()
		}
	}
	s.Having = p.clause("HAVING")
	s.Qualify = p.clause("QUALIFY")
	if p.take("WINDOW") {
		defined := map[string]bool{}
		s.Windows = commas(p, func() NamedWindow {
			name := p.name()
			if defined[strings.ToUpper(name.Text)] {
				p.fail(name.Span, "WINDOW has this name twice")
			}
			defined[strings.ToUpper(name.Text)] = true
			p.expect("AS")
			return NamedWindow{name, p.window()}
		})
	}
	if s.Qualify == nil {
		s.Qualify = p.clause("QUALIFY")
	}
	return s
}

func (p *parser) clause(keyword string) *Expr {
	if p.take(keyword) {
		return p.expr()
	}
	return nil
}

func (p *parser) item() Item {
	item := Item{Expr: p.argument()}
	switch {
	case item.Kind != Star:
		if amount := p.previous[0]; p.unit() != "" && amount.kind == number && item.Kind == Operator && levels[item.Text] == sum {
			p.fail(Span{amount.At, p.End}, "a length of time needs INTERVAL before it, and an alias that is a unit needs AS")
		}
		item.Alias = p.alias()
	case p.is("EXCEPT", "EXCLUDE") && p.peek().is("(") && !scan(p.source, p.peek().End).startsQuery(p.source):
		p.next()
		item.Except = enclosed(p, p.name)
	case p.take("EXCLUDE"):
		item.Except = []Name{p.name()}
	case p.is("REPLACE", "RENAME"):
		p.refuse(p.Span, "* "+p.text)
	}
	return item
}

func (p *parser) orderBy() []SortKey {
	if !p.take("ORDER") {
		return nil
	}
	if p.expect("BY"); p.take("ALL") {
		return []SortKey{p.direction(&Expr{Span: p.previous[0].Span, Kind: Star})}
	}
	return commas(p, func() SortKey { return p.direction(p.expr()) })
}

func (p *parser) direction(e *Expr) SortKey {
	key := SortKey{Expr: e, Descending: p.take("DESC")}
	if !key.Descending {
		p.take("ASC")
	}
	if p.take("NULLS") {
		if key.NullsFirst = p.take("FIRST"); !key.NullsFirst {
			p.expect("LAST")
		}
	}
	return key
}

// groupBy returns the product of its elements' grouping sets.
func (p *parser) groupBy() [][]*Expr {
	at, sets := p.Span, [][]*Expr{nil}
	for _, element := range commas(p, p.groupingSets) {
		p.checkSets(len(sets)*len(element), at)
		var product [][]*Expr
		for _, before := range sets {
			for i, more := range element {
				if i < len(element)-1 {
					product = append(product, slices.Concat(before, more))
				} else {
					product = append(product, append(before, more...))
				}
			}
		}
		sets = product
	}
	if len(sets) == 1 && (p.take("WITH", "ROLLUP") || p.take("WITH", "CUBE")) {
		return p.subsets(p.previous[0], slices.Collect(slices.Chunk(sets[0], 1)))
	}
	return sets
}

func (p *parser) checkSets(n int, at Span) {
	if n > MaxGroupingSets {
		p.fail(at, "GROUP BY has more than %d grouping sets", MaxGroupingSets)
	}
}

func (p *parser) groupingSets() (sets [][]*Expr) {
	p.enter()
	defer p.leave()
	switch at := p.Span; {
	case p.is("ROLLUP", "CUBE") && p.peek().is("("):
		return p.subsets(p.next(), enclosed(p, p.keys))
	case p.take("GROUPING", "SETS", "("):
		for first := true; first || p.take(","); first = false {
			sets = append(sets, p.groupingSets()...)
			p.checkSets(len(sets), at)
		}
		p.expect(")")
		return sets
	}
	return [][]*Expr{p.keys()}
}

// keys returns one key, or those in parentheses.
func (p *parser) keys() []*Expr {
	if p.take("(", ")") {
		return nil
	}
	e := p.expr()
	if e.Kind == Row {
		return e.Args
	}
	return []*Expr{e}
}

// subsets returns the grouping sets of a ROLLUP or CUBE, the fullest first.
func (p *parser) subsets(keyword token, parts [][]*Expr) [][]*Expr {
	sets := [][]*Expr{nil}
	for _, part := range parts {
		extended := sets
		if keyword.text == "ROLLUP" {
			extended = sets[len(sets)-1:]
		}
		for _, set := range extended {
			sets = append(sets, slices.Concat(set, part))
		}
		p.checkSets(len(sets), keyword.Span)
	}
	slices.Reverse(sets)
	return sets
}
