// Package gossip lets workers find each other with memberlist, on the one port that also serves their Flight calls.
package gossip

import (
	"crypto/rand"
	"errors"
	"log/slog"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/memberlist"

	"github.com/quolldf/quoll/distributed/internal/secure"
)

// Node is one worker's membership.
type Node struct {
	port  *port
	list  *memberlist.Memberlist
	addr  string
	known *addressBook
	// alive has each member's address by name. memberlist's own nodes may be read only during its events.
	alive *sync.Map
}

// Start listens on address as a cluster of one. It tells the others to call at advertised, unless that is empty.
func Start(address, advertised string, credentials *secure.Credentials, logger *slog.Logger) (*Node, error) {
	p, err := listen(address, credentials)
	if err != nil {
		return nil, err
	}
	p.advertised = advertised
	known, alive := &addressBook{until: map[string]time.Time{}}, new(sync.Map)
	config := memberlist.DefaultLANConfig()
	// A new name at each start, since peers refuse a known name at a new address.
	config.Name = rand.Text()
	config.Transport, config.SecretKey, config.Events = p, credentials.Gossip, events{logger, known, alive}
	config.Logger = slog.NewLogLogger(logger.Handler(), slog.LevelDebug)
	list, err := memberlist.Create(config)
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	own, _ := alive.Load(config.Name) // Create has told of it
	n := &Node{p, list, own.(string), known, alive}
	go n.rejoin()
	return n, nil
}

type events struct {
	logger *slog.Logger
	known  *addressBook
	alive  *sync.Map
}

func (e events) NotifyJoin(n *memberlist.Node) {
	e.alive.Store(n.Name, n.Address())
	e.logger.Info("member joined", "address", n.Address())
}

func (events) NotifyUpdate(*memberlist.Node) {}

func (e events) NotifyLeave(n *memberlist.Node) {
	e.alive.Delete(n.Name)
	e.logger.Info("member left", "address", n.Address())
	e.known.add(n.Address(), time.Now().Add(rememberedFor))
}

// Addr returns the address at which others reach this worker.
func (n *Node) Addr() string { return n.addr }

// Members returns the addresses of the workers that seem alive, sorted.
func (n *Node) Members() []string {
	var addresses []string
	for _, address := range n.alive.Range {
		addresses = append(addresses, address.(string))
	}
	slices.Sort(addresses)
	return slices.Compact(addresses) // a restarted worker is briefly there twice
}

// Calls returns the listener for gRPC connections, which have passed TLS already.
func (n *Node) Calls() net.Listener { return n.port }

// Leave tells the others, which saves them some seconds of doubt. They find out anyway if it fails.
func (n *Node) Leave() { _ = n.list.Leave(time.Second) }

// Close stops gossiping and listening.
func (n *Node) Close() error { return n.list.Shutdown() }
