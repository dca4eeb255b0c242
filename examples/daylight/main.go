// Daylight draws the README's chart, from the usual approximation of the sun's course:
//
//	go run ./examples/daylight docs/daylight.png
package main

import (
	"context"
	"log"
	"math"
	"os"

	"github.com/quolldf/quoll/chart"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

const degree = math.Pi / 180

// daylight has the hours for which the sun's centre is above the horizon, by day and city.
func daylight() *frame.DataFrame {
	cities := frame.FromRows([]string{"city", "latitude"}, [][]any{{"Tromsø", 69.6}, {"Berlin", 52.5}, {"Nairobi", -1.3}, {"Hobart", -42.9}})
	declination := expr.Col("day").Dt().DayOfYear().Add(10).Mul(2 * math.Pi / 365).Cos().Mul(-23.44 * degree)
	sunset := expr.Col("latitude").Mul(degree).Tan().Mul(declination.Tan()).Neg().Clip(-1, 1).ArcCos()
	return frame.DateRange("2025-01-01", "2025-12-31", opt.Name("day")).ToFrame().Merge(cities, opt.Cross).Assign("hours", sunset.Mul(24/math.Pi))
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("name the picture's file, which ends in .png or .svg")
	}
	picture := chart.Line(daylight(), opt.X("day"), opt.Y{"hours"}, opt.By{"city"}, opt.Title("Daylight"), opt.Size{720, 320})
	if err := picture.Save(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
