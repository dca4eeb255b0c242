package csv

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/quolldf/quoll/opt"
)

// The counts and sums are those of pandas, which for the German table is told its separator, decimal mark and titles.
func TestPublicDataSets(t *testing.T) {
	const folder = "../../../shared/data/"
	if _, err := os.Stat(folder); err != nil {
		t.Skip("the public data sets are absent")
	}
	for _, want := range []struct {
		file       string
		rows, cols int
		column     string
		present    int
		sum        float64
	}{
		{"birdstrikes", 10000, 14, "Speed IAS in knots", 7164, 1099926.000000},
		{"bob_ross_elements", 403, 69, "TREE", 403, 361.000000},
		{"nyc_airports", 1458, 8, "lat", 1458, 60722.795876},
		{"nyc_planes", 3322, 9, "speed", 23, 5446.000000},
		{"nyc_weather", 26115, 15, "wind_gust", 5337, 136024.497560},
		{"penguins_raw", 344, 17, "Delta 13 C (o/oo)", 331, -8502.162500},
		{"rostock_roadworks", 173, 18, "longitude", 173, 2095.107574},
		{"zipcodes", 42049, 6, "latitude", 42049, 1618853.645685},
		{"nrw_construction_investment", 549, 6, "Verh\uFFFDltnis zum Umsatz (Akt. Bruttoanlageninvestitionen)", 520, 1597.600000},
	} {
		var options reading
		if strings.HasPrefix(want.file, "nrw") {
			options = reading{opt.NAValues{"-", "."}}
		}
		table, err := defaultSizes.read(t.Context(), folder+want.file+".csv", options)
		if err != nil || table.Len != want.rows || len(table.Columns) != want.cols {
			t.Fatalf("%s has the wrong shape: %v", want.file, err)
		}
		c, sum := &table.Columns[table.Schema.Index(want.column)], 0.0
		for row := range c.Len {
			switch v := c.Value(row).(type) {
			case int64:
				sum += float64(v)
			case float64:
				sum += v
			}
		}
		if c.Len-c.Missing() != want.present || math.Abs(sum-want.sum) > 1e-5 {
			t.Errorf("%s: %d values with a sum of %f", want.file, c.Len-c.Missing(), sum)
		}
	}
}
