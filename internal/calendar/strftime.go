package calendar

import (
	"strconv"
)

// Append appends t as the format spells it. A zone is for %Z, and may be nil.
func (f *Format) Append(dst []byte, t Time, zone *Zone) []byte {
	day := FloorDiv(t.Wall, Day)
	y, m, d := Civil(day)
	clock := uint32(t.Wall - day*Day)
	hh, mm, ss := clock/Hour, clock/Minute%60, clock%60
	items := f.items
	if h := &f.head; uint64(y) <= 9999 {
		dst, items = append(dst, h.text...), items[h.items:]
		text := dst[len(dst)-len(h.text):]
		put := func(at int, value uint32) {
			if at >= 0 {
				*(*[2]byte)(text[at:]) = pairs[value&127]
			}
		}
		if at := h.at[year]; at >= 0 {
			put(at, uint32(y)/100)
			put(at+2, uint32(y)%100)
		}
		put(h.at[month], uint32(m))
		put(h.at[dayOfMonth], uint32(d))
		put(h.at[hour], hh)
		put(h.at[minute], mm)
		put(h.at[second], ss)
	}
	for _, it := range items {
		var value int64
		switch numbers[it.directive].field {
		case noField:
			if it.directive == 0 {
				dst = append(dst, it.literal)
			} else {
				dst = appendOther(dst, it, t, m, zone)
			}
			continue
		case year:
			value = y
		case month:
			value = m
		case dayOfMonth:
			value = d
		case hour:
			value = int64(hh)
		case minute:
			value = int64(mm)
		case second:
			value = int64(ss)
		case shortYear:
			value = FloorMod(y, 100)
		case century:
			value = FloorDiv(y, 100)
		case quarter:
			value = (m + 2) / 3
		case halfDayHour:
			value = int64(hh+11)%12 + 1
		case dayOfYear:
			value = DayOfYear(day)
		case isoYear:
			value, _ = ISOWeek(day)
		case isoWeek:
			_, value = ISOWeek(day)
		case mondayWeek:
			value = (DayOfYear(day) + 6 - Weekday(day)) / 7
		case sundayWeek:
			value = (DayOfYear(day) + 6 - Weekday(day+1)) / 7
		case isoWeekday:
			value = Weekday(day) + 1
		case sundayWeekday:
			value = Weekday(day + 1)
		}
		width := int(numbers[it.directive].width)
		if it.flag == '-' {
			width = 1
		} else if it.directive == 'e' && value < 10 {
			dst, width = append(dst, ' '), 1
		}
		dst = appendPadded(dst, value, width)
	}
	return dst
}

var pairs = func() (all [128][2]byte) {
	for i := range byte(100) {
		all[i] = [2]byte{'0' + i/10, '0' + i%10}
	}
	return all
}()

func appendPadded(dst []byte, value int64, width int) []byte {
	switch {
	case width == 2 && uint64(value) < 100:
		return append(dst, pairs[value][0], pairs[value][1])
	case width == 4 && uint64(value) < 1e4:
		return append(dst, pairs[value/100][0], pairs[value/100][1], pairs[value%100][0], pairs[value%100][1])
	case value < 0:
		dst, value = append(dst, '-'), -value
	}
	for reach := int64(10); width > 1; width, reach = width-1, 10*reach {
		if value < reach {
			dst = append(dst, '0')
		}
	}
	return strconv.AppendInt(dst, value, 10)
}

func appendOther(dst []byte, it item, t Time, month int64, zone *Zone) []byte {
	switch it.directive {
	case 'a':
		return append(dst, DayNames[Weekday(FloorDiv(t.Wall, Day))][:3]...)
	case 'A':
		return append(dst, DayNames[Weekday(FloorDiv(t.Wall, Day))]...)
	case 'b':
		return append(dst, MonthNames[month-1][:3]...)
	case 'B':
		return append(dst, MonthNames[month-1]...)
	case 'p':
		return append(dst, "AP"[FloorMod(t.Wall, Day)/(12*Hour)], 'M')
	case 'f':
		return appendPadded(appendPadded(dst, t.Nanos/1e7, 2), t.Nanos/1e3%1e4, 4)
	case 's':
		return strconv.AppendInt(dst, t.Wall-int64(t.Offset), 10)
	}
	if !t.Zoned {
		return dst
	} else if it.directive == 'Z' {
		return append(dst, zone.Abbreviation(t.Wall-int64(t.Offset))...)
	}
	offset, sign := int64(t.Offset), byte('+')
	if offset < 0 {
		offset, sign = -offset, '-'
	}
	dst = appendPadded(append(dst, sign), offset/Hour, 2)
	for i, part := range [...]int64{offset / Minute % 60, offset % 60} {
		if i == 0 || part != 0 {
			if it.flag == ':' {
				dst = append(dst, ':')
			}
			dst = appendPadded(dst, part, 2)
		}
	}
	return dst
}
