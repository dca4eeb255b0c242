package distributed

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"google.golang.org/protobuf/encoding/protodelim"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/storage"
)

// spilled is a table in a private file without a name. It is in chunks, so that a bucket can be read alone.
type spilled struct {
	file    *os.File
	schema  *dtype.Schema
	step    int     // rows of a chunk
	offsets []int64 // where each starts, and the last ends
}

type messageWriter struct{ io.Writer }

func (w messageWriter) Send(data *flight.FlightData) error {
	_, err := protodelim.MarshalTo(w, data)
	return err
}

type messageReader struct{ *bufio.Reader }

func (r messageReader) Recv() (*flight.FlightData, error) {
	data := new(flight.FlightData)
	return data, protodelim.UnmarshalOptions{MaxSize: -1}.UnmarshalFrom(r, data)
}

func spill(ctx context.Context, t *column.Table) (*spilled, error) {
	const chunkBytes = 512 << 10
	file, err := storage.Temporary()
	if err != nil {
		return nil, fmt.Errorf("partitions are over the memory limit, and cannot go to disk: %w", err)
	}
	s := &spilled{file, t.Schema, par.Pieces(t.Len, wire.SizeOf(t).Bytes/chunkBytes+1), []int64{0}}
	for lo := 0; lo < t.Len; lo += s.step {
		sent := wire.Send(messageWriter{file}, wire.Key{}, t.Slice(lo, min(lo+s.step, t.Len)))
		end, err := file.Seek(0, io.SeekCurrent)
		if err := errors.Join(sent, err, ctx.Err()); err != nil {
			s.close()
			return nil, fmt.Errorf("partitions are over the memory limit, and cannot go to disk: %w", err)
		}
		s.offsets = append(s.offsets, end)
	}
	return s, nil
}

func (s *spilled) read(ctx context.Context, lo, hi int) (*column.Table, error) {
	columns, err := vec.NewAssemblers(s.schema.Fields, hi-lo)
	for chunk := lo / s.step; err == nil && chunk*s.step < hi; chunk++ {
		var t *column.Table
		bytes := io.NewSectionReader(s.file, s.offsets[chunk], s.offsets[chunk+1]-s.offsets[chunk])
		if _, t, err = wire.Receive(ctx, messageReader{bufio.NewReader(bytes)}); err == nil {
			start := chunk * s.step
			place(columns, max(start-lo, 0), t.Slice(max(lo-start, 0), min(hi-start, t.Len)))
		}
	}
	if errors.Is(err, os.ErrClosed) {
		return nil, errAbsent
	} else if err != nil {
		return nil, err
	}
	return vec.Finish(ctx, s.schema, columns, hi-lo)
}

func (s *spilled) close() { _ = s.file.Close() } // it has no name, and its bytes are not wanted
