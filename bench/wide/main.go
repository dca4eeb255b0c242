// Wide times every family of the API, SQL and the command beside Polars, DuckDB and pandas, and prints the worst ratios first.
// Each peer compares its answers with Quoll's, value by value.
//
//	go run -C bench ./wide [-rows 1e5] [-seed 2] [-k 10000] [-nulls 0.05] [-skew 1.2] [-long 200] [-wide 100] [-only diff,unstack]
package main

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime/pprof"
	"slices"
	"strings"

	"github.com/quolldf/quoll/bench/internal/peers"
	"github.com/quolldf/quoll/bench/internal/race"
)

var (
	size    = flag.Float64("rows", 1e5, "rows of the main table, from 100")
	seed    = flag.Int("seed", 1, "seed of the data")
	keys    = flag.Int("k", 100, "distinct keys")
	nulls   = flag.Float64("nulls", 0, "share of the values that are missing")
	skew    = flag.Float64("skew", 0, "exponent of the keys' Zipf distribution; 0 is even")
	long    = flag.Int("long", 0, "bytes added to each text")
	extra   = flag.Int("wide", 0, "columns added to the main table")
	alone   = flag.Bool("alone", false, "time Quoll without the peers, and check nothing")
	profile = flag.String("cpuprofile", "", "file for a profile of Quoll's runs, labelled by row")
)

// pandasLimit is the most rows at which pandas does the work that it is slow at.
const pandasLimit = 100_000

var engines = []string{"polars", "duckdb", "pandas"}

//go:embed wide
var scripts embed.FS

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal("wide: ", err)
	}
}

func run(ctx context.Context) (err error) {
	w, err := peers.Open(scripts)
	if err != nil {
		return err
	}
	python, versions, err := w.Install(ctx, engines...)
	if err != nil {
		return err
	}
	shape := strings.Fields(fmt.Sprintln(int(*size), *seed, *keys, *nulls, *skew, *long, *extra))
	folder, err := w.Once("wide-"+strings.Join(shape, "-"), func(folder string) error {
		_, err := python.Run(ctx, append([]string{w.Path("wide", "generate.py"), folder}, shape...)...)
		return err
	})
	if err != nil {
		return err
	}
	in, err := load(ctx, folder)
	if err != nil {
		return err
	}
	rows, err := chosen(in)
	if err != nil {
		return err
	}
	if in.out, err = os.MkdirTemp(filepath.Dir(in.folder), "answers-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(in.out)) }()
	if err := measureAll(ctx, in, rows); err != nil {
		return err
	}
	if *alone {
		for _, r := range rows {
			fmt.Printf("%-22s %9.4g ms\n", r.Name, 1e3*r.result.Best().Seconds())
		}
		return nil
	}
	listing, err := json.Marshal(rows)
	if err = errors.Join(err, os.WriteFile(filepath.Join(in.out, "rows.json"), listing, 0o600)); err != nil {
		return err
	}
	timings, err := python.Time(ctx, w.Path("wide", "peers.py"), engines, in.folder, in.out, fmt.Sprint(*race.Runs))
	if err != nil {
		return err
	}
	for _, r := range rows {
		r.result.Peers = timings[r.Name]
	}
	title := fmt.Sprintf("-rows %d -seed %d -k %d -nulls %g -skew %g -long %d -wide %d; %s", int(*size), *seed, *keys, *nulls, *skew, *long, *extra, versions)
	return report(os.Stdout, title, rows)
}

func chosen(in *input) ([]*row, error) {
	all := slices.Concat(textRows(in), timeRows(in), numberRows(in), windowRows(in), groupRows(in), shapeRows(in), goRows(in), fileRows(in), sqlRows(in))
	if *public != "" {
		folder, err := filepath.Abs(*public)
		if err != nil {
			return nil, err
		}
		all = publicRows(folder)
	}
	var names []string
	for _, r := range all {
		if names = append(names, r.Name); r.pandasIsSlow && *size > pandasLimit {
			delete(r.Peers, "pandas")
		}
	}
	names, err := race.Chosen(names)
	return slices.DeleteFunc(all, func(r *row) bool { return !slices.Contains(names, r.Name) }), err
}

func measureAll(ctx context.Context, in *input, rows []*row) (err error) {
	if *profile != "" {
		file, err := os.Create(*profile)
		if err != nil {
			return err
		}
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	for _, r := range rows {
		pprof.Do(ctx, pprof.Labels("row", r.Name), func(ctx context.Context) {
			if failure := r.measure(ctx, in); failure != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", r.Name, failure))
			}
		})
	}
	// Weighing gives memory back to the system, which would slow the next runs, so it comes last.
	again, errAgain := chosen(in)
	for i := 0; err == nil && i < len(again); i++ {
		rows[i].peak, err = again[i].weigh(ctx)
	}
	return errors.Join(err, errAgain)
}
