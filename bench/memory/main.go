//go:build linux

// Memory sorts, groups and joins a CSV file that is four times the limit through `quoll sql --memory-limit`.
// It reports each query's time and peak resident memory, and checks its rows against DuckDB's.
//
//	go run -C bench ./memory
package main

import (
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/quolldf/quoll/bench/internal/peers"
	"github.com/quolldf/quoll/bench/internal/race"
)

//go:embed memory
var scripts embed.FS

var (
	rows  = flag.Float64("rows", 25e6, "rows of the file, which take about 83 bytes each")
	limit = flag.Float64("limit", 500, "the memory limit in MB")
	only  = flag.String("queries", "sort,group,join", "which to run, of these and stream, window and holistic")
)

// allowance is how far the peak may exceed the limit.
const allowance = 1.3

var queries = []struct{ name, text string }{
	{"stream", `SELECT id, upper(note) AS note FROM 'sales.csv' WHERE qty > 10 UNION ALL SELECT item, title FROM 'items.csv'`},
	{"sort", `SELECT * FROM 'sales.csv' ORDER BY price DESC, id`},
	{"group", `SELECT account, count(*) AS n, sum(qty) AS qty, max(price) AS top FROM 'sales.csv' GROUP BY account`},
	{"join", `SELECT s.*, i.title, i.weight FROM 'sales.csv' s JOIN 'items.csv' i ON s.item = i.item`},
	{"window", `SELECT id, note, sum(qty) OVER (PARTITION BY region ORDER BY id) AS running FROM 'sales.csv'`},
	{"holistic", `SELECT count(DISTINCT account) AS accounts, median(item) AS middle FROM 'sales.csv'`},
}

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	w, err := peers.Open(scripts)
	if err != nil {
		return err
	}
	python, _, err := w.Install(ctx, "duckdb")
	if err != nil {
		return err
	}
	script, quoll := w.Path("memory", "answers.py"), w.Path("memory", "quoll")
	folder, err := w.Once(fmt.Sprint("sales-", int(*rows)), func(folder string) error {
		_, err := python.Run(ctx, script, "make", fmt.Sprint(int(*rows)), folder)
		return err
	})
	if err != nil {
		return err
	}
	if out, err := exec.CommandContext(ctx, "go", "build", "-C", "..", "-o", quoll, "./cmd/quoll").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	input, err := os.Stat(folder + "/sales.csv")
	if err != nil {
		return err
	}
	fmt.Printf("%d MB of CSV under %v MB\n", input.Size()/1e6, *limit)
	for _, q := range queries {
		if !slices.Contains(strings.Split(*only, ","), q.name) {
			continue
		}
		result := folder + "/result.csv"
		cmd, start := exec.CommandContext(ctx, quoll, "sql", "--memory-limit", fmt.Sprint(*limit, "MB"), "--output", result, q.text), time.Now()
		cmd.Dir, cmd.Stderr = folder, os.Stderr
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("%s: %w", q.name, err)
		}
		took, peak := time.Since(start), float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)*1024/1e6
		count, err := python.Run(ctx, script, "check", folder, result, q.text)
		if err := errors.Join(err, os.Remove(result)); err != nil {
			return fmt.Errorf("%s: %w", q.name, err)
		}
		fmt.Printf("%-8s %9s rows as in DuckDB, %5.1f s (%5.1f s of processor), peak %4.0f MB, target %.0f %s\n", q.name, strings.TrimSpace(string(count)),
			took.Seconds(), (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), peak, allowance**limit, race.Verdict(peak < allowance**limit))
	}
	return nil
}
