package dialect

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/calendar"
	"github.com/quolldf/quoll/internal/fn/times"
)

// reading is the groups of a pattern that matched a time, by the directives that they stand for.
type reading map[byte]string

// read returns what use makes of the groups of a pattern, and is missing unless that matches all of x.
func (w *Writer) read(x, pattern, directives string, use func(reading) string) string {
	whole := Text(`\A(?:` + pattern + `)\z`)
	groups := Join([]byte(directives), ";", func(i int, _ byte) string { return groupReference(i + 1) })
	name, r := w.Fresh("g"), reading{}
	for i, directive := range []byte(directives) {
		r[directive] = SQL("$1[$2]", name, i)
	}
	return SQL("IF($1 RLIKE $2, transform(array(split(regexp_replace($1, $2, $3), ';', -1)), $4 -> $5)[0], NULL)", x, whole, Text(groups), name, use(r))
}

func (r reading) number(directive byte, otherwise int) string {
	if r[directive] == "" {
		return SQL("$1", otherwise)
	}
	return SQL("coalesce(try_cast($1 AS INT), $2)", r[directive], otherwise)
}

// day is missing unless the date exists.
func (r reading) day() string {
	year, month := r.number('Y', 1900), r.number('m', 1)
	if r['y'] != "" && r['C'] != "" {
		year = SQL("($1 + 100 * $2)", r.number('y', 0), r.number('C', 0))
	} else if r['y'] != "" {
		year = SQL("(1969 + ($1 + 31) % 100)", r.number('y', 0))
	}
	if r['b'] != "" {
		month = SQL("int((instr('jan feb mar apr may jun jul aug sep oct nov dec', lower(left($1, 3))) + 3) div 4)", r['b'])
	} else if r['q'] != "" && r['m'] == "" {
		month = SQL("(3 * $1 - 2)", r.number('q', 0))
	}
	weekday := SQL("($1 - 1)", r.number('u', 1))
	if r['w'] != "" {
		weekday = SQL("(($1 + 6) % 7)", r.number('w', 0))
	} else if r['u'] == "" && r['a'] != "" {
		weekday = SQL("(instr('mon tue wed thu fri sat sun', lower(left($1, 3))) div 4)", r['a'])
	}
	if r['V'] != "" && r['j'] == "" {
		day := SQL("date_add(make_date($1, 1, 4), int(7 * ($2 - 1) + $3 - weekday(make_date($1, 1, 4))))", r.number('G', 0), r.number('V', 0), weekday)
		return SQL("IF($3 AND extract(YEAROFWEEK FROM $1) = $2, bigint(unix_date($1)), NULL)", day, r.number('G', 0), r['G'] != "")
	} else if r['j'] != "" {
		return SQL("IF($2 BETWEEN 1 AND dayofyear(make_date($1, 12, 31)), unix_date(make_date($1, 1, 1)) + $2 - 1L, NULL)", year, r.number('j', 1))
	}
	return dayOf(year, month, r.number('d', 1))
}

// dayOf is missing unless three INTs are a date.
func dayOf(year, month, day string) string {
	return SQL("IF($2 BETWEEN 1 AND 12 AND $3 BETWEEN 1 AND day(last_day(make_date($1, $2, 1))), unix_date(make_date($1, $2, 1)) + $3 - 1L, NULL)", year, month, day)
}

func (r reading) wall() string {
	hour := r.number('H', 0)
	if r['I'] != "" {
		hour = SQL("(nullif($1, 0) % 12 + IF(lower($2) = 'pm', 12, 0))", r.number('I', 0), cmp.Or(r['p'], "''"))
	}
	return SQL("($1 * 86400 + $2 * 3600 + $3 * 60 + $4)", r.day(), hour, r.number('M', 0), r.number('S', 0))
}

func (r reading) nanos() string {
	if r['f'] == "" {
		return "0L"
	}
	return SQL("bigint(rpad($1, 9, '0'))", r['f'])
}

func (r reading) offset() string {
	if r['z'] == "" {
		return "0"
	}
	return SQL("(IF(left($1, 1) = '-', -1, 1) * (($2 div 10000) * 3600 + (($2 div 100) % 100) * 60 + $2 % 100))", r['z'], SQL("int(rpad(translate($1, 'zZ+-:', ''), 6, '0'))", r['z']))
}

// ticksOf is missing out of range.
func ticksOf(seconds, nanos string, t dtype.Type) string {
	return SQL("try_cast(CAST($1 AS DECIMAL(19,0)) * $2 + ($3 div $4) AS BIGINT)", seconds, perSecond(t), nanos, tickNanos(t))
}

const offsetPattern = `(?>[zZ]|[+-](?:[01]\d|2[0-3])(?::?[0-5]\d){0,2})`

// parseISO is the cast of text to a date or timestamp.
func (c *call) parseISO(x string, to dtype.Type) string {
	const pattern = `(\d{4})(?:-(\d\d)(?:-(\d\d)(?:[T ]([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:[.,](\d+))?)? ?(` + offsetPattern + `)?)?)?)?`
	return c.read(x, pattern, "YmdHMSfz", func(r reading) string {
		if to == dtype.Date {
			return date(r.day())
		}
		instant := ticksOf(SQL("$1 - $2", r.wall(), r.offset()), r.nanos(), to)
		if to.Zone() == "" {
			return SQL("IF($1 = '', $2, NULL)", r['z'], instant)
		}
		return c.let(instant, func(instant string) string {
			return SQL("IF($1 = '', $2, $3)", r['z'], c.localized(instant, to, times.RepeatedMissing+" "+times.SkippedMissing), instant)
		})
	})
}

func namesPattern(names []string) string {
	return "(?>" + strings.Join(names, "|") + "|" + Join(names, "|", func(_ int, name string) string {
		return strings.Replace(name[:3], "Sep", "Sept?", 1)
	}) + ")"
}

var directivePatterns = map[byte]string{
	'Y': `\d{4}`, 'G': `\d{4}`, 'y': `\d\d`, 'j': `(?>[0-2]\d\d|3[0-5]\d|36[0-6]|\d\d?)`, 'f': `\d++`, 'p': `[ap]m`, 'z': offsetPattern,
	'b': namesPattern(calendar.MonthNames), 'a': namesPattern(calendar.DayNames), 'Z': `[a-z/_]++`,
}

// strptime returns the ticks that x spells in a format, and is missing if it spells none.
func (c *call) strptime(x string, format *calendar.Format) string {
	if format.Has("WUs") {
		return c.Refuse("ToDatetime with %%U, %%W or %%s in its format")
	}
	const blanks = `[\t-\r ]`
	var pattern, directives []byte
	for _, it := range format.Items() {
		d := it.Directive
		if alike, ok := map[byte]byte{'e': 'd', 'B': 'b', 'A': 'a'}[d]; ok {
			d = alike
		}
		group := directivePatterns[d]
		switch {
		case d == 0 && it.Literal >= 0x80:
			pattern = append(pattern, it.Literal)
			continue
		case d == 0 && strings.IndexByte("\t\n\v\f\r ", it.Literal) < 0:
			pattern = append(pattern, literalPattern(rune(it.Literal))...)
			continue
		case d == 0:
			pattern = append([]byte(strings.TrimSuffix(string(pattern), blanks+"++")), blanks+"++"...)
			continue
		case it.Width == 1:
			group = fmt.Sprintf("[%d-%d]", it.Least, it.Most)
		case group == "":
			group = fmt.Sprintf(`(?>[0-%d]\d|%d[0-%d]|\d)`, it.Most/10-1, it.Most/10, it.Most%10)
		}
		if d == 'd' {
			pattern = append(pattern, " ?+"...)
		}
		pattern, directives = append(pattern, "("+group+")"...), append(directives, d)
	}
	around := "[" + goSpace + "]*"
	return c.read(x, "(?i)"+around+string(pattern)+around, string(directives), func(r reading) string {
		// These texts are good times, so that Coerce does not hide them.
		unfit := SQL("$1 % $2 != 0 OR $3", r.nanos(), tickNanos(c.Type), format.Has("zZ") && c.Type.Zone() == "")
		if r['Z'] != "" {
			unfit += SQL(" OR $1 NOT IN ('UTC', 'GMT', 'Z')", r['Z'])
		}
		return c.let(SQL("($1 - $2)", r.wall(), r.offset()), func(seconds string) string {
			return SQL("IF($1 IS NOT NULL AND ($2), $3, $4)", seconds, unfit, c.fail(), ticksOf(seconds, r.nanos(), c.Type))
		})
	})
}
