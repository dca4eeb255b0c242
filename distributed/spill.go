package distributed

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/spill"
	"github.com/quolldf/quoll/internal/vec"
)

// spilled is a table on disk. It is in small blocks, so that a bucket can be read alone.
type spilled struct {
	spill.File
	blocks []spill.Block
}

func writeOut(ctx context.Context, dir string, t *column.Table) (*spilled, error) {
	const blockBytes = 256 << 10
	s, step := &spilled{File: spill.File{Dir: dir}}, par.Pieces(t.Len, wire.SizeOf(t).Bytes/blockBytes+1)
	for lo := 0; lo < t.Len; lo += step {
		block, err := s.Write(t.Slice(lo, min(lo+step, t.Len)))
		if err := cmp.Or(err, ctx.Err()); err != nil {
			s.Close()
			return nil, err
		}
		s.blocks = append(s.blocks, block)
	}
	return s, nil
}

func (s *spilled) read(ctx context.Context, lo, hi int) (*column.Table, error) {
	var tables []*column.Table
	for step, i := s.blocks[0].Len, lo/s.blocks[0].Len; i*step < hi; i++ {
		t, err := s.blocks[i].Read()
		if errors.Is(err, os.ErrClosed) {
			return nil, errAbsent
		} else if err != nil {
			return nil, err
		}
		tables = append(tables, t.Slice(max(lo-i*step, 0), min(hi-i*step, t.Len)))
	}
	return vec.Concat(ctx, s.blocks[0].Schema, tables)
}
