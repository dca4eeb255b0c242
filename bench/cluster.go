package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/quolldf/quoll/bench/internal/peers"
	"github.com/quolldf/quoll/bench/internal/race"
	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

var (
	onCluster = flag.Bool("cluster", false, "time two one-core workers beside Dask's two, and beside the local engine")
	withDask  = flag.Bool("dask", true, "with -cluster, time Dask too")
	scaling   = flag.Bool("scaling", false, "show the bytes that 2, 4 and 8 workers exchange, and their peak memory")
)

// daskQueries are those that Dask runs too, and nearLocal those on which the cluster should keep up with one process.
var (
	daskQueries = []string{"seed", "g1", "g3", "g5", "sort", "csv", "j2", "j5"}
	nearLocal   = daskQueries[:4]
)

func named(name string) query {
	return queries[slices.IndexFunc(queries, func(q query) bool { return q.name == name })]
}

func raceCluster(ctx context.Context, w peers.Workspace, folder string) error {
	names, err := race.Chosen(daskQueries)
	if err != nil {
		return err
	}
	timings := map[string][]peers.Timing{}
	if *withDask {
		python, err := w.Environment(ctx, "dask", "python=3.12", "dask", "distributed", "pyarrow")
		if err == nil {
			timings, err = python.Time(ctx, w.Path("yardstick", "dask_peer.py"), []string{"dask"}, folder, "--only", strings.Join(names, ","), "--runs", fmt.Sprint(*race.Runs))
		}
		if err != nil {
			return err
		}
	}
	return withWorkers(ctx, 2, folder, func(cluster *workers) error {
		var (
			results []race.Result
			notes   []string
		)
		spread, here := &input{folder: folder, options: []opt.ForReadCSV{frame.On(cluster.Cluster)}}, &input{folder: folder}
		for _, name := range names {
			r, alone := race.Result{Name: name, Peers: timings[name]}, race.Result{}
			rows, total, err := named(name).total(ctx, spread, &r)
			if err == nil && slices.Contains(nearLocal, name) {
				var t peers.Timing
				t.Rows, t.Check, err = named(name).total(ctx, here, &alone)
				timings[name] = append(slices.Clip(timings[name]), t)
				slower := r.Best().Seconds() / alone.Best().Seconds()
				notes = append(notes, fmt.Sprintf("%s: %v, %.2fx the local engine's %v, target 1.5x %s", name, r.Best().Round(time.Microsecond), slower, alone.Best().Round(time.Microsecond), race.Verdict(slower <= 1.5)))
			}
			for _, t := range timings[name] {
				if err == nil && (t.Rows != rows || !near(t.Check, total)) {
					err = fmt.Errorf("%d rows with a total of %v, but elsewhere %d with %v", rows, total, t.Rows, t.Check)
				}
			}
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			if results = append(results, r); !*withDask && !slices.Contains(nearLocal, name) {
				notes = append(notes, fmt.Sprintf("%s: %v", name, r.Best().Round(time.Millisecond)))
			}
		}
		trivial, err := trivialQuery(ctx, cluster)
		if err == nil && *withDask {
			err = race.Report(os.Stdout, "two one-core workers; Dask repeats no query after 12 s", results, race.Target{Name: "geometric mean", Queries: daskQueries, Ratio: 5})
		}
		fmt.Printf("%s\na trivial query: %v, target 10ms %s\n", strings.Join(notes, "\n"), trivial, race.Verdict(trivial < 10*time.Millisecond))
		return err
	})
}

// total times a query, and returns the summary of its answer.
func (q query) total(ctx context.Context, in *input, r *race.Result) (rows int, total float64, _ error) {
	job, err := q.prepare(ctx, in)
	if err != nil {
		return 0, 0, err
	}
	answer, err := r.Measure(ctx, job)
	if err != nil {
		return 0, 0, err
	}
	return summary(ctx, answer)
}

// trivialQuery returns the median time to group a few rows and fetch the answer.
func trivialQuery(ctx context.Context, cluster *workers) (time.Duration, error) {
	df, err := convert.ToDistributed(ctx, frame.New(series.Of("k", []string{"a", "b", "a"}), series.Of("v", []int{1, 2, 3})), cluster.Cluster)
	times := make([]time.Duration, 101)
	for i := 0; err == nil && i < len(times); i++ {
		start := time.Now()
		_, err = convert.ToLocal(ctx, df.GroupBy("k").Sum())
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	return times[len(times)/2].Round(time.Microsecond), err
}

// showScaling runs each query once on fresh workers, which scan the Parquet file or are sent the tables of a join.
func showScaling(ctx context.Context, folder string) error {
	names, err := race.Chosen([]string{"g3", "g10", "sort", "j2", "j5"})
	fmt.Println("MB exchanged / peak MB of a worker, at 2, 4 and 8 workers")
	for _, name := range names {
		fmt.Print(name)
		for _, n := range []int{2, 4, 8} {
			err = errors.Join(err, withWorkers(ctx, n, folder, func(cluster *workers) error {
				in := &input{folder: folder, options: []opt.ForReadCSV{frame.On(cluster.Cluster)}}
				in.tables = map[string]*frame.DataFrame{"g": frame.ScanParquet(ctx, filepath.Join(folder, "g.parquet"), frame.On(cluster.Cluster))}
				job, err := named(name).prepare(ctx, in)
				if err != nil {
					return err
				}
				before, errBefore := cluster.exchanged(ctx)
				_, err = job(ctx)
				after, errAfter := cluster.exchanged(ctx)
				peak, errPeak := cluster.peak()
				fmt.Printf("\t%.1f / %d", float64(after-before)/1e6, peak/1e6)
				return errors.Join(errBefore, err, errAfter, errPeak)
			}))
		}
		fmt.Println()
	}
	return err
}
