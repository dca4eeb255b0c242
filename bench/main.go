// Bench times Quoll beside Polars, DuckDB and pandas, checks its answers against theirs and prints the ratios.
// It installs the peers with micromamba and generates the data, once, in the user's cache folder.
//
//	go run -C bench . [-rows 1e7] [-sparse -nulls 0.05] [-only seed,g1] [-peak | -growth | -gota | -sql | -cluster | -scaling]
package main

import (
	"context"
	"embed"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/quolldf/quoll/bench/internal/peers"
	"github.com/quolldf/quoll/bench/internal/race"
)

var (
	rows   = flag.Float64("rows", 1e7, "rows of the table")
	k      = flag.Int("k", 100, "distinct values of the small keys")
	nulls  = flag.Float64("nulls", 0, "share of missing values")
	sparse = flag.Bool("sparse", false, "spread integer keys over 2^53")
	sorted = flag.Bool("sorted", false, "order the table by its keys")
	seed   = flag.Int("seed", 1, "seed of the data")
)

//go:embed yardstick
var yardstick embed.FS

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal("bench: ", err)
	}
}

func dataArguments(rows float64) []string {
	args := []string{fmt.Sprint("--rows=", int(rows)), fmt.Sprint("--k=", *k), fmt.Sprint("--nulls=", *nulls), fmt.Sprint("--seed=", *seed)}
	if *sparse {
		args = append(args, "--sparse")
	}
	if *sorted {
		args = append(args, "--sorted")
	}
	return args
}

// generate returns the folder of the tables with so many rows.
func generate(ctx context.Context, w peers.Workspace, python peers.Python, rows float64) (string, error) {
	args := dataArguments(rows)
	return w.Once("tables"+strings.ReplaceAll(strings.Join(args, ""), "--", "-"), func(folder string) error {
		_, err := python.Run(ctx, append([]string{w.Path("yardstick", "generate.py"), folder}, args...)...)
		return err
	})
}

func run(ctx context.Context) error {
	if *serves != "" {
		return serve(ctx)
	}
	var names []string
	for _, q := range queries {
		names = append(names, q.name)
	}
	names, err := race.Chosen(names)
	if err != nil {
		return err
	}
	chosen := slices.DeleteFunc(slices.Clone(queries), func(q query) bool { return !slices.Contains(names, q.name) })
	if *weighs != "" {
		return weigh(ctx, chosen[0])
	}
	w, err := peers.Open(yardstick)
	if err != nil {
		return err
	}
	engines := []string{"polars", "duckdb", "pandas"}
	python, versions, err := w.Install(ctx, engines...)
	if err != nil {
		return err
	}
	folder, err := generate(ctx, w, python, *rows)
	switch {
	case err != nil:
		return err
	case *inSQL:
		return compareForms(ctx, &input{folder: folder}, names)
	case *onCluster:
		return raceCluster(ctx, w, folder)
	case *scaling:
		return showScaling(ctx, folder)
	case *besideGota:
		return raceGota(ctx, folder, chosen)
	case *showsPeaks:
		return showPeaks(ctx, python, w.Path("yardstick", "peers.py"), folder, chosen)
	case *showsGrowth:
		tenth, err := generate(ctx, w, python, *rows/10)
		if err != nil {
			return err
		}
		return showGrowth(ctx, tenth, folder, chosen)
	}
	timings, err := python.Time(ctx, w.Path("yardstick", "peers.py"), engines,
		folder, "--only", strings.Join(names, ","), "--runs", fmt.Sprint(*race.Runs), "--answers", w.Path("answers"))
	if err != nil {
		return err
	}
	var results []race.Result
	in := &input{folder: folder}
	for _, q := range chosen {
		r := race.Result{Name: q.name, Peers: timings[q.name]}
		if err := q.measure(ctx, in, &r, w.Path("answers", q.name+".parquet")); err != nil {
			return fmt.Errorf("%s: %w", q.name, err)
		}
		results = append(results, r)
	}
	err = race.Report(os.Stdout, strings.Join(dataArguments(*rows), " ")+"; "+versions, results, targets()...)
	reportLatency(results[0])
	return err
}

func (q query) measure(ctx context.Context, in *input, r *race.Result, polars string) error {
	job, err := q.prepare(ctx, in)
	if err != nil {
		return err
	}
	answer, err := r.Measure(ctx, job)
	if err == nil {
		err = check(ctx, answer, r.Peers, polars)
	}
	if err == nil {
		r.MeasureStopping(ctx, job)
	}
	return err
}
