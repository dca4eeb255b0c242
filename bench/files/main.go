// Files times reading and writing beside Polars and DuckDB. Polars checks every value that Quoll reads or writes.
//
//	go run -C bench ./files [-rows 2e6] [-only read-notes.csv,write-keys.jsonl]
package main

import (
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/quolldf/quoll/bench/internal/peers"
	"github.com/quolldf/quoll/bench/internal/race"
	"github.com/quolldf/quoll/frame"
)

// files are each read and written. generate.py describes the tables.
var files = []string{"keys.csv", "notes.csv", "keys.jsonl", "notes.jsonl", "nested.jsonl", "keys.parquet", "notes.parquet", "nested.parquet"}

var (
	rows = flag.Float64("rows", 2e6, "rows of each table")
	seed = flag.Int("seed", 1, "seed of the data")
)

//go:embed fileio
var scripts embed.FS

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal("files: ", err)
	}
}

type suite struct {
	python            peers.Python
	script, data, out string
}

func run(ctx context.Context) (err error) {
	var (
		names   []string
		targets []race.Target
	)
	for _, file := range files {
		names = append(names, "read-"+file, "write-"+file)
	}
	if names, err = race.Chosen(names); err != nil {
		return err
	}
	w, err := peers.Open(scripts)
	if err != nil {
		return err
	}
	engines := []string{"polars", "duckdb"}
	python, versions, err := w.Install(ctx, engines...)
	if err != nil {
		return err
	}
	s := suite{python: python, script: w.Path("fileio", "peers.py")}
	s.data, err = w.Once(fmt.Sprintf("files-%d-%d", int(*rows), *seed), func(folder string) error {
		_, err := python.Run(ctx, w.Path("fileio", "generate.py"), folder, fmt.Sprint(int(*rows)), fmt.Sprint(*seed))
		return err
	})
	if err != nil {
		return err
	}
	if s.out, err = os.MkdirTemp(w.Path(), "written-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(s.out)) }()
	timings, err := python.Time(ctx, s.script, engines, append([]string{s.data, s.out, fmt.Sprint(*race.Runs)}, names...)...)
	if err != nil {
		return err
	}
	results := make([]race.Result, len(names))
	for i, name := range names {
		results[i], targets = race.Result{Name: name, Peers: timings[name]}, append(targets, race.Target{Queries: []string{name}, Ratio: 1})
		if err := s.measure(ctx, &results[i]); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return race.Report(os.Stdout, fmt.Sprintf("%d rows; %s", int(*rows), versions), results, targets...)
}

func (s suite) measure(ctx context.Context, r *race.Result) error {
	verb, file, _ := strings.Cut(r.Name, "-")
	job := func(ctx context.Context) (*frame.DataFrame, error) {
		return frame.Read(ctx, filepath.Join(s.data, file))
	}
	runs := 0
	write := func(ctx context.Context, df *frame.DataFrame) (path string, _ error) {
		runs++ // as for the peers, no old file is replaced
		path = filepath.Join(s.out, fmt.Sprint(runs, file))
		return path, df.Write(ctx, path)
	}
	if verb == "write" {
		df, err := job(ctx)
		if err != nil {
			return err
		}
		job = func(ctx context.Context) (*frame.DataFrame, error) {
			_, err := write(ctx, df)
			return df, err
		}
	}
	df, err := r.Measure(ctx, job)
	if err != nil {
		return err
	}
	path, err := write(ctx, df)
	if err != nil {
		return err
	}
	if _, err := s.python.Run(ctx, s.script, "check", s.data, strings.TrimSuffix(file, filepath.Ext(file)), path); err != nil {
		return err
	}
	r.MeasureStopping(ctx, job)
	return errors.Join(os.RemoveAll(s.out), os.Mkdir(s.out, 0o700))
}
