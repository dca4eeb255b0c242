// Package chart draws a frame or Series as SVG or PNG in one call:
//
//	err := chart.Line(daily, opt.X("day"), opt.Y{"qty"}, opt.By{"shop"}).Save(ctx, "sales.png")
//
// Like a frame, a chart only describes work. A large frame is reduced where it lives, so only what can be seen comes back.
// [Chart.Plot] gives gonum's plot for anything that the options do not reach.
package chart

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/color"
	"io"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

// Chart is a picture of a frame.
type Chart struct {
	call    string
	df      *frame.DataFrame
	options []opt.ForChart
	fill    func(*figure, context.Context) error
}

func newChart[D convert.Data](call string, data D, options []opt.ForChart, fill func(*figure, context.Context) error) Chart {
	return Chart{"chart: " + call, (*frame.DataFrame)((*handle.Frame)(data)), options, fill}
}

// figure is a chart being drawn.
type figure struct {
	*plot.Plot
	df       *frame.DataFrame
	options  []opt.ForChart
	size     opt.Size
	grows    bool // the user has chosen no size
	overhang int  // how many pixels slanted labels reach to the left of the rest
	legend   []legendEntry
}

type legendEntry struct {
	name   string
	thumbs []plot.Thumbnailer // none for a heading
}

// The bounds of each side in pixels, and the length of a pixel.
const (
	smallest, largest = 100, 8000
	pixel             = vg.Inch / 96
)

func (c Chart) figure(ctx context.Context) (*figure, error) {
	f := &figure{Plot: plot.New(), df: c.df, options: c.options, size: option.Or(c.options, opt.Size{800, 500})}
	if err := c.df.Err(); err != nil {
		return nil, err
	} else if min(f.size[0], f.size[1]) < smallest || max(f.size[0], f.size[1]) > largest {
		return nil, fmt.Errorf("each side must have %d to %d pixels, not %v", smallest, largest, f.size)
	}
	_, sized := option.Find[opt.Size](c.options)
	f.grows = !sized
	f.style()
	if err := c.fill(f, ctx); err != nil {
		return nil, err
	}
	for i, axis := range []*plot.Axis{&f.X, &f.Y} {
		var err error
		if axis.Min, axis.Max, err = widened(axis.Min, axis.Max); err != nil {
			return nil, err
		}
		axis.Label.Text = printable(cmp.Or(option.Get[opt.AxisLabels](c.options)[i], axis.Label.Text), 100)
	}
	f.Title.Text = printable(string(option.Get[opt.Title](c.options)), 200)
	return f, nil
}

func (f *figure) style() {
	sans := func(size vg.Length) font.Font { return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size} }
	f.Title.TextStyle.Font, f.Title.Padding, f.Legend.TextStyle.Font = sans(13), 8, sans(10)
	f.Legend.Top, f.Legend.Left, f.Legend.Padding = true, true, 3
	for _, axis := range []*plot.Axis{&f.X, &f.Y} {
		axis.Label.TextStyle.Font, axis.Label.Padding, axis.Tick.Label.Font = sans(11), 6, sans(10)
		axis.Color, axis.Tick.Color, axis.Tick.Length, axis.Tick.Marker = color.Gray{130}, color.Gray{130}, 4, plot.TickerFunc(numberTicks)
	}
}

// grid draws lines at the ticks of some axes, behind what comes later.
func (f *figure) grid(vertical, horizontal bool) {
	g, shade := plotter.NewGrid(), map[bool]color.Color{true: color.Gray{228}}
	g.Vertical.Color, g.Horizontal.Color = shade[vertical], shade[horizontal]
	f.Add(g)
}

// addLegend returns the width that it takes.
func (f *figure) addLegend(to *plot.Legend) (width vg.Length) {
	for _, entry := range f.legend {
		name := printable(entry.name, 32)
		to.Add(name, entry.thumbs...)
		width = max(width, to.TextStyle.Width(name)+to.ThumbnailWidth+20)
	}
	return width
}

// Plot runs the work and returns the plot, for you to change and save with gonum's calls.
func (c Chart) Plot(ctx context.Context) (*plot.Plot, error) {
	f, err := c.figure(ctx)
	if err != nil {
		return nil, handle.Named(c.call, err)
	}
	f.addLegend(&f.Legend)
	return f.Plot, nil
}

// Save runs the work and writes the picture to a file that ends in .svg or .png. After an error, any file that was there is unchanged.
func (c Chart) Save(ctx context.Context, path string) error {
	write := map[string]func(context.Context, io.Writer) error{".svg": c.WriteSVG, ".png": c.WritePNG}[strings.ToLower(filepath.Ext(path))]
	if write == nil {
		return handle.Named(c.call, fmt.Errorf("%s does not end in .svg or .png", path))
	}
	return handle.Named(c.call, storage.Write(ctx, path, storage.Options{}, func(w io.Writer) error { return write(ctx, w) }))
}

// WriteSVG runs the work and writes the picture to w.
func (c Chart) WriteSVG(ctx context.Context, w io.Writer) error {
	return handle.Named(c.call, c.write(ctx, w, func(width, height vg.Length) vg.CanvasWriterTo { return portableSVG{vgsvg.New(width, height)} }))
}

// portableSVG names fonts of the same widths for viewers that lack Liberation, which would otherwise choose one with serifs.
type portableSVG struct{ *vgsvg.Canvas }

func (c portableSVG) WriteTo(w io.Writer) (int64, error) {
	const face = `style="font-family:Liberation Sans` // users' text has its quotes escaped
	var svg strings.Builder
	_, _ = c.Canvas.WriteTo(&svg) // into memory
	return strings.NewReader(strings.ReplaceAll(svg.String(), face, face+",Arial,Helvetica,sans-serif")).WriteTo(w)
}

// WritePNG runs the work and writes the picture to w.
func (c Chart) WritePNG(ctx context.Context, w io.Writer) error {
	return handle.Named(c.call, c.write(ctx, w, func(width, height vg.Length) vg.CanvasWriterTo {
		return vgimg.PngCanvas{Canvas: vgimg.New(width, height)}
	}))
}

func (c Chart) write(ctx context.Context, w io.Writer, newCanvas func(width, height vg.Length) vg.CanvasWriterTo) (err error) {
	if w == nil {
		return errors.New("the writer is nil")
	}
	f, err := c.figure(ctx)
	if err != nil {
		return err
	}
	defer par.Recover(&err) // gonum panics on what it cannot draw
	canvas := newCanvas(vg.Length(f.size[0])*pixel, vg.Length(f.size[1])*pixel)
	whole, legend := draw.New(canvas), f.Legend
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	const margin = 10
	inner := draw.Crop(whole, margin+vg.Length(min(f.overhang, f.size[0]/4))*pixel, -margin, margin, -margin)
	width := min(f.addLegend(&legend), inner.Size().X/2) // beside the data, never over it
	f.Title.Text = wrapped(f.Title.Text, f.Title.TextStyle, inner.Size().X-width)
	f.Draw(draw.Crop(inner, 0, -width, 0, 0))
	legend.Draw(draw.Crop(inner, inner.Size().X-width+12, 0, 0, -f.Title.TextStyle.Height(f.Title.Text)-margin))
	_, err = canvas.WriteTo(w)
	return err
}
