// Package race times Quoll's side of a suite, and prints it beside the peers'.
package race

import (
	"context"
	"flag"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/quolldf/quoll/bench/internal/peers"
	"github.com/quolldf/quoll/frame"
)

// Runs is the flag that every suite has for how often each engine runs each query.
var Runs = flag.Int("runs", 5, "runs of each query by each engine; the best counts")

var only = flag.String("only", "", "comma-separated queries (default all)")

// Chosen returns those of a suite's queries that the flags ask for.
func Chosen(all []string) ([]string, error) {
	wanted := strings.FieldsFunc(*only, func(r rune) bool { return r == ',' })
	chosen := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return len(wanted) > 0 && !slices.Contains(wanted, name) })
	if len(chosen) < len(wanted) || *Runs < 1 {
		return nil, fmt.Errorf("-only %q names an unknown query (have %s), or -runs is below 1", *only, strings.Join(all, ","))
	}
	return chosen, nil
}

// Result is one query's times.
type Result struct {
	Name  string
	Peers []peers.Timing
	times []time.Duration // rising
	// stopping is the longest that a run went on after its context had ended.
	stopping time.Duration
}

// Job is one run of a query.
type Job func(context.Context) (*frame.DataFrame, error)

// Measure returns the last run's answer. As for the peers, freeing a large one is not timed.
func (r *Result) Measure(ctx context.Context, run Job) (answer *frame.DataFrame, err error) {
	for range *Runs {
		if len(r.times) == 0 || r.times[0] > time.Millisecond {
			runtime.GC()
		}
		start := time.Now()
		if answer, err = run(ctx); err != nil {
			return nil, err
		}
		r.times = append(r.times, time.Since(start))
		slices.Sort(r.times)
	}
	return answer, nil
}

var points = flag.Int("stops", 20, "runs of each query that are cancelled, at points spread over it")

// MeasureStopping follows Measure. It ends the context at points spread over a run.
func (r *Result) MeasureStopping(ctx context.Context, run Job) {
	for point := range time.Duration(*points) {
		runtime.GC()
		deadline := time.Now().Add(r.times[0] * point / time.Duration(*points))
		ctx, cancel := context.WithDeadline(ctx, deadline)
		_, _ = run(ctx) // it may just finish instead
		r.stopping = max(r.stopping, time.Since(deadline))
		cancel()
	}
}

// Best returns the least of Quoll's times.
func (r Result) Best() time.Duration { return r.times[0] }

// Median returns the middle one of Quoll's times.
func (r Result) Median() time.Duration { return r.times[len(r.times)/2] }

// Ratio returns how many times as fast as the fastest peer Quoll was.
func (r Result) Ratio() float64 {
	fastest := math.Inf(1)
	for _, t := range r.Peers {
		fastest = min(fastest, t.Seconds)
	}
	return fastest / r.times[0].Seconds()
}

// Target is the least geometric mean of some queries' ratios. It is called by their names unless it has one.
type Target struct {
	Name    string
	Queries []string
	Ratio   float64
}

// Verdict says whether a target was met.
func Verdict(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}

// Report prints the results under a title, and the targets whose queries have all run.
func Report(w io.Writer, title string, results []Result, targets ...Target) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(table, "%s, %s, %d cores; best of %d runs; every answer checked\n\nms\t", title, runtime.Version(), runtime.GOMAXPROCS(0), *Runs)
	for _, t := range results[0].Peers {
		fmt.Fprintf(table, "%s\t", t.Peer)
	}
	fmt.Fprint(table, "quoll\t(median)\tratio\tstops in\t\n")
	var stopping time.Duration
	for _, r := range results {
		fmt.Fprintf(table, "%s\t", r.Name)
		for _, t := range r.Peers {
			fmt.Fprintf(table, "%.4g\t", 1e3*t.Seconds)
		}
		fmt.Fprintf(table, "%.4g\t%.4g\t%.2fx\t%.1f\t\n", 1e3*r.times[0].Seconds(), 1e3*r.Median().Seconds(), r.Ratio(), 1e3*r.stopping.Seconds())
		stopping = max(stopping, r.stopping)
	}
	fmt.Fprintln(table)
	for _, t := range targets {
		t.report(table, results)
	}
	if prompt := 100 * time.Millisecond; stopping > 0 {
		fmt.Fprintf(table, "cancelling: at most %v, target %v %s\n", stopping.Round(time.Microsecond), prompt, Verdict(stopping <= prompt))
	}
	return table.Flush()
}

func (t Target) report(w io.Writer, results []Result) {
	product, found := 1.0, 0
	for _, r := range results {
		if slices.Contains(t.Queries, r.Name) {
			product, found = product*r.Ratio(), found+1
		}
	}
	if t.Name == "" {
		t.Name = strings.Join(t.Queries, " ")
	}
	if mean := math.Pow(product, 1/float64(found)); found == len(t.Queries) {
		fmt.Fprintf(w, "%s: %.2fx, target %gx %s\n", t.Name, mean, t.Ratio, Verdict(mean >= t.Ratio))
	}
}
