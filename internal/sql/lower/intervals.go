package lower

import (
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/maths"
	"github.com/quolldf/quoll/internal/fn/times"
	"github.com/quolldf/quoll/internal/sql/syntax"
)

// interval is a move on the calendar and then on the clock. A part that it lacks is nil.
// No column type holds one with months, so it exists only between the syntax and the date that it moves.
type interval [3]*fn.Term

const (
	inMonths = iota
	inDays
	inMicros
)

var intervalUnits = map[string]struct {
	part int
	size int64
}{
	"year": {inMonths, 12}, "quarter": {inMonths, 3}, "month": {inMonths, 1}, "week": {inDays, 7}, "day": {inDays, 1},
	"hour": {inMicros, 3600e6}, "minute": {inMicros, 60e6}, "second": {inMicros, 1e6}, "millisecond": {inMicros, 1e3}, "microsecond": {inMicros, 1},
}

const microsPerDay = 86400e6

// interval returns what e stands for if it is an interval, or a sum or whole multiple of some.
func (s *scope) interval(e *syntax.Expr) (v interval, ok bool) {
	if e.Kind == syntax.Interval {
		return s.amountOf(e.Span, s.expr(e.Args[0]), e.Text), true
	} else if e.Kind != syntax.Operator || e.Text != "+" && e.Text != "-" && e.Text != "*" {
		return v, false
	}
	// The last operand first, since chains grow to the left.
	v, ok = s.interval(e.Args[len(e.Args)-1])
	switch {
	case e.Text == "*":
		factor := e.Args[0]
		if !ok && isIntervalLiteral(e.Args[0]) {
			v, ok = s.interval(e.Args[0])
			factor = e.Args[1]
		}
		if !ok || !s.expr(factor).Type.IsInteger() {
			return v, false
		}
		return v.times(s.expr(factor)), true
	case ok && e.Text == "-":
		v = v.times(integer(-1))
	}
	if !ok || len(e.Args) == 1 {
		return v, ok
	}
	first, ok := s.interval(e.Args[0])
	for i, part := range first {
		if v[i] == nil {
			v[i] = part
		} else if part != nil {
			v[i] = call(fn.Add, part, v[i])
		}
	}
	return v, ok
}

// isIntervalLiteral also takes one of several units, which is parsed as their sum.
func isIntervalLiteral(e *syntax.Expr) bool {
	for e.Kind == syntax.Operator && e.Text == "+" && e.Args[len(e.Args)-1].Kind == syntax.Interval {
		e = e.Args[0]
	}
	return e.Kind == syntax.Interval
}

func (v interval) times(factor *fn.Term) interval {
	for i, part := range v {
		if part != nil {
			v[i] = call(fn.Mul, part, factor)
		}
	}
	return v
}

func (l *lowerer) amountOf(at syntax.Span, amount *fn.Term, unitName string) (v interval) {
	unit := intervalUnits[unitName]
	amount = l.comparable(at, amount, integer(0))
	switch whole := amount.Type.IsInteger() || amount.Type == dtype.Null; {
	case !isNumber(amount.Type) || !whole && unit.part == inMonths:
		l.fail(at, "%w: an interval cannot have %s for its %ss", dtype.ErrType, describe(amount), unitName)
	case !whole && unit.part == inDays:
		unit.part, unit.size = inMicros, unit.size*microsPerDay
	}
	total := call(fn.Mul, amount, integer(unit.size))
	if total.Type.IsFloat() { // 2.3 hours fall just short of their microseconds
		total = call(maths.RoundAway, total)
	}
	v[unit.part] = fn.Converted(total.Strong(), dtype.Int64)
	return v
}

// length returns an interval without months as a duration.
func (l *lowerer) length(at syntax.Span, v interval) *fn.Term {
	if v[inMonths] != nil {
		l.refuse(at, "an interval of months or years that is not added to a date or timestamp")
	}
	total := orZero(v[inMicros])
	if v[inDays] != nil {
		total = call(fn.Add, call(fn.Mul, v[inDays], integer(microsPerDay)), total)
	}
	return fn.Converted(total.Strong(), micros)
}

func orZero(t *fn.Term) *fn.Term {
	if t == nil {
		return integer(0)
	}
	return t
}

func (s *scope) duration(e *syntax.Expr) *fn.Term {
	v, _ := s.interval(e)
	return s.length(e.Span, v)
}

// moved returns a date or timestamp plus or minus an interval, or nil if e is something else.
func (s *scope) moved(e *syntax.Expr) *fn.Term {
	if e.Text != "+" && e.Text != "-" {
		return nil
	}
	start := e.Args[0]
	v, ok := s.interval(e.Args[1])
	if !ok && e.Text == "+" && isIntervalLiteral(start) {
		v, ok = s.interval(start)
		start = e.Args[1]
	}
	if !ok {
		return nil
	} else if e.Text == "-" {
		v = v.times(integer(-1))
	}
	if x := s.expr(start); isPoint(x.Type) || x.Type == dtype.Null || x.Weak && x.Type == dtype.String {
		return s.move(e.Span, s.point(e.Span, x), v)
	}
	return nil
}

// clockChanges takes the first of a wall time that a change of the clocks repeats, and the moment before one that it skips.
var clockChanges = words(times.Earlier + " " + times.Backward)

// move keeps a date a date unless the interval has a time of day.
func (l *lowerer) move(at syntax.Span, x *fn.Term, v interval) *fn.Term {
	switch {
	case x.Type == dtype.Date && v[inMonths] == nil && v[inDays] != nil:
		x = fn.Converted(l.apply(at, fn.Add, fn.Converted(x.Strong(), dtype.Int64), v[inDays]), dtype.Date)
	case (v[inMonths] != nil || v[inDays] != nil) && changesClocks(x.Type.Zone()):
		x = l.inZone(at, l.move(at, l.inZone(at, x, ""), interval{v[inMonths], v[inDays]}), x.Type.Zone())
	case v[inMonths] != nil || v[inDays] != nil:
		x = fn.Converted(l.apply(at, times.DateOffset, x, orZero(v[inMonths]), orZero(v[inDays]), clockChanges), x.Type)
	}
	if v[inMicros] != nil {
		x = l.apply(at, fn.Add, x, fn.Converted(v[inMicros], micros))
	}
	return x.Strong()
}

// dateArithmetic counts in days: a date and a number give a date, and two dates a number. For anything else it returns nil.
func (l *lowerer) dateArithmetic(at syntax.Span, op string, x, y *fn.Term) *fn.Term {
	if op == "+" && y.Type == dtype.Date {
		x, y = y, x
	}
	switch {
	case x.Type != dtype.Date || op != "+" && op != "-":
	case y.Type.IsInteger() || y.Type == dtype.Null:
		return fn.Converted(l.apply(at, arithmetic[op], fn.Converted(x.Strong(), dtype.Int64), fn.Converted(y, dtype.Int64)), dtype.Date)
	case op == "-" && y.Weak && y.Type == dtype.String:
		return l.dateArithmetic(at, op, x, l.point(at, y))
	case op == "-" && y.Type == dtype.Date:
		return call(fn.Sub, fn.Converted(x.Strong(), dtype.Int64), fn.Converted(y.Strong(), dtype.Int64))
	}
	return nil
}

// point returns a date or timestamp as it is, and reads text as one.
func (l *lowerer) point(at syntax.Span, x *fn.Term) *fn.Term {
	switch x = fn.AsText(x); {
	case x.Type == dtype.String && isConstant(x) && len(x.Value.Bytes(0)) <= len("2006-01-02"):
		return l.cast(at, x, dtype.Date)
	case x.Type == dtype.String || x.Type == dtype.Null:
		return l.cast(at, x, wallClock)
	case !isPoint(x.Type):
		l.fail(at, "%w: this needs a date or timestamp, not %s", dtype.ErrType, x.Type)
	}
	return x
}

// inZone reads a wall-clock time as one of a zone. Without a zone it gives an instant's wall-clock time.
func (l *lowerer) inZone(at syntax.Span, x *fn.Term, zone string) *fn.Term {
	t := l.apply(at, times.TzLocalize, x, words(zone), clockChanges).Strong()
	if changesClocks(zone) { // a skipped time is read as if the clocks had not changed yet
		t = l.apply(at, fn.Add, t, l.apply(at, fn.Sub, x, l.inZone(at, t, ""))).Strong()
	}
	return t
}

func changesClocks(zone string) bool { return zone != "" && zone != "UTC" }

// alignedInZone reads a wall-clock time beside an instant in that one's zone.
func (l *lowerer) alignedInZone(at syntax.Span, t, other *fn.Term) *fn.Term {
	if isPoint(t.Type) && t.Type.Zone() == "" && other.Type.Zone() != "" && !t.Weak { // a bound time.Time is an instant already
		return l.inZone(at, t, other.Type.Zone())
	}
	return t
}

// atZone turns a wall-clock time of a zone into an instant, and an instant into the zone's wall-clock time.
func (l *lowerer) atZone(at syntax.Span, x *fn.Term, zone string) *fn.Term {
	if x = l.point(at, x); zone == "" {
		l.fail(at, "the zone is empty")
	} else if x.Type.Zone() != "" {
		return l.inZone(at, l.apply(at, times.TzConvert, x, words(zone)), "")
	}
	return l.inZone(at, x, zone)
}
