// Service times many goroutines that query one frame, and a small query beside a large one.
//
//	go run -C bench ./service [-rows 2e6] [-for 2s]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quolldf/quoll/bench/internal/race"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/series"
)

var (
	rows     = flag.Float64("rows", 2e6, "rows of the shared frame")
	duration = flag.Duration("for", 2*time.Second, "length of each measurement")
)

const clients = 64

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal("service: ", err)
	}
}

func sales(ctx context.Context, n int) (*frame.DataFrame, error) {
	shops, items, prices := make([]int64, n), make([]int64, n), make([]float64, n)
	for i := range n {
		shops[i], items[i], prices[i] = rand.Int64N(100), rand.Int64N(10_000), rand.Float64()
	}
	return frame.New(series.Of("shop", shops), series.Of("item", items), series.Of("price", prices)).Compute(ctx)
}

func topItems(ctx context.Context, df *frame.DataFrame) error {
	_, err := df.Filter(expr.Col("shop").Lt(50)).GroupBy("item").Agg(expr.Col("price").Sum()).NLargest(10, "price").Compute(ctx)
	return err
}

func run(ctx context.Context) error {
	large, errLarge := sales(ctx, int(*rows))
	small, errSmall := sales(ctx, 1000)
	if err := errors.Join(errLarge, errSmall); err != nil {
		return err
	}
	query := func(ctx context.Context) error { return topItems(ctx, large) }
	one, errOne := load(ctx, 1, query)
	many, errMany := load(ctx, clients, query)
	if err := errors.Join(errOne, errMany); err != nil {
		return err
	}
	fmt.Printf("%d rows, %d cores\n1 client: %v\n%d clients: %v\n", int(*rows), runtime.GOMAXPROCS(0), one, clients, many)
	fmt.Printf("throughput: %.2fx, target 0.9x %s\n", many.rate/one.rate, race.Verdict(many.rate >= 0.9*one.rate))
	fmt.Printf("peak memory: %.2fx, target 2x %s\n", float64(many.peak)/float64(one.peak), race.Verdict(many.peak <= 2*one.peak))
	fmt.Printf("threads: %d more, target %d %s\n", many.threads-one.threads, runtime.GOMAXPROCS(0), race.Verdict(many.threads-one.threads <= runtime.GOMAXPROCS(0)))

	idle, errIdle := latencies(ctx, small)
	var background sync.WaitGroup
	background.Go(func() {
		_, errLarge = load(ctx, 1, func(ctx context.Context) error { _, err := large.SortValues("price").Compute(ctx); return err })
	})
	busy, errBusy := latencies(ctx, small)
	background.Wait()
	if err := errors.Join(errIdle, errBusy, errLarge); err != nil {
		return err
	}
	const prompt = 20 * time.Millisecond
	fmt.Printf("a small query's median and 99th percentile: %v alone, %v beside a large sort, target %v %s\n", idle, busy, prompt, race.Verdict(busy[1] <= prompt))
	return nil
}

type usage struct {
	rate    float64
	peak    int64
	threads int
}

func (u usage) String() string {
	return fmt.Sprintf("%.0f queries a second, peak %d MB, %d threads", u.rate, u.peak/1e6, u.threads)
}

// load has some goroutines repeat a query.
func load(ctx context.Context, goroutines int, query func(context.Context) error) (usage, error) {
	var (
		all  sync.WaitGroup
		done atomic.Int64
	)
	errs, start := make([]error, goroutines), time.Now()
	for i := range errs {
		all.Go(func() {
			for errs[i] == nil && time.Since(start) < *duration {
				errs[i] = query(ctx)
				done.Add(1)
			}
		})
	}
	all.Wait()
	rate := float64(done.Load()) / time.Since(start).Seconds()
	peak, err := race.Peak(os.Getpid())
	return usage{rate, peak, pprof.Lookup("threadcreate").Count()}, errors.Join(append(errs, err)...)
}

// latencies returns the median and 99th percentile of the time from when a query is due to its answer.
func latencies(ctx context.Context, df *frame.DataFrame) (_ [2]time.Duration, err error) {
	const pause = 3 * time.Millisecond
	var times []time.Duration
	for start := time.Now(); err == nil && (times == nil || time.Since(start) < *duration); {
		due := time.Now().Add(pause)
		time.Sleep(pause)
		err = topItems(ctx, df)
		times = append(times, time.Since(due).Round(10*time.Microsecond))
	}
	slices.Sort(times)
	return [2]time.Duration{times[len(times)/2], times[len(times)*99/100]}, err
}
