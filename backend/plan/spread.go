package plan

import (
	"math"
	"slices"
	"time"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
)

type columnOf struct {
	Node
	name string
}

// spread is what is known of a column where it enters a plan, before any filter.
type spread struct {
	// It has at most distinct values among this many rows. Unless counted, that is all that is known.
	distinct, among float64
	counted         bool
	// lo and hi enclose numbers, or times in seconds, unless they are equal.
	lo, hi float64
}

func (e *Estimator) spread(n Node, name string) spread {
	if s, known := e.spreads[columnOf{n, name}]; known {
		return s
	}
	if e.spreads == nil {
		e.spreads = map[columnOf]spread{}
	}
	s := e.trace(n, name)
	e.spreads[columnOf{n, name}] = s
	return s
}

func (e *Estimator) trace(n Node, name string) spread {
	at := n.Schema().Index(name)
	switch n := n.(type) {
	case *Table:
		return spreadOfColumn(&n.Data.Columns[at])
	case *Scan:
		if at < len(n.Columns) {
			return spreadOfSource(n.Source, n.Columns[at])
		}
	case *Project:
		return e.spreadOfTerm(n.Input(), n.Terms[at])
	case *Aggregate:
		if at < len(n.Keys) {
			return e.spread(n.Input(), name)
		}
	default:
		for _, input := range n.Inputs() {
			if input.Schema().Index(name) >= 0 {
				return e.spread(input, name)
			}
		}
	}
	return unknownSpread(e.Rows(n))
}

func unknownSpread(rows float64) spread { return spread{distinct: max(rows, 1), among: max(rows, 1)} }

func (e *Estimator) spreadOfTerm(input Node, t *fn.Term) spread {
	for fn.KeepsOrder(t) {
		t = t.Args[0]
	}
	if t.IsColumn() {
		return e.spread(input, t.Name)
	}
	return unknownSpread(e.Rows(input))
}

func (s *spread) limit(distinct float64) {
	if distinct <= s.distinct {
		s.distinct, s.counted = max(distinct, 1), true
	}
}

// cover sets the range of values of type t, which bounds their number if they are discrete.
func (s *spread) cover(t dtype.Type, lo, hi float64) {
	switch s.lo, s.hi = lo, hi; {
	case t.IsInteger():
		s.limit(hi - lo + 1)
	case t == dtype.Date:
		s.limit((hi-lo)/column.SecondsPerDay + 1)
	case t.Kind() == dtype.KindDecimal:
		s.limit((hi-lo)*math.Pow10(t.Scale()) + 1)
	}
}

func spreadOfColumn(c *column.Column) spread {
	s, unit := unknownSpread(float64(c.Len)), 1.0
	if c.Type == dtype.Date {
		unit = column.SecondsPerDay
	} else if c.Type.IsTemporal() {
		unit = 1 / float64(c.Type.Unit().PerSecond())
	}
	if c.Dict != nil {
		s.limit(float64(c.Dict.Values.Len))
	} else if c.Bounds.Known {
		s.cover(c.Type, float64(c.Bounds.Min)*unit, float64(c.Bounds.Max)*unit)
	}
	return s
}

func spreadOfSource(source Source, col int) spread {
	const sampled = 8 // the first part and the last among them
	parts, rows := source.Parts(), 0
	for _, n := range parts {
		rows += n
	}
	s, lo, hi := unknownSpread(float64(rows)), math.Inf(1), math.Inf(-1)
	for i := range min(sampled, len(parts)) {
		part := i * (len(parts) - 1) / max(min(sampled, len(parts))-1, 1)
		summary := source.Summary(part, col)
		if i == 0 && summary.Distinct > 0 && summary.Distinct < parts[part]/16 {
			s.limit(float64(summary.Distinct)) // so few are likely to be all
		}
		for end := range summary.Range.Len {
			if v, ok := magnitude(summary.Range.Slice(end, end+1)); ok {
				lo, hi = min(lo, v), max(hi, v)
			}
		}
	}
	if lo <= hi {
		s.cover(source.Schema().Fields[col].Type, lo, hi)
	}
	return s
}

// magnitude returns a finite number, or a time in seconds.
func magnitude(c column.Column) (float64, bool) {
	if c.Type.IsNumeric() && c.Has(0) {
		v := column.Values[float64](fn.Converted(fn.Literal(c), dtype.Float64).Value)[0]
		return v, !math.IsInf(v, 0)
	}
	switch v := c.Value(0).(type) {
	case time.Time:
		return float64(v.Unix()), true
	case time.Duration:
		return v.Seconds(), true
	}
	return 0, false
}

// deepestCondition bounds the walk of a condition, whose terms may share arguments.
const deepestCondition = 4

// share guesses what part of n's rows pass all conditions. Limits on one column narrow one range.
func (e *Estimator) share(n Node, conditions []*fn.Term, depth int) float64 {
	type window struct {
		of       spread
		from, to float64
	}
	share, windows := 1.0, []window(nil)
	for _, t := range conditions {
		op, operand, limit := comparison(t)
		if op == nil || op == fn.Eq || op == fn.Ne {
			share *= e.shareOfOne(n, t, depth)
			continue
		}
		s := e.spreadOfTerm(n, operand)
		v, ok := magnitude(*limit.Value)
		if !ok || s.lo == s.hi {
			share /= 3
			continue
		}
		at := slices.IndexFunc(windows, func(w window) bool { return w.of == s })
		if at < 0 {
			at, windows = len(windows), append(windows, window{s, s.lo, s.hi})
		}
		if w := &windows[at]; op == fn.Lt || op == fn.Le {
			w.to = min(w.to, v)
		} else {
			w.from = max(w.from, v)
		}
	}
	for _, w := range windows {
		share *= max((w.to/2-w.from/2)/(w.of.hi/2-w.of.lo/2), 1/w.of.distinct)
	}
	return share
}

func (e *Estimator) shareOfOne(n Node, t *fn.Term, depth int) float64 {
	const common = 20 // how many values a column that is compared with one of them usually has
	switch op, operand, _ := comparison(t); {
	case op != nil:
		s := e.spreadOfTerm(n, operand)
		if !s.counted {
			s.distinct = min(s.distinct, common)
		}
		if op == fn.Ne {
			return 1 - 0.9/s.distinct
		}
		return 1 / s.distinct
	case depth > 0 && t.Func == fn.Not:
		return 1 - e.share(n, operands(fn.And, t.Args[0]), depth-1)
	case depth > 0 && t.Func == fn.Or:
		none := 1.0
		for _, branch := range branchesOf(t) {
			none *= 1 - e.share(n, branch, depth-1)
		}
		return 1 - none
	case t.Func == fn.NotNA || t.Func == fn.Ne:
		return 0.95
	case t.Func != fn.Eq && mirrored[t.Func] != nil:
		return 0.5
	}
	return 0.15
}
