package distributed

import (
	"context"
	"sync"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/distributed/internal/wire"
)

// store is the tables that a worker keeps for its callers.
type store struct {
	mu       sync.Mutex
	sessions map[string]map[uint64][]*column.Table
}

func (s *store) open(session string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sessions == nil {
		s.sessions = map[string]map[uint64][]*column.Table{}
	}
	s.sessions[session] = map[uint64][]*column.Table{}
}

func (s *store) end(session string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.sessions, session)
}

// put keeps nothing for a cancelled call, whose drop may already have passed.
func (s *store) put(ctx context.Context, key wire.Key, buckets []*column.Table) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sessions[key.Session] == nil {
		return ErrLost
	}
	if ctx.Err() == nil {
		s.sessions[key.Session][key.ID] = buckets
	}
	return ctx.Err()
}

func (s *store) get(part wire.Part) (*column.Table, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if buckets := s.sessions[part.Key.Session][part.Key.ID]; part.Bucket < len(buckets) {
		return buckets[part.Bucket], nil
	}
	return nil, ErrLost
}

func (s *store) drop(keys []wire.Key) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, key := range keys {
		delete(s.sessions[key.Session], key.ID)
	}
}
