package distributed

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"time"

	"github.com/quolldf/quoll/distributed/internal/secure"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/storage"
)

// DefaultAddress is where a worker listens unless told otherwise. Other machines cannot reach it.
const DefaultAddress = "127.0.0.1:7946"

// KeyVariable is the environment variable that holds the cluster's key, unless a [Key] is given.
const KeyVariable = "QUOLL_CLUSTER_KEY"

// NewKey returns a random key for a new cluster.
func NewKey() Key { return Key(secure.NewKey()) }

// ForStartWorker is an option of [StartWorker].
type ForStartWorker interface{ apply(*settings) }

// ForConnect is an option of [Connect] too.
type ForConnect interface {
	ForStartWorker
	forCallers()
}

// ForStartLocal is an option of [StartLocal] too.
type ForStartLocal interface {
	ForStartWorker
	forLocal()
}

// Key is the secret that a cluster's workers and callers share.
type Key string

// LogValue keeps the key out of logs.
func (Key) LogValue() slog.Value { return slog.StringValue("(hidden)") }

// Patience is how long the other end of a connection may stay silent before its work goes elsewhere. The default is 10 seconds.
type Patience time.Duration

// Listen is the address, HOST:PORT, on which a worker takes TCP and UDP. Port 0 picks a free one.
type Listen string

// Advertise is the address, HOST:PORT, at which others reach a worker whose port is forwarded.
type Advertise string

// Join lists workers of the cluster to enter. One that answers is enough.
type Join []string

// StatusPage is the address on which a worker serves its status page and metrics over HTTP. Without a host it is on loopback.
type StatusPage string

// Data lists the folders that a worker may read and write. No link leads out of them.
type Data []string

// Endpoints lists the web servers, such as https://data.example.com, that a worker may read from. No redirect leads elsewhere.
type Endpoints []string

// Storages lists further places that a worker may read and write, such as an S3 service.
type Storages []storage.Storage

// Engine is the settings with which a worker runs its share. Its MemoryLimit is for the whole worker, partitions included.
type Engine local.Backend

// Logger logs a worker's events, or a caller's.
func Logger(l *slog.Logger) interface {
	ForConnect
	ForStartLocal
} {
	return logger{l}
}

type logger struct{ *slog.Logger }

func (o Key) apply(s *settings)        { s.key = o }
func (o Patience) apply(s *settings)   { s.patience = cmp.Or(time.Duration(o), s.patience) }
func (o Listen) apply(s *settings)     { s.listen = cmp.Or(string(o), s.listen) }
func (o Advertise) apply(s *settings)  { s.advertise = string(o) }
func (o Join) apply(s *settings)       { s.join = o }
func (o StatusPage) apply(s *settings) { s.page = string(o) }
func (o Data) apply(s *settings)       { s.data = append(s.data, o...) }
func (o Endpoints) apply(s *settings)  { s.endpoints = append(s.endpoints, o...) }
func (o Storages) apply(s *settings)   { s.storages = append(s.storages, o...) }
func (o Engine) apply(s *settings)     { s.engine = local.Backend(o) }
func (o Functions) apply(s *settings)  { maps.Copy(s.functions, o) }
func (o logger) apply(s *settings)     { s.logger = cmp.Or(o.Logger, s.logger) }
func (Key) forCallers()                {}
func (Patience) forCallers()           {}
func (Functions) forCallers()          {}
func (logger) forCallers()             {}
func (Patience) forLocal()             {}
func (Data) forLocal()                 {}
func (Endpoints) forLocal()            {}
func (Storages) forLocal()             {}
func (Engine) forLocal()               {}
func (Functions) forLocal()            {}
func (logger) forLocal()               {}

type settings struct {
	key                     Key
	patience                time.Duration
	listen, advertise, page string
	join, data, endpoints   []string
	storages                []storage.Storage
	engine                  local.Backend
	functions               Functions
	logger                  *slog.Logger
}

func settingsOf[Option ForStartWorker](options []Option) settings {
	s := settings{patience: 10 * time.Second, listen: DefaultAddress, functions: Functions{}, logger: slog.New(slog.DiscardHandler)}
	for _, o := range options {
		if any(o) != nil {
			o.apply(&s)
		}
	}
	return s
}

// credentials also checks the settings that callers and workers share.
func (s settings) credentials() (*secure.Credentials, error) {
	if s.patience < 2*beatEvery {
		return nil, fmt.Errorf("a patience of %v is under the least, %v", s.patience, 2*beatEvery)
	}
	key := cmp.Or(string(s.key), os.Getenv(KeyVariable))
	if key == "" {
		return nil, errors.New("there is no cluster key: set " + KeyVariable + " to one that `quoll keygen` printed")
	}
	return secure.Derive(key)
}
