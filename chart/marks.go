package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// palette is Okabe and Ito's, which people with any common colour blindness can tell apart.
var palette = []color.NRGBA{
	{0, 114, 178, 255}, {230, 159, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255},
	{86, 180, 233, 255}, {213, 94, 0, 255}, {0, 0, 0, 255}, {240, 228, 66, 255},
}

// maxSeries is the palette three times over, each time in another style.
const maxSeries = 24

func hue(series int, opacity uint8) color.NRGBA {
	c := palette[series%len(palette)]
	c.A = opacity
	return c
}

// shade is hue for areas, which grow paler each time round the palette.
func shade(series int, opacity uint8) color.NRGBA { return hue(series, opacity>>(series/len(palette))) }

// block is a rectangle in the axes' units. One without area is a line.
type block struct {
	x0, x1, y0, y1 float64
	color          color.Color
}

// blocks are bars, boxes and cells.
type blocks []block

func (all blocks) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	for _, b := range all {
		if b.x0 == b.x1 || b.y0 == b.y1 {
			c.StrokeLine2(draw.LineStyle{Color: b.color, Width: 1.2}, x(b.x0), y(b.y0), x(b.x1), y(b.y1))
		} else {
			fill(&c, b.color, vg.Rectangle{Min: vg.Point{X: x(b.x0), Y: y(b.y0)}, Max: vg.Point{X: x(b.x1), Y: y(b.y1)}})
		}
	}
}

func fill(c *draw.Canvas, with color.Color, r vg.Rectangle) {
	c.SetColor(with)
	c.Fill(r.Path())
}

func (all blocks) DataRange() (x0, x1, y0, y1 float64) {
	x0, x1, y0, y1 = math.Inf(1), math.Inf(-1), math.Inf(1), math.Inf(-1)
	for _, b := range all {
		x0, x1, y0, y1 = min(x0, b.x0, b.x1), max(x1, b.x0, b.x1), min(y0, b.y0, b.y1), max(y1, b.y0, b.y1)
	}
	return x0, x1, y0, y1
}

// laid returns the blocks on their side, with the first at the top, if they are to be horizontal.
func (all blocks) laid(horizontal bool) blocks {
	for i := 0; horizontal && i < len(all); i++ {
		b := all[i]
		all[i] = block{b.y0, b.y1, -b.x0, -b.x1, b.color}
	}
	return all
}

// swatch stands for an area in a legend.
type swatch struct{ color.Color }

func (s swatch) Thumbnail(c *draw.Canvas) { fill(c, s.Color, c.Rectangle) }
