package chart

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/color"
	"math"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// Bar draws a bar for each label, or value of opt.X, and each series. Two rows for one bar are an error.
func Bar[D convert.Data](data D, options ...opt.ForChart) Chart {
	return newChart("Bar", data, options, (*figure).bars)
}

// Histogram counts each series' values in bins of equal width. Each bin has its lower edge, and the last has both.
func Histogram[D convert.Data](data D, options ...opt.ForChart) Chart {
	return newChart("Histogram", data, options, (*figure).histogram)
}

// Box draws each series' quartiles, whiskers to its last values within 1.5 times the box's length, and dots beyond.
func Box[D convert.Data](data D, options ...opt.ForChart) Chart {
	return newChart("Box", data, options, (*figure).boxes)
}

// axes returns the axis of the labels and that of the values, and draws the grid of the latter.
func (f *figure) axes() (labels, values *plot.Axis, horizontal bool) {
	horizontal = bool(option.Get[opt.Horizontal](f.options))
	if f.grid(horizontal, !horizontal); horizontal {
		return &f.Y, &f.X, true
	}
	return &f.X, &f.Y, false
}

func (f *figure) bars(ctx context.Context) error {
	labelAxis, valueAxis, horizontal := f.axes()
	e, field, err := f.across()
	if err != nil {
		return err
	}
	labels, place, err := f.places(ctx, e)
	if err != nil {
		return err
	}
	long, names, err := f.long(ctx, place, valueAxis, maxSeries)
	if err != nil {
		return err
	}
	points, err := pointsOf(ctx, long.DropNA().Head(len(labels)*len(names)+1))
	if err != nil || len(points) == 0 {
		return cmp.Or(err, errNothing)
	}
	var all blocks
	const filled = 0.8
	stacked, piles := bool(option.Get[opt.Stacked](f.options)), map[[2]float64]float64{}
	for i, name := range names {
		taken := map[float64]bool{}
		for _, p := range points[name] {
			if taken[*p.X] {
				return fmt.Errorf("two rows are labelled %q; aggregate them first, as with GroupBy", labels[int(*p.X)])
			}
			width, pile := filled/float64(len(names)), [2]float64{*p.X, math.Copysign(1, *p.Y)}
			b := block{*p.X - filled/2 + float64(i)*width, *p.X - filled/2 + float64(i+1)*width, 0, *p.Y, shade(i, 255)}
			if taken[*p.X] = true; stacked {
				b = block{*p.X - filled/2, *p.X + filled/2, piles[pile], piles[pile] + *p.Y, b.color}
				piles[pile] = b.y1
			}
			all = append(all, b)
		}
		f.list(names, i, swatch{shade(i, 255)})
	}
	f.Add(all.laid(horizontal))
	f.name(labels, horizontal)
	labelAxis.Label.Text = field.Name
	return nil
}

const maxBins = 10_000

func (f *figure) histogram(ctx context.Context) error {
	long, names, err := f.long(ctx, 0.0, &f.X, maxSeries)
	if err != nil {
		return err
	}
	all, err := extentOf(ctx, long)
	if err != nil {
		return err
	}
	lo, hi, err := widened(*all.Y0, *all.Y1)
	if err != nil {
		return err
	}
	bins, given := option.Find[opt.Bins](f.options)
	if !given {
		rough := (hi - lo) / min(40, 5+2*math.Sqrt(float64(all.N)))
		step := roundStep(rough)
		if fields, _ := f.drawn(); fields[0].Type.IsInteger() {
			step, hi = max(step, 1), hi+1 // so that the greatest integer does not share its neighbour's bin
		} else if fields[0].Type.IsTemporal() && rough > 1 {
			step = timeStep(rough)
		}
		lo, hi = math.Floor(lo/step)*step, math.Ceil(hi/step)*step
		bins = opt.Bins(max(1, math.Round((hi-lo)/step)))
	} else if bins < 1 || bins > maxBins {
		return fmt.Errorf("there must be 1 to %d bins, not %d", maxBins, bins)
	}
	// The nudge keeps a value on an edge from being rounded into the bin below.
	bin := cell(y.Add((hi-lo)*1e-12), lo, hi, int(bins)).AsType(dtype.Float64).As("x")
	counts, err := pointsOf(ctx, long.DropNA().GroupByExpr(seriesName, bin).Agg(expr.Size().As("y")))
	f.grid(false, true)
	width, opacity := (hi-lo)/float64(bins), map[bool]uint8{true: 255, false: 150}[len(names) == 1]
	for i, name := range names {
		var bars blocks
		for _, p := range counts[name] {
			bars = append(bars, block{lo + (*p.X+0.03)*width, lo + (*p.X+0.97)*width, 0, *p.Y, shade(i, opacity)})
		}
		f.Add(bars)
		f.list(names, i, swatch{shade(i, opacity)})
	}
	f.X.Min, f.X.Max, f.Y.Label.Text, f.Y.Tick.Marker = lo, hi, "count", plot.TickerFunc(wholeTicks)
	return err
}

func (f *figure) boxes(ctx context.Context) error {
	if _, ok := option.Find[opt.X](f.options); ok {
		return errors.New("opt.X does not apply; opt.By gives a box for each value of a column")
	}
	labelAxis, valueAxis, horizontal := f.axes()
	long, names, err := f.long(ctx, 0.0, valueAxis, maxPlaces)
	if err != nil {
		return err
	}
	all, err := extentOf(ctx, long)
	if err != nil {
		return err
	}
	q1, q3 := expr.Col("Q1"), expr.Col("Q3")
	reach := q3.Sub(q1).Mul(1.5)
	inside := y.Between(q1.Sub(reach), q3.Add(reach))
	quartiles := long.DropNA().GroupBy("series").Agg(y.Quantile(0.25).As("Q1"), y.Median().As("Q2"), y.Quantile(0.75).As("Q3"))
	long = long.DropNA().Join(quartiles, opt.On{"series"})
	summaries, err := convert.ToLabelled[string, struct{ Low, Q1, Q2, Q3, High float64 }](ctx, long.Filter(inside).GroupBy("series").
		Agg(y.Min().As("Low"), q1.First(), expr.Col("Q2").First(), q3.First(), y.Max().As("High")))
	beyond, alsoErr := pointsOf(ctx, long.Filter(inside.Not()).Assign("up", cell(y, *all.Y0, *all.Y1, f.size[1]/2)).DropDuplicates(opt.Subset{"series", "up"}))
	var (
		parts    blocks
		outliers plotter.XYs
	)
	for i, name := range names {
		s, ok := summaries[name]
		at, ink := float64(i), color.Gray{60}
		if s.Low, s.High = min(s.Low, s.Q1), max(s.High, s.Q3); ok { // no whisker ends inside its box
			parts = append(parts, block{at, at, s.Low, s.High, ink}, block{at - 0.3, at + 0.3, s.Q1, s.Q3, hue(4, 255)}, block{at - 0.3, at + 0.3, s.Q2, s.Q2, ink},
				block{at - 0.12, at + 0.12, s.Low, s.Low, ink}, block{at - 0.12, at + 0.12, s.High, s.High, ink})
		}
		for _, p := range beyond[name] {
			outliers = append(outliers, map[bool]plotter.XY{false: {X: at, Y: *p.Y}, true: {X: *p.Y, Y: -at}}[horizontal])
		}
	}
	f.Add(parts.laid(horizontal), dots(outliers, 0, 180, 2))
	f.name(names, horizontal)
	labelAxis.Label.Text = strings.Join(option.Get[opt.By](f.options), ", ")
	return cmp.Or(err, alsoErr)
}
