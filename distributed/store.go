package distributed

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/storage"
)

// store is what a worker keeps for its callers. Tables beyond its limit go to disk, those unused for longest first.
type store struct {
	limit int
	dir   string
	// ended is told of each session that is closed or has lapsed.
	ended func(id string)
	// spilling is held by the one task that writes tables out. The others wait, which slows them to the disk's pace.
	spilling sync.Mutex

	mu       sync.Mutex
	sessions map[string]*session
	clock    int
	inMemory int // bytes
}

type session struct {
	items map[uint64]*item
	// calls counts those that hold it open. Without one it lapses.
	calls int
	lapse *time.Timer
}

// item is a table in memory or on disk, an open source, or the draft of a file.
type item struct {
	wire.Size
	table   *column.Table
	spilled *spilled
	used    int
	source  plan.Source
	draft   *draft
}

// draft is a file that waits for its caller's word, which may come twice.
type draft struct {
	storage.Draft
	ending sync.Once
	err    error
	// cancel ends the context that it was created under.
	cancel context.CancelFunc
}

func (d *draft) end(how func() error) error {
	d.ending.Do(func() {
		defer d.cancel()
		d.err = how()
	})
	return d.err
}

// open returns the session with that ID, or a new one if there is none.
func (s *store) open(id string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sessions[id] == nil {
		id = rand.Text()
		s.sessions[id] = &session{items: map[uint64]*item{}}
	} else if lapse := s.sessions[id].lapse; lapse != nil {
		lapse.Stop()
	}
	s.sessions[id].calls++
	return id
}

func (s *store) has(id string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.sessions[id] != nil
}

// leave ends a call that held a session open, and gives its caller so long to make another.
func (s *store) leave(id string, grace time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if open := s.sessions[id]; open != nil {
		if open.calls--; open.calls == 0 {
			open.lapse = time.AfterFunc(grace, func() { s.end(func(_ string, other *session) bool { return other == open && open.calls == 0 }) })
		}
	}
}

func (s *store) end(matches func(id string, _ *session) bool) {
	var freed []*item
	s.mu.Lock()
	for id, open := range s.sessions {
		if matches(id, open) {
			s.ended(id)
			for _, it := range open.items {
				freed = append(freed, s.forget(it))
			}
			if delete(s.sessions, id); open.lapse != nil {
				open.lapse.Stop()
			}
		}
	}
	s.mu.Unlock()
	free(freed...)
}

// forget takes an item off the account of memory. The mutex must be held.
func (s *store) forget(it *item) *item {
	if it.table != nil {
		it.table, s.inMemory = nil, s.inMemory-it.Bytes
	}
	return it
}

func free(items ...*item) {
	for _, it := range items {
		if it.spilled != nil {
			it.spilled.Close()
		} else if it.draft != nil {
			_ = it.draft.end(it.draft.Abort) // its caller has gone on
		}
	}
}

// put keeps nothing for a cancelled call, whose drop may already have passed.
func (s *store) put(ctx context.Context, key wire.Key, it *item) error {
	s.mu.Lock()
	open, err := s.sessions[key.Session], ctx.Err()
	if open == nil {
		err = errAbsent
	}
	if err == nil {
		s.clock++
		if open.items[key.ID], it.used = it, s.clock; it.table != nil {
			s.inMemory += it.Bytes
		}
	}
	s.mu.Unlock()
	if err != nil {
		free(it)
		return err
	}
	return s.spill(ctx)
}

// spill writes tables to disk until the rest are within the limit.
func (s *store) spill(ctx context.Context) error {
	s.spilling.Lock()
	defer s.spilling.Unlock()
	for {
		it, t := s.coldest()
		if it == nil {
			return nil
		}
		file, err := writeOut(ctx, s.dir, t)
		if err != nil {
			return err
		}
		s.mu.Lock()
		if it.table == nil { // it has been dropped
			file.Close()
		} else {
			s.forget(it).spilled = file
		}
		s.mu.Unlock()
	}
}

func (s *store) coldest() (coldest *item, _ *column.Table) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.inMemory <= s.limit {
		return nil, nil
	}
	for _, open := range s.sessions {
		for _, it := range open.items {
			if it.table != nil && it.Rows > 0 && (coldest == nil || it.used < coldest.used) {
				coldest = it
			}
		}
	}
	if coldest == nil {
		return nil, nil
	}
	return coldest, coldest.table
}

// find returns a copy of an item.
func (s *store) find(key wire.Key) (item, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if open := s.sessions[key.Session]; open != nil && open.items[key.ID] != nil {
		s.clock++
		open.items[key.ID].used = s.clock
		return *open.items[key.ID], nil
	}
	return item{}, errAbsent
}

// get returns the rows of a part.
func (s *store) get(ctx context.Context, part wire.Part) (*column.Table, error) {
	it, err := s.find(part.Key)
	switch {
	case err != nil:
		return nil, err
	case it.table == nil:
		return it.spilled.read(ctx, part.First, part.First+part.Rows)
	case part.Rows == it.table.Len:
		return new(*it.table), nil
	}
	return it.table.Slice(part.First, part.First+part.Rows), nil
}

func (s *store) drop(keys []wire.Key) {
	var freed []*item
	s.mu.Lock()
	for _, key := range keys {
		if open := s.sessions[key.Session]; open != nil && open.items[key.ID] != nil {
			freed = append(freed, s.forget(open.items[key.ID]))
			delete(open.items, key.ID)
		}
	}
	s.mu.Unlock()
	free(freed...)
}

// count fills in what a status says of the store.
func (s *store) count(status *WorkerStatus) {
	s.mu.Lock()
	defer s.mu.Unlock()
	status.Callers, status.HeldBytes = len(s.sessions), int64(s.inMemory)
	for _, open := range s.sessions {
		for _, it := range open.items {
			if it.source == nil {
				status.Partitions, status.Rows = status.Partitions+1, status.Rows+int64(it.Rows)
			}
			if it.spilled != nil {
				status.SpilledBytes += int64(it.Bytes)
			}
		}
	}
}
