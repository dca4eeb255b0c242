package times

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/calendar"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
)

// The sides of a bin.
const (
	Left  = "left"
	Right = "right"
)

// Binning is the arguments of pandas' resample. Those that are empty have their defaults.
type Binning struct{ Freq, Closed, Label, Origin, Offset string }

// Args returns the literal arguments that stand for b, which come after two times.
func (b Binning) Args() []*fn.Term {
	return []*fn.Term{Text(b.Freq), Text(b.Closed), Text(b.Label), Text(b.Origin), Text(b.Offset)}
}

func binningOf(arg func(i int) string) Binning {
	return Binning{arg(2), arg(3), arg(4), arg(5), arg(6)}
}

var origins = []string{calendar.StartDay: "start_day", calendar.Start: "start", calendar.End: "end", calendar.EndDay: "end_day"}

// Bins returns the bins of times of a type, in a unit that can count their edges.
func (b Binning) Bins(t dtype.Type) (*calendar.Bins, error) {
	freq, err := calendar.ParseStep(b.Freq)
	if err != nil {
		return nil, err
	}
	origin := slices.Index(origins, cmp.Or(b.Origin, origins[calendar.StartDay]))
	if freq.Length == 0 && (origin != int(calendar.StartDay) || b.Offset != "") {
		return nil, fmt.Errorf(`an origin or offset needs a frequency of fixed length, such as "24h", and %q follows the calendar`, b.Freq)
	}
	seconds, nanos, ok := calendar.ParseDuration(cmp.Or(b.Offset, "0s"))
	offset, fits := calendar.MulAdd(seconds, 1e9, nanos)
	if !ok || !fits {
		return nil, fmt.Errorf(`offset %q is no duration (want one such as "30min")`, b.Offset)
	}
	if t == dtype.Date || t == dtype.Null {
		t = dtype.Timestamp(dtype.Microsecond, "")
	}
	t = dtype.Timestamp(max(t.Unit(), calendar.UnitFor(freq.N*freq.Length), calendar.UnitFor(offset)), t.Zone())
	bins := &calendar.Bins{Freq: freq, Clock: calendar.ClockOf(t), Origin: calendar.Origin(origin), Offset: offset / calendar.TickNanos(t.Unit())}
	if origin < 0 {
		start, _, err := calendar.Span(strings.Replace(b.Origin, "epoch", "1970", 1), t)
		if err != nil {
			return nil, fmt.Errorf("the origin is none of epoch, %s: %w", strings.Join(origins, ", "), err)
		}
		bins.Origin, bins.Offset = calendar.Given, calendar.FloorMod(start, bins.Size())-bins.Size()+calendar.FloorMod(bins.Offset, bins.Size())
	}
	side := Left
	if freq.ClosesRight() || bins.FromEnd() {
		side = Right
	}
	bins.ClosedRight, bins.LabelRight = cmp.Or(b.Closed, side) == Right, cmp.Or(b.Label, side) == Right
	return bins, nil
}

func bindBins(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
	err := bindPoint(f, args)
	if err != nil {
		return dtype.Null, err
	}
	bins, err := binningOf(func(i int) string { s, _ := constant(args, i); return s }).Bins(args[0].Type)
	if err != nil {
		return dtype.Null, err
	}
	fn.ConvertAll(args[:2], dtype.Timestamp(bins.Unit, args[0].Type.Zone()))
	return args[0].Type, nil
}

// binner labels times for one goroutine.
type binner struct {
	*calendar.Bins
	anchorOfDay, midnightOfAnchor, labelOfDay dayTable[int64]
}

func binnerOf(c *fn.Call) *binner {
	return fn.State(c, func() *binner {
		bins, _ := binningOf(func(i int) string { return setting(c, i) }).Bins(c.Args[0].Type) // Bind has checked them
		b := &binner{Bins: bins}
		_, lag := bins.Lags()
		b.anchorOfDay.of = func(day int64) (int64, bool) { return bins.Before(day - lag), true }
		b.midnightOfAnchor.of = func(anchor int64) (int64, bool) { return bins.Midnight(bins.Anchor(anchor + bins.Lead())) }
		b.labelOfDay.of = func(day int64) (int64, bool) { return b.midnightOfAnchor.of(bins.Before(day - lag)) }
		return b
	})
}

// Bin(x, bound, binning...) is the label of the bin that holds x. The bound is the first of all times, or the last
// if the bins count from the end. Anchored bins do not read it.
var Bin = Family.Define(&fn.Func{Name: "Bin", Bind: bindBins, Run: func(c *fn.Call) column.Column {
	b, x := binnerOf(c), c.Arg(0)
	lag, _ := b.Lags()
	if b.Length == 0 {
		return fn.Result(c, b.byCalendar(c, *x, lag), x.Valid)
	}
	out, ticks := mem.Take[int64](c.Arena, c.Len), column.Values[int64](x)
	b.eachBound(c, func(bound int64, lo, hi int) {
		toSteps(c, lo, out[lo:], ticks[lo:hi], b.Steps(bound, bound), lag, b.Lead())
	})
	labels := fn.Result(c, out, x.Valid)
	lo, loFits := calendar.Add(x.Bounds.Min, -b.Size())
	hi, hiFits := calendar.Add(x.Bounds.Max, b.Size())
	labels.Bounds = column.Bounds{Min: lo, Max: hi, Known: x.Bounds.Known && loFits && hiFits && c.Failed == nil}
	return labels
}})

func (b *binner) byCalendar(c *fn.Call, x column.Column, lag int64) []int64 {
	if edges, lead, even := b.EvenDays(); even {
		out := mem.Take[int64](c.Arena, c.Len)
		toSteps(c, 0, out, column.Values[int64](&x), edges, lag, lead)
		return out
	}
	if lag != 0 {
		earlier := mem.Take[int64](c.Arena, c.Len)
		for i, v := range column.Values[int64](&x) {
			earlier[i] = v - lag
		}
		x = column.Of(x.Type, earlier, x.Valid)
	}
	out := wallDays(c, &x)
	if b.Anchored() {
		b.labelOfDay.run(c, out, out)
		return out
	}
	b.anchorOfDay.run(c, out, out)
	b.eachBound(c, func(first int64, lo, hi int) {
		simd.Division{Part: simd.Multiple, By: b.N, Before: -b.FirstEdge(first), After: b.FirstEdge(first)}.Of(out[lo:hi], out[lo:hi])
	})
	b.midnightOfAnchor.run(c, out, out)
	return out
}

// eachBound visits the runs of rows whose bins lie alike.
func (b *binner) eachBound(c *fn.Call, visit func(bound int64, lo, hi int)) {
	if b.Anchored() {
		visit(0, 0, c.Len)
		return
	}
	bounds := column.Values[int64](c.Arg(1))
	for lo, hi := 0, 0; lo < len(bounds); lo = hi {
		for hi < len(bounds) && bounds[hi] == bounds[lo] {
			hi++
		}
		visit(bounds[lo], lo, hi)
	}
}

// BinLabels(first, last, binning...) lists the labels of all bins for times from first to last.
var BinLabels = Family.Define(&fn.Func{
	Name: "BinLabels",
	Bind: func(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
		t, err := bindBins(f, args)
		return dtype.List(t), err
	},
	Run: func(c *fn.Call) column.Column { return listed(c, binnerOf(c).Labels) },
})

// Range(first, last, freq) lists the times of a frequency from first to last. One that follows the calendar reads them as wall times.
var Range = Family.Define(&fn.Func{
	Name: "Range",
	Bind: func(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
		freq, badFreq := parsed(args, 2, calendar.ParseStep)
		t, err := bindTimestamp(f, args, freq.N*freq.Length)
		if err = cmp.Or(badFreq, err); err == nil {
			fn.ConvertAll(args[:2], t)
		}
		return dtype.List(t), err
	},
	Run: func(c *fn.Call) column.Column {
		freq := compiled(c, 2, calendar.ParseStep)
		return listed(c, func(first, last int64) calendar.Range { return freq.Between(first, last, c.Args[0].Type.Unit()) })
	},
})

// listed returns a list for each row from its first two arguments. Where they are missing it is empty.
func listed(c *fn.Call, between func(first, last int64) calendar.Range) column.Column {
	first, last := c.Arg(0), c.Arg(1)
	ranges, offsets := make([]calendar.Range, c.Len), mem.Zeros[int64](c.Arena, c.Len+1)
	for i := range ranges {
		if first.Has(i) && last.Has(i) {
			ranges[i] = between(column.Values[int64](first)[i], column.Values[int64](last)[i])
		}
		if r := &ranges[i]; r.Count > calendar.MostTimes-uint64(offsets[i]) {
			c.Fail(i, "spans more than 100 million times (choose a longer frequency, or drop stray times), too many for a")
			r.Count = 0
		} else if !r.Fits() {
			c.Fail(i, outOfRange)
		}
		offsets[i+1] = offsets[i] + int64(ranges[i].Count)
	}
	ticks := mem.Make[int64](int(offsets[c.Len]))
	for i, r := range ranges {
		r.Fill(ticks[offsets[i]:offsets[i+1]])
	}
	return column.Column{Type: c.Type, Len: c.Len, Offsets: offsets, Children: []column.Column{column.Of(first.Type, ticks, nil)}}
}
