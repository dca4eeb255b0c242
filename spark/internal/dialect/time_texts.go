package dialect

import (
	"maps"
	"slices"
	"strings"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/calendar"
	"github.com/quolldf/quoll/internal/fn/times"
)

var timeTexts = map[string]translation{
	"Spelled": func(c *call) string { return c.spell("IF($2, NULL, $1)", isBlank(c.args[0])) },
	"ToDatetime": func(c *call) string {
		if text := c.setting(1); text != times.ISO8601 && text != times.Mixed {
			format, _ := calendar.Compile(text)
			return c.orMisspelled(c.strptime(c.args[0], format), 2)
		}
		return c.orMisspelled(c.guessed(), 2)
	},
	"ToDatetimeLike": func(c *call) string {
		for _, example := range c.peek(c.whole[1], 1) {
			if format := c.guesser().Guess([]byte(strings.TrimSpace(example))); format != nil && format.Binding() {
				return c.orMisspelled(c.strptime(c.args[0], format), 2)
			}
		}
		return c.orMisspelled(c.guessed(), 2)
	},
	"ToTimedelta": func(c *call) string {
		return c.orMisspelled(c.let(c.let(trimmed(c.args[0]), c.durationNanos), func(nanos string) string {
			return SQL("IF($1 % $2 != 0, $3, try_cast($1 / $2 AS BIGINT))", nanos, tickNanos(c.Type), c.fail())
		}), 1)
	},

	"Since1970": counting, "Lasting": counting,
	"FromParts": func(c *call) string {
		whole := func(x string) string { return SQL("IF($1 = rint($1) AND abs($1) < 1e6D, int($1), NULL)", x) }
		day := c.lets([]string{whole(c.args[0]), whole(c.args[1]), whole(c.args[2])}, func(parts []string) string { return dayOf(parts[0], parts[1], parts[2]) })
		return c.unlessCoerced(SQL("try_multiply($1, $2)", day, perDay(c.Type)), 3)
	},
}

func isBlank(x string) string { return SQL("lower($1) IN ('', 'nat', 'nan')", trimmed(x)) }

func (c *call) unlessCoerced(x string, choicesAt int) string {
	if chosen(c.setting(choicesAt), times.Coerce) {
		return x
	}
	return c.orFail(x)
}

func (c *call) orMisspelled(x string, choicesAt int) string {
	return SQL("IF($1, NULL, $2)", isBlank(c.args[0]), c.unlessCoerced(x, choicesAt))
}

func (c *call) peek(x string, most int) []string {
	if c.rows.Peek == nil {
		c.Refuse("ToDatetime without a format in the condition of a join")
		return nil
	}
	return c.rows.Peek(x, most)
}

func (c *call) guesser() *calendar.Guesser {
	order := calendar.Order{DayFirst: chosen(c.setting(2), times.DayFirst), YearFirst: chosen(c.setting(2), times.YearFirst)}
	return &calendar.Guesser{Order: order, OnlyISO: c.Func.Name == "ToDatetime" && c.setting(1) == times.ISO8601}
}

// guessed reads each text in its own format. A first query finds the shapes of the texts, which decide the formats to try.
func (c *call) guessed() string {
	const mostShapes, mostFormats = 5000, 100
	shape := func(x string) string { return SQL("translate($1, '123456789', '000000000')", trimmed(x)) }
	shapes := c.peek(SQL("IF($1 RLIKE '[0-9]', $2, NULL)", c.whole[0], shape(c.whole[0])), mostShapes+1)
	alike, formats := map[string][]string{}, map[string][]*calendar.Format{}
	for _, text := range shapes {
		if candidates := c.guesser().Candidates(text); candidates != nil {
			key := Join(candidates, "\n", func(_ int, f *calendar.Format) string { return f.String() })
			alike[key], formats[key] = append(alike[key], Text(text)), candidates
		}
	}
	if len(shapes) > mostShapes || len(formats) > mostFormats {
		return c.Refuse("ToDatetime on texts in so many formats")
	} else if len(formats) == 0 {
		return Missing(c.Type)
	}
	return c.let(shape(c.args[0]), func(shape string) string {
		return "CASE" + Join(slices.Sorted(maps.Keys(formats)), "", func(_ int, key string) string {
			tries := Join(formats[key], ", ", func(_ int, f *calendar.Format) string { return c.strptime(c.args[0], f) })
			return SQL(" WHEN $1 IN ($2) THEN coalesce($3)", shape, strings.Join(alike[key], ", "), tries)
		}) + " END"
	})
}

func counting(c *call) string {
	x, size := c.args[0], calendar.UnitNanos(c.setting(1))/tickNanos(c.Type)
	if c.typeOf(0) == dtype.Int64 {
		return c.unlessCoerced(SQL("try_multiply($1, $2)", x, size), 2)
	}
	return c.unlessCoerced(c.with("try_add(try_multiply(try_cast($2 AS BIGINT), $3), try_cast(rint(($1 - $2) * $3) AS BIGINT))", x, c.truncate(x), long(size)), 2)
}

const (
	amount       = `(?:\d++\.?+\d*+|\.\d++)`
	clockPattern = amount + ":" + amount + ":" + amount
	unitPattern  = `[a-zA-Z\x{80}-\x{10ffff}]++`
)

// durationNanos reads text as calendar.ParseDuration does. It gives a decimal, which is missing if the text is no duration.
func (c *call) durationNanos(x string) string {
	lengths := maps.Collect(calendar.Units())
	units := Join(slices.Sorted(maps.Keys(lengths)), ", ", func(_ int, name string) string { return Text(name) + ", " + long(lengths[name]) })
	total := func(text string) string {
		parts := SQL("regexp_extract_all($1, $2, 0)", text, Text(amount+" *"+unitPattern))
		return c.fold(parts, "CAST(0 AS DECIMAL(38,0))", func(sum, part string) string {
			unit := SQL("nullif(trim(LEADING '0123456789. ' FROM $1), 'M')", part)
			count := SQL("try_cast(regexp_extract($1, '[0-9.]+', 0) AS DECIMAL(23,9))", part)
			return SQL("CAST($1 + floor(try_multiply($2, CAST(try_element_at(map($3), lower($4)) AS DECIMAL(15,0)))) AS DECIMAL(38,0))", sum, count, units, unit)
		})
	}
	// ISO 8601 and a bare number are first respelled with units.
	x = SQL("regexp_replace($1, $2, $3)", x, Text(`\A([+-]?`+amount+`)\z`), Text("$1ns"))
	const iso = `[+-]?P(?:` + amount + `[WD])*(?:T(?:` + amount + `[HMS])+)?`
	return c.let(x, func(x string) string {
		plain := SQL("IF($2, translate(replace($1, 'M', 'min'), 'PT', ''), $1)", x, matches(x, iso))
		read := c.let(plain, func(plain string) string {
			return c.read(plain, `([+-]?)(?=.)((?:`+amount+" *"+unitPattern+`[ ,+]*+)*)(`+clockPattern+`)?`, "suc", func(r reading) string {
				clock := SQL("regexp_replace($1, '(.*):(.*):(.*)', $2)", r['c'], Text("$1h$2min$3s"))
				return SQL("IF($1 = '-', -1BD, 1BD) * $3 + IF($1 = '-' AND $2 = '', -1BD, 1BD) * $4", r['s'], r['u'], total(r['u']), total(clock))
			})
		})
		return SQL("IF($1 RLIKE $2, $3, $4)", x, Text(`\.\d{10}|\d{15}`), c.fail(), read)
	})
}

// parseSpelledDuration is the cast of text to a duration, which takes only Go's form and the one that prints.
func (c *call) parseSpelledDuration(x string, to dtype.Type) string {
	const clock = `(?:[01]?\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?`
	return c.let(c.durationNanos(x), func(nanos string) string {
		return SQL("try_cast((CASE WHEN $1 THEN $3 - $3 % $4 WHEN $2 THEN $3 - pmod($3, $4) END) / $4 AS BIGINT)",
			matches(x, `[+-]?(?:0|(?:`+amount+`(?:[nuµm]?s|m|h))+)`), matches(x, `[+-]?\d+ days?(?:[ +]+`+clock+`)?|`+clock), nanos, tickNanos(to))
	})
}
