// Package storage finds, reads and writes the bytes of files, wherever they are. It knows no format.
//
// Programs name files by paths and URLs, and need this package only to add a [Storage] of their own.
package storage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/quolldf/quoll/internal/meter"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/opt"
)

// Storage is a place that holds files. Goroutines may share it.
type Storage interface {
	// Serves reports whether a path is this storage's, as by its scheme.
	Serves(path string) bool
	// List returns the file called pattern or else, in order of name, those below that folder which are
	// not [Hidden], or those that match it as a glob.
	List(ctx context.Context, pattern string) ([]File, error)
	// Create begins a file that will replace any at path.
	Create(ctx context.Context, path string) (Draft, error)
}

// Draft is a file being written. Exactly one of Commit and Abort ends it.
type Draft interface {
	io.Writer
	// Commit puts the whole file in place. If it fails, it leaves nothing behind.
	Commit() error
	// Abort discards what was written. It works even if the draft's context has ended.
	Abort() error
}

// File is one version of a file.
type File struct {
	// Path names the file in messages and shows its extension. It holds no credentials.
	Path string
	Size int64
	// Version tells this file from others that have had its path, as a time of change or an ETag does. It is empty if nothing can.
	Version string
	// Remote says that each read is a round trip, so that reads should be few and large.
	Remote bool
	// Open gives access to the bytes until ctx ends. If the file is no longer the version that
	// was listed, Open, a read or Close fails with [ErrChanged].
	Open func(ctx context.Context) (Reader, error)

	spool io.Closer
	shelf *shelf
}

// Reader reads ranges of an open file. Goroutines may share it.
type Reader interface {
	io.ReaderAt
	io.Closer
}

// ErrChanged follows a file's path in the error for reading a version that is gone.
var ErrChanged = errors.New("has changed since it was opened; read it again")

func changed(path string) error { return fmt.Errorf("%s %w", path, ErrChanged) }

// Use opens the file, calls read and closes it.
func (f File) Use(ctx context.Context, read func(io.ReaderAt) error) (err error) {
	r, err := f.Open(ctx)
	if err != nil {
		return err
	}
	defer func() { err = closed(r, err) }()
	return read(meter.Of(ctx).Counting(r))
}

// closed closes r, whose reading ended with err.
func closed(r Reader, err error) error {
	if closing := r.Close(); err == nil || errors.Is(closing, ErrChanged) { // a change explains whatever else went wrong
		return closing
	}
	return err
}

// Input is the files that a pattern names: at least one.
type Input struct {
	// Pattern holds no credentials.
	Pattern string
	Files   []File

	shelf *shelf
}

// Discard frees at once the temporary copies among the files. Otherwise they go when nothing refers to them.
func (in Input) Discard() {
	for _, f := range in.Files {
		f.discard()
	}
	in.shelf.discard()
}

// Hold keeps a few local files open, which spares an opening for each read. After release they can no longer be read,
// and it returns err unless one of them has changed.
func (in Input) Hold(ctx context.Context) (release func(err error) error) {
	const most = 8
	var held []Reader
	for i := range in.Files[:min(len(in.Files), most)] {
		if f := &in.Files[i]; !f.Remote {
			if r, err := f.Open(ctx); err == nil { // or else the first read fails
				held, f.Open = append(held, r), alwaysOpen(r)
			}
		}
	}
	return func(err error) error {
		for _, r := range held {
			err = closed(r, err)
		}
		return err
	}
}

// Options say where files are and how they are packed. The zero Options reach this machine's files and http(s) URLs.
type Options struct {
	// Storages are asked, last first, whether they serve a path.
	Storages    []Storage
	Compression opt.Compression
	// Extensions, if any of a folder's files has one, picks those files.
	Extensions []string
	// SelfPacked lists the extensions of formats that compress their own contents. Such a file may be called
	// sales.parquet.gzip for that reason alone, as in pandas' examples.
	SelfPacked []string
	// MaxDecompressed replaces the default limit on a file's decompressed bytes.
	MaxDecompressed int64
}

func (o Options) serving(path string) (Storage, error) {
	for _, s := range slices.Backward(append([]Storage{disk{}, HTTP{}}, o.Storages...)) {
		if s == nil {
			return nil, errors.New("the storage is nil")
		}
		if s.Serves(path) {
			return s, nil
		}
	}
	return nil, fmt.Errorf("no storage serves %s:// paths; pass one with frame.Via", scheme(path))
}

func (o Options) wants(f File) bool { return slices.Contains(o.Extensions, Extension(f.Path)) }

// scheme returns the lower-case word before ://, or "".
func scheme(path string) string {
	word, _, found := strings.Cut(path, "://")
	if !found || strings.ContainsAny(word, `/\.`) {
		return ""
	}
	return strings.ToLower(word)
}

// Find returns the files that a path, folder, glob or URL names, decompressed.
func Find(ctx context.Context, pattern string, o Options) (Input, error) {
	s, err := o.serving(pattern)
	if err != nil {
		return Input{}, err
	}
	in := Input{Pattern: Shown(pattern), shelf: new(shelf)}
	if in.Files, err = s.List(ctx, pattern); err == nil && len(in.Files) == 0 {
		err = noMatch(in.Pattern)
	}
	if err == nil {
		if !strings.ContainsAny(pattern, "*?[") && slices.ContainsFunc(in.Files, o.wants) {
			in.Files = slices.DeleteFunc(in.Files, func(f File) bool { return !o.wants(f) })
		}
		err = par.Each(ctx, len(in.Files), func(_, i int) error {
			in.Files[i].shelf = in.shelf
			return o.decompress(ctx, &in.Files[i])
		})
	}
	if err != nil {
		in.Discard()
		return Input{}, err
	}
	return in, nil
}

// Write makes the file at path of what write gives, compressed. After an error, any file that was there is whole.
func Write(ctx context.Context, path string, o Options, write func(io.Writer) error) (err error) {
	s, err := o.serving(path)
	if err != nil {
		return err
	}
	draft, err := s.Create(ctx, path)
	if err != nil {
		return err
	}
	whole := false
	defer func() { // after a panic too
		if !whole {
			err = errors.Join(err, draft.Abort())
		}
	}()
	if err := compress(draft, o.compressionOf(Shown(path)), write); err != nil {
		return err
	}
	if whole = ctx.Err() == nil; !whole {
		return ctx.Err()
	}
	return draft.Commit()
}
