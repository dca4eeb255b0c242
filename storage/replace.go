package storage

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Create writes beside the file and then renames. Pipes and devices cannot be replaced, and are written to directly.
func (disk) Create(ctx context.Context, path string) (Draft, error) {
	old, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, opening(path, err)
	}
	target, descriptor := follow(path)
	if old != nil && (descriptor || !old.Mode().IsRegular()) {
		return openDevice(ctx, path)
	}
	mode := fs.FileMode(0o666)
	if old != nil {
		// A rename would get round the protection of a read-only file.
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return nil, err
		}
		if mode, err = 0o600, f.Close(); err != nil {
			return nil, err
		}
	}
	folder, _ := filepath.Split(target)
	f, err := os.OpenFile(folder+".quoll-"+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, opening(path, err)
	}
	return replacement{f, target, old}, nil
}

// follow returns the file that path leads to, which need not exist, and whether
// it is reached through a descriptor such as /dev/stdout. Stat has ruled out loops.
func follow(path string) (target string, descriptor bool) {
	for !strings.HasPrefix(path, "/dev/fd/") && !strings.HasPrefix(path, "/proc/") {
		next, err := os.Readlink(path)
		if err != nil {
			return path, false
		}
		if folder, _ := filepath.Split(path); !filepath.IsAbs(next) {
			next = folder + next // cleaning would misplace a .. that follows a linked folder
		}
		path = next
	}
	return path, true
}

type replacement struct {
	*os.File
	target string
	old    fs.FileInfo
}

func (r replacement) Commit() (err error) {
	if r.old != nil { // a crash must not lose both versions
		err = errors.Join(inherit(r.File, r.old), r.Sync())
	}
	if err = errors.Join(err, r.Close()); err == nil {
		err = os.Rename(r.Name(), r.target)
	}
	if err != nil {
		return errors.Join(err, os.Remove(r.Name()))
	}
	return nil
}

func (r replacement) Abort() error { return errors.Join(r.Close(), os.Remove(r.Name())) }

type device struct {
	*os.File
	ctx  context.Context
	stop func() bool
}

func openDevice(ctx context.Context, path string) (Draft, error) {
	f, err := interruptibly(ctx,
		func() (*os.File, error) { return os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0) },
		func(f *os.File) { _ = f.Close() })
	if err != nil {
		return nil, err
	}
	return device{f, ctx, context.AfterFunc(ctx, func() { _ = f.SetWriteDeadline(time.Now()) })}, nil
}

func (d device) Write(p []byte) (int, error) {
	n, err := d.File.Write(p)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = d.ctx.Err()
	}
	return n, err
}

func (d device) Commit() error { d.stop(); return d.Close() }
func (d device) Abort() error  { return d.Commit() }
