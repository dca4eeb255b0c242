package distributed

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/series"
)

func (c *Cluster) lose(t *testing.T, i int) {
	must(0, c.own[i].stop(false))
	eventually(t, "the caller sees it", func() bool { return !slices.Contains(must(c.Workers(t.Context())), c.own[i].Addr()) })
}

func TestAnUploadIsCopiedAgainAfterEachLoss(t *testing.T) {
	const rows = 30_000
	c := three(t)
	df := numbers(t, c, rows)
	c.lose(t, 0)
	eventually(t, "each row is on both", func() bool { return c.rowsHeld() == 2*rows })
	c.lose(t, 1)
	expectSum(t, df, rows*(rows-1)/2)
}

func TestRowsWithoutACopyAreAnErrorThatNamesThem(t *testing.T) {
	c := closing(t, must(StartLocal(t.Context(), 3, brief)))
	df := numbers(t, c, 30_000)
	c.mu.Lock() // so that no copy is made in between
	must(0, errors.Join(c.own[0].stop(false), c.own[1].stop(false)))
	c.mu.Unlock()
	for _, query := range []*frame.DataFrame{df, df.SortValues("n"), df.Agg(expr.Col("n").Sum())} {
		_, err := convert.ToLocal(t.Context(), query)
		expectError(t, err, ErrLost, `10000 rows of a frame with the columns ["n"]`, c.own[0].Addr(), c.own[1].Addr())
	}
	expectSum(t, numbers(t, c, 100), 4950)
}

func TestOnlyTheLostPartitionIsComputedAgain(t *testing.T) {
	const rows = 30_000
	c := three(t)
	df := numbers(t, c, rows)
	child := must(df.Assign("n", expr.Col("n").Add(1)).Compute(t.Context()))
	c.lose(t, 0)
	eventually(t, "the upload is safe", func() bool { return c.rowsHeld() == 2*rows+2*rows/3 })
	tasks := func() int64 { return c.own[1].Status().DoneTasks + c.own[2].Status().DoneTasks }
	before := tasks()
	if n := must(convert.ToLocal(t.Context(), child)); tasks()-before != 1 {
		t.Errorf("%d tasks ran", tasks()-before)
	} else {
		expectSum(t, n, rows*(rows+1)/2)
	}
	runtime.KeepAlive(df)
}

func TestRowsThatMightDifferAreComputedAgainTogether(t *testing.T) {
	var round atomic.Int64
	stamp := func(int) int64 { return round.Load() }
	c := closing(t, must(StartLocal(t.Context(), 3, Functions{"stamp": Func(stamp)})))
	df := numbers(t, c, 30_000)
	stamped := must(df.Assign("round", expr.Apply(expr.Col("n"), stamp)).Compute(t.Context()))
	must(convert.ToLocal(t.Context(), stamped))
	round.Add(1)
	c.lose(t, 0)
	if sum := must(series.Sum[int](t.Context(), stamped.Col("round"))); sum != 30_000 {
		t.Errorf("%d rows are of the second round", sum)
	}
	runtime.KeepAlive(df)
}

func TestDrainingLosesNothingEvenIfAllButOneLeave(t *testing.T) {
	const rows = 30_000
	c := three(t)
	df := numbers(t, c, rows)
	var leaving sync.WaitGroup
	for _, w := range c.own[:2] {
		leaving.Go(func() { must(0, w.Drain(t.Context())) })
	}
	leaving.Wait()
	expectSum(t, df, rows*(rows-1)/2)
	must(0, c.own[2].Drain(t.Context())) // with nobody to wait for
}

func TestAFrameThatIsFinishedOnADrainingWorkerMovesToo(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // a collection would prompt the move by chance
	var once sync.Once
	started, goOn := make(chan struct{}), make(chan struct{})
	waiting := func(n int) int {
		once.Do(func() { close(started) })
		<-goOn
		return n
	}
	c := closing(t, must(StartLocal(t.Context(), 2, Functions{"waiting": Func(waiting)})))
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	var draining sync.WaitGroup
	draining.Go(func() {
		<-started
		for c.own[0].Status().RunningTasks == 0 {
			time.Sleep(time.Millisecond)
		}
		time.AfterFunc(3*beatEvery, func() { close(goOn) })
		must(0, c.own[0].Drain(ctx))
	})
	df := must(numbers(t, c, 100).Assign("n", expr.Apply(expr.Col("n"), waiting)).Compute(ctx))
	if draining.Wait(); ctx.Err() != nil || c.own[1].rowsHeld() < 100 {
		t.Errorf("the other worker holds %d rows: %v", c.own[1].rowsHeld(), ctx.Err())
	}
	expectSum(t, df, 4950)
}

func TestCancellingStopsTheWorkers(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var calls atomic.Int64
	slow := func(n int) int {
		calls.Add(1)
		cancel()
		time.Sleep(time.Millisecond)
		return n
	}
	c := closing(t, must(StartLocal(t.Context(), 3, Functions{"slow": Func(slow)}, Engine{BatchRows: 4})))
	_, err := numbers(t, c, 300_000).Assign("n", expr.Apply(expr.Col("n"), slow)).Compute(ctx)
	expectError(t, err, context.Canceled, "canceled")
	eventually(t, "the tasks end", func() bool {
		return !slices.ContainsFunc(c.own, func(w *Worker) bool { return w.Status().RunningTasks > 0 })
	})
	if calls.Load() > 100_000 {
		t.Errorf("the function was called %d times", calls.Load())
	}
}

// forwarder stands before a worker's port, and can break the connections that pass.
type forwarder struct {
	net.Listener
	mu   sync.Mutex
	open []net.Conn
}

func (f *forwarder) serve(to string) {
	for {
		in, err := f.Accept()
		if err != nil {
			return
		}
		out, err := net.Dial("tcp", to)
		if err != nil {
			_ = in.Close()
			continue
		}
		f.mu.Lock()
		f.open = append(f.open, in, out)
		f.mu.Unlock()
		for _, ends := range [][2]net.Conn{{in, out}, {out, in}} {
			go func() {
				if _, err := io.Copy(ends[0], ends[1]); !errors.Is(err, os.ErrDeadlineExceeded) {
					_ = ends[0].Close()
				}
			}()
		}
	}
}

func (f *forwarder) each(do func(net.Conn) error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, conn := range f.open {
		_ = do(conn) // some have ended
	}
}

func TestDroppedAndStalledConnectionsCostNoRow(t *testing.T) {
	key, folder := NewKey(), t.TempDir()
	var (
		ports []*forwarder
		seeds Join
	)
	for range 3 {
		f := &forwarder{Listener: closing(t, must(net.Listen("tcp", string(anyPort))))}
		t.Cleanup(func() { f.each(net.Conn.Close) })
		packets := closing(t, must(net.ListenPacket("udp", f.Addr().String()))) // gossip falls back on TCP
		w := closing(t, must(StartWorker(t.Context(), key, anyPort, Advertise(packets.LocalAddr().String()), brief, testFunctions, Data{folder})))
		go f.serve(w.node.Calls().Addr().String())
		must(0, w.node.Join(t.Context(), seeds))
		ports, seeds = append(ports, f), append(seeds, w.Addr())
	}
	c := closing(t, must(Connect(t.Context(), seeds[0], key, brief, testFunctions)))
	rows := orders(0, 40_000)
	input := must(convert.ToDistributed(t.Context(), rows, c))
	for i, job := range jobs {
		random, out := rand.New(rand.NewPCG(uint64(i), 2)), filepath.Join(folder, job.name)
		want, start := must(job.run(t.Context(), derived(rows), out)), time.Now()
		must(job.run(t.Context(), derived(input), out+"-timed"))
		took := time.Since(start)
		for fault, strike := range map[string]func(){
			"dropped": func() {
				for _, f := range ports {
					f.each(net.Conn.Close)
				}
			},
			"stalled": func() { ports[i%3].each(func(conn net.Conn) error { return conn.SetDeadline(time.Now()) }) },
		} {
			timer := time.AfterFunc(time.Duration(random.Float64()*float64(took)/2), strike)
			if got, err := job.run(t.Context(), derived(input), out+fault); err != nil || got != want {
				t.Errorf("connections %s during %s: %d bytes, want %d: %v", fault, job.name, len(got), len(want), err)
			}
			timer.Stop()
		}
	}
}
