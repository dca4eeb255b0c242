package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"runtime"
	"slices"

	"github.com/quolldf/quoll/bench/internal/race"
)

var showsGrowth = flag.Bool("growth", false, "show how Quoll's times change with a tenth of the rows, and with one core")

// The most that ten times the rows may multiply the time by, and the least that two cores must divide it by.
const mostGrowth, mostGrowthOfSorts, leastGain = 13, 15, 1.7

// sorts order all rows, or as many groups.
var sorts = []string{"sort", "sort2", "g10"}

func showGrowth(ctx context.Context, tenth, whole string, chosen []query) error {
	small, large := &input{folder: tenth}, &input{folder: whole}
	best := func(q query, in *input, cores int) (ms float64, _ error) {
		job, err := q.prepare(ctx, in)
		if err != nil {
			return 0, err
		}
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		var r race.Result
		if _, err := r.Measure(ctx, job); err != nil {
			return 0, err
		}
		return 1e3 * r.Best().Seconds(), nil
	}
	fmt.Printf("%-8s %9s %9s %9s\n", "ms", "a tenth", "all rows", "one core")
	for _, q := range chosen {
		few, errFew := best(q, small, 2)
		all, errAll := best(q, large, 2)
		alone, errAlone := best(q, large, 1)
		if err := errors.Join(errFew, errAll, errAlone); err != nil {
			return fmt.Errorf("%s: %w", q.name, err)
		}
		most := mostGrowth
		if slices.Contains(sorts, q.name) {
			most = mostGrowthOfSorts
		}
		fmt.Printf("%-8s %9.4g %9.4g %9.4g   rows: %4.1fx, target %d %-6s  cores: %.2fx, target %g %s\n", q.name, few, all, alone,
			all/few, most, race.Verdict(all/few <= float64(most)), alone/all, leastGain, race.Verdict(alone/all >= leastGain))
	}
	return nil
}
