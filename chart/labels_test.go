package chart_test

import (
	"fmt"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/quolldf/quoll/chart"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

func TestAxesAndLegendsReadWell(t *testing.T) {
	at := func(freq string) *frame.DataFrame {
		return frame.DateRange("2024-01-01", nil, opt.Periods(3), opt.Freq(freq), opt.TZ("Europe/Oslo")).ToFrame().Assign("n", 1).SetIndex("date")
	}
	byYear := frame.FromRows([]string{"year", "shop", "n"}, [][]any{{2023, "a", 1}, {2023, "b", 2}, {2024, "a", 3}}).SetIndex("year", "shop")
	for i, c := range []struct {
		chart.Chart
		shown, absent []string
	}{
		{chart.Bar(at("YS")), []string{"2024", "2026"}, nil},
		{chart.Bar(at("MS")), []string{"2024-01", "2024-03"}, nil},
		{chart.Bar(at("D")), []string{"2024-01-01", "2024-01-03"}, nil},
		{chart.Bar(at("D").Head(1)), []string{"2024-01-01"}, nil},
		{chart.HeatMap(at("h")), []string{"2024-01-01 00:00", "2024-01-01 02:00"}, nil},
		{chart.Line(byYear, opt.By{"shop"}), []string{"year", "shop", "2023", "2024", "b", "2"}, []string{"2023, a", "2023.5", "1.5"}},
		{chart.Bar(byYear), []string{"year, shop", "2023, a"}, nil},
		{chart.Histogram(series.Of("a", []float64{0, 1, 9})), []string{"0"}, []string{"0.5"}},
		{chart.Line(byYear, opt.Size{200, 200}, opt.Title("Sales of every shop in every year")), []string{"year, shop"}, []string{"Sales of every shop in every year"}},
	} {
		all := texts(t, svg(t, c.Chart))
		for _, text := range slices.Concat(c.shown, c.absent) {
			if slices.Contains(all, text) != slices.Contains(c.shown, text) {
				t.Errorf("chart %d is wrong about %q: it shows %q", i, text, all)
			}
		}
	}
}

func TestAChartGrowsToNameEveryBarUnlessGivenASize(t *testing.T) {
	df := series.Range("n", 0, 50).ToFrame().SetIndexBy(expr.Lit("shop ").Add(expr.Col("n").AsType(dtype.String)))
	for _, horizontal := range []opt.Horizontal{false, true} {
		all := texts(t, svg(t, chart.Bar(df, horizontal)))
		for n := range 50 {
			if !slices.Contains(all, fmt.Sprint("shop ", n)) {
				t.Errorf("it lacks shop %d", n)
			}
		}
		var out strings.Builder
		if err := chart.Bar(df, horizontal, opt.Size{300, 200}).WritePNG(t.Context(), &out); err != nil {
			t.Fatal(err)
		}
		if picture, err := png.DecodeConfig(strings.NewReader(out.String())); err != nil || picture.Width != 300 || picture.Height != 200 {
			t.Errorf("got %+v, %v", picture, err)
		}
	}
}
