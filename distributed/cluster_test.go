package distributed

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"io/fs"
	"net"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/series"
)

const anyPort = Listen("127.0.0.1:0")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func closing[T io.Closer](t *testing.T, c T) T {
	t.Cleanup(func() {
		if err := c.Close(); err != nil {
			t.Error(err)
		}
	})
	return c
}

func three(t *testing.T) *Cluster { return closing(t, must(StartLocal(t.Context(), 3))) }

func numbers(t *testing.T, c *Cluster, n int) *frame.DataFrame {
	values := make([]int, n)
	for i := range values {
		values[i] = i * 7919 % n
	}
	return must(convert.ToDistributed(t.Context(), frame.New(series.Of("n", values)), c))
}

func expectSum(t *testing.T, df *frame.DataFrame, want int) {
	t.Helper()
	if sum, err := series.Sum[int](t.Context(), df.Col("n")); sum != want || err != nil {
		t.Errorf("the sum is %d, %v; want %d", sum, err, want)
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never came true: ", what)
		}
	}
}

func expectError(t *testing.T, err, is error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) || is != nil && !errors.Is(err, is) {
			t.Errorf("got %v, want %q, matching %v", err, part, is)
		}
	}
}

// rowsHeld returns how many rows a worker keeps.
func (w *Worker) rowsHeld() int { return int(w.Status().Rows) }

func (c *Cluster) rowsHeld() (rows int) {
	for _, w := range c.own {
		rows += w.rowsHeld()
	}
	return rows
}

func TestAnUnreachableClusterIsNamed(t *testing.T) {
	key := NewKey()
	w := must(StartWorker(t.Context(), key, anyPort))
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	_, err := Connect(t.Context(), w.Addr(), key)
	expectError(t, err, ErrUnreachable, "distributed: Connect: cannot reach worker "+w.Addr(), "refused")

	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	_, err = StartWorker(ctx, key, anyPort, Join{w.Addr()})
	expectError(t, err, context.DeadlineExceeded, "distributed: StartWorker: cannot join "+w.Addr())

	for _, seed := range []string{"", "127.0.0.1", "127.0.0.1:99999"} {
		_, err = StartWorker(t.Context(), key, anyPort, Join{seed})
		expectError(t, err, nil, "want HOST:PORT")
	}
	_, err = StartWorker(t.Context(), key, anyPort, Engine{SpillDir: t.TempDir() + "/absent"})
	expectError(t, err, fs.ErrNotExist, "cannot spill to")
	_, err = Connect(t.Context(), "no-port", key)
	expectError(t, err, nil, "distributed: Connect: address no-port: missing port")
}

func TestOnlyHoldersOfTheKeyGetIn(t *testing.T) {
	t.Setenv(KeyVariable, "")
	key := NewKey()
	w := closing(t, must(StartWorker(t.Context(), key, anyPort)))

	_, err := StartWorker(t.Context(), anyPort)
	expectError(t, err, nil, "there is no cluster key: set QUOLL_CLUSTER_KEY")
	_, err = Connect(t.Context(), w.Addr(), key[1:])
	if expectError(t, err, nil, "64 hexadecimal digits"); strings.Contains(err.Error(), string(key[1:])) {
		t.Error("the error shows the key")
	}
	_, err = Connect(t.Context(), w.Addr(), NewKey())
	expectError(t, err, ErrUnreachable, "another cluster key")
	_, err = StartWorker(t.Context(), NewKey(), anyPort, Join{w.Addr()})
	expectError(t, err, nil, "another cluster key")

	// The worker must check its callers too, not just they it.
	stranger := must(settingsOf([]Key{NewKey()}).credentials()).TLS()
	for _, protocol := range []string{"h2", "quoll-gossip"} {
		for _, offered := range []*tls.Certificate{{}, &stranger.Certificates[0]} {
			conn := must(tls.Dial("tcp", w.Addr(), &tls.Config{
				InsecureSkipVerify: true, NextProtos: []string{protocol},
				GetClientCertificate: func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return offered, nil },
			}))
			closing(t, conn.NetConn())
			_, err := conn.Read(make([]byte, 1))
			expectError(t, err, nil, "remote error: tls")
		}
	}

	t.Setenv(KeyVariable, string(key))
	c := closing(t, must(Connect(t.Context(), w.Addr())))
	if members := must(c.Workers(t.Context())); len(members) != 1 {
		t.Errorf("the members are %v", members)
	}
}

func TestWorkersListenOnLoopbackByDefault(t *testing.T) {
	for _, address := range append(must(three(t).Workers(t.Context())), settingsOf[ForStartWorker](nil).listen) {
		if host, _, _ := net.SplitHostPort(address); !net.ParseIP(host).IsLoopback() {
			t.Errorf("a worker is on %s", address)
		}
	}
}

func TestSortsAndGroupsAreSharedAmongWorkersThatFetchFromEachOther(t *testing.T) {
	const rows = 30_000
	for name, query := range map[string]func(*frame.DataFrame) *frame.DataFrame{
		"sort":  func(df *frame.DataFrame) *frame.DataFrame { return df.SortValues("n") },
		"group": func(df *frame.DataFrame) *frame.DataFrame { return df.GroupBy("n").Size().ToFrame() },
	} {
		c := three(t)
		result := must(query(numbers(t, c, rows)).Compute(t.Context()))
		eventually(t, "only the result is left, twice", func() bool {
			runtime.GC()
			return c.rowsHeld() == 2*rows
		})
		for _, w := range c.own {
			w.peers.mu.Lock()
			if held := w.rowsHeld(); held < rows/2 || len(w.peers.conns) != 2 {
				t.Errorf("%s: a worker holds %d rows and called %d others", name, held, len(w.peers.conns))
			}
			w.peers.mu.Unlock()
		}
		runtime.KeepAlive(result)
	}
}

func TestWorkersForgetACallerThatCloses(t *testing.T) {
	key := NewKey()
	w := closing(t, must(StartWorker(t.Context(), key, anyPort)))
	c := must(Connect(t.Context(), w.Addr(), key))
	df := numbers(t, c, 10)
	if held := w.rowsHeld(); held != 10 {
		t.Errorf("the worker holds %d rows", held)
	}
	if err := c.Close(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the rows are freed", func() bool { return w.rowsHeld() == 0 })
	_, err := convert.ToLocal(t.Context(), df)
	expectError(t, err, nil, "convert: ToLocal: the cluster connection is closed")
}

func TestAWorkerSurvivesBadRequests(t *testing.T) {
	c := three(t)
	worker := c.own[0].Addr()
	_, err := call[[]wire.Size](t.Context(), c.peers, worker, wire.Run, wire.Task{})
	expectError(t, err, nil, "worker "+worker)
	_, err = call[wire.Nothing](t.Context(), c.peers, worker, wire.Open, wire.Session{ID: "x", Version: wire.Version + 1})
	expectError(t, err, nil, "run one version of Quoll on both")
	if n, err := numbers(t, c, 9).Filter(expr.Col("n").Gt(3)).Len(t.Context()); n != 5 || err != nil {
		t.Error(n, err)
	}
}

func TestClosingLeavesNoGoroutine(t *testing.T) {
	before := runtime.NumGoroutine()
	c := must(StartLocal(t.Context(), 3))
	must(convert.ToLocal(t.Context(), numbers(t, c, 100).SortValues("n")))
	if err := c.Close(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the goroutines end", func() bool { return runtime.NumGoroutine() <= before })
}

func TestARestartedFirstWorkerIsFoundAgain(t *testing.T) {
	key := NewKey()
	first := must(StartWorker(t.Context(), key, anyPort))
	second := closing(t, must(StartWorker(t.Context(), key, anyPort, Join{first.Addr()})))
	c := closing(t, must(Connect(t.Context(), second.Addr(), key)))
	df := numbers(t, c, 10)
	if err := first.Close(); err != nil {
		t.Fatal(err)
	}
	// Naming only itself is like naming nobody.
	again := closing(t, must(StartWorker(t.Context(), key, Listen(first.Addr()), Join{first.Addr()})))
	eventually(t, "they meet", func() bool { return len(again.node.Members()) == 2 })
	eventually(t, "the caller uses it", func() bool { return len(must(c.Workers(t.Context()))) == 2 })
	expectSum(t, df, 45)
}

func TestAWorkerThatJoinsSharesTheNextSort(t *testing.T) {
	key := NewKey()
	first := closing(t, must(StartWorker(t.Context(), key, anyPort)))
	const rows = 200_000
	c := closing(t, must(Connect(t.Context(), first.Addr(), key)))
	df := numbers(t, c, rows)
	second := closing(t, must(StartWorker(t.Context(), key, anyPort, Join{first.Addr()})))
	eventually(t, "they meet", func() bool { return second.rowsHeld() == rows })
	sorted := must(df.SortValues("n").Compute(t.Context()))
	if held := second.rowsHeld() - rows; held < rows/4 {
		t.Errorf("it holds %d rows", held)
	}
	runtime.KeepAlive(sorted)
}

func TestWorkersHoldNeitherOldStagesNorDiscardedResults(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	const rows = 300_000
	c := three(t)
	df := numbers(t, c, rows)

	chain := df
	for range 6 {
		chain = chain.SortBy(expr.Col("n").Desc()).Tail(-1)
	}
	for _, err := range c.Stream(t.Context(), (*handle.Frame)(chain).Plan()) {
		if err != nil {
			t.Fatal(err)
		}
		eventually(t, "only the input, twice, and the last stage are held", func() bool { return c.rowsHeld() <= 4*rows })
	}

	const results = 100 // of 2.4 MB each
	for range results {
		must(df.Assign("n", expr.Col("n").Add(1)).Compute(t.Context()))
	}
	eventually(t, "some are dropped", func() bool { return c.rowsHeld() < results*rows*3/4 })
}

func TestADeadlineIsNeverTakenForALostWorker(t *testing.T) {
	df := numbers(t, three(t), 200_000).SortValues("n")
	for i := range 40 {
		ctx, cancel := context.WithTimeout(t.Context(), time.Duration(i)*100*time.Microsecond)
		if _, err := df.Compute(ctx); err != nil && !errors.Is(err, context.DeadlineExceeded) {
			t.Error(err)
		}
		cancel()
	}
}

func TestLongTextsSortWithoutPassingThroughTheCaller(t *testing.T) {
	long := strings.Repeat("é", 12<<20) // two bounds of two of these are more than a plan may hold
	df := frame.New(series.Of("s", []string{"c" + long, "a" + long, "b" + long, "a"}))
	sorted := must(convert.ToDistributed(t.Context(), df, three(t))).Assign("t", expr.Col("s").Add("")).SortValues("s", "t")
	if got := must(series.Values[int](t.Context(), sorted.ResetIndex().Col("index"))); !slices.Equal(got, []int{3, 1, 2, 0}) {
		t.Errorf("the order is %v", got)
	}
}
