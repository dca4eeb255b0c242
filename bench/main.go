// Bench times Quoll beside Polars, DuckDB and pandas, checks its answers against theirs and prints the ratios.
// It installs the peers with micromamba and generates the data, once, in the user's cache folder.
//
//	go run -C bench . [-rows 1e7] [-sparse -nulls 0.05] [-only seed,g1]
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/quolldf/quoll/frame"
)

var (
	rows   = flag.Float64("rows", 1e7, "rows of the table")
	k      = flag.Int("k", 100, "distinct values of the small keys")
	nulls  = flag.Float64("nulls", 0, "share of missing values")
	sparse = flag.Bool("sparse", false, "spread integer keys over 2^53")
	sorted = flag.Bool("sorted", false, "order the table by its keys")
	seed   = flag.Int("seed", 1, "seed of the data")
	runs   = flag.Int("runs", 5, "runs of each query by each engine; the best counts")
	only   = flag.String("only", "", "comma-separated queries (default all)")
	dir    = flag.String("dir", "", "folder for the peers and the data (default quoll-bench in the user's cache)")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal("bench: ", err)
	}
}

func dataArguments() []string {
	args := []string{fmt.Sprint("--rows=", int(*rows)), fmt.Sprint("--k=", *k), fmt.Sprint("--nulls=", *nulls), fmt.Sprint("--seed=", *seed)}
	if *sparse {
		args = append(args, "--sparse")
	}
	if *sorted {
		args = append(args, "--sorted")
	}
	return args
}

func chosen() (all []query, names []string, _ error) {
	wanted := strings.FieldsFunc(*only, func(r rune) bool { return r == ',' })
	for _, q := range queries {
		if len(wanted) == 0 || slices.Contains(wanted, q.name) {
			all, names = append(all, q), append(names, q.name)
		}
	}
	if len(names) < len(wanted) || *runs < 1 {
		return nil, nil, fmt.Errorf("-only %q names an unknown query, or -runs is below 1", *only)
	}
	return all, names, nil
}

func run(ctx context.Context) error {
	all, names, err := chosen()
	if err == nil && *dir == "" {
		*dir, err = os.UserCacheDir()
		*dir = filepath.Join(*dir, "quoll-bench")
	}
	if err != nil {
		return err
	}
	w := workspace(*dir)
	versions, err := w.install(ctx)
	if err != nil {
		return err
	}
	folder, err := w.generate(ctx, dataArguments())
	if err != nil {
		return err
	}
	timings, err := w.timePeers(ctx, folder, names, *runs)
	if err != nil {
		return err
	}
	g, err := frame.ReadCSV(ctx, filepath.Join(folder, "g.csv"))
	if err != nil {
		return err
	}
	var results []result
	for _, q := range all {
		r := result{name: q.name, peers: timings[q.name]}
		run := func(ctx context.Context) (*frame.DataFrame, error) { return q.run(ctx, g, folder) }
		answer, err := r.measure(ctx, run)
		if err == nil {
			err = check(ctx, answer, r.peers, filepath.Join(folder, q.name+".parquet"))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", q.name, err)
		}
		r.measureStopping(ctx, run)
		results = append(results, r)
	}
	fmt.Printf("%s; %s, %s, %d cores; best of %d runs; every answer checked\n\n", strings.Join(dataArguments(), " "), versions, runtime.Version(), runtime.GOMAXPROCS(0), *runs)
	return report(os.Stdout, results)
}
