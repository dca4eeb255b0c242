package refine

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/calendar"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/opt"
)

// spellings is what has been met in a column of dates. Sets join in any order to the same type.
type spellings uint16

const (
	sawOther spellings = 1 << iota
	sawClock
	sawNanos
	sawDistant // beyond the years that nanoseconds reach
	sawNaive
	sawZoned
	sawOffsets // more than one
	sawDayFirst
	sawMonthFirst
	sawEitherFirst
)

// dates makes timestamps of a column that the user has named, or dates or timestamps of one that plainly holds them.
type dates struct {
	named                bool
	format               *calendar.Format
	dayFirst, orderKnown bool

	mu     sync.Mutex
	found  spellings
	offset int32
	typ    dtype.Type
}

func newDates(named bool, options []opt.ForRead) (_ *dates, err error) {
	dayFirst, orderKnown := option.Find[opt.DayFirst](options)
	d := &dates{named: named, dayFirst: bool(dayFirst), orderKnown: orderKnown}
	if format := option.Get[opt.Format](options); format != "" && format != "ISO8601" && format != "mixed" {
		d.format, err = calendar.Compile(string(format))
	}
	return d, err
}

// dateReader reads a column's values, for one goroutine. It tries the format of the last value first.
type dateReader struct {
	*dates
	guesser calendar.Guesser
	last    *calendar.Format
	// implied is what a value in that format shows, and order what one shows whose day is past 12.
	implied, order spellings
}

func (d *dates) reader() *dateReader {
	r := &dateReader{dates: d, guesser: calendar.Guesser{Order: calendar.Order{DayFirst: d.dayFirst}}, last: d.format}
	if d.format != nil && d.format.Has("HIs") {
		r.implied = sawClock
	}
	return r
}

func (r *dateReader) read(cell []byte) (t calendar.Time, found spellings) {
	ok := false
	if r.last != nil {
		t, ok = r.last.Parse(cell)
	}
	if !ok && r.format == nil && r.guess(cell) {
		t, ok = r.last.Parse(cell)
	}
	if !ok {
		return t, sawOther
	}
	if found = r.implied | sawNaive; t.Zoned {
		found ^= sawNaive | sawZoned
	}
	if t.Nanos%1000 != 0 {
		found |= sawNanos
	}
	if max(t.Wall, -t.Wall) >= math.MaxInt64/int64(time.Second)-calendar.Day {
		found |= sawDistant
	}
	if r.order != 0 {
		if _, month, day := calendar.Civil(calendar.FloorDiv(t.Wall, calendar.Day)); day > 12 {
			found |= r.order
		} else if day != month {
			found |= sawEitherFirst
		}
	}
	return t, found
}

func (r *dateReader) guess(cell []byte) bool {
	f := r.guesser.Guess(cell)
	// Unasked, a date needs a day and a whole year, with marks between: 1.2.10 is likelier a version.
	if f == nil || !r.named && (!f.Has("Y") || !f.Has("d") || strings.Contains(f.String(), "%m%d")) {
		return false
	}
	day, month := strings.Index(f.String(), "%d"), strings.Index(f.String(), "%m")
	if r.last, r.implied, r.order = f, 0, 0; f.Has("HI") {
		r.implied = sawClock
	}
	switch {
	case day < 0 || month < 0 || strings.HasPrefix(f.String(), "%Y"):
	case day < month:
		r.order = sawDayFirst
	default:
		r.order = sawMonthFirst
	}
	return true
}

func present(values *column.Column, row int) (cell []byte, ok bool) {
	cell = text.Trim(values.Bytes(row))
	return cell, values.Has(row) && len(cell) > 0 && string(cell) != "NaT" && string(cell) != "None"
}

func (d *dates) see(values *column.Column) (misfit int, reason string) {
	r, found, offset := d.reader(), spellings(0), int32(0)
	for row := 0; row < values.Len && found&sawOther == 0; row++ {
		cell, ok := present(values, row)
		if !ok {
			continue
		}
		t, more := r.read(cell)
		switch {
		case more == sawOther && d.named && d.format != nil:
			return row, fmt.Sprintf("does not match the format %q", d.format)
		case more == sawOther && d.named:
			return row, "is no date in a usual spelling; opt.Format names another"
		case more&found&sawZoned != 0 && t.Offset != offset:
			found |= sawOffsets
		case t.Zoned:
			offset = t.Offset
		}
		found |= more
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.found&found&sawZoned != 0 && d.offset != offset {
		found |= sawOffsets
	} else if found&sawZoned != 0 {
		d.offset = offset
	}
	d.found |= found
	return -1, ""
}

func (d *dates) open() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.found&sawOther == 0
}

func (d *dates) has(all spellings) bool { return d.found&all == all }

func (d *dates) doubt() error {
	switch {
	case d.has(sawDayFirst | sawMonthFirst):
		return errors.New("some dates have the day first, and others the month")
	case d.has(sawEitherFirst) && !d.orderKnown && !d.has(sawDayFirst) && !d.has(sawMonthFirst):
		return errors.New("no date shows whether the day or the month comes first; pass opt.DayFirst(true) or opt.DayFirst(false)")
	case d.orderKnown && (d.has(sawEitherFirst|sawDayFirst) && !d.dayFirst || d.has(sawEitherFirst|sawMonthFirst) && d.dayFirst):
		return fmt.Errorf("some dates contradict opt.DayFirst(%t)", d.dayFirst)
	case d.has(sawZoned | sawNaive):
		return errors.New("some times have an offset from UTC, and others have none")
	case d.has(sawNanos | sawDistant):
		return errors.New("times in nanoseconds must lie between the years 1678 and 2261")
	}
	return nil
}

func (d *dates) decide() (dtype.Type, error) {
	if certain := d.doubt() == nil && d.found != 0 && !d.has(sawOther); !certain && !d.named {
		return dtype.String, nil
	}
	d.dayFirst = d.has(sawDayFirst) || d.dayFirst && !d.has(sawMonthFirst)
	unit, zone := dtype.Microsecond, ""
	if d.has(sawNanos) {
		unit = dtype.Nanosecond
	}
	if d.has(sawZoned) {
		if zone = "UTC"; d.named && !d.has(sawOffsets) && d.offset != 0 && d.offset%60 == 0 {
			zone = time.Time{}.In(time.FixedZone("", int(d.offset))).Format("-07:00")
		}
	}
	if d.typ = dtype.Timestamp(unit, zone); !d.named && d.found&(sawClock|sawZoned) == 0 {
		d.typ = dtype.Date
	}
	return d.typ, d.doubt()
}

func (d *dates) convert(values *column.Column) column.Column {
	r, ticks, valid := d.reader(), make([]int64, values.Len), vec.NoBits(nil, values.Len)
	perSecond, tickNanos := d.typ.Unit().PerSecond(), calendar.TickNanos(d.typ.Unit())
	for row := range ticks {
		if cell, ok := present(values, row); ok {
			t, _ := r.read(cell)
			valid.Set(row)
			ticks[row] = (t.Wall-int64(t.Offset))*perSecond + t.Nanos/tickNanos
		}
	}
	if valid.Count() == values.Len {
		valid = nil
	}
	if d.typ != dtype.Date {
		return column.Of(d.typ, ticks, valid)
	}
	days := make([]int32, len(ticks))
	for row, seconds := range ticks {
		days[row] = int32(seconds / calendar.Day)
	}
	return column.Of(d.typ, days, valid)
}
