package distributed

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"google.golang.org/grpc"
	"google.golang.org/grpc/keepalive"

	"github.com/quolldf/quoll/distributed/internal/gossip"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/local"
)

// Worker is one member of a cluster. The command `quoll worker` runs one.
type Worker struct {
	node   *gossip.Node
	server *grpc.Server
	peers  *peers
	engine local.Backend
	store  store

	stopping sync.Once
	stopErr  error
}

// StartWorker starts a worker in this process. It returns once that has joined its cluster; ctx only bounds the wait.
func StartWorker(ctx context.Context, options ...WorkerOption) (*Worker, error) {
	w, err := startWorker(ctx, settingsOf(options))
	if err != nil {
		return nil, fmt.Errorf("distributed: StartWorker: %w", err)
	}
	return w, nil
}

func startWorker(ctx context.Context, s settings) (*Worker, error) {
	credentials, err := s.credentials()
	if err != nil {
		return nil, err
	}
	w := &Worker{peers: newPeers(credentials, byPings), engine: s.engine}
	if w.node, err = gossip.Start(s.listen, credentials, s.logger); err != nil {
		return nil, err
	}
	w.server = grpc.NewServer(
		grpc.MaxRecvMsgSize(wire.LargestBatch), grpc.WaitForHandlers(true), grpc.StreamInterceptor(guard),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: patience / 2}),
		// A caller that stays silent for this long loses its partitions.
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: 3 * patience, Timeout: 30 * patience}))
	flight.RegisterFlightServiceServer(w.server, &service{worker: w})
	go func() { _ = w.server.Serve(w.node.Calls()) }() // it returns only when the worker stops
	if len(s.join) > 0 {
		ctx, cancel := context.WithTimeout(ctx, 3*patience)
		defer cancel()
		if err := w.node.Join(ctx, s.join); err != nil {
			return nil, errors.Join(err, w.stop(false))
		}
	}
	return w, nil
}

// Addr returns the address at which callers and other workers reach w.
func (w *Worker) Addr() string { return w.node.Addr() }

// Close leaves the cluster and stops all work. The partitions that w held are lost.
func (w *Worker) Close() error { return w.stop(true) }

func (w *Worker) stop(announce bool) error {
	w.stopping.Do(func() {
		if announce {
			w.node.Leave()
		}
		err := w.node.Close()
		w.server.Stop()
		w.stopErr = errors.Join(err, w.peers.close())
	})
	return w.stopErr
}
