package main

import (
	"fmt"
	"time"

	"github.com/quolldf/quoll/bench/internal/race"
)

// The sizes that have targets.
const smallRows, largeRows = 1e3, 1e7

func targets() (all []race.Target) {
	groupBys := []string{"seed", "g1", "g2", "g3", "g4", "g5"}
	switch {
	case *rows != largeRows || *k != 100 || *sorted:
	case *sparse && *nulls == 0.05:
		return []race.Target{{Queries: groupBys, Ratio: 1.5}}
	case !*sparse && *nulls == 0:
		all = []race.Target{{Queries: groupBys, Ratio: 3}, {Queries: []string{"sort"}, Ratio: 1.5}}
		for _, name := range []string{"g6", "g7", "g8", "g9", "g10", "sort2", "j1", "j2", "j3", "j4", "j5", "filter", "csv", "parquet"} {
			all = append(all, race.Target{Queries: []string{name}, Ratio: 1})
		}
	}
	return all
}

func reportLatency(r race.Result) {
	if limit := 50 * time.Microsecond; *rows == smallRows && r.Name == "seed" {
		fmt.Printf("seed: median %v, target %v %s\n", r.Median(), limit, race.Verdict(r.Median() <= limit))
	}
}
