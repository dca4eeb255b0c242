// Sqldiff runs seeded random queries in Quoll and in DuckDB, and prints those whose answers differ.
// It installs DuckDB with micromamba, once, in the user's cache folder.
//
//	go run -C bench ./sqldiff [-seed 1] [-rounds 10] [-queries 300] [-cluster]
package main

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/bench/internal/peers"
	"github.com/quolldf/quoll/distributed"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/sqltest"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/sql"
)

var (
	seed    = flag.Uint64("seed", 1, "seed of the first round")
	rounds  = flag.Uint64("rounds", 10, "sets of tables, each with the next seed")
	count   = flag.Int("queries", 300, "queries on each set of tables")
	cluster = flag.Bool("cluster", false, "also run on three workers")
)

//go:embed sqldiff
var scripts embed.FS

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal("sqldiff: ", err)
	}
}

// trial is the state of a run.
type trial struct {
	python         peers.Python
	script, folder string
	backends       []backend.Backend
	// DuckDB refuses some queries, and on a few it disagrees with itself once its optimizer is off.
	agreed, withRows, refused, unsettled, differed int
}

func run(ctx context.Context) error {
	w, err := peers.Open(scripts)
	if err != nil {
		return err
	}
	python, version, err := w.Install(ctx, "duckdb")
	if err != nil {
		return err
	}
	t := &trial{python: python, script: w.Path("sqldiff", "answer.py"), folder: w.Path("sqldiff")}
	t.backends = []backend.Backend{local.Backend{}, local.Backend{BatchRows: 3, Threads: 2}}
	if *cluster {
		workers, err := distributed.StartLocal(ctx, 3, distributed.Engine{BatchRows: 4})
		if err != nil {
			return err
		}
		defer workers.Close() //nolint:errcheck // the program ends
		t.backends = append(t.backends, workers)
	}
	for round := range *rounds {
		if err := t.round(ctx, *seed+round); err != nil {
			return err
		}
	}
	fmt.Printf("%s: %d queries agree (%d with rows), %d differ; DuckDB refused %d and gave two answers to %d\n", version, t.agreed, t.withRows, t.differed, t.refused, t.unsettled)
	if t.differed > 0 {
		return fmt.Errorf("%d answers differ", t.differed)
	}
	return nil
}

type request struct {
	Tables  map[string]string
	Queries []string
	// Plain turns DuckDB's optimizer off.
	Plain bool
}

type answer struct {
	Rows  [][]string
	Error string
}

func (t *trial) ask(ctx context.Context, r request) (answers []answer, _ error) {
	path := filepath.Join(t.folder, "request.json")
	text, _ := json.Marshal(r) // texts always encode
	if err := os.WriteFile(path, text, 0o600); err != nil {
		return nil, err
	}
	out, err := t.python.Run(ctx, t.script, path)
	for line := range bytes.Lines(out) {
		if answers = append(answers, answer{}); err == nil {
			err = json.Unmarshal(line, &answers[len(answers)-1])
		}
	}
	return answers, err
}

func (t *trial) round(ctx context.Context, seed uint64) error {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	r := request{Tables: g.tables()}
	ordered := make([]bool, *count)
	for i := range ordered {
		ordered[i] = g.oneIn(4)
		r.Queries = append(r.Queries, g.statement(ordered[i]))
	}
	answers, err := t.ask(ctx, r)
	if err != nil {
		return err
	}
	for i, want := range answers {
		if want.Error != "" {
			t.refused++
			continue
		}
		problem := t.check(ctx, r.Queries[i], want.Rows, ordered[i])
		if problem == "" {
			t.agreed, t.withRows = t.agreed+1, t.withRows+min(len(want.Rows), 1)
			continue
		}
		again, err := t.ask(ctx, request{r.Tables, r.Queries[i : i+1], true})
		if err != nil {
			return err
		} else if again[0].Error == "" && t.check(ctx, r.Queries[i], again[0].Rows, ordered[i]) == "" {
			t.unsettled++
			continue
		}
		t.differed++
		fmt.Printf("seed %d, query %d:\n%s\n  DuckDB: %s\n  %s\n\n", seed, i, r.Queries[i], brief(want.Rows), problem)
	}
	return nil
}

// check returns how Quoll's answer differs on the first backend where it does.
func (t *trial) check(ctx context.Context, query string, want [][]string, ordered bool) string {
	for i, b := range t.backends {
		var tables sql.Catalog
		for _, name := range tableNames {
			df := frame.ScanParquet(ctx, filepath.Join(t.folder, name+".parquet"), frame.On(b))
			if i == 1 {
				df, _ = frame.ReadParquet(ctx, filepath.Join(t.folder, name+".parquet"), frame.On(b)) // the scan has shown any error
			}
			tables.Register(name, df)
		}
		got, err := sqltest.Rows(ctx, sql.Query(ctx, query, &tables, sql.On(b)))
		if err != nil {
			return fmt.Sprintf("%s (%d): %v", b.Name(), i, err)
		} else if !sqltest.Same(got, want, ordered) {
			return fmt.Sprintf("%s (%d): %s", b.Name(), i, brief(got))
		}
	}
	return ""
}

func brief(rows [][]string) string {
	const shown = 12
	var texts []string
	for _, row := range rows[:min(len(rows), shown)] {
		texts = append(texts, strings.Join(row, ","))
	}
	return fmt.Sprintf("%d rows: %s", len(rows), strings.Join(texts, " | "))
}
