package syntax

func (p *parser) from() Table {
	left := p.joins(p.tableOrSource())
	for p.is(",") {
		left = &Join{Span: p.next().Span, Left: left, Right: p.joins(p.tableOrSource())}
	}
	return left
}

func (p *parser) joins(left Table) Table {
	for p.is("JOIN", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "NATURAL", "SEMI", "ANTI") {
		j := &Join{Span: p.Span, Left: left}
		j.Natural = p.take("NATURAL")
		cross := !j.Natural && p.take("CROSS")
		if !cross {
			j.Kind = p.joinKind()
		}
		p.expect("JOIN")
		j.Span = p.since(j.At)
		switch j.Right = p.tableOrSource(); {
		case cross || j.Natural:
		case p.take("USING"):
			j.Using = enclosed(p, p.name)
		case p.take("ON"):
			j.On = p.expr()
		default:
			p.unexpected("ON or USING (for all pairs, use CROSS JOIN)")
		}
		left = j
	}
	return left
}

func (p *parser) joinKind() (kind JoinKind) {
	switch {
	case p.take("SEMI"), p.take("LEFT", "SEMI"):
		return Semi
	case p.take("ANTI"), p.take("LEFT", "ANTI"):
		return Anti
	case p.take("RIGHT", "SEMI"), p.take("RIGHT", "ANTI"):
		p.refuse(p.since(p.previous[1].At), "RIGHT "+p.previous[0].text+" JOIN")
	case p.take("LEFT"):
		kind = Left
	case p.take("RIGHT"):
		kind = Right
	case p.take("FULL"):
		kind = Full
	default:
		p.take("INNER")
		return Inner
	}
	p.take("OUTER")
	return kind
}

// tableOrSource parses what a join takes on either side: a source, or joins in parentheses.
func (p *parser) tableOrSource() Table {
	p.enter()
	defer p.leave()
	if p.tables++; p.tables > MaxTables {
		p.fail(p.Span, "FROM has more than %d tables", MaxTables)
	}
	s := &Source{Lateral: p.take("LATERAL")}
	s.Name.Span = p.Span
	switch {
	case p.kind == quotedText:
		s.Name.Text, s.IsFile = p.next().text, true
	case p.atQuery() && p.is("VALUES"):
		s.Query = &Query{Span: p.Span, Body: p.operand()}
	case p.take("("):
		if p.atQuery() {
			s.Query = p.query()
		} else {
			inner := p.from()
			source, ok := inner.(*Source)
			if !ok || source.Query == nil || source.Alias.Given() {
				if p.expect(")"); p.alias().Given() {
					p.refuse(p.previous[0].Span, "an alias for tables in parentheses")
				}
				return inner
			}
			s.Query = p.queryFrom(source.Query)
		}
		p.expect(")")
	case !p.atName():
		p.unexpected("a table, a file in single quotes or a subquery")
	case p.kind == word && p.peek().is("("):
		s.Call = p.call()
		s.Name.Text = s.Call.Text
	default:
		if s.Name = p.name(); p.is(".", "/") {
			p.fail(Span{s.Name.At, p.peek().End}, "a table's name has one part; a file's path needs single quotes")
		}
	}
	s.Alias = p.withColumns(p.alias())
	return s
}
