package chart

import (
	"cmp"
	"context"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	gonumpalette "gonum.org/v1/plot/palette"
	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

// HeatMap colours each cell of a table, such as Corr or PivotTable gives, and leaves a missing one blank.
// Where there are more rows than fit, it draws the means of neighbours.
func HeatMap[D convert.Data](data D, options ...opt.ForChart) Chart {
	return newChart("HeatMap", data, options, (*figure).heatMap)
}

// cells returns the labels of the rows and the columns, and the cells between them.
func (f *figure) cells(ctx context.Context) (rows, columns []string, cells [][]*float64, _ error) {
	label, field, err := f.across()
	fields, alsoErr := f.drawn()
	n, uncounted := f.df.Len(ctx)
	if err = cmp.Or(err, alsoErr, uncounted); err != nil {
		return nil, nil, nil, err
	} else if len(fields) > maxPlaces {
		return nil, nil, nil, fmt.Errorf("there are more than %d columns to draw", maxPlaces)
	}
	aggregates := []expr.Expr{asText(label).First().As("label")}
	for i, field := range fields {
		value, err := measured(expr.Col(field.Name), field, new(plot.Axis))
		if err != nil {
			return nil, nil, nil, err
		}
		columns, aggregates = append(columns, field.Name), append(aggregates, value.Mean().As(fmt.Sprint(i)))
	}
	f.Y.Label.Text = field.Name
	bands, err := f.df.GroupByExpr(expr.Position().FloorDiv(1 + n/(f.size[1]/2))).Agg(aggregates...).Compute(ctx)
	if err != nil {
		return nil, nil, nil, err
	}
	rows, err = series.Values[string](ctx, bands.Col("label"))
	cells, alsoErr = convert.ToMatrix[*float64](ctx, bands.Drop("label"))
	return rows, columns, cells, cmp.Or(err, alsoErr)
}

// scale returns colours that grow darker with the value, or on both sides of zero go from blue to red.
func scale(lo, hi float64) func(float64) color.Color {
	colors, sign := moreland.SmoothBlueRed().(gonumpalette.ColorMap), 1.0
	if lo < 0 && hi > 0 {
		lo, hi = min(lo, -hi), max(hi, -lo)
	} else {
		colors, _ = moreland.NewLuminance([]color.Color{color.NRGBA{0, 45, 90, 255}, palette[0], color.NRGBA{232, 243, 250, 255}}) // they do grow lighter
		sign = -1
	}
	colors.SetMin(-1)
	colors.SetMax(1)
	return func(v float64) color.Color {
		c, _ := colors.At(sign * min(1, max(-1, 2*(v-lo)/cmp.Or(hi-lo, 1)-1))) // it is within the range
		return c
	}
}

func (f *figure) heatMap(ctx context.Context) error {
	rows, columns, cells, err := f.cells(ctx)
	lo, hi := math.Inf(1), math.Inf(-1)
	for _, v := range slices.Concat(cells...) {
		if v != nil {
			lo, hi = min(lo, *v), max(hi, *v)
		}
	}
	if err != nil || lo > hi {
		return cmp.Or(err, errNothing)
	} else if _, _, err := widened(lo, hi); err != nil {
		return err
	}
	var (
		all    blocks
		values plotter.Labels
	)
	colorOf, step := scale(lo, hi), roundStep(cmp.Or(hi-lo, math.Abs(hi), 1)/200)
	for row := range cells {
		for col, v := range cells[row] {
			if v == nil {
				continue
			}
			at, style := plotter.XY{X: float64(col), Y: -float64(row)}, f.X.Tick.Label
			all = append(all, block{at.X - 0.5, at.X + 0.5, at.Y - 0.5, at.Y + 0.5, colorOf(*v)})
			if style.XAlign, style.YAlign = draw.XCenter, draw.YCenter; color.GrayModel.Convert(colorOf(*v)).(color.Gray).Y < 130 {
				style.Color = color.White
			}
			values.XYs, values.Labels, values.TextStyle = append(values.XYs, at), append(values.Labels, spell(*v, step)), append(values.TextStyle, style)
		}
	}
	f.name(columns, false)
	f.name(rows, true)
	if f.Add(all); 50*len(columns) < f.size[0]-150 && 20*len(rows) < f.size[1]-100 {
		f.Add(&values)
	}
	for _, tick := range slices.Backward(numberTicks(lo, hi)) {
		f.legend = append(f.legend, legendEntry{tick.Label, []plot.Thumbnailer{swatch{colorOf(tick.Value)}}})
	}
	return nil
}
