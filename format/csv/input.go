package csv

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/quolldf/quoll/format/internal/files"
)

// input is one file, readable at any offset.
type input struct {
	files.File
	size int64
	// A pipe's bytes are held in memory or, if there are many, in a file without a name.
	held  *bytes.Reader
	spool *os.File

	separator byte
	names     []string
	// quotesAll says that the header has needless quotes, so that "" is just how this file spells an empty field.
	quotesAll bool
	body      int64 // where the header ends
}

func openInput(ctx context.Context, f files.File, mostHeld int) (*input, error) {
	in := &input{File: f, size: f.Info.Size()}
	if f.Info.Mode().IsRegular() && in.size > 0 {
		return in, nil
	}
	done := make(chan error, 1)
	go func() { // opening a pipe waits for its writer, and nothing interrupts that
		done <- f.Use(func(pipe *os.File) error {
			defer context.AfterFunc(ctx, func() { _ = pipe.SetReadDeadline(time.Now()) })()
			return in.drain(pipe, mostHeld)
		})
	}()
	select {
	case err := <-done:
		if ctx.Err() == nil {
			return in, err
		}
	case <-ctx.Done():
	}
	return nil, ctx.Err()
}

func (in *input) drain(pipe io.Reader, mostHeld int) error {
	head, err := io.ReadAll(io.LimitReader(pipe, int64(mostHeld)))
	if err != nil || len(head) < mostHeld {
		in.held, in.size = bytes.NewReader(head), int64(len(head))
		return err
	}
	if in.spool, err = os.CreateTemp("", "quoll-*.csv"); err != nil {
		return err
	}
	if err = os.Remove(in.spool.Name()); err == nil {
		in.size, err = io.Copy(in.spool, io.MultiReader(bytes.NewReader(head), pipe))
	}
	if err != nil {
		return errors.Join(err, in.spool.Close())
	}
	return nil
}

// readAt fills dst, and notices a cancelled context even within a very long row.
func (in *input) readAt(ctx context.Context, dst []byte, offset int64) error {
	fill := func(r io.ReaderAt) error {
		const step = 16 << 20
		for lo := 0; lo < len(dst) && ctx.Err() == nil; lo += step {
			if _, err := r.ReadAt(dst[lo:min(lo+step, len(dst))], offset+int64(lo)); err != nil {
				return fmt.Errorf("%s: %w", in.Path, err)
			}
		}
		return ctx.Err()
	}
	switch {
	case in.held != nil:
		return fill(in.held)
	case in.spool != nil:
		return fill(in.spool)
	}
	return in.Use(func(f *os.File) error { return fill(f) })
}

// errorAt names the file and line of an offset. Lines are counted only now, so that good files never pay for it.
func (in *input) errorAt(ctx context.Context, offset int64, format string, args ...any) error {
	line, afterCR := 1, false
	buffer := make([]byte, min(offset, 1<<20))
	for at := int64(0); at < offset; at += int64(len(buffer)) {
		buffer = buffer[:min(int64(len(buffer)), offset-at)]
		if err := in.readAt(ctx, buffer, at); err != nil {
			return err
		}
		line += bytes.Count(buffer, []byte("\n")) + bytes.Count(buffer, []byte("\r")) - bytes.Count(buffer, []byte("\r\n"))
		if afterCR && buffer[0] == '\n' {
			line--
		}
		afterCR = buffer[len(buffer)-1] == '\r'
	}
	return fmt.Errorf("%s, line %d: %w", in.Path, line, fmt.Errorf(format, args...))
}
