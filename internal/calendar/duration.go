package calendar

import (
	"math/bits"
	"strconv"
	"strings"
)

// unitNanos has the units of a duration, in lower case.
var unitNanos = func() map[string]int64 {
	all := map[string]int64{}
	for nanos, names := range map[int64]string{
		7 * DayNanos: "w", DayNanos: "d day days", Hour * 1e9: "h hr hour hours", Minute * 1e9: "m min minute minutes",
		1e9: "s sec second seconds", 1e6: "ms milli millis millisecond milliseconds",
		1e3: "us µs micro micros microsecond microseconds", 1: "ns nano nanos nanosecond nanoseconds",
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = nanos
		}
	}
	return all
}()

// UnitNanos returns the nanoseconds in a unit such as D, h, min or ms, and 0 for any other text.
func UnitNanos(name string) int64 {
	if name == "M" { // people mean months by it
		return 0
	}
	return unitNanos[strings.ToLower(name)]
}

// wide is a length of time that may not fit 64 bits of nanoseconds.
type wide struct{ seconds, nanos int64 }

// add adds a decimal number of units, and reports whether it is one. What is finer than a nanosecond is dropped.
func (w *wide) add(number string, unitNanos int64) bool {
	whole, fraction, _ := strings.Cut(number, ".")
	const places = 18
	count, err := strconv.ParseUint(whole, 10, 63)
	if whole == "" && fraction != "" {
		err = nil
	}
	hi, lo := bits.Mul64(count, uint64(unitNanos))
	if err != nil || hi >= 1<<20 {
		return false
	}
	seconds, nanos := bits.Div64(hi, lo, 1e9)
	if fraction != "" {
		digits, err := strconv.ParseUint((fraction + strings.Repeat("0", places))[:places], 10, 64)
		if err != nil {
			return false
		}
		hi, lo = bits.Mul64(digits, uint64(unitNanos))
		part, _ := bits.Div64(hi, lo, 1e18)
		nanos += part
	}
	w.nanos += int64(nanos)
	w.seconds, w.nanos = w.seconds+int64(seconds)+w.nanos/1e9, w.nanos%1e9
	return w.seconds < 1<<60
}

// addClock adds hours:minutes:seconds.
func (w *wide) addClock(s string) bool {
	hours, s, _ := strings.Cut(s, ":")
	minutes, seconds, _ := strings.Cut(s, ":")
	return w.add(hours, Hour*1e9) && w.add(minutes, Minute*1e9) && w.add(seconds, 1e9)
}

// ParseDuration reads "1 days 02:00:00", "1h30min", "1.5 hours" or "P1DT2H". A bare number counts nanoseconds.
// The parts of the result may differ in sign.
func ParseDuration(s string) (seconds, nanos int64, ok bool) {
	s, sign := cutSign(strings.TrimSpace(s))
	s, iso := strings.CutPrefix(s, "P")
	var units, clock wide
	for first, inTime := true, false; first || s != ""; first, s = false, strings.TrimLeft(s, " ,+") {
		if iso && strings.HasPrefix(s, "T") {
			s, inTime = s[1:], true
		}
		number, rest := cutWhile(s, isNumeral)
		if !iso && strings.HasPrefix(rest, ":") {
			if ok = clock.addClock(s); first {
				return sign * clock.seconds, sign * clock.nanos, ok
			}
			// As in "-1 days +23:00:00", a sign belongs to the days alone.
			return sign*units.seconds + clock.seconds, sign*units.nanos + clock.nanos, ok
		}
		name, rest := cutWhile(strings.TrimLeft(rest, " "), isLetter)
		if iso && len(name) > 1 {
			name, rest = name[:1], s[len(s)-len(rest)-len(name)+1:]
		}
		length := UnitNanos(name)
		if name == "M" && inTime {
			length = Minute * 1e9
		} else if first && !iso && name == "" && rest == "" {
			length = 1
		}
		if s = rest; length == 0 || !units.add(number, length) {
			return 0, 0, false
		}
	}
	return sign * units.seconds, sign * units.nanos, true
}

func isDigit(b byte) bool   { return b-'0' <= 9 }
func isNumeral(b byte) bool { return isDigit(b) || b == '.' }
func isLetter(b byte) bool  { return (b|0x20)-'a' < 26 || b >= 0x80 }
func isSpace(b byte) bool   { return b == ' ' || b-'\t' < 5 }

func cutWhile(s string, test func(byte) bool) (run, rest string) {
	n := 0
	for n < len(s) && test(s[n]) {
		n++
	}
	return s[:n], s[n:]
}

func cutSign(s string) (rest string, sign int64) {
	if rest, negative := strings.CutPrefix(s, "-"); negative {
		return rest, -1
	}
	return strings.TrimPrefix(s, "+"), 1
}
