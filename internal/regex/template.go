package regex

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Template is a replacement for a match: texts, each followed by a group or by none.
type Template []piece

type piece struct {
	Text  string
	Group int // or -1
}

var escapes = map[byte]string{'\\': `\`, 'a': "\a", 'b': "\b", 'f': "\f", 'n': "\n", 'r': "\r", 't': "\t", 'v': "\v"}

// Template reads a replacement in Python's syntax: \1 and \g<name> are groups, and \\ and \n are as in a string.
func (p *Pattern) Template(replacement string) (t Template, _ error) {
	for rest := replacement; ; {
		text, escape, found := strings.Cut(rest, `\`)
		name := escape[:min(len(escape)-len(strings.TrimLeft(escape, "0123456789")), 2)]
		switch rest = escape[len(name):]; {
		case !found:
			return append(t, piece{text, -1}), nil
		case escape == "":
			return nil, fmt.Errorf(`the replacement %#q ends in a backslash; write \\ for one`, replacement)
		case strings.HasPrefix(escape, "g<"):
			if name, rest, found = strings.Cut(escape[2:], ">"); !found {
				return nil, fmt.Errorf(`the replacement %#q has \g< without >`, replacement)
			}
		case name == "":
			meaning, ok := escapes[escape[0]]
			if !ok {
				meaning = `\` + escape[:1]
			}
			t, rest = append(t, piece{text + meaning, -1}), escape[1:]
			continue
		}
		group, err := strconv.Atoi(name)
		if err != nil {
			group = slices.Index(p.Names, name)
		}
		if name == "" || group < 0 || group >= len(p.Names) {
			return nil, fmt.Errorf("the replacement %#q refers to group %q, which the pattern lacks", replacement, name)
		}
		t = append(t, piece{text, group})
	}
}

// Append appends the replacement for a match in text.
func (t Template) Append(dst []byte, text string, groups []int) []byte {
	for _, p := range t {
		if dst = append(dst, p.Text...); p.Group >= 0 && groups[2*p.Group] >= 0 {
			dst = append(dst, text[groups[2*p.Group]:groups[2*p.Group+1]]...)
		}
	}
	return dst
}
