//go:build unix

package distributed

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/frame"
)

var faultRuns = flag.Int("faults", 10, "seeded runs in which a worker process is killed, stopped, restarted, drained or added")

var firstSeed = flag.Int("seed", 0, "seed of the first of those runs")

const roleVariable = "QUOLL_TEST_ROLE"

// TestMain makes the test binary a worker or a caller too, as users' programs are.
func TestMain(m *testing.M) {
	role := strings.Split(os.Getenv(roleVariable), "\n")
	if role[0] == "" {
		os.Exit(m.Run())
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	go func() { // so that it does not outlive the test
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
	if role[0] == "caller" {
		df := must(convert.ToDistributed(ctx, orders(1, 2_000_000), must(Connect(ctx, role[1]))))
		fmt.Println("ready")
		for ctx.Err() == nil {
			must(df.SortValues("v").Compute(ctx))
		}
		return
	}
	w := must(StartWorker(ctx, Listen(role[1]), Join(strings.Fields(role[2])), Data{role[3]}, brief, testFunctions))
	fmt.Println(w.Addr())
	<-ctx.Done()
	must(0, w.Drain(context.Background()))
}

// process is a worker or caller that the test has started. A worker's first line is its address.
type process struct {
	*exec.Cmd
	address string
}

func spawn(t *testing.T, role ...string) *process {
	p := &process{Cmd: exec.Command(must(os.Executable()))}
	p.Env, p.Stderr = append(os.Environ(), roleVariable+"="+strings.Join(role, "\n")), os.Stderr
	must(p.StdinPipe())
	out := must(p.StdoutPipe())
	must(0, p.Start())
	t.Cleanup(func() { p.end(syscall.SIGKILL) })
	line, _ := bufio.NewReader(out).ReadString('\n')
	p.address = strings.TrimSpace(line)
	return p
}

func (p *process) end(how syscall.Signal) {
	_ = p.Process.Signal(how) // it may have ended already
	_ = p.Wait()
}

// farm is four places for worker processes, of which three are taken between runs.
type farm struct {
	*testing.T
	folder  string
	workers [4]*process
	cluster *Cluster
}

func newFarm(t *testing.T) *farm {
	t.Setenv(KeyVariable, string(NewKey()))
	f := &farm{T: t, folder: t.TempDir()}
	for i := range 3 {
		f.start(i)
	}
	f.cluster = closing(t, must(Connect(t.Context(), f.workers[0].address, brief, testFunctions)))
	f.settle()
	return f
}

func (f *farm) running() (addresses []string) {
	for _, p := range f.workers {
		if p != nil && p.ProcessState == nil {
			addresses = append(addresses, p.address)
		}
	}
	slices.Sort(addresses)
	return addresses
}

// start puts a worker on the port of its place's last one, unless something has taken that.
func (f *farm) start(i int) {
	seeds := strings.Join(f.running(), " ")
	if old := f.workers[i]; old != nil {
		if f.workers[i] = spawn(f.T, "worker", old.address, seeds, f.folder); f.workers[i].address != "" {
			return
		}
	}
	f.workers[i] = spawn(f.T, "worker", string(anyPort), seeds, f.folder)
}

func (f *farm) settle() {
	eventually(f.T, "the caller has all workers", func() bool {
		workers, _ := f.cluster.Workers(f.Context())
		return slices.Equal(workers, f.running())
	})
}

// strike does something to the workers, and returns what undoes it once the query has ended.
func (f *farm) strike(fault string, random *rand.Rand) (undo func()) {
	at := random.IntN(3)
	victim := f.workers[at]
	switch fault {
	case "kill":
		victim.end(syscall.SIGKILL)
		return func() { f.start(at) }
	case "drain":
		victim.end(syscall.SIGTERM)
		return func() { f.start(at) }
	case "restart":
		victim.end(syscall.SIGKILL)
		f.start(at)
		return func() {}
	case "stop":
		must(0, victim.Process.Signal(syscall.SIGSTOP))
		resume := func() { must(0, victim.Process.Signal(syscall.SIGCONT)) }
		if random.IntN(2) == 0 { // it may wake just as its work has gone elsewhere
			time.Sleep(time.Duration(random.Int64N(int64(brief) * 3 / 2)))
			resume()
		}
		return resume
	}
	f.start(3)
	return func() { f.workers[3].end(syscall.SIGTERM) }
}

func TestAnswersAreExactWhateverHappensToAWorker(t *testing.T) {
	f, faults := newFarm(t), []string{"kill", "stop", "restart", "join", "drain"}
	took, hits := map[string]time.Duration{}, map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+*faultRuns; seed++ {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		fault, job := faults[seed%len(faults)], jobs[(seed+seed/len(faults))%len(jobs)]
		rows, out := orders(seed, 40_000), filepath.Join(f.folder, fmt.Sprint(seed))
		want := must(job.run(t.Context(), derived(rows), out+"-local"))
		input := must(derived(must(convert.ToDistributed(t.Context(), rows, f.cluster))).Compute(t.Context()))
		if start := time.Now(); took[job.name] == 0 {
			must(job.run(t.Context(), input, out+"-timed"))
			took[job.name] = time.Since(start)
		}

		undo, moment := make(chan func(), 1), time.Duration(random.Float64()*float64(took[job.name]))
		timer := time.AfterFunc(moment, func() { undo <- f.strike(fault, random) })
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		start := time.Now()
		got, err := job.run(ctx, input, out)
		if timer.Stop() { // it ended sooner than before
			took[job.name] = time.Since(start)
			timer.Reset(0)
		} else {
			hits[fault]++
		}
		restore := <-undo
		again, errAgain := job.run(ctx, input, out+"-again")
		if cancel(); err != nil || errAgain != nil || got != want || again != want {
			t.Errorf("seed %d, %s during %s: errors %v and %v; %d and %d bytes, want %d", seed, fault, job.name, err, errAgain, len(got), len(again), len(want))
		}
		restore()
		f.settle()
		eventually(t, "no draft is left", func() bool { return must(filepath.Glob(out+"*/.quoll-*")) == nil })
	}
	t.Log("faults that began in mid-query: ", hits)
}

func TestWorkersReturnToTheirBaseline(t *testing.T) {
	f := newFarm(t)
	usage := func() (partitions, callers, goroutines int, bytes int64) {
		for _, w := range must(f.cluster.Status(t.Context())).Workers {
			partitions, callers, goroutines, bytes = partitions+w.Partitions, callers+w.Callers, goroutines+w.Goroutines, max(bytes, w.MemoryBytes)
		}
		return partitions, callers, goroutines, bytes
	}
	queries := func(n int) {
		df := must(convert.ToDistributed(t.Context(), orders(1, 20_000), f.cluster))
		for i := range n {
			must(convert.ToLocal(t.Context(), []*frame.DataFrame{df.GroupBy("few").Sum(), df.Head(3), df.NLargest(5, "v")}[i%3]))
		}
	}
	queries(30)
	_, _, goroutines, bytes := usage()
	back := func(after string) {
		eventually(t, "the workers are idle after "+after, func() bool {
			runtime.GC()
			partitions, callers, now, nowBytes := usage()
			return partitions == 0 && callers == 3 && now <= goroutines+6 && nowBytes <= bytes+16<<20
		})
		_, _, now, nowBytes := usage()
		t.Logf("after %s: %d goroutines and at most %d MB, from %d and %d", after, now, nowBytes>>20, goroutines, bytes>>20)
	}
	queries(1000)
	back("1,000 queries")
	spawn(t, "caller", f.workers[0].address).end(syscall.SIGKILL)
	back("a caller's death")
}
