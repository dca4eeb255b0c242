// Growth checks that time grows linearly with the length of a chain of calls, and with the width of a frame.
//
//	go run -C bench ./growth
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"strconv"
	"text/tabwriter"

	"github.com/quolldf/quoll/bench/internal/race"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

const (
	small, large = 1000, 10_000
	// steepest is the greatest power of the size that counts as linear: larger plans also outgrow the cache.
	steepest = 1.35
)

type table = *frame.DataFrame

func name(i int) string { return "c" + strconv.Itoa(i) }

// chain repeats a step n times, on the first column or on all n.
func chain(wide bool, step func(df table, i int) table) func(table) table {
	return func(df table) table {
		n := len(df.Columns())
		if !wide {
			df = df.Select(name(0), name(1))
		}
		for i := range n {
			df = step(df, i)
		}
		return df
	}
}

var jobs = []struct {
	name  string
	build func(table) table
}{
	{"Assign new columns", chain(false, func(df table, i int) table { return df.Assign(name(i+2), expr.Col(name(i+1)).Add(1)) })},
	{"Assign one column", chain(false, func(df table, _ int) table { return df.Assign(name(0), expr.Col(name(0)).Add(1)) })},
	{"Assign each column", chain(true, func(df table, i int) table { return df.Assign(name(i), expr.Col(name(i)).Add(1)) })},
	{"Assign Series", chain(false, func(df table, i int) table { return df.Assign(name(i+2), df.Col(name(i+1)).Add(1)) })},
	{"Assign slices", chain(false, func(df table, i int) table { return df.Assign(name(i+2), make([]int, 20)) })},
	{"Assign shifts", chain(false, func(df table, i int) table { return df.Assign(name(i+2), expr.Col(name(0)).Shift(i%10)) })},
	{"AssignWhere", chain(false, func(df table, i int) table { return df.AssignWhere(expr.Col(name(1)).Eq(i), name(0), -i) })},
	{"Filter", func(df table) table { return df.Filter(expr.Col(name(0)).Gt(3)) }},
	{"SortValues", func(df table) table { return df.SortBy(expr.Col(name(0)).Desc()) }},
	{"GroupBy", func(df table) table { return df.GroupBy(name(0)).Sum() }},
	{"Merge", func(df table) table { return df.Merge(df, opt.On{name(0)}) }},
	{"Concat", func(df table) table { return frame.Concat([]table{df, df}) }},
	{"Add", func(df table) table { return df.Add(df.Tail(5)) }},
	{"DropNA", func(df table) table { return df.DropNA() }},
	{"DropDuplicates", func(df table) table { return df.DropDuplicates() }},
	{"CumSum", func(df table) table { return df.CumSum() }},
	{"Mean", func(df table) table { return df.Mean().ToFrame() }},
	{"Describe", func(df table) table { return df.Describe() }},
	{"Melt", func(df table) table { return df.Melt() }},
	{"Stack", func(df table) table { return df.Stack().ToFrame() }},
}

func main() {
	flag.Parse()
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(w, "ms\t%d\t%d\tpower\ttarget %g\t\n", small, large, steepest)
	for _, job := range jobs {
		var ms []float64
		for _, n := range []int{small, large} {
			columns := make([]*frame.Series, n)
			for i := range columns {
				columns[i] = series.Range(name(i), i, i+20)
			}
			var r race.Result
			if _, err := r.Measure(context.Background(), func(ctx context.Context) (table, error) { return job.build(frame.New(columns...)).Compute(ctx) }); err != nil {
				log.Fatal(job.name, ": ", err)
			}
			ms = append(ms, 1e3*r.Median().Seconds())
		}
		power := math.Log(ms[1]/ms[0]) / math.Log(large/small)
		fmt.Fprintf(w, "%s\t%.1f\t%.1f\t%.2f\t%s\t\n", job.name, ms[0], ms[1], power, race.Verdict(power <= steepest))
	}
	if err := w.Flush(); err != nil {
		log.Fatal(err)
	}
}
