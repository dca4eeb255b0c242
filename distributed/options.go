// Package distributed runs frames on a few machines. Workers find each other by gossip and need no master:
//
//	cluster, err := distributed.Connect(ctx, "10.0.0.1:7946") // any worker
//	defer cluster.Close()
//	spread, err := convert.ToDistributed(ctx, sales, cluster)
//
// The caller coordinates its own queries. Each worker runs the local engine on its partitions,
// and rows pass from worker to worker. Only holders of the cluster's key get in.
package distributed

import (
	"cmp"
	"errors"
	"log/slog"
	"os"

	"github.com/quolldf/quoll/distributed/internal/secure"
	"github.com/quolldf/quoll/local"
)

// DefaultAddress is where a worker listens unless told otherwise. Other machines cannot reach it.
const DefaultAddress = "127.0.0.1:7946"

// KeyVariable is the environment variable that holds the cluster's key, unless a [Key] is given.
const KeyVariable = "QUOLL_CLUSTER_KEY"

// NewKey returns a random key for a new cluster.
func NewKey() Key { return Key(secure.NewKey()) }

// WorkerOption is an option of [StartWorker].
type WorkerOption interface{ apply(*settings) }

// ConnectOption is an option of [Connect] too.
type ConnectOption interface {
	WorkerOption
	forCallers()
}

// LocalOption is an option of [StartLocal] too.
type LocalOption interface {
	WorkerOption
	forLocal()
}

// Key is the secret that a cluster's workers and callers share.
type Key string

// Listen is the address, HOST:PORT, on which a worker takes TCP and UDP. Port 0 picks a free one.
type Listen string

// Join lists workers of the cluster to enter. One that answers is enough.
type Join []string

// Engine is the settings with which a worker runs its share.
type Engine local.Backend

// Logger makes a worker log its events.
func Logger(l *slog.Logger) LocalOption { return logger{l} }

type logger struct{ *slog.Logger }

func (o Key) apply(s *settings)    { s.key = o }
func (o Listen) apply(s *settings) { s.listen = cmp.Or(string(o), s.listen) }
func (o Join) apply(s *settings)   { s.join = o }
func (o Engine) apply(s *settings) { s.engine = local.Backend(o) }
func (o logger) apply(s *settings) { s.logger = cmp.Or(o.Logger, s.logger) }
func (Key) forCallers()            {}
func (Engine) forLocal()           {}
func (logger) forLocal()           {}

type settings struct {
	key    Key
	listen string
	join   []string
	engine local.Backend
	logger *slog.Logger
}

func settingsOf[Option WorkerOption](options []Option) settings {
	s := settings{listen: DefaultAddress, logger: slog.New(slog.DiscardHandler)}
	for _, o := range options {
		if any(o) != nil {
			o.apply(&s)
		}
	}
	return s
}

func (s settings) credentials() (*secure.Credentials, error) {
	key := cmp.Or(string(s.key), os.Getenv(KeyVariable))
	if key == "" {
		return nil, errors.New("there is no cluster key: set " + KeyVariable + " to one that `quoll keygen` printed")
	}
	return secure.Derive(key)
}
