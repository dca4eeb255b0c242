package frame

import (
	"cmp"
	"fmt"
	"time"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/groupby"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/calendar"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// Resample returns the rows in bins of time, by their labels or by opt.On. A frequency is spelled as in pandas 3: "15min", "D", "W", "ME".
func (df *DataFrame) Resample(freq string, options ...opt.ForResample) groupby.Resampled[*DataFrame, *DataFrame, *Series] {
	view := handle.View{Frame: df.handle()}.Resample("frame: Resample", freq, options)
	return groupby.Resampled[*DataFrame, *DataFrame, *Series]{Grouped: Groups(handle.NewGrouped(view, asFrame, asFrame, asSeries))}
}

// Resample is [DataFrame.Resample].
func (s *Series) Resample(freq string, options ...opt.ForResample) groupby.Resampled[*Series, *DataFrame, *Series] {
	return s.ToFrame().Resample(freq, options...).Col(s.Name())
}

// AsFreq returns a row for each time of a frequency, from the first label to the last. A time that no row has gets
// missing values, an opt.FillValue, or with opt.Forward the values of the row before it. No two rows may have the same label.
func (df *DataFrame) AsFreq(freq string, options ...opt.ForAsFreq) *DataFrame {
	return df.step("frame: AsFreq", func(h *handle.Frame) error { return h.AsFreq(freq, options) })
}

// AsFreq is [DataFrame.AsFreq].
func (s *Series) AsFreq(freq string, options ...opt.ForAsFreq) *Series {
	return (*Series)(s.ToFrame().AsFreq(freq, options...))
}

// retimed changes the labels, which are times.
func (df *DataFrame) retimed(call string, change func(expr.Dt) expr.Expr) *DataFrame {
	return df.step(call, func(h *handle.Frame) error {
		if err := h.CheckTimeIndex(); err != nil {
			return err
		}
		return h.ChangeLevel(0, func(e ast.Expr) ast.Expr { return ast.Expr(change(expr.Expr(e).Dt())) })
	})
}

// TzLocalize is [expr.Dt.TzLocalize] of the labels.
func (df *DataFrame) TzLocalize(zone string, options ...opt.ForLocalize) *DataFrame {
	return df.retimed("frame: TzLocalize", func(t expr.Dt) expr.Expr { return t.TzLocalize(zone, options...) })
}

// TzLocalize is [DataFrame.TzLocalize].
func (s *Series) TzLocalize(zone string, options ...opt.ForLocalize) *Series {
	return (*Series)(s.ToFrame().TzLocalize(zone, options...))
}

// TzConvert is [expr.Dt.TzConvert] of the labels.
func (df *DataFrame) TzConvert(zone string) *DataFrame {
	return df.retimed("frame: TzConvert", func(t expr.Dt) expr.Expr { return t.TzConvert(zone) })
}

// TzConvert is [DataFrame.TzConvert].
func (s *Series) TzConvert(zone string) *Series { return (*Series)(s.ToFrame().TzConvert(zone)) }

// ToPeriod is [expr.Dt.ToPeriod] of the labels.
func (df *DataFrame) ToPeriod(period string) *DataFrame {
	return df.retimed("frame: ToPeriod", func(t expr.Dt) expr.Expr { return t.ToPeriod(period) })
}

// ToPeriod is [DataFrame.ToPeriod].
func (s *Series) ToPeriod(period string) *Series { return (*Series)(s.ToFrame().ToPeriod(period)) }

// EndTime is [expr.Dt.EndTime] of the labels: pandas' to_timestamp(how="end").
func (df *DataFrame) EndTime(period string) *DataFrame {
	return df.retimed("frame: EndTime", func(t expr.Dt) expr.Expr { return t.EndTime(period) })
}

// EndTime is [DataFrame.EndTime].
func (s *Series) EndTime(period string) *Series { return (*Series)(s.ToFrame().EndTime(period)) }

// ShiftFreq moves the labels by a frequency so many times, and leaves the values: pandas' shift(periods, freq=freq).
func (df *DataFrame) ShiftFreq(periods int, freq string) *DataFrame {
	times, err := calendar.Multiple(int64(periods), freq)
	return df.step("frame: ShiftFreq", func(*handle.Frame) error { return err }).retimed("frame: ShiftFreq", func(t expr.Dt) expr.Expr {
		if periods == 0 {
			return t.Offset("0h")
		}
		return t.Offset(times)
	})
}

// ShiftFreq is [DataFrame.ShiftFreq].
func (s *Series) ShiftFreq(periods int, freq string) *Series {
	return (*Series)(s.ToFrame().ShiftFreq(periods, freq))
}

// BetweenTime returns the rows whose label has a time of day from start to end, such as "09:30" to "16:00".
// If start is the later, the span passes midnight. Both ends count, unless an opt.Closed says otherwise.
func (df *DataFrame) BetweenTime(start, end string, options ...opt.ForBetweenTime) *DataFrame {
	return df.step("frame: BetweenTime", func(h *handle.Frame) error {
		from, badStart := timeOfDay(start)
		to, badEnd := timeOfDay(end)
		if err := cmp.Or(h.CheckTimeIndex(), badStart, badEnd); err != nil {
			return err
		}
		wall := expr.Index().Dt().TzLocalize("")
		clock := wall.Sub(wall.Dt().Normalize())
		after, before := clock.Gt(from), clock.Lt(to)
		left, right := closedEnds(option.Get[opt.Closed](options))
		if left {
			after = clock.Ge(from)
		}
		if right {
			before = clock.Le(to)
		}
		if from > to {
			return h.Filter(ast.Expr(after.Or(before)))
		}
		return h.Filter(ast.Expr(after.And(before)))
	})
}

// BetweenTime is [DataFrame.BetweenTime].
func (s *Series) BetweenTime(start, end string, options ...opt.ForBetweenTime) *Series {
	return (*Series)(s.ToFrame().BetweenTime(start, end, options...))
}

func timeOfDay(text string) (time.Duration, error) {
	t, ok := new(calendar.Guesser).Parse([]byte("1970-01-01 " + text))
	if !ok || t.Zoned || text == "" {
		return 0, fmt.Errorf(`%q is no time of day (want one such as "09:30" or "4:15:30 PM")`, text)
	}
	return time.Duration(t.Wall*1e9 + t.Nanos), nil
}

// closedEnds has both ends by default.
func closedEnds(c opt.Closed) (left, right bool) {
	return c != opt.ClosedRight && c != opt.ClosedNeither, c != opt.ClosedLeft && c != opt.ClosedNeither
}

// ToDatetime is [expr.Expr.ToDatetime].
func (s *Series) ToDatetime(options ...opt.ForToDatetime) *Series {
	return (*Series)(s.ToFrame().eachValue("ToDatetime", func(e expr.Expr) expr.Expr { return e.ToDatetime(options...) }))
}

// ToTimedelta is [expr.Expr.ToTimedelta].
func (s *Series) ToTimedelta(options ...opt.ForToTimedelta) *Series {
	return (*Series)(s.ToFrame().eachValue("ToTimedelta", func(e expr.Expr) expr.Expr { return e.ToTimedelta(options...) }))
}
