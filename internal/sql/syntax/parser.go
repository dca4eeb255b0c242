package syntax

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/quolldf/quoll/internal/naming"
)

// Limits on a statement, past which it is refused at once.
const (
	// MaxDepth is how deeply parentheses, calls and subqueries may nest.
	MaxDepth = 200
	// MaxChain is how many operators or set operations may build on one another.
	MaxChain = 10_000
	// MaxTables is how many tables one FROM may join.
	MaxTables = 1000
	// MaxGroupingSets is how many sets a GROUP BY may stand for.
	MaxGroupingSets = 4096
)

// parser descends recursively, and never goes back. It reports a mistake by a panic that [Catch] ends.
type parser struct {
	source string
	token
	previous [2]token // the last one first
	depth    int
	// tallest is the greatest height among the expressions of the query at hand.
	tallest         int
	tables          int // of the FROM at hand
	positions       int
	numbered, plain bool // which kinds of positional parameter have been seen
}

// Parse returns the one statement in text. It may end in a semicolon.
func Parse(text string) (s *Statement, err error) {
	defer Catch(&err)
	p := &parser{source: text}
	p.next()
	s = p.statement()
	if s.Positions = p.positions; p.take(";") && p.kind != end {
		p.fail(p.Span, "a query takes one statement, but another follows")
	} else if p.kind != end {
		p.unexpected("the end of the statement")
	}
	return s, nil
}

func (p *parser) fail(at Span, format string, args ...any) {
	panic(ErrorAt(p.source, at, fmt.Errorf(format, args...)))
}

func (p *parser) refuse(at Span, what string) { p.fail(at, "%s is %w", what, ErrUnsupported) }

// unexpected stops at the token at hand. A misspelt keyword may have passed as an alias just before.
func (p *parser) unexpected(wanted string) {
	if name := cmp.Or(p.unsupportedPair(), unsupported[p.text]); name != "" && p.is(p.text) {
		p.refuse(p.Span, name)
	}
	if before := p.previous[0]; before.kind == word && before.text == "TOP" && p.previous[1].text == "SELECT" {
		p.refuse(before.Span, "TOP (use LIMIT)")
	}
	message := "expected " + wanted
	if p.kind == word && reserved[p.text] && strings.HasPrefix(wanted, "a") {
		message += "; as a name, this keyword needs quotes"
	}
	for _, t := range [...]token{p.token, p.previous[0]} {
		if hint := naming.Suggest(t.text, Keywords()); t.kind == word && len(t.text) > 3 && hint != "" && !strings.Contains(hint, `"`+t.text+`"`) {
			if t != p.token {
				hint = strings.TrimSuffix(hint, "?") + fmt.Sprintf(" for %q?", p.source[t.At:t.End])
			}
			message += hint
			break
		}
	}
	panic(ErrorAt(p.source, p.Span, errors.New(message)))
}

// unsupportedPair names what the next two tokens start, if it is not supported. The first of them is then no alias.
func (p *parser) unsupportedPair() string {
	if after := p.peek(); p.kind == word && after.is(after.text) {
		return unsupported[p.text+" "+after.text]
	}
	return ""
}

// next returns the token at hand and moves on.
func (p *parser) next() token {
	p.previous, p.token = [2]token{p.token, p.previous[0]}, p.peek()
	if p.kind >= malformed {
		p.fail(p.Span, "%s", p.text)
	}
	return p.previous[0]
}

func (p *parser) peek() token { return scan(p.source, p.End) }

// is reports whether t is a keyword or symbol among these.
func (t token) is(texts ...string) bool {
	for _, text := range texts {
		if t.text == text {
			return t.kind == word || t.kind == symbol
		}
	}
	return false
}

// take passes a run of keywords or symbols if all are there.
func (p *parser) take(run ...string) bool {
	t := p.token
	for i, text := range run {
		if i > 0 {
			t = scan(p.source, t.End)
		}
		if !t.is(text) {
			return false
		}
	}
	for range run {
		p.next()
	}
	return true
}

func (p *parser) expect(run ...string) {
	for _, text := range run {
		if !p.take(text) {
			p.unexpected(text)
		}
	}
}

// since returns the span from a byte to the end of the last token passed.
func (p *parser) since(at int) Span { return Span{at, p.previous[0].End} }

// enter counts a level of nesting, which leave ends.
func (p *parser) enter() {
	if p.depth++; p.depth > MaxDepth {
		p.fail(p.Span, "the statement nests more than %d deep", MaxDepth)
	}
}

func (p *parser) leave() { p.depth-- }

func (p *parser) checkChain(length int, at Span) {
	if p.tallest = max(p.tallest, length); length > MaxChain {
		p.fail(at, "more than %d operations build on one another", MaxChain)
	}
}

func (p *parser) atName() bool { return p.kind == quotedName || p.kind == word && !reserved[p.text] }

func (p *parser) name() Name {
	if !p.atName() {
		p.unexpected("a name")
	}
	return p.anyName()
}

// anyName takes keywords too.
func (p *parser) anyName() Name {
	if p.kind != word && p.kind != quotedName {
		p.unexpected("a name")
	}
	t := p.next()
	if t.kind == word {
		t.text = p.source[t.At:t.End]
	}
	return Name{t.Span, t.text}
}

// alias returns the name that follows, with or without AS, if one does.
func (p *parser) alias() Name {
	if p.take("AS") {
		if p.is("FROM", "WHERE", "JOIN", "SELECT") {
			p.unexpected("a name")
		}
		return p.anyName()
	}
	if p.kind == quotedName || p.atName() && !notAliases[p.text] && p.unsupportedPair() == "" {
		return p.name()
	}
	return Name{}
}

// withColumns returns a name with the names in parentheses after it, if there are any.
func (p *parser) withColumns(name Name) Alias {
	if !name.Given() || !p.is("(") {
		return Alias{Name: name}
	}
	return Alias{name, enclosed(p, p.name)}
}

func commas[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.take(",") {
		items = append(items, item())
	}
	return items
}

func enclosed[T any](p *parser, item func() T) []T {
	p.expect("(")
	items := commas(p, item)
	p.expect(")")
	return items
}

func (p *parser) statement() *Statement {
	s := &Statement{Span: p.Span}
	switch {
	case p.take("EXPLAIN", "ANALYZE"):
		s.Verb = ExplainAnalyze
	case p.take("EXPLAIN"):
		if s.Verb = Explain; p.is("EXTENDED", "FORMATTED", "CODEGEN", "COST", "VERBOSE") {
			p.refuse(p.Span, "EXPLAIN "+p.text)
		}
	case p.take("SHOW", "TABLES"), p.take("SHOW", "VIEWS"):
		s.Verb = ShowTables
		return s
	case p.take("DESCRIBE"), p.take("DESC"):
		if after := p.peek(); p.is("TABLE", "QUERY") && after.kind != end && after.kind != symbol {
			p.next()
		}
		if s.Verb = Describe; !p.atQuery() {
			s.Query = &Query{Body: &Select{Items: []Item{{Expr: &Expr{Span: p.Span, Kind: Star}}}, From: p.tableOrSource()}}
			return s
		}
	case p.take("DROP"):
		p.expectView("DROP")
		s.Verb, s.Lenient = DropView, p.take("IF", "EXISTS")
		s.View.Name = p.name()
		return s
	case p.take("CREATE"):
		s.Verb, s.Lenient = CreateView, p.take("OR", "REPLACE")
		_ = p.take("TEMP") || p.take("TEMPORARY")
		if p.expectView("CREATE"); p.is("IF") && p.peek().is("NOT") {
			p.refuse(p.Span, "IF NOT EXISTS")
		}
		s.View = p.withColumns(p.name())
		p.expect("AS")
	}
	s.Query = p.query()
	return s
}

func (p *parser) expectView(verb string) {
	if p.is("TABLE", "INDEX", "SCHEMA", "DATABASE", "FUNCTION", "MATERIALIZED") {
		p.refuse(p.Span, verb+" "+p.text)
	}
	p.expect("VIEW")
}
