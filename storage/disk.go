package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"
)

// disk is this machine's files.
type disk struct{}

func (disk) Serves(path string) bool { return scheme(path) == "" }

func (disk) List(ctx context.Context, pattern string) ([]File, error) {
	return tree{os.Stat, filepath.Glob, func(path string) (fs.File, error) { return os.Open(path) }, os.ReadDir, filepath.Join, true}.list(ctx, pattern)
}

// FS returns the storage of a file system, which can only be read. It serves every path that is no URL.
func FS(fsys fs.FS) Storage { return fileSystem{fsys} }

type fileSystem struct{ fs.FS }

func (fileSystem) Serves(path string) bool { return scheme(path) == "" }

func (s fileSystem) List(ctx context.Context, pattern string) ([]File, error) {
	if s.FS == nil {
		return nil, errors.New("the file system is nil")
	}
	return tree{
		func(path string) (fs.FileInfo, error) { return fs.Stat(s.FS, path) },
		func(pattern string) ([]string, error) { return fs.Glob(s.FS, pattern) },
		s.Open,
		func(path string) ([]fs.DirEntry, error) { return fs.ReadDir(s.FS, path) },
		path.Join,
		false,
	}.list(ctx, pattern)
}

func (fileSystem) Create(_ context.Context, path string) (Draft, error) {
	return nil, fmt.Errorf("%s: a file system can only be read: %w", path, errors.ErrUnsupported)
}

// tree is what the disk and an fs.FS have in common.
type tree struct {
	stat    func(path string) (fs.FileInfo, error)
	glob    func(pattern string) ([]string, error)
	open    func(path string) (fs.File, error)
	readDir func(path string) ([]fs.DirEntry, error)
	join    func(parts ...string) string
	onDisk  bool
}

// below returns the paths under a folder in order of name, without the hidden ones. It follows no link to a folder.
func (t tree) below(ctx context.Context, folder string) (paths []string, _ error) {
	entries, err := t.readDir(folder)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	for _, entry := range entries {
		inner := []string{t.join(folder, entry.Name())}
		if Hidden(entry.Name()) {
			continue
		} else if entry.IsDir() {
			if inner, err = t.below(ctx, inner[0]); err != nil {
				return nil, err
			}
		}
		paths = append(paths, inner...)
	}
	return paths, nil
}

// Hidden reports whether a folder's listing leaves out a name, as it does .git and Spark's _SUCCESS.
func Hidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") && !strings.Contains(name, "=")
}

func noMatch(pattern string) error {
	return fmt.Errorf("no file matches %s: %w", pattern, fs.ErrNotExist)
}

func (t tree) list(ctx context.Context, pattern string) (found []File, _ error) {
	paths := []string{pattern}
	switch info, err := t.stat(pattern); {
	case err == nil && info.IsDir():
		if paths, err = t.below(ctx, pattern); err != nil {
			return nil, err
		}
	case err == nil:
	case !strings.ContainsAny(pattern, "*?["):
		return nil, opening(pattern, err)
	default:
		if paths, err = t.glob(pattern); err != nil {
			return nil, fmt.Errorf("%s: %w", pattern, err)
		}
	}
	for _, path := range paths {
		// As in a shell, a wildcard does not match a leading dot.
		if strings.HasPrefix(filepath.Base(path), ".") && !strings.HasPrefix(filepath.Base(pattern), ".") {
			continue
		}
		info, err := t.stat(path)
		if err == nil && !info.IsDir() {
			var f File
			f, err = t.file(ctx, path, info)
			found = append(found, f)
		}
		if err != nil {
			Input{Files: found}.Discard()
			return nil, err
		}
	}
	return found, nil
}

// opening words an error as that of opening path, whichever call or temporary name it came from.
func opening(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return &fs.PathError{Op: "open", Path: path, Err: err}
}

// ranged reports whether a regular file can be read at any offset.
func (t tree) ranged(path string) (bool, error) {
	if t.onDisk {
		return true, nil
	}
	f, err := t.open(path)
	if err != nil {
		return false, err
	}
	_, ranged := f.(io.ReaderAt)
	return ranged, f.Close()
}

// file spools what cannot be read at any offset: pipes, devices, members of archives, and files that claim no size.
func (t tree) file(ctx context.Context, path string, info fs.FileInfo) (File, error) {
	if info.Mode().IsRegular() && info.Size() > 0 {
		if ranged, err := t.ranged(path); err != nil || ranged {
			open := func(context.Context) (Reader, error) { return t.openVersion(path, info) }
			return File{Path: path, Size: info.Size(), Version: info.ModTime().UTC().Format(time.RFC3339Nano), Open: open}, err
		}
	}
	return interruptibly(ctx, func() (File, error) {
		f, err := t.open(path)
		if err != nil {
			return File{}, err
		}
		defer func() { _ = f.Close() }() // only read from
		if pipe, ok := f.(*os.File); ok {
			defer context.AfterFunc(ctx, func() { _ = pipe.SetReadDeadline(time.Now()) })()
		}
		return spool(ctx, path, f)
	}, File.discard)
}

// version is an open file that must stay as it was listed.
type version struct {
	io.ReaderAt
	file   fs.File
	path   string
	listed fs.FileInfo
}

func (t tree) openVersion(path string, listed fs.FileInfo) (Reader, error) {
	f, err := t.open(path)
	if err != nil {
		return nil, err
	}
	at, _ := f.(io.ReaderAt)
	v := &version{at, f, path, listed}
	if err := v.check(); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return v, nil
}

func (v *version) check() error {
	now, err := v.file.Stat()
	if err != nil {
		return err
	}
	replaced := os.SameFile(now, now) && !os.SameFile(v.listed, now) // only the disk's files have an identity
	if replaced || v.ReaderAt == nil || now.Size() != v.listed.Size() || !now.ModTime().Equal(v.listed.ModTime()) {
		return changed(v.path)
	}
	return nil
}

func (v *version) Close() error { return errors.Join(v.check(), v.file.Close()) }
