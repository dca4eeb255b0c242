package chart

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

// Line joins each series' values in the order of the rows, and leaves a gap at a missing one. A series is a column of opt.Y
// for a value of opt.By. Where there are more values than pixels, it draws the least and greatest of each pixel's, from left to right.
func Line[D convert.Data](data D, options ...opt.ForChart) Chart {
	return newChart("Line", data, options, (*figure).line)
}

// Scatter draws a dot for each value of each series. Of many dots that would cover one another it draws one.
func Scatter[D convert.Data](data D, options ...opt.ForChart) Chart {
	return newChart("Scatter", data, options, (*figure).scatter)
}

// maxPlaces is the most labels that are not numbers along an axis.
const maxPlaces = 1000

// places returns the distinct texts of an expression in order of appearance, and the expression for their positions.
func (f *figure) places(ctx context.Context, e expr.Expr) (names []string, place expr.Expr, _ error) {
	names, err := series.Values[string](ctx, f.df.Assign("x", asText(e)).Col("x").Unique().Head(maxPlaces+1))
	if err == nil && len(names) > maxPlaces {
		err = fmt.Errorf("there are more than %d labels to draw; aggregate or filter the rows first, or if they spell times use ToDatetime", maxPlaces)
	}
	return names, asText(e).AsType(dtype.Category(names...)).Cat().Codes().AsType(dtype.Float64), err
}

// plane returns the long form with numbers along both axes.
func (f *figure) plane(ctx context.Context) (long *frame.DataFrame, names []string, _ extent, err error) {
	e, field, err := f.across()
	if f.X.Label.Text = field.Name; err == nil && (field.Type == dtype.String || field.Type.IsCategory()) {
		var labels []string
		labels, e, err = f.places(ctx, e)
		f.name(labels, false)
	} else if err == nil {
		if e, err = measured(e, field, &f.X); field.Type.IsInteger() {
			f.X.Tick.Marker = plot.TickerFunc(wholeTicks)
		}
	}
	if err == nil {
		long, names, err = f.long(ctx, e, &f.Y, maxSeries)
	}
	if err != nil {
		return nil, nil, extent{}, err
	}
	f.grid(true, true)
	all, err := extentOf(ctx, long)
	return long, names, all, err
}

func xys(points []point) plotter.XYs {
	all := make(plotter.XYs, len(points))
	for i, p := range points {
		all[i] = plotter.XY{X: *p.X, Y: *p.Y}
	}
	return all
}

func (f *figure) line(ctx context.Context) error {
	long, names, all, err := f.plane(ctx)
	if err != nil {
		return err
	}
	if columns := 2 * f.size[0]; all.N > 2*columns*len(names) {
		ends := long.DropNA(opt.Subset{"x"}).GroupByExpr(seriesName, cell(x, *all.X0, *all.X1, columns).As("cell"))
		end := func(at, value expr.Expr) *frame.DataFrame {
			return ends.Agg(at.FillNA(x.Min()).As("x"), value).ResetIndex()
		}
		long = frame.Concat([]*frame.DataFrame{end(x.MinBy(y), y.Min()), end(x.MaxBy(y), y.Max())}).SortValues("x")
	}
	points, err := pointsOf(ctx, long)
	for i, name := range names {
		style := draw.LineStyle{Color: hue(i, 255), Width: 1.3, Dashes: [][]vg.Length{nil, {6, 3}, {1.5, 2}}[i/len(palette)]}
		for rest := points[name]; len(rest) > 0; {
			end := slices.IndexFunc(append(rest, point{}), func(p point) bool { return p.X == nil || p.Y == nil })
			if end == 1 {
				f.Add(dots(xys(rest[:1]), i, 255, 1.5))
			} else if end > 1 {
				f.Add(&plotter.Line{XYs: xys(rest[:end]), LineStyle: style})
			}
			rest = rest[min(end+1, len(rest)):]
		}
		f.list(names, i, &plotter.Line{LineStyle: style})
	}
	return err
}

func dots(at plotter.XYs, series int, opacity uint8, radius vg.Length) *plotter.Scatter {
	shape := []draw.GlyphDrawer{draw.CircleGlyph{}, draw.PyramidGlyph{}, draw.BoxGlyph{}}[series/len(palette)]
	return &plotter.Scatter{XYs: at, GlyphStyle: draw.GlyphStyle{Color: hue(series, opacity), Radius: radius, Shape: shape}}
}

// fewDots are all drawn, and let those below show through.
const fewDots = 5000

func (f *figure) scatter(ctx context.Context) error {
	long, names, all, err := f.plane(ctx)
	if err != nil {
		return err
	}
	long = long.DropNA()
	opacity, radius := uint8(180), vg.Length(2.5)
	if all.N > fewDots {
		opacity, radius = 220, 1.3
		long = long.Assign("across", cell(x, *all.X0, *all.X1, f.size[0]/3)).Assign("up", cell(y, *all.Y0, *all.Y1, f.size[1]/3)).
			DropDuplicates(opt.Subset{"series", "across", "up"})
	}
	points, err := pointsOf(ctx, long)
	var (
		at     plotter.XYs
		styles []draw.GlyphStyle
	)
	for i, name := range names {
		at = append(at, xys(points[name])...)
		styles = append(styles, slices.Repeat([]draw.GlyphStyle{dots(nil, i, opacity, radius).GlyphStyle}, len(points[name]))...)
		f.list(names, i, dots(nil, i, 255, 3))
	}
	rand.New(rand.NewPCG(0, 0)).Shuffle(len(at), func(i, j int) { // so that the last series does not hide the others
		at[i], at[j], styles[i], styles[j] = at[j], at[i], styles[j], styles[i]
	})
	f.Add(&plotter.Scatter{XYs: at, GlyphStyleFunc: func(i int) draw.GlyphStyle { return styles[i] }})
	return err
}
