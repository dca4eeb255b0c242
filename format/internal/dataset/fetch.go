package dataset

import (
	"cmp"
	"context"
	"io"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/quolldf/quoll/internal/mem"
)

// Range is the bytes of a file from Start to End.
type Range struct{ Start, End int64 }

const (
	// gapBytes take about as long to download as another request takes to start.
	gapBytes = 1 << 20
	// requestBytes is the most that one request asks for, so that a large range comes over several connections.
	requestBytes = 16 << 20
	requests     = 8
)

// Fetch reads ranges of a remote file in few large requests. It returns a reader that has them in memory, and passes on other reads.
func Fetch(ctx context.Context, r io.ReaderAt, ranges []Range) (io.ReaderAt, error) {
	return fetch(ctx, r, ranges, gapBytes)
}

// FetchApart is [Fetch] for small ranges all over a file, which must not add up to the whole of it.
func FetchApart(ctx context.Context, r io.ReaderAt, ranges []Range) (io.ReaderAt, error) {
	return fetch(ctx, r, ranges, gapBytes/32)
}

func fetch(ctx context.Context, r io.ReaderAt, ranges []Range, gap int64) (io.ReaderAt, error) {
	f := &fetched{ReaderAt: r}
	slices.SortFunc(ranges, func(x, y Range) int { return cmp.Compare(x.Start, y.Start) })
	for _, next := range ranges {
		if last := len(f.ranges) - 1; last >= 0 && next.Start <= f.ranges[last].End+gap {
			f.ranges[last].End = max(f.ranges[last].End, next.End)
		} else if next.End > next.Start {
			f.ranges = append(f.ranges, next)
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(requests)
	for _, whole := range f.ranges {
		data := mem.Make[byte](int(whole.End - whole.Start))
		f.data = append(f.data, data)
		for at := 0; at < len(data); at += requestBytes {
			group.Go(func() error {
				if err := ctx.Err(); err != nil {
					return err
				}
				return ReadAt(r, data[at:min(at+requestBytes, len(data))], whole.Start+int64(at))
			})
		}
	}
	return f, group.Wait()
}

// ReadAt fills p. A reader may report the end of the file along with its last bytes.
func ReadAt(r io.ReaderAt, p []byte, at int64) error {
	if len(p) == 0 {
		return nil
	} else if n, err := r.ReadAt(p, at); n < len(p) {
		return cmp.Or(err, io.ErrUnexpectedEOF)
	}
	return nil
}

type fetched struct {
	io.ReaderAt
	ranges []Range
	data   [][]byte
}

func (f *fetched) ReadAt(p []byte, at int64) (int, error) {
	i, _ := slices.BinarySearchFunc(f.ranges, at, func(r Range, at int64) int { return cmp.Compare(r.End-1, at) })
	if i == len(f.ranges) || at < f.ranges[i].Start || at+int64(len(p)) > f.ranges[i].End {
		return f.ReaderAt.ReadAt(p, at)
	}
	return copy(p, f.data[i][at-f.ranges[i].Start:]), nil
}
