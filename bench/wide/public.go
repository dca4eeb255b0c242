package main

import (
	"context"
	"flag"
	"fmt"
	"path/filepath"

	"github.com/quolldf/quoll/frame"
)

var public = flag.String("public", "", "time only reading and summarizing the public data sets in this folder, such as ../../shared/data")

// publicRows read real files, which nothing was tuned to, and take a mean for each key.
func publicRows(folder string) (rows []*row) {
	for _, f := range []struct{ name, key, value string }{
		{"birdstrikes", "Origin State", "Cost Total $"},
		{"zipcodes", "state", "latitude"},
		{"nyc_weather", "origin", "wind_gust"},
		{"nyc_planes", "manufacturer", "seats"},
		{"nyc_airports", "dst", "alt"},
		{"penguins_raw", "Species", "Body Mass (g)"},
	} {
		path, guessFrom := filepath.Join(folder, f.name+".csv"), "100"
		if f.name == "nyc_weather" {
			guessFrom = "None" // its first rows mislead Polars about the types
		}
		rows = append(rows, work(f.name, func(ctx context.Context) (*frame.DataFrame, error) {
			df, err := frame.ReadCSV(ctx, path)
			if err != nil {
				return nil, err
			}
			return df.GroupBy(f.key).Select(f.value).Mean().Compute(ctx)
		},
			fmt.Sprintf(`pl.read_csv(%q, null_values="NA", infer_schema_length=%s).group_by(%q).agg(c(%q).mean())`, path, guessFrom, f.key, f.value),
			fmt.Sprintf(`SELECT %q, avg(%q) FROM read_csv('%s', nullstr = ['NA', '']) GROUP BY 1`, f.key, f.value, path),
			fmt.Sprintf(`pd.read_csv(%q, engine="pyarrow").groupby(%q)[%q].mean()`, path, f.key, f.value)).anyOrder())
	}
	return rows
}
