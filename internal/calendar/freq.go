package calendar

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Freq is a frequency: N fixed lengths of time, or N steps from one anchor day to the next.
type Freq struct {
	N int64
	// Length is in nanoseconds, and 0 for a frequency that follows the calendar.
	Length int64
	anchors
}

// anchors are the days of a frequency, such as the ends of quarters. They are numbered in order.
type anchors struct {
	kind anchorKind
	// Every so many days or months there is one, counted from phase. For twice a month, phase is the day in between.
	every, phase  int64
	end, business bool
}

type anchorKind uint8

const (
	byDays anchorKind = iota
	byBusinessDays
	byMonths
	twiceAMonth
)

const sunday = 3 // a day that is one

var (
	fixedLengths = map[string]int64{"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9, "min": Minute * 1e9, "h": Hour * 1e9, "D": DayNanos}
	monthsIn     = map[byte]int64{'M': 1, 'Q': 3, 'Y': 12}
	// respelled has names that pandas has retired, and some that people try.
	respelled = map[string]string{
		"M": "ME", "Q": "QE", "Y": "YE", "A": "YE", "AS": "YS", "BM": "BME", "BQ": "BQE", "BY": "BYE", "BA": "BYE", "BAS": "BYS", "SM": "SME",
		"H": "h", "T": "min", "m": "min", "S": "s", "L": "ms", "U": "us", "N": "ns",
	}
	periodEnds = map[string]string{"M": "ME", "Q": "QE", "Y": "YE"}
)

// ParseFreq reads a frequency as pandas 3 spells it, such as 15min, 1h30min, 2D, B, W-MON, ME or QS-OCT. N may be 0 or negative.
func ParseFreq(s string) (Freq, error) { return parseFreq(s, false) }

// ParseStep is ParseFreq for a frequency that must move forward.
func ParseStep(s string) (Freq, error) {
	f, err := ParseFreq(s)
	if err == nil && f.N <= 0 {
		err = fmt.Errorf("frequency %q must be positive", s)
	}
	return f, err
}

// ParsePeriod reads the length of a period, such as h, D, W, M, Q-NOV or Y. Its anchors are the periods' last days.
func ParsePeriod(s string) (Freq, error) {
	f, err := parseFreq(s, true)
	if err != nil || f.N <= 0 || f.business || f.kind != byDays && (f.kind != byMonths || !f.end) {
		return f, fmt.Errorf("%q is no period (want one such as min, h, D, W, W-SAT, M, Q, Q-NOV or Y)", s)
	}
	return f, nil
}

func parseFreq(s string, period bool) (f Freq, err error) {
	rest, sign := cutSign(strings.TrimSpace(s))
	count, rest := cutWhile(rest, isNumeral)
	name, suffix, anchored := strings.Cut(strings.TrimSpace(rest), "-")
	if period {
		name = cmp.Or(periodEnds[name], name)
	}
	var known bool
	if f.anchors, known = anchorsOf(name, suffix); known && anchored == (suffix != "") {
		const most = 1 << 31 // keeps arithmetic on days far from overflow
		if f.N, err = strconv.ParseInt(cmp.Or(count, "1"), 10, 64); err == nil && f.N < most {
			f.N *= sign
			return f, nil
		}
	}
	f = Freq{Length: DayNanos}
	for rest = count + rest; ; rest = strings.TrimSpace(rest) {
		count, rest = cutWhile(rest, isNumeral)
		name, rest = cutWhile(strings.TrimSpace(rest), isLetter)
		length := fixedLengths[strings.Replace(name, "Min", "min", 1)]
		if better := respelled[name]; better != "" {
			return f, fmt.Errorf("frequency %q: write %q for %q, as in pandas 3", s, better, name)
		} else if length == 0 {
			return f, fmt.Errorf("unknown frequency %q (want one such as 15min, 1h30min, D, B, W-MON, ME, MS, QE or YS)", s)
		}
		var total wide
		nanos, fits := int64(0), total.add(cmp.Or(count, "1"), length)
		if fits {
			nanos, fits = MulAdd(total.seconds, 1e9, total.nanos)
		}
		if f.N += nanos; !fits || f.N < 0 {
			return f, fmt.Errorf("frequency %q has a bad number, or is longer than 292 years", s)
		}
		if f.Length = min(f.Length, length); rest == "" {
			break
		}
	}
	for _, finer := range []int64{Hour * 1e9, Minute * 1e9, 1e9, 1e6, 1e3, 1} {
		if f.N%f.Length != 0 {
			f.Length = min(f.Length, finer)
		}
	}
	f.N = sign * f.N / f.Length
	return f, nil
}

func anchorsOf(name, suffix string) (a anchors, ok bool) {
	position := func(names []string) int64 {
		return int64(slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name[:3], suffix) }))
	}
	switch name {
	case "D", "d":
		return anchors{every: 1}, suffix == ""
	case "B":
		return anchors{kind: byBusinessDays}, suffix == ""
	case "W", "w":
		return anchors{every: 7, phase: sunday + 1 + position(DayNames), end: true}, suffix == "" || position(DayNames) >= 0
	case "SME", "SMS":
		day, err := strconv.ParseInt(cmp.Or(suffix, "15"), 10, 64)
		return anchors{kind: twiceAMonth, phase: day, end: name == "SME"}, err == nil && day <= 27 && (day > 1 || day == 1 && name == "SME")
	}
	if name, a.business = strings.CutPrefix(name, "B"); len(name) != 2 || monthsIn[name[0]] == 0 || name[1] != 'E' && name[1] != 'S' {
		return a, false
	}
	a.kind, a.every, a.end, a.phase = byMonths, monthsIn[name[0]], name[1] == 'E', position(MonthNames)
	if suffix == "" && !a.end {
		a.phase = 0 // January; -1 is December
	}
	return a, suffix == "" || a.phase >= 0 && a.every > 1
}

// Nanos returns the length of a frequency that has one, with a day as 24 hours.
func (f Freq) Nanos() (nanos int64, ok bool) {
	if f.kind == byDays && f.every == 1 {
		return MulAdd(f.N, DayNanos, 0)
	}
	return f.N * f.Length, f.Length != 0
}

// ClosesRight reports whether the anchors end weeks, months, quarters or years, and so name the time before them.
func (a anchors) ClosesRight() bool { return a.end && a.kind != twiceAMonth }

// Anchor returns the day of anchor i.
func (a anchors) Anchor(i int64) int64 {
	switch a.kind {
	case byDays:
		return i*a.every + a.phase
	case byBusinessDays:
		return 7*FloorDiv(i, 5) + FloorMod(i, 5) + sunday + 1
	case twiceAMonth:
		if i&1 != 0 {
			return MonthStart(i>>1) + a.phase - 1
		} else if a.end {
			return MonthStart(i>>1) - 1
		}
		return MonthStart(i >> 1)
	}
	day, inward := MonthStart(i*a.every+a.phase), int64(1)
	if a.end {
		day, inward = MonthStart(i*a.every+a.phase+1)-1, -1
	}
	for a.business && Weekday(day) >= 5 {
		day += inward
	}
	return day
}

// Before returns the number of the last anchor on or before a day.
func (a anchors) Before(day int64) (i int64) {
	switch a.kind {
	case byDays:
		return FloorDiv(day-a.phase, a.every)
	case byBusinessDays:
		return 5*FloorDiv(day-sunday-1, 7) + min(Weekday(day), 4)
	case twiceAMonth:
		i = 2*Months(day) + 2
	default:
		i = FloorDiv(Months(day)-a.phase, a.every)
	}
	for a.Anchor(i) > day {
		i--
	}
	return i
}

// After returns the number of the first anchor on or after a day.
func (a anchors) After(day int64) int64 { return a.Before(day-1) + 1 }

// Shift moves a day by N anchors. Reaching the first counts as one, and 0 moves on to the next unless the day is one.
func (f Freq) Shift(day int64) int64 {
	if f.N > 0 {
		return f.Anchor(f.Before(day) + f.N)
	}
	return f.Anchor(f.After(day) + f.N)
}

// Multiple spells n times a frequency.
func Multiple(n int64, s string) (string, error) {
	f, err := ParseFreq(s)
	if err != nil {
		return "", err
	}
	sign := f.N>>63 | 1
	count, fits := MulAdd(sign*n, max(sign*f.N, 1), 0)
	if !fits {
		return "", fmt.Errorf("%d times %q is too long", n, s)
	} else if f.N == 0 {
		return s, nil
	}
	name := strings.TrimLeft(s, " +-0123456789")
	for unit, length := range fixedLengths {
		if length == f.Length {
			name = unit
		}
	}
	return strconv.FormatInt(count, 10) + name, nil
}
