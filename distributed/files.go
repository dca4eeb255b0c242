package distributed

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/storage"
)

const (
	filesScheme = "cluster://"
	// rangeBytes is the most of a file in one message.
	rangeBytes = 4 << 20
)

// Files returns the storage of the workers' [Data] folders, for files that the caller's machine does not have:
//
//	logs := frame.ScanParquet(ctx, "cluster:///data/logs", frame.Via(cluster.Files()), frame.On(cluster))
func (c *Cluster) Files() storage.Storage { return workerFiles{c} }

type workerFiles struct{ cluster *Cluster }

func (workerFiles) Serves(path string) bool { return strings.HasPrefix(path, filesScheme) }

// withAny calls do for one worker after another, until one has the file.
func (f workerFiles) withAny(ctx context.Context, do func(*link) error) error {
	if err := f.cluster.usable(); err != nil {
		return err
	}
	q := f.cluster.newQuery(ctx)
	return q.persist(ctx, func(int) (first error) {
		links, err := q.available(ctx)
		for _, l := range links {
			if err = do(l); !passing(err) && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, storage.ErrChanged) {
				return err
			} else if first == nil || passing(err) {
				first = err
			}
		}
		return cmp.Or(first, err)
	})
}

func (f workerFiles) List(ctx context.Context, pattern string) (files []storage.File, _ error) {
	var stamps []wire.Stamp
	err := f.withAny(ctx, func(l *link) (err error) {
		if stamps, err = call[[]wire.Stamp](ctx, f.cluster.peers, l.address, wire.List, pattern); err == nil && len(stamps) == 0 {
			err = &fs.PathError{Op: "open", Path: pattern, Err: fs.ErrNotExist}
		}
		return err
	})
	for _, s := range stamps {
		open := func(ctx context.Context) (storage.Reader, error) { return workerFile{f, ctx, s}, nil }
		files = append(files, storage.File{Path: s.Path, Size: s.Size, Version: s.Version, Remote: true, Open: open})
	}
	return files, err
}

type workerFile struct {
	workerFiles
	ctx   context.Context
	stamp wire.Stamp
}

func (workerFile) Close() error { return nil }

func (f workerFile) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) && err == nil {
		r := wire.Range{File: f.stamp, Offset: offset + int64(n)}
		if r.Length = min(int64(len(p)-n), f.stamp.Size-r.Offset, rangeBytes); r.Length <= 0 {
			return n, io.EOF
		}
		err = f.withAny(f.ctx, func(l *link) error {
			data, err := call[[]byte](f.ctx, f.cluster.peers, l.address, wire.Read, r)
			n += copy(p[n:], data)
			return err
		})
	}
	return n, err
}

// Create gathers the file on the caller's disk, so that it can go to another worker if one is lost.
func (f workerFiles) Create(ctx context.Context, path string) (storage.Draft, error) {
	file, err := storage.Temporary()
	return workerDraft{file, f, ctx, path}, err
}

type workerDraft struct {
	*os.File
	files workerFiles
	ctx   context.Context
	path  string
}

func (d workerDraft) Abort() error { return d.Close() }

func (d workerDraft) Commit() error {
	c, lost := d.files.cluster, false
	return errors.Join(d.files.withAny(d.ctx, func(l *link) (err error) {
		if lost {
			_, _ = call[wire.Nothing](d.ctx, c.peers, l.address, wire.Sweep, []string{d.path}) // no reader sees a draft that stays
		}
		defer func() { lost = lost || passing(err) }()
		h, buffer := c.newHome(l), make([]byte, rangeBytes/4)
		defer c.drop(h)
		for path, offset, n := d.path, int64(0), len(buffer); n == len(buffer); path, offset = "", offset+int64(n) {
			if n, err = d.ReadAt(buffer, offset); err == nil || errors.Is(err, io.EOF) {
				_, err = call[wire.Nothing](d.ctx, c.peers, l.address, wire.Append, wire.Bytes{Key: h.key, Path: path, Data: buffer[:n]})
			}
			if err != nil {
				return err
			}
		}
		_, err = call[wire.Nothing](d.ctx, c.peers, l.address, wire.Commit, h.key)
		return err
	}), d.Close())
}
