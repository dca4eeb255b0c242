package frame

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/calendar"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// DateRange returns the times of a frequency, "D" by default, as a local Series called "date" or an opt.Name.
// It takes two of start, end and opt.Periods, with nil for an end that is left out. Given all three and no opt.Freq, it spaces
// the times evenly. An end is what [expr.Timestamp] takes.
func DateRange(start, end any, options ...opt.ForDateRange) *Series {
	r := dateRange{options: options}
	h, err := r.series(start, end, calendar.ParseFreq, func(e expr.Expr) expr.Expr {
		if option.Get[opt.Normalize](options) {
			return e.Dt().Normalize()
		}
		return e
	})
	return asSeries(handle.Made("frame: DateRange", h, err))
}

// PeriodRange is like [DateRange], but returns the first time of each period, such as "M" or "Q", from the one that holds start.
func PeriodRange(start, end any, options ...opt.ForPeriodRange) *Series {
	period := option.Or(options, opt.Freq("D"))
	r := dateRange{options: []opt.ForDateRange{period}}
	for _, o := range options {
		r.options = append(r.options, o)
	}
	var lag string // calendar periods start a day after their anchors
	if freq, _ := calendar.ParsePeriod(string(period)); freq.Length == 0 {
		lag = "1"
	}
	h, err := r.series(start, end, calendar.ParsePeriod, func(e expr.Expr) expr.Expr {
		return e.Dt().ToPeriod(string(period)).Dt().Offset("-" + cmp.Or(lag, "0") + "D")
	})
	return asSeries(handle.Made("frame: PeriodRange", h, err)).Transform(func(e expr.Expr) expr.Expr { return e.Dt().Offset(cmp.Or(lag, "0") + "D") })
}

type dateRange struct {
	options []opt.ForDateRange
	freq    calendar.Freq // with an N of 0 for even spacing
	// ends has a row with the start and the end. One that is left out is the same as the other.
	ends             *column.Table
	hasStart, hasEnd bool
}

func (r *dateRange) series(start, end any, parse func(string) (calendar.Freq, error), adjust func(expr.Expr) expr.Expr) (_ *handle.Frame, err error) {
	freq, stepped := option.Find[opt.Freq](r.options)
	periods, counted := option.Find[opt.Periods](r.options)
	r.hasStart, r.hasEnd = start != nil, end != nil
	switch both := r.hasStart && r.hasEnd; {
	case !r.hasStart && !r.hasEnd || !both && !counted || both && counted && stepped:
		return nil, errors.New("give two of start, end and opt.Periods, or all three without opt.Freq")
	case periods < 0:
		return nil, fmt.Errorf("the number of periods must not be negative, and is %d", periods)
	case both && counted:
	default:
		if r.freq, err = parse(string(cmp.Or(freq, "D"))); err != nil {
			return nil, err
		} else if r.freq.N == 0 {
			return nil, fmt.Errorf("frequency %q does not move", freq)
		}
	}
	zone, err := r.readEnds(start, end, adjust)
	if err != nil {
		return nil, err
	}
	times, err := r.times(uint64(periods))
	if err != nil {
		return nil, err
	}
	h, _ := handle.OfTable([]string{string(option.Or(r.options, opt.Name("date")))}, []column.Column{times}) // one name cannot repeat
	if times.Type.Zone() == zone {
		return h, nil
	}
	return asSeries(h).Transform(func(e expr.Expr) expr.Expr { return e.Dt().TzLocalize(zone) }).handle(), nil
}

// readEnds gives both ends one type, and returns their zone. For a frequency that follows the calendar they are wall times.
func (r *dateRange) readEnds(start, end any, adjust func(expr.Expr) expr.Expr) (zone string, err error) {
	if !r.hasStart {
		start = end
	} else if !r.hasEnd {
		end = start
	}
	tz, row := option.Get[opt.TZ](r.options), handle.OfData(&column.Table{Schema: dtype.NewSchema(), Len: 1})
	ends := []expr.Expr{adjust(expr.Timestamp(start, tz)).As("start"), adjust(expr.Timestamp(end, tz)).As("end")}
	if err = row.Project(handle.Exprs(ends)); err != nil {
		return "", err
	}
	from, to := row.Schema().Fields[0].Type, row.Schema().Fields[1].Type
	if zone = from.Zone(); zone != to.Zone() {
		return "", fmt.Errorf("%w: the start is %s and the end %s; give them one zone with opt.TZ", ErrType, from, to)
	}
	unit := max(from.Unit(), to.Unit(), dtype.Microsecond, calendar.UnitFor(r.freq.N*r.freq.Length))
	r.ends, err = asFrame(row).Transform(func(e expr.Expr) expr.Expr {
		if e = e.AsType(dtype.Timestamp(unit, zone)); r.freq.N != 0 && r.freq.Length == 0 {
			return e.Dt().TzLocalize("")
		}
		return e
	}).handle().Collect(context.Background()) // it is one row
	if err == nil && r.ends.Columns[0].Missing()+r.ends.Columns[1].Missing() > 0 {
		err = errors.New("the start or the end is missing")
	}
	return zone, err
}

func (r *dateRange) times(periods uint64) (column.Column, error) {
	t, start, end := r.ends.Columns[0].Type, column.Values[int64](&r.ends.Columns[0])[0], column.Values[int64](&r.ends.Columns[1])[0]
	var all calendar.Range
	switch {
	case r.freq.N == 0:
		all = calendar.Spaced(start, end, periods)
	case !r.hasEnd:
		all = r.freq.From(start, periods, t.Unit())
	case !r.hasStart:
		all = r.freq.Until(end, periods, t.Unit())
	default:
		all = r.freq.Between(start, end, t.Unit())
	}
	if all.Count > calendar.MostTimes {
		return column.Column{}, fmt.Errorf("the range has %d times, and the limit is %d", all.Count, calendar.MostTimes)
	} else if !all.Fits() {
		return column.Column{}, fmt.Errorf("the range passes that of %s", t)
	}
	ticks := mem.Make[int64](int(all.Count))
	all.Fill(ticks)
	left, right := closedEnds(option.Get[opt.Closed](r.options))
	if r.hasStart && r.hasEnd && start == end && left != right { // one end is enough to keep the only time
		left, right = true, true
	}
	if !left && r.hasStart && len(ticks) > 0 && ticks[0] == start {
		ticks = ticks[1:]
	}
	if !right && r.hasEnd && len(ticks) > 0 && ticks[len(ticks)-1] == end {
		ticks = ticks[:len(ticks)-1]
	}
	return column.Of(t, ticks, nil), nil
}
