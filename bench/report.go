package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// The sizes that have targets.
const smallRows, largeRows = 1e3, 1e7

func (r result) median() time.Duration { return r.times[len(r.times)/2] }

// ratio returns how many times as fast as the fastest peer Quoll was.
func (r result) ratio() float64 {
	fastest := math.Inf(1)
	for _, t := range r.peers {
		fastest = min(fastest, t.Seconds)
	}
	return fastest / r.times[0].Seconds()
}

// target is the least geometric mean of some queries' ratios.
type target struct {
	queries []string
	ratio   float64
}

func targets() []target {
	groupBys := []string{"seed", "g1", "g2", "g3", "g4", "g5"}
	switch {
	case *rows != largeRows || *k != 100 || *sorted:
	case *sparse && *nulls == 0.05:
		return []target{{groupBys, 1.5}}
	case !*sparse && *nulls == 0:
		return []target{{groupBys, 3}, {[]string{"sort"}, 1.5}, {[]string{"filter"}, 1}, {[]string{"csv"}, 1}, {[]string{"parquet"}, 1}}
	}
	return nil
}

func report(w io.Writer, results []result) error {
	verdict := map[bool]string{true: "met", false: "MISSED"}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(table, "ms\t%s\tquoll\t(median)\tratio\tstops in\t\n", strings.Join(peers, "\t"))
	var stopping time.Duration
	for _, r := range results {
		fmt.Fprintf(table, "%s\t", r.name)
		for _, t := range r.peers {
			fmt.Fprintf(table, "%.4g\t", 1e3*t.Seconds)
		}
		fmt.Fprintf(table, "%.4g\t%.4g\t%.2fx\t%.1f\t\n", 1e3*r.times[0].Seconds(), 1e3*r.median().Seconds(), r.ratio(), 1e3*r.stopping.Seconds())
		stopping = max(stopping, r.stopping)
	}
	fmt.Fprintln(table)
	for _, t := range targets() {
		product, found := 1.0, 0
		for _, r := range results {
			if slices.Contains(t.queries, r.name) {
				product, found = product*r.ratio(), found+1
			}
		}
		if mean := math.Pow(product, 1/float64(found)); found == len(t.queries) {
			fmt.Fprintf(table, "%s: %.2fx, target %gx %s\n", strings.Join(t.queries, " "), mean, t.ratio, verdict[mean >= t.ratio])
		}
	}
	if r, limit := results[0], 50*time.Microsecond; *rows == smallRows && r.name == "seed" {
		fmt.Fprintf(table, "seed: median %v, target %v %s\n", r.median(), limit, verdict[r.median() <= limit])
	}
	const prompt = 100 * time.Millisecond
	fmt.Fprintf(table, "cancelling: at most %v, target %v %s\n", stopping.Round(time.Microsecond), prompt, verdict[stopping <= prompt])
	return table.Flush()
}
