package distributed

import (
	"context"
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/spill"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/storage"
)

// scanBytes is about the most that a partition holds if the caller reads it.
const scanBytes = 64 << 20

// scanSize guesses the size of a scan's rows. It asks the source about texts, lists and structs, which may be of any length.
func scanSize(n *plan.Scan) (size wire.Size) {
	const valueBytes = 8
	size.Rows, _ = plan.Rows(n)
	size.Bytes = size.Rows * valueBytes * max(len(n.Schema().Fields), 1)
	varying := slices.DeleteFunc(slices.Clone(n.Columns), func(col int) bool { return !spill.Varies(n.Source.Schema().Fields[col].Type) })
	for i := 0; len(varying) > 0 && i < len(n.Parts); i++ {
		size.Bytes += int(plan.Weigh(n.Source, n.Parts[i], varying))
	}
	return size
}

// spreadScan cuts a scan into runs of parts, which go to whichever worker has time.
func (q *query) spreadScan(n *plan.Scan) (pieces []piece) {
	size, lengths := sizeOf(piece{node: n}), n.Source.Parts()
	most := q.taskBytes()
	if size.Bytes/len(q.workers) > scanBytes && !q.allReach(n) {
		most = min(most, scanBytes)
	}
	count := len(q.workers) * max(par.Pieces(size.Bytes/len(q.workers), most), 1)
	first, rows := 0, 0
	for i, part := range n.Parts {
		if rows += lengths[part]; i == len(n.Parts)-1 || float64(rows) >= float64(size.Rows)*float64(len(pieces)+1)/float64(count) {
			pieces, first = append(pieces, piece{node: n.Narrowed(n.Columns, n.Parts[first:i+1], n.Position)}), i+1
		}
	}
	if pieces == nil {
		return []piece{{node: held(n.Schema())}}
	}
	return pieces
}

func (q *query) allReach(n *plan.Scan) bool {
	return q.all(len(q.workers), func(ctx context.Context, i int) error {
		if _, reached := q.attached(ctx, n, q.workers[i]); !reached {
			return errAbsent
		}
		return nil
	}) == nil
}

// readByCaller reports whether n is rows that a worker cannot reach, or only drops rows and columns of such a scan, which beats sending them.
func (q *query) readByCaller(ctx context.Context, n plan.Node, l *link) bool {
	switch n := n.(type) {
	case *plan.Table:
		return true
	case *plan.Scan:
		_, reached := q.attached(ctx, n, l)
		return !reached
	case *plan.Filter:
		_, scans := n.Input().(*plan.Scan)
		return scans && wire.GoCalls(n) == nil && q.readByCaller(ctx, n.Input(), l)
	case *plan.Project:
		_, filtered := n.Input().(*plan.Filter)
		return filtered && !slices.ContainsFunc(n.Terms, func(t *fn.Term) bool { return !t.IsColumn() }) && q.readByCaller(ctx, n.Input(), l)
	case *plan.Slice:
		_, sliced := n.Input().(*plan.Slice)
		return !sliced && q.readByCaller(ctx, n.Input(), l)
	}
	return false
}

// upload runs n here and leaves its rows in a home.
func (q *query) upload(ctx context.Context, n plan.Node, to home) (wire.Size, error) {
	c, leaf := q.cluster, n
	for len(leaf.Inputs()) > 0 {
		leaf = leaf.Inputs()[0]
	}
	if _, scans := leaf.(*plan.Scan); scans {
		select {
		case c.uploads <- struct{}{}:
			defer func() { <-c.uploads }()
		case <-ctx.Done():
			return wire.Size{}, ctx.Err()
		}
		c.mu.Lock()
		q.fromCaller = true
		c.mu.Unlock()
	}
	t, err := local.Backend{}.Run(ctx, n)
	if err != nil {
		return wire.Size{}, err
	}
	return wire.SizeOf(t), c.peers.put(ctx, to.address, to.key, t)
}

// sharedSource is files that the caller has opened, and the workers that have been asked to open them too.
type sharedSource struct {
	mu          sync.Mutex
	description *wire.Source // nil if they cannot be described
	described   bool
	sessions    map[string]*attachment
}

type attachment struct {
	mu             sync.Mutex
	home           home
	asked, reached bool
}

// attached returns the key of a scan's source on a worker, if that sees the same files as the caller. Each is asked once.
func (q *query) attached(ctx context.Context, n *plan.Scan, l *link) (wire.Key, bool) {
	opened, ok := n.Source.(*format.Opened)
	if !ok {
		return wire.Key{}, false
	}
	c := q.cluster
	s := c.shared(opened)
	s.mu.Lock()
	if !s.described {
		s.description, _ = describeSource(ctx, opened) // the caller then reads them, and meets any fault itself
		s.described = ctx.Err() == nil
	}
	h, description := c.newHome(l), s.description
	a := s.sessions[h.key.Session]
	if a == nil {
		a = &attachment{home: h}
		s.sessions[h.key.Session] = a
	}
	s.mu.Unlock()

	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.asked && description != nil {
		request := *description
		request.Key = a.home.key
		_, err := call[wire.Nothing](ctx, c.peers, l.address, wire.Attach, request)
		if a.asked, a.reached = ctx.Err() == nil && !passing(err), err == nil; err != nil {
			c.logger.Debug("the caller reads files for a worker", "files", opened.Pattern, "cause", err)
		}
	}
	// If the worker could not be asked, its task fails for want of the source and is placed again.
	return a.home.key, a.reached || !a.asked && description != nil
}

func (c *Cluster) shared(opened *format.Opened) *sharedSource {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := weak.Make(opened)
	if c.sources[key] == nil {
		c.sources[key] = &sharedSource{sessions: map[string]*attachment{}}
		runtime.AddCleanup(opened, func(s *sharedSource) {
			c.mu.Lock()
			defer c.mu.Unlock()
			delete(c.sources, key)
			s.mu.Lock()
			defer s.mu.Unlock()
			for _, a := range s.sessions {
				c.drop(a.home)
			}
		}, c.sources[key])
	}
	return c.sources[key]
}

func describeSource(ctx context.Context, opened *format.Opened) (_ *wire.Source, err error) {
	files := opened.Files
	s := &wire.Source{Format: opened.Format, Pattern: opened.Pattern, Files: make([]wire.Stamp, len(files)), Fields: opened.Schema().Fields, Chunks: opened.Parts()}
	if s.Options, err = wire.FlattenOptions(opened.Options); err != nil {
		return nil, err
	}
	if err := par.Each(ctx, len(files), func(_, i int) (err error) { s.Files[i], err = stamp(ctx, files[i]); return err }); err != nil {
		return nil, err
	}
	return s, nil
}

func stamp(ctx context.Context, f storage.File) (wire.Stamp, error) {
	if f.Version == "" {
		return wire.Stamp{}, errors.New("it has no version")
	}
	path, err := absolute(f.Path)
	if err != nil {
		return wire.Stamp{}, err
	}
	return wire.StampOf(ctx, f, path)
}

func absolute(path string) (string, error) {
	if !storage.OnDisk(path) {
		return path, nil
	}
	return filepath.Abs(path)
}
