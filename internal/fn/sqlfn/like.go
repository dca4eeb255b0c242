package sqlfn

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/strs"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// like takes a text, a pattern, and the pattern's escape character or "". A pattern that ends in that character fails.
var (
	like         = Family.Define(&fn.Func{Name: "Like", ReadsText: true, Run: runLike})
	likeConstant = Family.Define(&fn.Func{Name: "LikeConstant", ReadsText: true, Infallible: true, Run: runLike})
)

var errLastEscape = errors.New("the pattern of LIKE ends in its escape character")

// Like returns whether the whole of text x matches a pattern, in which % is any characters and _ is any one.
func Like(x, wanted *fn.Term, escape string) (*fn.Term, error) {
	if wanted.Value == nil || !wanted.Value.Has(0) {
		return &fn.Term{Type: dtype.Bool, Func: like, Args: []*fn.Term{x, wanted, literal(escape)}}, nil
	}
	p, ok := compile(string(wanted.Value.Bytes(0)), escape)
	switch first, last := p[0], p[len(p)-1]; {
	case !ok:
		return nil, errLastEscape
	case len(p) == 2 && len(first) == 1 && last.isEmpty():
		return fn.Apply(strs.StartsWith, x, literal(first[0]))
	case len(p) == 2 && len(last) == 1 && first.isEmpty():
		return fn.Apply(strs.EndsWith, x, literal(last[0]))
	case len(p) == 3 && len(p[1]) == 1 && first.isEmpty() && last.isEmpty():
		return fn.Apply(strs.Contains, x, literal(p[1][0]))
	}
	return &fn.Term{Type: dtype.Bool, Func: likeConstant, Args: []*fn.Term{x, wanted, literal(escape)}}, nil
}

func literal(s string) *fn.Term { return fn.Literal(vec.OfTexts(dtype.String, []string{s}, nil)) }

// A pattern is runs with a % between them. A run is texts with a _ between them.
type (
	pattern []run
	run     []string
)

func (r run) isEmpty() bool { return len(r) == 1 && r[0] == "" }

func compile(source, escape string) (p pattern, ok bool) {
	var text []byte
	var texts run
	escaped := false
	for _, char := range source {
		switch {
		case !escaped && string(char) == escape:
			escaped = true
		case escaped || char != '%' && char != '_':
			text, escaped = utf8.AppendRune(text, char), false
		default:
			if texts, text = append(texts, string(text)), text[:0]; char == '%' {
				p, texts = append(p, texts), nil
			}
		}
	}
	return append(p, append(texts, string(text))), !escaped
}

// cut returns what follows r if s starts with it.
func (r run) cut(s string) (rest string, ok bool) {
	for i, text := range r {
		if i > 0 {
			if s == "" {
				return "", false
			}
			_, size := utf8.DecodeRuneInString(s)
			s = s[size:]
		}
		if s, ok = strings.CutPrefix(s, text); !ok {
			return "", false
		}
	}
	return s, true
}

// after returns what follows the first r in s.
func (r run) after(s string) (rest string, ok bool) {
	for {
		at := strings.Index(s, r[0])
		if at < 0 {
			return "", false
		}
		if rest, ok = r.cut(s[at:]); ok || at == len(s) {
			return rest, ok
		}
		_, size := utf8.DecodeRuneInString(s[at:])
		s = s[at+size:]
	}
}

func (r run) ends(s string) (ok bool) {
	for i := len(r) - 1; ; i-- {
		if s, ok = strings.CutSuffix(s, r[i]); !ok || i == 0 || s == "" {
			return ok && i == 0
		}
		_, size := utf8.DecodeLastRuneInString(s)
		s = s[:len(s)-size]
	}
}

func (p pattern) matches(s string) bool {
	s, ok := p[0].cut(s)
	if len(p) == 1 {
		return ok && s == ""
	}
	for i := 1; ok && i < len(p)-1; i++ {
		s, ok = p[i].after(s)
	}
	return ok && p[len(p)-1].ends(s)
}

func (p pattern) longestText() (longest string) {
	for _, r := range p {
		for _, text := range r {
			if len(text) > len(longest) {
				longest = text
			}
		}
	}
	return longest
}

// compiled is the last pattern that a call has seen.
type compiled struct {
	pattern
	source string
	ok     bool
	needle *column.Column
}

func (k *compiled) follow(source []byte, escape string) {
	if k.pattern == nil || k.source != string(source) {
		k.source, k.needle = string(source), nil
		k.pattern, k.ok = compile(k.source, escape)
	}
}

func runLike(c *fn.Call) column.Column {
	x, patterns, escape := c.Arg(0), c.Args[1], string(c.Args[2].Bytes(0))
	k, out := fn.State(c, func() *compiled { return new(compiled) }), vec.NoBits(c.Arena, c.Len)
	valid := x.Valid
	if patterns.Valid != nil {
		valid = vec.Both(c.Arena, valid, c.Arg(1).Valid)
	}
	candidates := vec.Present(c.Arena, &column.Column{Len: c.Len, Valid: valid})
	if patterns.Len == 1 && patterns.Has(0) {
		// One search of the whole batch rules out most rows.
		if k.follow(patterns.Bytes(0), escape); k.needle == nil {
			k.needle = literal(k.longestText()).Value
		}
		if k.ok {
			found := strs.Contains.Run(&fn.Call{Arena: c.Arena, Type: dtype.Bool, Len: c.Len, Args: []*column.Column{x, k.needle}})
			candidates = found.Bits()
		}
	}
	for row := range candidates.Ones() {
		if patterns.Len > 1 {
			k.follow(patterns.Bytes(row), escape)
		}
		if !k.ok {
			c.Fail(row, "")
			c.Err = errLastEscape
		} else if k.matches(mem.String(x.Bytes(row))) {
			out.Set(row)
		}
	}
	return column.OfBits(c.Len, out, valid)
}
