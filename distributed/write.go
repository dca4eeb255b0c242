package distributed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/format"
)

// WriteParts has the workers write a file for each partition of a plan, and is how a frame's WriteParts runs on a cluster.
// It fails with [errors.ErrUnsupported], before anything runs, if no worker reaches the folder.
func (c *Cluster) WriteParts(ctx context.Context, p plan.Node, s format.Parts) error {
	options, unsendable := wire.FlattenOptions(s.Options)
	_, unknown := formatNamed(s.Format)
	marker, unstamped := stamp(ctx, s.Marker)
	if err := errors.Join(unsendable, unknown, unstamped); err != nil {
		return fmt.Errorf("%w: %w", errors.ErrUnsupported, err)
	}
	return c.do(ctx, []plan.Node{p}, func(q *query, plans []plan.Node) error {
		writers := &writers{marker: marker, reach: map[string]bool{}}
		if _, err := writers.among(ctx, c, q.workers); err != nil {
			return fmt.Errorf("%w: %w", errors.ErrUnsupported, err)
		}
		pieces, err := q.spread(q.optimized(plans)[0])
		if err == nil {
			pieces, err = q.assured(pieces)
		}
		if err != nil {
			return err
		}
		drafts, paths := make([]*output, len(pieces)), make([]string, len(pieces))
		for i := range paths {
			if paths[i], err = absolute(s.Path(i)); err != nil {
				return err
			}
		}
		defer writers.sweep(q, paths)
		err = q.all(len(pieces), func(ctx context.Context, i int) (err error) {
			w := &wire.Write{Path: paths[i], Format: s.Format, Options: options, Fields: s.Schema.Fields, Levels: s.Levels}
			drafts[i], err = q.run(ctx, &task{node: pieces[i].node, write: w, writers: writers}, pieces[i].worker)
			return err
		})
		if err != nil {
			return err
		}
		// A draft that is lost from here on is made again with the same rows and name, so each is there once.
		q.delivering = true
		return q.all(len(drafts), func(ctx context.Context, i int) error {
			return q.persist(ctx, func(int) error {
				h, err := q.home(ctx, drafts[i], nil)
				if err == nil {
					_, err = call[wire.Nothing](ctx, c.peers, h.address, wire.Commit, h.key)
				}
				return err
			})
		})
	})
}

// writers are the workers that see a folder as the caller does.
type writers struct {
	marker wire.Stamp
	mu     sync.Mutex
	reach  map[string]bool // by session
	fault  error
}

// sweep has a writer remove the drafts of those that were killed. No reader sees a draft, so a failure here fails no write.
func (w *writers) sweep(q *query, paths []string) {
	err := q.persist(q.ctx, func(int) error {
		links, err := q.available(q.ctx)
		if err == nil {
			links, err = w.among(q.ctx, q.cluster, links)
		}
		if err == nil {
			_, err = call[wire.Nothing](q.ctx, q.cluster.peers, links[0].address, wire.Sweep, paths)
		}
		return err
	})
	if err != nil {
		q.cluster.logger.Debug("drafts may be left", "query", q.info.ID, "cause", err)
	}
}

func (w *writers) among(ctx context.Context, c *Cluster, links []*link) ([]*link, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var lost error
	links = slices.DeleteFunc(slices.Clone(links), func(l *link) bool {
		session := l.state.Load().Session
		if _, asked := w.reach[session]; !asked {
			if _, err := call[[]byte](ctx, c.peers, l.address, wire.Read, wire.Range{File: w.marker}); passing(err) {
				lost = err
			} else {
				w.reach[session], w.fault = err == nil, cmp.Or(w.fault, err)
			}
		}
		return !w.reach[session]
	})
	if len(links) == 0 {
		return nil, cmp.Or(lost, w.fault, fmt.Errorf("%w that has the folder", ErrUnreachable))
	}
	return links, nil
}
