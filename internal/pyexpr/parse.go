// Package pyexpr reads the strings of Query and Eval, which have pandas' syntax and meaning.
package pyexpr

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/quolldf/quoll/expr"
)

// Assignment is one line of Eval.
type Assignment struct {
	Name  string
	Value expr.Expr
}

// Expression reads one expression. Locals has the values of the names after @.
func Expression(source string, locals map[string]any) (expr.Expr, error) {
	p := &parser{source: source, locals: locals}
	if err := p.scan(false); err != nil {
		return expr.Expr{}, err
	}
	e := p.column(p.expression())
	if p.peek().is("=") {
		p.fail(p.peek(), "this assigns, which only Eval does; write == to compare")
	} else if p.peek().kind != end {
		p.unexpected("an operator")
	}
	return e, p.err
}

// Assignments reads lines such as c = a + b.
func Assignments(source string, locals map[string]any) (all []Assignment, _ error) {
	p := &parser{source: source, locals: locals}
	if err := p.scan(true); err != nil {
		return nil, err
	}
	for p.err == nil && (all == nil || p.peek().kind != end) {
		target := p.next()
		if target.kind == newline {
			continue
		}
		name, ok := target.name()
		if !ok || !p.accept("=") {
			p.fail(target, "each line must assign, as in c = a + b; for the value of an expression use EvalSeries")
		}
		all = append(all, Assignment{name, p.column(p.expression())})
		if p.peek().kind != end && p.peek().kind != newline {
			p.unexpected("an operator")
		}
	}
	return all, p.err
}

// value is an expr.Expr, a Go value, a []any of them, or something that awaits a dot or a call.
type value = any

// parser keeps its first error, and from then on sees only the end of the source.
type parser struct {
	source string
	locals map[string]any
	tokens []token
	depth  int
	err    error
}

const deepest = 200

func (t token) is(texts ...string) bool {
	return (t.kind == symbol || t.kind == word) && slices.Contains(texts, t.text)
}

func (t token) name() (string, bool) {
	if t.kind == quotedName {
		return t.value.(string), true
	}
	return t.text, t.kind == word && unsupported[t.text] == "" && !t.is("and", "or", "not", "in", "True", "False", "None")
}

func (p *parser) peek() token { return p.tokens[0] }

func (p *parser) next() token {
	t := p.peek()
	if t.kind != end {
		p.tokens = p.tokens[1:]
	}
	return t
}

func (p *parser) accept(texts ...string) bool {
	found := p.peek().is(texts...)
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.unexpected(text)
	}
}

func (p *parser) errorAt(t token, cause error) error {
	before := p.source[:t.at]
	place := fmt.Sprint("column ", utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])+1)
	if strings.Contains(p.source, "\n") {
		place = fmt.Sprintf("line %d, %s", strings.Count(before, "\n")+1, place)
	}
	if t.kind == end {
		return fmt.Errorf("at the end (%s): %w", place, cause)
	}
	return fmt.Errorf("at %.40q (%s): %w", t.text, place, cause)
}

func (p *parser) fail(t token, format string, args ...any) value {
	if p.err == nil {
		p.err, p.tokens = p.errorAt(t, fmt.Errorf(format, args...)), p.tokens[len(p.tokens)-1:]
	}
	return nil
}

// unsupported names the parts of Python, and of other languages, that these strings lack.
var unsupported = map[string]string{
	"if": "a conditional expression", "else": "a conditional expression", "lambda": "a lambda", "for": "a comprehension",
	"is": "is; use == or isna()", "yield": "yield", "await": "await", "{": "a dict or set; pass one with opt.Locals",
	"^": "^; use != between conditions", "<<": "a shift", ">>": "a shift", ":=": "an assignment expression", ";": "a semicolon; use a new line",
	"+=": "an augmented assignment", "-=": "an augmented assignment", "*=": "an augmented assignment", "/=": "an augmented assignment",
	"&&": "&&; use & or and", "||": "||; use | or or", "<>": "<>; use !=",
}

func (p *parser) unexpected(wanted string) value {
	if feature := unsupported[p.peek().text]; feature != "" {
		return p.fail(p.peek(), "there is no support for %s", feature)
	}
	return p.fail(p.peek(), "expected %s", wanted)
}

// nested runs a part of the grammar that may contain itself.
func (p *parser) nested(part func() value) value {
	if p.depth++; p.depth > deepest {
		return p.fail(p.peek(), "the expression nests more than %d deep", deepest)
	}
	defer func() { p.depth-- }()
	return part()
}

// chain reads operands between operators that bind to the left.
func (p *parser) chain(operand func() value, operators ...string) value {
	left := operand()
	for p.peek().is(operators...) {
		left = p.operate(p.next(), left, operand())
	}
	return left
}

// expression gives & and | the precedence of and and or, as pandas does.
func (p *parser) expression() value {
	return p.nested(func() value { return p.chain(p.conjunction, "or", "|") })
}

func (p *parser) conjunction() value { return p.chain(p.negation, "and", "&") }

func (p *parser) negation() value {
	if p.accept("not") {
		return inverted(p.column(p.nested(p.negation)))
	}
	return p.comparisons()
}

func (p *parser) comparisons() value {
	left := p.sum()
	all := left
	for first := true; p.peek().is("==", "!=", "<", "<=", ">", ">=", "in", "not"); first = false {
		operator := p.next()
		if operator.is("not") {
			p.expect("in")
		}
		right := p.sum()
		if holds := p.compare(operator, left, right); first {
			all = holds
		} else {
			all = p.column(all).And(holds)
		}
		left = right
	}
	return all
}

func (p *parser) sum() value     { return p.chain(p.product, "+", "-") }
func (p *parser) product() value { return p.chain(p.factor, "*", "/", "//", "%") }

func (p *parser) factor() value {
	switch {
	case p.accept("+"):
		return p.nested(p.factor)
	case p.accept("-"):
		return p.negated(p.nested(p.factor))
	case p.accept("~"):
		return inverted(p.column(p.nested(p.factor)))
	}
	base := p.postfix(p.atom())
	if p.peek().is("**") {
		return p.operate(p.next(), base, p.nested(p.factor))
	}
	return base
}

func (p *parser) postfix(v value) value {
	for {
		switch t := p.peek(); {
		case p.accept("."):
			if p.peek().kind != word {
				return p.unexpected("a method's name")
			}
			v = p.attribute(v, p.next())
		case p.accept("["):
			v = p.subscript(t, v)
		case t.is("("):
			return p.fail(t, "only a function or method can be called")
		default:
			return v
		}
	}
}

func (p *parser) atom() value {
	t := p.peek()
	name, isName := t.name()
	switch {
	case t.kind == constant:
		v := p.next().value
		for text, ok := v.(string); ok; v = text { // Python joins strings that stand side by side
			more, joins := p.peek().value.(string)
			if !joins || p.peek().kind != constant {
				break
			}
			text += more
			p.next()
		}
		return v
	case p.accept("True", "False"):
		return t.text == "True"
	case p.accept("None"):
		return nil
	case p.accept("@"):
		local := p.next()
		v, ok := p.locals[local.text]
		if !ok {
			return p.fail(local, "there is no such variable; give its value in opt.Locals")
		}
		return v
	case p.accept("["):
		items, _ := p.items("]")
		return items
	case p.accept("("):
		items, commas := p.items(")")
		if len(items) == 1 && !commas {
			return items[0]
		}
		return items
	case !isName:
		return p.unexpected("a value")
	}
	if p.next(); t.kind == word && p.peek().is("(") {
		return p.function(t)
	}
	return p.resolved(t, name)
}

// items reads values up to a closing bracket.
func (p *parser) items(closing string) (items []value, commas bool) {
	for items = []value{}; p.err == nil && !p.accept(closing); commas = true {
		if items = append(items, p.expression()); !p.accept(",") {
			p.expect(closing)
			break
		}
	}
	return items, commas
}
