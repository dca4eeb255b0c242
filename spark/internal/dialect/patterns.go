package dialect

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/quolldf/quoll/internal/regex"
)

var patterns = map[string]translation{
	"Matches": searching(func(c *call, _ *regex.Pattern, j javaPattern) string {
		return SQL("($1 RLIKE $2)", c.args[0], Text(j.String()))
	}),
	"CountMatches": searching(func(c *call, _ *regex.Pattern, j javaPattern) string {
		return SQL("bigint(regexp_count($1, $2))", c.args[0], Text(j.String()))
	}),
	"Extract": searching(extract),
	"FindAll": searching(func(c *call, p *regex.Pattern, j javaPattern) string {
		group, _ := c.integer(2)
		if group < 0 || group >= int64(len(p.Names)) {
			return SQL("array_repeat('', regexp_count($1, $2))", c.args[0], Text(j.String()))
		}
		return SQL("regexp_extract_all($1, $2, $3)", c.args[0], Text(j.String()), int(group))
	}),
	"ReplaceMatches":   searching(replaceMatches),
	"SplitMatches":     searching(splitMatches),
	"SplitMatchesPart": partOf(searching(splitMatches)),
}

func searching(translate func(*call, *regex.Pattern, javaPattern) string) translation {
	return func(c *call) string {
		p, err := regex.Compile(c.setting(1))
		if err != nil {
			return c.Stop(err)
		}
		for _, arg := range c.Args[1:] {
			if !arg.Value.Has(0) {
				return Missing(c.Type)
			}
		}
		return translate(c, p, javaOf(p))
	}
}

func extract(c *call, p *regex.Pattern, j javaPattern) string {
	group, _ := c.integer(2)
	if group < 0 || group >= int64(len(p.Names)) {
		return Missing(c.Type)
	}
	found := SQL("get(regexp_extract_all($1, $2, $3), 0)", c.args[0], Text(j.String()), int(group))
	if takesPart(j.tree, int(group)) {
		return found
	}
	j.probed = int(group)
	return SQL("IF($1 RLIKE $2, $3, NULL)", c.args[0], Text(`\A(?>[\s\S]*?(?:`+j.String()+`))\k<probe>`), found)
}

// mark is a noncharacter. A text that has it is refused.
const mark = "\uffff"

// marked returns the texts between the matches, and for each match its own text and some replacements.
func (c *call) marked(j javaPattern, replacements ...string) string {
	with := mark + strings.Join(append([]string{"$0"}, replacements...), mark) + mark
	return SQL("IF(contains($1, $2), $3, split(regexp_replace($1, $4, $5), $2, -1))", c.args[0], Text(mark), c.fail(), Text(j.String()), Text(with))
}

func groupReference(group int) string { return "$" + strconv.Itoa(group) }

func replaceMatches(c *call, p *regex.Pattern, j javaPattern) string {
	parts, err := p.Template(c.setting(2))
	if err != nil {
		return c.Stop(err)
	}
	var with strings.Builder
	for _, part := range parts {
		for _, r := range part.Text {
			if r == '\\' || r == '$' || unicode.IsDigit(r) { // which might join a group's number
				with.WriteByte('\\')
			}
			with.WriteRune(r)
		}
		if part.Group >= 0 {
			with.WriteString(groupReference(part.Group))
		}
	}
	limit, _ := c.integer(3)
	if limit < 0 {
		return SQL("regexp_replace($1, $2, $3)", c.args[0], Text(j.String()), Text(with.String()))
	} else if strings.Contains(with.String(), mark) {
		return c.Refuse("a replacement with U+FFFF")
	}
	return SQL("array_join($1, '')", c.overIndexed("filter", c.marked(j, with.String()), func(_, at string) string {
		return SQL("$1 % 3 != IF($1 div 3 < $2, 1, 2)", at, limit)
	}))
}

func splitMatches(c *call, p *regex.Pattern, j javaPattern) string {
	var groups []string
	absent := "false" // for each piece of a match, whether it is missing if it is empty
	for group := 1; group < len(p.Names); group++ {
		optional := !takesPart(j.tree, group)
		if groups, absent = append(groups, groupReference(group)), SQL("$1, $2", absent, optional); optional && mayBeEmpty(groupOf(j.tree, group)) {
			return c.Refuse("a split at a pattern with a group that is optional and can be empty")
		}
	}
	period := len(groups) + 2
	limit, _ := c.integer(2)
	return c.let(c.marked(j, groups...), func(all string) string {
		cut := SQL("size($1) - 1", all)
		if limit >= 0 {
			cut = SQL("least($1, $2)", cut, int(min(limit, math.MaxInt32/int64(period)))*period)
		}
		parts := c.overIndexed("filter", all, func(_, at string) string { return SQL("$1 < $2 AND $1 % $3 != 1", at, cut, period) })
		parts = c.overIndexed("transform", parts, func(x, at string) string {
			return SQL("IF($1 = '' AND array($2)[$3 % $4], NULL, $1)", x, absent, at, period-1)
		})
		rest := c.overIndexed("filter", all, func(_, at string) string { return SQL("$1 >= $2 AND $1 % $3 <= 1", at, cut, period) })
		return SQL("array_append($1, array_join($2, ''))", parts, rest)
	})
}
