package calendar

import (
	"strconv"
	"strings"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
)

// reading is what has been read of a text.
type reading struct {
	values [fields]int32
	offset int32
	zoned  bool
	zone   *Zone
	epoch  int64 // from %s
}

// Parse reads all of text. As in Python, numbers need no padding, case is ignored, a space stands for any run of them,
// and what the format leaves out comes from 1900-01-01.
func (f *Format) Parse(text []byte) (Time, bool) {
	if h := &f.head; h.matches(text) {
		pair := func(at int, absent int64) int64 {
			if at < 0 {
				return absent
			}
			return int64(text[at+1]) + 10*int64(text[at]) - 11*'0'
		}
		y := int64(1900)
		if at := h.at[year]; at >= 0 {
			y = 100*pair(at, 0) + pair(at+2, 0)
		}
		m, d, hh, mm, ss := pair(h.at[month], 1), pair(h.at[dayOfMonth], 1), pair(h.at[hour], 0), pair(h.at[minute], 0), pair(h.at[second], 0)
		if hh < 24 && mm < 60 && ss < 60 && IsDate(y, m, d) {
			if h.items == len(f.items) {
				return Time{Wall: Days(y, m, d)*Day + hh*Hour + mm*Minute + ss}, len(text) == len(h.text)
			}
			r := reading{values: [fields]int32{year: int32(y), month: int32(m), dayOfMonth: int32(d), hour: int32(hh), minute: int32(mm), second: int32(ss)}}
			if r.read(f.items[h.items:], mem.String(text[len(h.text):])) {
				return r.time(f.reads)
			}
		}
	}
	r := reading{values: [fields]int32{year: 1900, month: 1, dayOfMonth: 1}}
	if !r.read(f.items, mem.String(text)) {
		return Time{}, false
	}
	return r.time(f.reads)
}

func (r *reading) read(items []item, s string) bool {
	for i, it := range items {
		used := 0
		switch n := &numbers[it.directive]; {
		case it.directive == 0 && isSpace(it.literal):
			for used < len(s) && isSpace(s[used]) {
				used++
			}
			if i > 0 && isSpace(items[i-1].literal) {
				continue
			}
		case it.directive == 0:
			if s != "" && (s[0] == it.literal || s[0]^it.literal == 0x20 && s[0] < 0x80 && isLetter(s[0])) {
				used = 1
			}
		case n.field != noField:
			if n.field == dayOfMonth {
				s = strings.TrimPrefix(s, " ")
			}
			value := int16(0)
			for ; used < min(len(s), int(n.width)) && isDigit(s[used]) && 10*value+int16(s[used]-'0') <= n.most; used++ {
				value = 10*value + int16(s[used]-'0')
			}
			if r.values[n.field] = int32(value); value < n.least || used < int(n.width) && (n.width == 4 || n.field == shortYear) {
				return false
			}
		default:
			used = r.readOther(it.directive, s)
		}
		if s = s[used:]; used == 0 {
			return false
		}
	}
	return s == ""
}

// readOther returns how many bytes a directive takes, and 0 if it does not match.
func (r *reading) readOther(directive byte, s string) (used int) {
	switch directive {
	case 'f':
		nanos := int32(0)
		for ; used < len(s) && isDigit(s[used]); used++ {
			if used < 9 {
				nanos = 10*nanos + int32(s[used]-'0')
			}
		}
		r.values[fraction] = nanos * [...]int32{0, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 100, 10, 1}[min(used, 9)]
	case 'b', 'B':
		r.values[month], used = readName(MonthNames, s)
	case 'a', 'A':
		r.values[isoWeekday], used = readName(DayNames, s)
	case 'p':
		if len(s) >= 2 && s[1]|0x20 == 'm' && (s[0]|0x20 == 'a' || s[0]|0x20 == 'p') {
			r.values[afternoon], used = int32(s[0]>>4&1), 2
		}
	case 'z':
		r.offset, used = readOffset(s)
		r.zoned = true
	case 'Z':
		name, _ := cutWhile(s, func(b byte) bool { return isLetter(b) || b == '/' || b == '_' })
		if t := dtype.Timestamp(dtype.Second, strings.Clone(name)); name == "Z" || name == "GMT" {
			r.zoned, used = true, len(name)
		} else if t.Check() == nil {
			r.zoned, r.zone, used = true, ZoneOf(t), len(name)
		}
	case 's':
		number, _ := cutWhile(s, func(b byte) bool { return isDigit(b) || b == '-' })
		if seconds, err := strconv.ParseInt(number, 10, 60); err == nil {
			r.epoch, r.values[year], used = seconds, 1970, len(number)
		}
	}
	return used
}

// readName returns the position, from 1, of the name that s starts with in full or by three letters.
func readName(names []string, s string) (position int32, used int) {
	for i := 0; len(s) >= 3 && i < len(names); i++ {
		if name := names[i]; s[0]|0x20 == name[0]|0x20 && s[1]|0x20 == name[1] && s[2]|0x20 == name[2] {
			if len(s) >= len(name) && strings.EqualFold(s[3:len(name)], name[3:]) {
				return int32(i + 1), len(name)
			} else if name == "September" && len(s) > 3 && s[3]|0x20 == 't' {
				return int32(i + 1), len("Sept")
			}
			return int32(i + 1), 3
		}
	}
	return 0, 0
}

// readOffset reads Z, +01, +0100, +01:00 or +01:00:00.
func readOffset(s string) (offset int32, used int) {
	if s != "" && s[0]|0x20 == 'z' {
		return 0, 1
	} else if s == "" || s[0] != '+' && s[0] != '-' {
		return 0, 0
	}
	for at, scale := 1, int32(Hour); scale > 0 && at+1 < len(s) && isDigit(s[at]) && isDigit(s[at+1]); scale /= 60 {
		part := 10*int32(s[at]-'0') + int32(s[at+1]-'0')
		if offset += part * scale; part >= 60 || offset >= Day {
			return 0, 0
		}
		if used, at = at+2, at+2; at < len(s) && s[at] == ':' {
			at++
		}
	}
	if s[0] == '-' {
		return -offset, used
	}
	return offset, used
}

func (r *reading) time(reads uint32) (Time, bool) {
	v, has := &r.values, func(f field) bool { return reads&(1<<f) != 0 }
	if has(shortYear) {
		if v[year] = v[shortYear] + 100*v[century]; !has(century) {
			v[year] = 1969 + (v[shortYear]+31)%100
		}
	}
	if has(quarter) && !has(month) {
		v[month] = 3*v[quarter] - 2
	}
	if has(halfDayHour) {
		v[hour] = v[halfDayHour]%12 + 12*v[afternoon]
	}
	if has(sundayWeekday) {
		v[isoWeekday] = (v[sundayWeekday]+6)%7 + 1
	}
	y, weekday := int64(v[year]), int64(max(v[isoWeekday], 1)-1)
	day, ok := Days(y, int64(v[month]), int64(v[dayOfMonth])), IsDate(y, int64(v[month]), int64(v[dayOfMonth]))
	switch {
	case has(dayOfYear):
		day, ok = Days(y, 1, int64(v[dayOfYear])), v[dayOfYear] < 366 || IsLeap(y)
	case has(isoWeek):
		fourth := Days(int64(v[isoYear]), 1, 4)
		day = fourth - Weekday(fourth) + 7*int64(v[isoWeek]-1) + weekday
		inYear, _ := ISOWeek(day)
		ok = has(isoYear) && inYear == int64(v[isoYear])
	case has(mondayWeek) && v[isoWeekday] != 0:
		day = weekStart(y, 0, v[mondayWeek]) + weekday
	case has(sundayWeek) && v[isoWeekday] != 0:
		day = weekStart(y, 6, v[sundayWeek]) + (weekday+1)%7
	}
	t := Time{r.epoch + day*Day + int64(v[hour]*Hour+v[minute]*Minute+v[second]), int64(v[fraction]), r.offset, r.zoned}
	if r.zone != nil {
		offset, _, occurs := r.zone.Offsets(t.Wall)
		t.Offset, ok = int32(offset), ok && occurs == Once
	}
	return t, ok
}

// weekStart counts weeks from the year's first such weekday. Week 0 is what comes before that, if anything does.
func weekStart(year, weekday int64, week int32) int64 {
	first := Days(year, 1, 1)
	ahead := FloorMod(weekday-Weekday(first), 7)
	if week == 0 && ahead == 0 {
		return first
	}
	return first + ahead + 7*int64(week-1)
}
