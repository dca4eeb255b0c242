package main

import (
	"fmt"
	"time"

	"github.com/quolldf/quoll/bench/internal/race"
)

// The sizes that have targets.
const smallRows, largeRows = 1e3, 1e7

func targets() (all []race.Target) {
	whole := race.Target{Name: "all queries", Ratio: 2}
	for _, q := range queries {
		whole.Queries = append(whole.Queries, q.name)
	}
	groupBys := []string{"seed", "g1", "g2", "g3", "g4", "g5"}
	switch {
	case *rows != largeRows:
		return nil
	case *k == 100 && !*sorted && !*sparse && *nulls == 0:
		whole.Ratio, all = 3, []race.Target{{Queries: groupBys, Ratio: 3}, {Queries: []string{"sort"}, Ratio: 1.5}}
		for _, name := range whole.Queries {
			all = append(all, race.Target{Queries: []string{name}, Ratio: 1})
		}
	case *sparse:
		all = []race.Target{{Queries: groupBys, Ratio: 1.5}}
	}
	return append(all, whole)
}

func reportLatency(r race.Result) {
	if limit := 50 * time.Microsecond; *rows == smallRows && r.Name == "seed" {
		fmt.Printf("seed: median %v, target %v %s\n", r.Median(), limit, race.Verdict(r.Median() <= limit))
	}
}
