package distributed

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc"
	"google.golang.org/grpc/keepalive"

	"github.com/quolldf/quoll/distributed/internal/gossip"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/storage"
)

// joinWithin is how long a worker tries to reach the others.
const joinWithin = 30 * time.Second

// Worker is one member of a cluster. The command `quoll worker` runs one.
type Worker struct {
	node      *gossip.Node
	server    *grpc.Server
	page      *http.Server
	peers     *peers
	logger    *slog.Logger
	engine    local.Backend
	functions wire.Functions
	places    places
	// memory is the limit in bytes. A third holds partitions, and the rest is for tasks and garbage.
	memory   int
	store    store
	working  *semaphore.Weighted
	activity activity
	started  time.Time
	draining atomic.Bool
	// dropped wakes collectGarbage, and endCollecting ends it.
	dropped       chan struct{}
	endCollecting context.CancelFunc

	stopping sync.Once
	stopErr  error
}

// StartWorker starts a worker in this process. It returns once that has joined its cluster; ctx only bounds the wait.
func StartWorker(ctx context.Context, options ...ForStartWorker) (*Worker, error) {
	w, err := startWorker(ctx, settingsOf(options))
	if err != nil {
		return nil, fmt.Errorf("distributed: StartWorker: %w", err)
	}
	// The workers of StartLocal leave the collector to their caller, whose heap they share.
	ctx, w.endCollecting = context.WithCancel(context.Background())
	go w.collectGarbage(ctx)
	return w, nil
}

func startWorker(ctx context.Context, s settings) (*Worker, error) {
	credentials, err := s.credentials()
	if err != nil {
		return nil, err
	}
	w := &Worker{peers: newPeers(credentials, s.patience), logger: s.logger, engine: s.engine, started: time.Now(), dropped: make(chan struct{}, 1)}
	w.memory, w.activity.logger = int(min(s.engine.Limit(), math.MaxInt)), s.logger
	w.engine.MemoryLimit, w.store.dir = max(s.engine.Limit()/2, 1), s.engine.SpillDir
	w.store.limit, w.store.sessions, w.working = w.memory/3, map[string]*session{}, semaphore.NewWeighted(int64(w.workBytes()))
	w.store.ended = func(id string) {
		w.activity.endWhere("its caller has gone", func(q *watched) bool { return q.session == id })
		w.noteGarbage()
	}
	if w.functions, err = s.functions.checked(); err != nil {
		return nil, err
	}
	if dir := s.engine.SpillDir; dir != "" { // rather now than in the middle of the first large query
		file, err := storage.TemporaryIn(dir)
		if err != nil {
			return nil, fmt.Errorf("cannot spill to %s: %w", dir, err)
		}
		_ = file.Close() // it is empty
	}
	if w.places, err = openPlaces(s); err != nil {
		return nil, err
	}
	if w.node, err = gossip.Start(s.listen, s.advertise, credentials, s.logger); err != nil {
		return nil, errors.Join(err, w.places.close())
	}
	w.server = grpc.NewServer(
		grpc.MaxRecvMsgSize(wire.LargestBatch), grpc.WaitForHandlers(true), grpc.StreamInterceptor(guard),
		grpc.StaticStreamWindowSize(streamWindow), grpc.StaticConnWindowSize(connectionWindow), grpc.WriteBufferSize(socketBuffer),
		// A caller that is paused for this long loses its partitions.
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: 3 * s.patience, Timeout: 30 * s.patience}))
	flight.RegisterFlightServiceServer(w.server, &service{worker: w})
	err = w.servePage(s.page)
	go func() { _ = w.server.Serve(w.node.Calls()) }() // it returns only when the worker stops
	if err == nil && len(s.join) > 0 {
		ctx, cancel := context.WithTimeout(ctx, joinWithin)
		defer cancel()
		err = w.node.Join(ctx, s.join)
	}
	if err != nil {
		return nil, errors.Join(err, w.stop(false))
	}
	return w, nil
}

// workBytes is how much the running tasks may read together. What they make of it takes a few times as much.
func (w *Worker) workBytes() int { return w.memory / 8 }

// Addr returns the address at which callers and other workers reach w.
func (w *Worker) Addr() string { return w.node.Addr() }

// Drain closes w once its tasks have ended and its callers have moved their partitions to other workers, or when ctx ends.
func (w *Worker) Drain(ctx context.Context) error {
	w.draining.Store(true)
	w.logger.Info("draining")
	for next := time.Duration(0); sleep(ctx, next) == nil; next = beatEvery / 10 {
		if s := w.Status(); s.RunningTasks == 0 && (s.Partitions == 0 || !w.relieved(ctx) && !slices.ContainsFunc(s.Queries, QueryStatus.running)) {
			return w.Close()
		}
	}
	w.logger.Warn("leaving before all work has moved", "partitions", w.Status().Partitions)
	return w.Close()
}

// relieved reports whether another worker stays to take over.
func (w *Worker) relieved(ctx context.Context) bool {
	return slices.ContainsFunc(statusOf(ctx, w.peers, w.node.Members()), func(s WorkerStatus) bool { return s.Fault == "" && !s.Draining })
}

// Close leaves the cluster and stops all work at once. Callers recover what w held as they do after a crash.
func (w *Worker) Close() error { return w.stop(true) }

func (w *Worker) stop(announce bool) error {
	w.stopping.Do(func() {
		if announce {
			w.node.Leave()
		}
		if w.endCollecting != nil {
			w.endCollecting()
		}
		err := w.node.Close()
		if w.page != nil {
			err = errors.Join(err, w.page.Close())
		}
		w.server.Stop()
		w.store.end(func(string, *session) bool { return true })
		w.stopErr = errors.Join(err, w.peers.close(), w.places.close())
	})
	return w.stopErr
}
