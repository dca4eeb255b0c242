package chart_test

import (
	"io"
	"strings"
	"testing"

	"github.com/quolldf/quoll/chart"
	"github.com/quolldf/quoll/series"
)

func TestLargeEqualValuesLieInsideTheirAxis(t *testing.T) {
	for _, v := range []float64{1 << 62, -1e300} {
		s := series.Of("a", []float64{v, v})
		for i, c := range []chart.Chart{chart.Histogram(s), chart.Line(s), chart.Scatter(s), chart.Box(s)} {
			p, err := c.Plot(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			axis := p.Y
			if i == 0 {
				axis = p.X
			}
			if slack := (axis.Max - axis.Min) / 10; slack <= 0 || v < axis.Min-slack || v > axis.Max+slack || strings.Contains(svg(t, c), "NaN") {
				t.Errorf("chart %d of %g spans %g to %g, or has NaN in it", i, v, axis.Min, axis.Max)
			}
		}
	}
}

func TestValuesTooFarApartAreAnError(t *testing.T) {
	s := series.Of("a", []float64{1e308, -1e308})
	for i, c := range []chart.Chart{chart.Histogram(s), chart.Line(s), chart.Scatter(s), chart.Bar(s), chart.HeatMap(s)} {
		if err := c.WriteSVG(t.Context(), io.Discard); err == nil || !strings.Contains(err.Error(), "too far apart") {
			t.Errorf("chart %d: got %v", i, err)
		}
	}
}
