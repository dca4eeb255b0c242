package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"text/tabwriter"

	"github.com/quolldf/quoll/bench/internal/peers"
	"github.com/quolldf/quoll/bench/internal/race"
)

// report prints the rows, worst first. It fails if no peer has Quoll's answer for one.
func report(w io.Writer, title string, rows []*row) (wrong error) {
	slices.SortFunc(rows, func(a, b *row) int { return cmp.Compare(a.result.Ratio(), b.result.Ratio()) })
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(table, "%s; %s, %d cores; best of %d runs\n\n", title, runtime.Version(), runtime.GOMAXPROCS(0), *race.Runs)
	fmt.Fprint(table, "ms\tpolars\tduckdb\tpandas\tquoll\tratio\tpeak MB\tPolars' MB\t\n")
	var notes, leftOut []string
	var logs, counted float64
	for _, r := range rows {
		times, polarsPeak := []any{"-", "-", "-"}, int64(0)
		for _, t := range r.result.Peers {
			if times[slices.Index(engines, t.Peer)] = fmt.Sprintf("%.4g", 1e3*t.Seconds); t.Peer == "polars" {
				polarsPeak = t.Peak
			}
			if t.Differs != "" {
				notes = append(notes, fmt.Sprintf("%s: %s answers otherwise: %s", r.Name, t.Peer, t.Differs))
			}
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%.4g\t%.2fx\t%s\t%s\t\n", r.Name, times[0], times[1], times[2],
			1e3*r.result.Best().Seconds(), r.result.Ratio(), megabytes(r.peak), megabytes(polarsPeak))
		if !slices.ContainsFunc(r.result.Peers, func(t peers.Timing) bool { return t.Differs == "" }) {
			wrong = errors.Join(wrong, fmt.Errorf("%s: no peer has Quoll's answer", r.Name))
		}
		if r.pandasIsSlow && *size > pandasLimit {
			leftOut = append(leftOut, r.Name)
		}
		if !r.Command {
			logs, counted = logs+math.Log(r.result.Ratio()), counted+1
		}
	}
	fmt.Fprintln(table, "\nPeak memory is the whole process's, with every table loaded. A peer without a time has no direct way to do the work.")
	fmt.Fprintln(table, "The command is timed beside a new Python process that runs DuckDB, and stays out of the mean.")
	if len(leftOut) > 0 {
		notes = append(notes, fmt.Sprintf("Above %d rows pandas is left out of %v.", pandasLimit, leftOut))
	}
	for _, note := range notes {
		fmt.Fprintln(table, note)
	}
	mean, target, floor := math.Exp(logs/counted), 2.0, 1/1.5
	if *size <= 1000 && *public == "" {
		target = 5
	}
	fmt.Fprintf(table, "\ngeometric mean of %g rows: %.2fx, target %gx %s\n", counted, mean, target, race.Verdict(mean >= target))
	if worst := rows[0].result.Ratio(); *size > 1000 {
		fmt.Fprintf(table, "worst row: %.2fx, target %.2fx %s\n", worst, floor, race.Verdict(worst >= floor))
	}
	return errors.Join(table.Flush(), wrong)
}

func megabytes(bytes int64) string {
	if bytes == 0 {
		return "-"
	}
	return fmt.Sprint(bytes / 1e6)
}
