package times

import (
	"bytes"
	"fmt"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/calendar"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/internal/vec"
)

// The choices for reading times.
const (
	// Coerce makes a value missing that is no time, or is out of range.
	Coerce = "coerce"
	// UTC gives instants, and reads a time without an offset as in UTC. A format with %z or %Z implies it.
	UTC = "utc"
	// Nanos gives nanoseconds instead of microseconds.
	Nanos     = "ns"
	DayFirst  = "dayfirst"
	YearFirst = "yearfirst"
)

// The formats that leave each text its own.
const (
	ISO8601 = "ISO8601"
	Mixed   = "mixed"
)

// ToDatetime(text, format, choices) reads timestamps. Blank text, NaT and nan are missing.
var ToDatetime = Family.Define(&fn.Func{Name: "ToDatetime", Shown: "ToDatetime", ReadsText: true,
	Bind: func(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
		format, err := parsed(args, 1, calendar.Compile)
		if err != nil {
			return dtype.Null, err
		} else if s := format.String(); s != ISO8601 && s != Mixed && !bytes.Contains([]byte(s), []byte("%")) {
			return dtype.Null, fmt.Errorf(`format %q has no directive (want one such as "%%d/%%m/%%Y", or %q or %q)`, s, ISO8601, Mixed)
		}
		return bindReading(f, args, format.Has("zZ"))
	},
	Run: func(c *fn.Call) column.Column {
		return fn.State(c, func() *reader {
			r := newReader(c, 2)
			if r.guesser.OnlyISO = setting(c, 1) == ISO8601; !r.guesser.OnlyISO && setting(c, 1) != Mixed {
				r.format = compiled(c, 1, calendar.Compile)
			}
			return r
		}).run(c, nil)
	},
})

// ToDatetimeLike(text, example, choices) is ToDatetime in the format of an example, or Mixed if that has none.
var ToDatetimeLike = Family.Define(&fn.Func{Name: "ToDatetimeLike", Shown: "ToDatetime", ReadsText: true,
	Bind: func(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
		if args[1].Type != dtype.String {
			return dtype.Null, fn.WrongTypes(f, args[:2])
		}
		return bindReading(f, args, false)
	},
	Run: func(c *fn.Call) column.Column {
		return fn.State(c, func() *reader { return newReader(c, 2) }).run(c, c.Args[1])
	},
})

// ToTimedelta(text, choices) reads durations.
var ToTimedelta = Family.Define(&fn.Func{Name: "ToTimedelta", Shown: "ToTimedelta", ReadsText: true,
	Bind: func(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
		choices, err := constant(args, 1)
		if args[0].Type != dtype.String {
			err = fn.WrongTypes(f, args[:1])
		}
		return dtype.Duration(chosenUnit(choices)), err
	},
	Run: func(c *fn.Call) column.Column {
		return fn.State(c, func() *reader { return newReader(c, 1) }).run(c, nil)
	},
})

// Spelled is text, but missing where ToDatetime takes it for missing.
var Spelled = Family.Define(&fn.Func{Name: "Spelled", ReadsText: true,
	Bind: func(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
		if args[0].Type != dtype.String {
			return dtype.Null, fn.WrongTypes(f, args)
		}
		return dtype.String, nil
	},
	Run: func(c *fn.Call) column.Column {
		x := c.Arg(0)
		valid, changed := x.Valid, false
		for i := range c.Len {
			if s := x.Bytes(i); (len(s) <= len("NaT") || s[0]-'0' > 9 || s[len(s)-1]-'0' > 9) && x.Has(i) && isBlank(text.Trim(s)) {
				valid, changed = missingAt(c, valid, x.Valid, i), true
			}
		}
		if !changed {
			return *x
		}
		return fn.WriteTexts(c.Arena, column.Column{Type: c.Type, Len: c.Len, Valid: valid}, text.Of(x))
	},
})

func isBlank(s []byte) bool {
	return len(s) == 0 || len(s) == 3 && (bytes.EqualFold(s, []byte("NaT")) || bytes.EqualFold(s, []byte("nan")))
}

func chosenUnit(choices string) dtype.Unit {
	if chosen(choices, Nanos) {
		return dtype.Nanosecond
	}
	return dtype.Microsecond
}

func bindReading(f *fn.Func, args []*fn.Term, zoned bool) (dtype.Type, error) {
	choices, err := constant(args, 2)
	if args[0].Type != dtype.String {
		err = fn.WrongTypes(f, args[:1])
	}
	if zoned || chosen(choices, UTC) {
		return dtype.Timestamp(chosenUnit(choices), "UTC"), err
	}
	return dtype.Timestamp(chosenUnit(choices), ""), err
}

// outcome is what came of reading one text.
type outcome uint8

const (
	unread outcome = iota
	read
	blank
	misspelled
	tooLarge
	// Coerce does not hide these, since the text is a good time.
	tooFine
	hasOffset
)

// reader reads texts for one goroutine.
type reader struct {
	result  dtype.Type
	coerce  bool
	format  *calendar.Format // nil leaves each text to the guesser
	guesser calendar.Guesser
	example []byte
	// What came of each value of one family of dictionaries, in this format.
	family   *column.Dictionary
	values   []int64
	outcomes []outcome
}

func newReader(c *fn.Call, choicesAt int) *reader {
	choices := setting(c, choicesAt)
	order := calendar.Order{DayFirst: chosen(choices, DayFirst), YearFirst: chosen(choices, YearFirst)}
	return &reader{result: c.Type, coerce: chosen(choices, Coerce), guesser: calendar.Guesser{Order: order}}
}

func (r *reader) follow(example []byte) {
	if !bytes.Equal(example, r.example) {
		r.example = append(r.example[:0], example...)
		format := r.guesser.Guess(text.Trim(example))
		if format != nil && !format.Binding() {
			format = nil
		}
		if format != r.format {
			r.format, r.family = format, nil
		}
	}
}

// run reads the call's first argument. Any example is the same on all rows.
func (r *reader) run(c *fn.Call, example *column.Column) column.Column {
	x, out := c.Arg(0), mem.Take[int64](c.Arena, c.Len)
	if example != nil && example.Has(0) {
		r.follow(example.Bytes(0))
	} else if example != nil {
		return vec.Missing(c.Arena, c.Type, c.Len)
	}
	const mostRemembered = 1 << 18
	remember, valid := x.Dict != nil && x.Dict.Values.Len <= mostRemembered && c.Len > 1, x.Valid
	if remember {
		if r.family != x.Dict.Family() {
			r.family, r.values, r.outcomes = x.Dict.Family(), r.values[:0], r.outcomes[:0]
		}
		r.values, r.outcomes = mem.Extend(r.values, x.Dict.Values.Len), mem.Extend(r.outcomes, x.Dict.Values.Len)
	}
	for i, codes := 0, x.Codes(); i < len(out); i++ {
		var result outcome
		if !remember {
			out[i], result = r.read(x.Bytes(i))
		} else if code := codes[i]; r.outcomes[code] == unread {
			out[i], result = r.read(x.Bytes(i))
			r.values[code], r.outcomes[code] = out[i], result
		} else {
			out[i], result = r.values[code], r.outcomes[code]
		}
		switch {
		case result == read || !x.Has(i):
		case result == blank || r.coerce && result < tooFine:
			valid = missingAt(c, valid, x.Valid, i)
		case c.Failed == nil:
			c.Fail(i, r.cause(result))
		default:
			c.Fail(i, "")
		}
	}
	return fn.Result(c, out, valid)
}

func (r *reader) parse(s []byte) (t calendar.Time, ok bool) {
	switch {
	case r.format != nil:
		return r.format.Parse(s)
	case isDuration(r.result):
		t.Wall, t.Nanos, ok = calendar.ParseDuration(mem.String(s))
		return t, ok
	}
	return r.guesser.Parse(s)
}

func (r *reader) read(s []byte) (int64, outcome) {
	t, ok := r.parse(s)
	if !ok {
		if trimmed := text.Trim(s); isBlank(trimmed) {
			return 0, blank
		} else if len(trimmed) < len(s) {
			return r.read(trimmed)
		}
		return 0, misspelled
	}
	perSecond := int64(1e9)
	if t.Zoned && r.result.Zone() == "" {
		return 0, hasOffset
	} else if r.result.Unit() == dtype.Microsecond {
		if t.Nanos%1e3 != 0 {
			return 0, tooFine
		}
		perSecond, t.Nanos = 1e6, t.Nanos/1e3
	}
	ticks, fits := calendar.MulAdd(t.Wall-int64(t.Offset), perSecond, t.Nanos)
	if !fits {
		return 0, tooLarge
	}
	return ticks, read
}

func (r *reader) cause(result outcome) string {
	switch {
	case result == tooLarge:
		return outOfRange
	case result == tooFine:
		return `has nanoseconds, so it needs opt.Unit("ns") instead of`
	case result == hasOffset:
		return "has an offset, so it needs opt.UTC(true) instead of"
	case r.format != nil:
		return fmt.Sprintf("does not match the format %q (see opt.Format and opt.Coerce), so it is no", r.format)
	}
	return "does not spell a value of type"
}
