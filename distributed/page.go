package distributed

import (
	"cmp"
	"crypto/subtle"
	_ "embed"
	"fmt"
	"html/template"
	"net"
	"net/http"
	"sync"
	"time"
)

//go:embed page.html
var pageText string

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"bytes": func(n int64) string { return fmt.Sprintf("%.1f MB", float64(n)/1e6) },
		"since": func(t time.Time) time.Duration { return time.Since(t).Round(time.Second) },
	}).Parse(pageText))
})

func (w *Worker) servePage(address string) error {
	if address == "" {
		return nil
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return fmt.Errorf("the status page: %w; want HOST:PORT, or :PORT for loopback", err)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	if err != nil {
		return fmt.Errorf("the status page: %w", err)
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", w.showPage)
	routes.HandleFunc("GET /metrics", w.showMetrics)
	w.page = &http.Server{Addr: listener.Addr().String(), Handler: routes, ReadTimeout: w.peers.patience, WriteTimeout: w.peers.patience}
	go func() { _ = w.page.Serve(listener) }() // it returns only when the worker stops
	w.logger.Info("status page ready", "url", "http://"+w.page.Addr)
	return nil
}

// showPage shows plans and errors, which hold users' values, only for the token. Anyone on the machine can reach loopback.
func (w *Worker) showPage(out http.ResponseWriter, r *http.Request) {
	out.Header().Set("Content-Type", "text/html; charset=utf-8")
	out.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
	out.Header().Set("Cache-Control", "no-store")
	trusted := subtle.ConstantTimeCompare([]byte(r.FormValue("token")), []byte(w.peers.credentials.PageToken)) == 1
	_ = pageTemplate().Execute(out, struct { // it fails only if the browser has gone
		Status
		Address string
		Trusted bool
	}{merged(statusOf(r.Context(), w.peers, w.node.Members())), w.Addr(), trusted})
}

// showMetrics writes Prometheus' text format.
func (w *Worker) showMetrics(out http.ResponseWriter, _ *http.Request) {
	s := w.Status()
	out.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	for _, m := range []struct {
		name, kind, help string
		value            int64
	}{
		{"members", "gauge", "Workers that gossip takes to be alive.", int64(len(w.node.Members()))},
		{"callers", "gauge", "Callers that hold a lease.", int64(s.Callers)},
		{"partitions", "gauge", "Partitions held, in memory or on disk.", int64(s.Partitions)},
		{"held_bytes", "gauge", "Size of the partitions in memory.", s.HeldBytes},
		{"spilled_bytes", "gauge", "Size of the partitions on disk.", s.SpilledBytes},
		{"memory_bytes", "gauge", "Memory that the process has from the system.", s.MemoryBytes},
		{"memory_limit_bytes", "gauge", "Memory that the worker may use.", s.MemoryLimit},
		{"goroutines", "gauge", "Goroutines of the process.", int64(s.Goroutines)},
		{"start_time_seconds", "gauge", "When the worker started, since 1970.", s.Started.Unix()},
		{"tasks_running", "gauge", "Tasks that run or wait for memory.", int64(s.RunningTasks)},
		{"tasks_done_total", "counter", "Tasks that succeeded.", s.DoneTasks},
		{"tasks_failed_total", "counter", "Tasks that failed or were cancelled.", s.FailedTasks},
		{"received_bytes_total", "counter", "Bytes fetched from other workers.", s.ReceivedBytes},
	} {
		_, _ = fmt.Fprintf(out, "# HELP quoll_%[1]s %[2]s\n# TYPE quoll_%[1]s %[3]s\nquoll_%[1]s %[4]d\n", m.name, m.help, m.kind, m.value)
	}
}
