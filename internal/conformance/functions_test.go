package conformance

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/quolldf/quoll/distributed"
)

// goFunctions are all the Go functions that cases call.
var goFunctions = distributed.Functions{
	"squareOf": distributed.Func(squareOf), "upper": distributed.Func(strings.ToUpper), "lacksPrice": distributed.Func(lacksPrice),
	"lettersOf": distributed.Func(lettersOf), "hourAfter": distributed.Func(hourAfter), "atoi": distributed.TryFunc(strconv.Atoi),
	"inverseOf": distributed.Func(inverseOf), "costOf": distributed.Func2(costOf), "describeSale": distributed.Func(describeSale),
	"presentIn": distributed.Func(presentIn), "greatestOf": distributed.Func(greatestOf), "earliestOf": distributed.Func(earliestOf),
	"lastTimesCount": distributed.AggregateFunc(lastTimesCount), "countCrops": distributed.AggregateFunc(countCrops),
	"fourthOf": distributed.AggregateFunc(fourthOf),
}

func squareOf(n int) int                   { return n * n }
func inverseOf(n int) int                  { return 1 / n }
func lacksPrice(price *float64) bool       { return price == nil }
func lettersOf(item string) []string       { return strings.Split(item, "") }
func hourAfter(t time.Time) time.Time      { return t.Add(time.Hour) }
func costOf(n int, price float64) float64  { return float64(n) * price }
func greatestOf(all []float64) float64     { return slices.Max(all) }
func earliestOf(all []float64) float64     { return all[0] }
func lastTimesCount(all []float64) float64 { return all[len(all)-1] * float64(len(all)) }
func countCrops(all []*string) int         { return len(all) }
func fourthOf(all []int) int               { return all[3] }

func describeSale(s sale) string {
	return fmt.Sprint(s.Count, " ", s.Item, " ", map[bool]int{true: 1}[s.Price == nil])
}

func presentIn(row map[string]any) int {
	return len(slices.DeleteFunc(slices.Collect(maps.Values(row)), func(v any) bool { return v == nil }))
}
