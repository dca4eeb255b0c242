package stream

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"sync/atomic"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/series"
)

// watch returns a flag that is set once ctx has ended, since asking ctx about each element costs more than most steps.
func watch(ctx context.Context) (ended *atomic.Bool, stop func() bool) {
	ended = new(atomic.Bool)
	ended.Store(ctx.Err() != nil)
	return ended, context.AfterFunc(ctx, func() { ended.Store(true) })
}

// FromSlice yields the values, which it does not copy.
func FromSlice[T any](values []T) Stream[T] {
	return func(ctx context.Context, yield func(T) bool) error {
		ended, stop := watch(ctx)
		for _, v := range values {
			if ended.Load() || !yield(v) {
				break
			}
		}
		stop()
		return ctx.Err()
	}
}

// FromSeq yields the values of an iterator.
func FromSeq[T any](values iter.Seq[T]) Stream[T] {
	return func(ctx context.Context, yield func(T) bool) error {
		if values == nil {
			return errNil
		}
		ended, stop := watch(ctx)
		values(func(v T) bool { return !ended.Load() && yield(v) })
		stop()
		return ctx.Err()
	}
}

// FromChan yields what a channel delivers until it is closed.
func FromChan[T any](values <-chan T) Stream[T] {
	return func(ctx context.Context, yield func(T) bool) error {
		for values != nil && ctx.Err() == nil {
			select {
			case v, open := <-values:
				if !open || !yield(v) {
					return nil
				}
			case <-ctx.Done():
			}
		}
		return cmp.Or(ctx.Err(), errors.New("stream: FromChan: the channel is nil"))
	}
}

// FromFrame runs a frame's work and yields its rows as [convert.IterStructs] does.
func FromFrame[T any](df *frame.DataFrame) Stream[T] {
	return func(ctx context.Context, yield func(T) bool) error {
		return drain(convert.IterStructs[T](ctx, df), yield)
	}
}

// FromSeries runs the work of a Series and yields its values as [series.Iter] does.
func FromSeries[T any](s *frame.Series) Stream[T] {
	return func(ctx context.Context, yield func(T) bool) error { return drain(series.Iter[T](ctx, s), yield) }
}

func drain[T any](values iter.Seq2[T, error], yield func(T) bool) error {
	for v, err := range values {
		if err != nil || !yield(v) {
			return err
		}
	}
	return nil
}

// MaxLine is the most bytes in a line of a reader.
const MaxLine = 256 << 20

// FromReader yields each line of UTF-8 text as it arrives, without its line ending or a byte order mark.
// The context can interrupt a read that waits only if r has a working SetReadDeadline, which os.Stdin usually lacks.
func FromReader(r io.Reader) Stream[string] {
	return func(ctx context.Context, yield func(string) bool) error {
		return eachLine(ctx, r, func(line []byte) (bool, error) { return yield(string(line)), nil })
	}
}

// FromJSONLines is [FromReader] with each line that is not blank decoded by encoding/json. An error names the line.
func FromJSONLines[T any](r io.Reader) Stream[T] {
	return func(ctx context.Context, yield func(T) bool) error {
		return eachLine(ctx, r, func(line []byte) (more bool, _ error) {
			if len(bytes.TrimSpace(line)) == 0 {
				return true, nil
			}
			var v T
			err := json.Unmarshal(line, &v)
			return err == nil && yield(v), err
		})
	}
}

func eachLine(ctx context.Context, r io.Reader, take func(line []byte) (more bool, err error)) (err error) {
	if r == nil {
		return errors.New("stream: the reader is nil")
	}
	if waiting, ok := r.(interface{ SetReadDeadline(time.Time) error }); ok {
		defer interrupt(ctx, waiting.SetReadDeadline)()
	}
	in := &remembering{Reader: r}
	lines := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(encoding.Nop.NewDecoder())))
	lines.Buffer(nil, MaxLine)
	lines.Split(func(data []byte, atEnd bool) (int, []byte, error) {
		return bufio.ScanLines(data, atEnd && errors.Is(in.err, io.EOF))
	})
	number := 1
	for ; ctx.Err() == nil && lines.Scan(); number++ {
		var more bool
		if more, err = take(lines.Bytes()); !more && err == nil {
			return nil
		} else if err != nil {
			break
		}
	}
	if err = cmp.Or(err, lines.Err()); err == nil || ctx.Err() != nil {
		return ctx.Err()
	} else if errors.Is(err, bufio.ErrTooLong) {
		err = fmt.Errorf("it is longer than %d MiB", MaxLine>>20)
	}
	if file, ok := r.(interface{ Name() string }); ok {
		return fmt.Errorf("stream: %s, line %d: %w", file.Name(), number, err)
	}
	return fmt.Errorf("stream: line %d: %w", number, err)
}

// remembering tells the end of the text from a failed read, after which a line is only part of one.
type remembering struct {
	io.Reader
	err error
}

func (r *remembering) Read(p []byte) (n int, _ error) {
	n, r.err = r.Reader.Read(p)
	return n, r.err
}

// interrupt makes reads fail once ctx ends. What it returns makes the reader usable again.
func interrupt(ctx context.Context, setDeadline func(time.Time) error) (restore func()) {
	done := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		_ = setDeadline(time.Now()) // an ordinary file has no deadline, and does not wait
		close(done)
	})
	return func() {
		if !stop() {
			<-done
			_ = setDeadline(time.Time{})
		}
	}
}
