package storage

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"

	"github.com/quolldf/quoll/internal/par"
)

// mostHeld is the size beyond which a copy leaves memory for a temporary file.
const mostHeld = 4 << 20

// Spool reads r to its end, and returns its bytes as a file called path. Many bytes go to a private temporary
// file that has no name. Spool returns when ctx ends, even if r is still waiting.
func Spool(ctx context.Context, path string, r io.Reader) (File, error) {
	return interruptibly(ctx, func() (File, error) { return spool(ctx, path, r) }, File.discard)
}

func spool(ctx context.Context, path string, r io.Reader) (File, error) {
	r = contextReader{ctx, r}
	head, err := io.ReadAll(io.LimitReader(r, mostHeld))
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	if len(head) < mostHeld {
		return Bytes(path, head), nil
	}
	temporary, err := Temporary()
	if err != nil {
		return File{}, fmt.Errorf("%s: keeping a copy: %w", path, err)
	}
	size, err := io.CopyBuffer(struct{ io.Writer }{temporary}, struct{ io.Reader }{io.MultiReader(bytes.NewReader(head), r)}, make([]byte, 256<<10))
	if err != nil {
		return File{}, errors.Join(fmt.Errorf("%s: %w", path, err), temporary.Close())
	}
	return File{Path: path, Size: size, Open: alwaysOpen(temporary), spool: temporary}, nil
}

// Temporary is [TemporaryIn] the system's folder for temporary files.
func Temporary() (*os.File, error) { return TemporaryIn(os.TempDir()) }

// Bytes returns data, which must not change, as a file called path.
func Bytes(path string, data []byte) File {
	return File{Path: path, Size: int64(len(data)), Open: alwaysOpen(bytes.NewReader(data))}
}

type unclosed struct{ io.ReaderAt }

func (unclosed) Close() error { return nil }

func alwaysOpen(r io.ReaderAt) func(context.Context) (Reader, error) {
	return func(ctx context.Context) (Reader, error) { return unclosed{r}, ctx.Err() }
}

func (f File) discard() {
	if f.spool != nil {
		_ = f.spool.Close() // it has no name, and its bytes are not wanted
	}
}

// Rewrite replaces f by a local copy of what change makes of its bytes, which it reads once and in order.
func (f *File) Rewrite(ctx context.Context, change func(io.Reader) (io.Reader, error)) error {
	var copied File
	err := f.Use(ctx, func(at io.ReaderAt) error {
		step := int64(256 << 10)
		if f.Remote {
			step = 8 << 20
		}
		r, err := change(bufio.NewReaderSize(io.NewSectionReader(at, 0, f.Size), int(min(step, f.Size))))
		if err != nil {
			return fmt.Errorf("%s: %w", f.Path, err)
		}
		copied, err = spool(ctx, f.Path, r)
		return err
	})
	if err == nil {
		err = f.shelf.take(ctx, &copied)
	}
	if err == nil {
		copied.Version = f.Version
		*f, copied = copied, *f
	}
	copied.discard()
	return err
}

type contextReader struct {
	ctx context.Context
	io.Reader
}

func (r contextReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}

// interruptibly runs a call that nothing can interrupt, such as opening a pipe, and gives up on it when ctx ends.
func interruptibly[T any](ctx context.Context, call func() (T, error), undo func(T)) (T, error) {
	var (
		result, none T
		err          error
		decided      atomic.Bool
	)
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer par.Recover(&err)
		if result, err = call(); err == nil && decided.Swap(true) {
			undo(result)
		}
	}()
	select {
	case <-done:
	case <-ctx.Done():
		if !decided.Swap(true) {
			return none, ctx.Err()
		}
		<-done
	}
	if err != nil && ctx.Err() != nil {
		return none, ctx.Err()
	}
	return result, err
}
