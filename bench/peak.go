package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"github.com/quolldf/quoll/bench/internal/peers"
	"github.com/quolldf/quoll/bench/internal/race"
)

var (
	showsPeaks = flag.Bool("peak", false, "show the peak memory of a new process that loads the tables and runs one query, beside Polars'")
	weighs     = flag.String("weigh", "", "be such a process, for the tables in this folder")
)

// weigh runs the first chosen query once and prints the process's peak.
func weigh(ctx context.Context, q query) error {
	job, err := q.prepare(ctx, &input{folder: *weighs})
	if err == nil {
		_, err = job(ctx)
	}
	peak, errPeak := race.Peak(os.Getpid())
	fmt.Println(peak)
	return errors.Join(err, errPeak)
}

func showPeaks(ctx context.Context, python peers.Python, script, folder string, chosen []query) error {
	number := func(out []byte, err error) (float64, error) {
		if err != nil {
			return 0, err
		}
		return strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	worst := 0.0
	fmt.Printf("%-8s %8s %8s  of Polars' with its leaner engine\n", "peak MB", "polars", "quoll")
	for _, q := range chosen {
		ours, err := number(exec.CommandContext(ctx, self, "-weigh", folder, "-only", q.name).Output())
		theirs := math.Inf(1)
		for _, engine := range []string{"in-memory", "streaming"} {
			peak, errPeer := number(python.Run(ctx, script, "polars", folder, "--only", q.name, "--weigh", engine, "--tables", strings.Join(q.tables, ",")))
			theirs, err = min(theirs, peak), errors.Join(err, errPeer)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", q.name, err)
		}
		worst = max(worst, ours/theirs)
		fmt.Printf("%-8s %8.0f %8.0f  %.2f\n", q.name, theirs/1e6, ours/1e6, ours/theirs)
	}
	fmt.Printf("at most %.2f of Polars', target 1 %s\n", worst, race.Verdict(worst <= 1))
	return nil
}
