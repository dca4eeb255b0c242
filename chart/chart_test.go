package chart_test

import (
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/chart"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

const sales = "day,shop,qty,price\n2024-01-01,<a>&,1,2.5\n2024-02-01,b,2,\n2024-03-01,<a>&,2,1.0\n2024-04-01,b,40,4.0\n"

func svg(t *testing.T, c chart.Chart) string {
	t.Helper()
	var out strings.Builder
	if err := c.WriteSVG(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func texts(t *testing.T, picture string) (all []string) {
	t.Helper()
	for d := xml.NewDecoder(strings.NewReader(picture)); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return all
		} else if err != nil {
			t.Fatal(err)
		} else if text, ok := token.(xml.CharData); ok {
			all = append(all, string(text))
		}
	}
}

func TestChartsShowTheirLabelsAsTextAndTheValuesRange(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		df := backendtest.CSV(t, b, sales).Assign("day", expr.Col("day").ToDatetime())
		for i, c := range []struct {
			chart.Chart
			least, most float64
			shown       []string
		}{
			{chart.Line(df, opt.X("day"), opt.Y{"qty"}, opt.By{"shop"}, opt.Title("bell\a")), 1, 40, []string{"<a>&", "Feb 5", "2024", "day", "qty", "bell "}},
			{chart.Scatter(df, opt.X("qty")), 1, 4, []string{"price", "qty"}},
			{chart.Bar(df.GroupBy("shop").Select("qty", "price").Sum(), opt.Stacked(true)), 0, 46, []string{"<a>&", "b", "price"}},
			{chart.Histogram(df.Col("qty"), opt.Bins(3)), 0, 3, []string{"count"}},
			{chart.Box(df.Col("qty"), opt.AxisLabels{"", "units"}), 1, 40, []string{"qty", "units"}},
			{chart.HeatMap(df.SetIndex("shop")), -3.5, 0.5, []string{"<a>&", "price", "40.0"}},
		} {
			if p, err := c.Plot(t.Context()); err != nil {
				t.Fatal(i, err)
			} else if p.Y.Min != c.least || p.Y.Max != c.most {
				t.Errorf("chart %d spans %v to %v, want %v to %v", i, p.Y.Min, p.Y.Max, c.least, c.most)
			}
			all := texts(t, svg(t, c.Chart))
			for _, text := range c.shown {
				if !slices.Contains(all, text) {
					t.Errorf("chart %d lacks %q among %q", i, text, all)
				}
			}
		}
	})
}

func TestALargeFrameIsReducedAndKeepsItsSpike(t *testing.T) {
	n := expr.Col("n")
	df := series.Range("n", 0, 300_000).ToFrame().Assign("n", expr.When(n.Eq(123_457)).Then(9).Otherwise(n.Div(1e4).Sin()))
	for i, c := range []chart.Chart{chart.Line(df), chart.Scatter(df), chart.Box(df)} {
		if p, err := c.Plot(t.Context()); err != nil || p.Y.Max != 9 {
			t.Errorf("chart %d: %v", i, err)
		}
		if size := len(svg(t, c)); size > 500<<10 {
			t.Errorf("chart %d takes %d bytes", i, size)
		}
	}
}

func TestSavingChoosesByExtensionAndAMistakeKeepsTheOldFile(t *testing.T) {
	df, path := backendtest.CSV(t, local.Backend{}, sales), filepath.Join(t.TempDir(), "a.PNG")
	if err := chart.Histogram(series.Of("a", []float64{7, math.Inf(1)}), opt.Size{300, 200}).Save(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	for want, c := range map[string]chart.Chart{
		`chart: Line: wrong type: "shop" is string`:       chart.Line(df, opt.Y{"shop"}),
		`no such column "typo"`:                           chart.Scatter(df, opt.X("typo")),
		`chart: Bar: two rows are labelled "<a>&"`:        chart.Bar(df, opt.X("shop")),
		"chart: Box: there are no values to draw":         chart.Box(df.Head(0)),
		"chart: Bar: there are more than 1000 labels":     chart.Bar(series.Range("n", 0, 5000)),
		"chart: Histogram: there must be 1 to 10000 bins": chart.Histogram(df, opt.Bins(0)),
		"chart: HeatMap: each side must have 100 to 8000": chart.HeatMap(df, opt.Size{1 << 30, 100}),
		"the frame is nil":                                chart.Line((*frame.Series)(nil)),
	} {
		if err := c.Save(t.Context(), path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	content, _ := os.ReadFile(path)
	if picture, err := png.DecodeConfig(strings.NewReader(string(content))); err != nil || picture.Width != 300 || picture.Height != 200 {
		t.Errorf("got %+v, %v", picture, err)
	}
}
