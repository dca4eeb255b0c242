package spark_test

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/series"
	"github.com/quolldf/quoll/spark"
)

// proxy stands before the test server, and cuts each connection after so many bytes of answers.
type proxy struct {
	net.Listener
	cuts atomic.Int64
	open sync.Map
}

func newProxy(t *testing.T, limit int64, config *tls.Config) *proxy {
	backendtest.Spark(t)
	server, _, _ := strings.Cut(strings.TrimPrefix(os.Getenv(backendtest.SparkVariable), "sc://"), "/")
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	if config != nil {
		listener = tls.NewListener(listener, config)
	}
	p := &proxy{Listener: listener}
	t.Cleanup(p.stop)
	go func() {
		for client, err := p.Accept(); err == nil; client, err = p.Accept() {
			upstream, err := new(net.Dialer).DialContext(t.Context(), "tcp", server)
			if p.open.Store(client, true); err != nil {
				return
			}
			go func() { _, _ = io.Copy(upstream, client); _ = upstream.Close() }()
			go func() {
				if _, err := io.CopyN(client, upstream, limit); err == nil {
					p.cuts.Add(1)
				}
				_ = client.Close()
			}()
		}
	}()
	return p
}

func (p *proxy) stop() {
	_ = p.Close()
	for client := range p.open.Range {
		_ = client.(net.Conn).Close()
	}
}

func (p *proxy) address() string { return "sc://" + p.Addr().String() }

const (
	unlimited = 1 << 60
	// endless occupies every core of the server.
	endless = "SELECT max(xxhash64(id)) AS v FROM range(0, 1000000000000000, 1, 512)"
)

func TestABrokenStreamGoesOnWhereItStopped(t *testing.T) {
	p := newProxy(t, 1_500_000, nil)
	session, err := spark.Connect(t.Context(), p.address())
	must(t, err)
	defer session.Close() //nolint:errcheck // the proxy may cut it
	got, err := series.Values[int64](t.Context(), session.Query(t.Context(), "SELECT id FROM range(1000000)").Col("id"))
	must(t, err)
	for i, id := range got {
		if id != int64(i) {
			t.Fatalf("row %d is %d", i, id)
		}
	}
	if len(got) != 1e6 || p.cuts.Load() < 3 {
		t.Errorf("%d rows after %d cuts", len(got), p.cuts.Load())
	}
}

func TestLosingTheServerInMidQueryIsAClearError(t *testing.T) {
	p, id := newProxy(t, unlimited, nil), uuid.NewString()
	session, err := spark.Connect(t.Context(), p.address()+"/;session_id="+id, spark.Patience(300*time.Millisecond))
	must(t, err)
	df := session.Query(t.Context(), "SELECT java_method('java.lang.Thread', 'sleep', 3000L) AS v FROM range(1)")
	time.AfterFunc(500*time.Millisecond, p.stop)
	_, err = series.Values[string](t.Context(), df.Col("v"))
	wantError(t, err, "lost the connection to Spark at "+p.Addr().String()+" during a query")
	must(t, session.Close())
	_, err = spark.Connect(t.Context(), p.address())
	wantError(t, err, "spark: Connect: cannot reach Spark at "+p.Addr().String())
}

// runsAJob fails by the test's timeout if the cores are still taken.
func runsAJob(t *testing.T) {
	backendtest.Equal(t, backendtest.Spark(t).Query(t.Context(), "SELECT max(id) AS v FROM range(9)"), "v\n8\n")
}

func TestCancellingStopsTheJob(t *testing.T) {
	df := ownSession(t).Query(t.Context(), endless)
	ctx, cancel := context.WithTimeout(t.Context(), 1500*time.Millisecond)
	defer cancel()
	if _, err := df.Compute(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	runsAJob(t)
}

func TestRowsArriveBeforeTheQueryEnds(t *testing.T) {
	df := ownSession(t).Query(t.Context(), "SELECT id FROM range(0, 200000000, 1, 2000)")
	for id, err := range series.Iter[int64](t.Context(), df.Col("id")) {
		if must(t, err); id == 3 {
			break
		}
	}
	runsAJob(t)
}

func TestCloseEndsTheSessionAndItsJobs(t *testing.T) {
	joined, err := spark.Connect(t.Context(), newProxy(t, unlimited, nil).address()+"/;session_id="+uuid.NewString())
	must(t, err)
	for _, session := range []*spark.Session{ownSession(t), joined} {
		df, closed := session.Query(t.Context(), endless), make(chan error)
		time.AfterFunc(time.Second, func() { closed <- session.Close() })
		wantError(t, ran(t, df), "is closed")
		must(t, <-closed)
		runsAJob(t)
	}
}

func TestSettingsThatAnswersDependOnStay(t *testing.T) {
	_, err := spark.Connect(t.Context(), "sc://127.0.0.1:1", spark.Settings{"spark.sql.ansi.enabled": "false"})
	wantError(t, err, "spark.sql.ansi.enabled must stay true")
	session := ownSession(t)
	must(t, session.Exec(t.Context(), "SET TIME ZONE 'Asia/Tokyo'"))
	must(t, session.Query(t.Context(), "SET TIME ZONE 'Asia/Seoul'").Err())
	backendtest.Equal(t, session.Query(t.Context(), "SELECT current_timezone() AS zone"), "zone\nUTC\n")
}

// secure starts a server that answers no request, and returns the client's configuration and the last request's headers.
func secure(t *testing.T) (*httptest.Server, *tls.Config, *atomic.Pointer[http.Header]) {
	headers := new(atomic.Pointer[http.Header])
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		headers.Store(&r.Header)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	t.Cleanup(server.Close)
	return server, server.Client().Transport.(*http.Transport).TLSClientConfig, headers
}

func TestTheTokenTravelsOnlyToATrustedServer(t *testing.T) {
	server, trusting, headers := secure(t)
	address := "sc://" + server.Listener.Addr().String() + "/;use_ssl=true;token=se%3Bcret==;x-cluster=7"
	_, err := spark.Connect(t.Context(), address)
	if wantError(t, err, "certificate"); headers.Load() != nil {
		t.Error("a request went out")
	}
	_, err = spark.Connect(t.Context(), address, spark.TLS(trusting))
	wantError(t, err, "refused the token")
	if got := *headers.Load(); got.Get("Authorization") != "Bearer se;cret==" || got.Get("X-Cluster") != "7" || strings.Contains(err.Error(), "cret") {
		t.Errorf("got %v and %v", got, err)
	}
}

func TestQueriesRunOverTLS(t *testing.T) {
	server, trusting, _ := secure(t)
	session, err := spark.Connect(t.Context(), newProxy(t, unlimited, server.TLS).address(), spark.TLS(trusting))
	must(t, err)
	backendtest.Equal(t, session.Query(t.Context(), "SELECT 1 AS v"), "v\n1\n")
	must(t, session.Close())
}
