// Tpch times the 22 TPC-H queries from Parquet files beside Polars and DuckDB, and checks the published answers.
// It generates the data and the queries, once, in the user's cache folder.
//
//	go run -C bench ./tpch [-scale 0.1] [-only q1,q6] [-spark sc://127.0.0.1:15002]
package main

import (
	"cmp"
	"context"
	"embed"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/quolldf/quoll/bench/internal/peers"
	"github.com/quolldf/quoll/bench/internal/race"
	"github.com/quolldf/quoll/distributed"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/sql"
)

var scale = flag.String("scale", "1", "size of the data: 0.01, 0.1 or 1, which have published answers")

var workers = flag.Int("workers", 0, "run on a cluster of so many workers in this process")

//go:embed tpch
var scripts embed.FS

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal("tpch: ", err)
	}
}

func allQueries() (names []string) {
	for i := range 22 {
		names = append(names, fmt.Sprint("q", i+1))
	}
	return names
}

func run(ctx context.Context) error {
	names, err := race.Chosen(allQueries())
	if err != nil {
		return err
	}
	if !slices.Contains([]string{"0.01", "0.1", "1"}, *scale) {
		return fmt.Errorf("scale %s has no published answers", *scale)
	}
	w, err := peers.Open(scripts)
	if err != nil {
		return err
	}
	folder, err := w.Once("tpch-"+*scale, func(folder string) error {
		python, err := w.Environment(ctx, "dbgen", "python-duckdb=0.10.2")
		if err == nil {
			_, err = python.Run(ctx, w.Path("tpch", "generate.py"), folder, *scale)
		}
		return err
	})
	if err != nil {
		return err
	}
	if *server != "" {
		return checkOnSpark(ctx, folder, names)
	}
	engines := []string{"polars", "duckdb"}
	python, versions, err := w.Install(ctx, engines...)
	if err != nil {
		return err
	}
	timings, err := python.Time(ctx, w.Path("tpch", "peers.py"), engines, folder, "--only", strings.Join(names, ","), "--runs", fmt.Sprint(*race.Runs))
	if err != nil {
		return err
	}
	var where []opt.ForEveryRead
	if *workers > 0 {
		cluster, err := distributed.StartLocal(ctx, *workers, distributed.Data{folder})
		if err != nil {
			return err
		}
		defer cluster.Close() //nolint:errcheck // the program ends
		where = append(where, frame.On(cluster))
	}
	results := make([]race.Result, len(names))
	for i, name := range names {
		results[i] = race.Result{Name: name, Peers: timings[name]}
		if err := measure(ctx, folder, &results[i], where...); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return report(versions, results)
}

// query returns the job of one query. As for the peers, it includes parsing the text and reading the files' footers.
func query(folder, name string, where ...opt.ForEveryRead) (func(context.Context) *frame.DataFrame, error) {
	text, err := os.ReadFile(filepath.Join(folder, name+".sql"))
	return func(ctx context.Context) *frame.DataFrame {
		var tables []sql.ForQuery
		for _, table := range []string{"customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier"} {
			if strings.Contains(string(text), table) {
				tables = append(tables, sql.Table(table, frame.ScanParquet(ctx, filepath.Join(folder, table+".parquet"), where...)))
			}
		}
		return sql.Query(ctx, string(text), tables...)
	}, err
}

func measure(ctx context.Context, folder string, r *race.Result, where ...opt.ForEveryRead) error {
	build, err := query(folder, r.Name, where...)
	if err != nil {
		return err
	}
	job := func(ctx context.Context) (*frame.DataFrame, error) { return build(ctx).Compute(ctx) }
	answer, err := r.Measure(ctx, job)
	if err == nil {
		err = check(ctx, answer, filepath.Join(folder, r.Name+".answer"), r.Peers)
	}
	if err == nil {
		r.MeasureStopping(ctx, job)
	}
	return err
}

func report(versions string, results []race.Result) error {
	var targets []race.Target
	if *scale == "1" {
		worst := slices.MinFunc(results, func(a, b race.Result) int { return cmp.Compare(a.Ratio(), b.Ratio()) }).Name
		targets = []race.Target{{Name: "geometric mean", Queries: allQueries(), Ratio: 1.5}, {Name: "worst, " + worst, Queries: []string{worst}, Ratio: 0.5}}
	}
	return race.Report(os.Stdout, "TPC-H at scale "+*scale+"; "+versions, results, targets...)
}
