package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/quolldf/quoll/bench/internal/race"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/sql"
)

var inSQL = flag.Bool("sql", false, "time each query's SQL beside its DataFrame form, instead of beside the peers")

// sqlAllowance is how many times as long as its DataFrame form a query's SQL may take.
const sqlAllowance = 1.1

// compareForms times the named queries of queries.tsv from their text on, and checks each answer's rows and total against the other form's.
func compareForms(ctx context.Context, in *input, names []string) error {
	lines, err := yardstick.ReadFile("yardstick/queries.tsv")
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(table, "ms\tDataFrame\tSQL\tSQL / DataFrame\ttarget %gx\t\n", sqlAllowance)
	for line := range strings.Lines(string(lines)) {
		name, text, _ := strings.Cut(line, "\t")
		if !slices.Contains(names, name) {
			continue
		}
		chained, err := queries[slices.IndexFunc(queries, func(q query) bool { return q.name == name })].prepare(ctx, in)
		if err != nil {
			return err
		}
		var catalog sql.Catalog
		for name, df := range in.tables {
			catalog.Register(name, df)
		}
		written := func(ctx context.Context) (*frame.DataFrame, error) {
			return sql.Query(ctx, text, &catalog).Compute(ctx)
		}
		times, err := alternate(ctx, chained, written)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		ratio := times[1] / times[0]
		fmt.Fprintf(table, "%s\t%.4g\t%.4g\t%.2fx\t%s\t\n", name, 1e3*times[0], 1e3*times[1], ratio, race.Verdict(ratio <= sqlAllowance))
	}
	return table.Flush()
}

// alternate returns the best seconds of two forms of a query. They take turns, so that noise hits both alike.
func alternate(ctx context.Context, forms ...race.Job) (best [2]float64, _ error) {
	var results [2]race.Result
	var rows [2]int
	var totals [2]float64
	for turn := range 4 {
		form := turn % 2
		answer, err := results[form].Measure(ctx, forms[form])
		if err == nil {
			rows[form], totals[form], err = summary(ctx, answer)
		}
		if best[form] = results[form].Best().Seconds(); err != nil {
			return best, err
		}
	}
	if rows[0] != rows[1] || !near(totals[0], totals[1]) {
		return best, fmt.Errorf("the forms give %d rows with totals of %v", rows, totals)
	}
	return best, nil
}
