package parquet

import (
	"context"
	"io"

	"github.com/parquet-go/parquet-go/format"

	"github.com/quolldf/quoll/format/internal/codec"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
)

// scout runs one Snappy page ahead of a decoder, since two pages decompress together in little more than the time of one.
// It gives up at any fault, which the decoder then finds and explains.
type scout struct {
	r     io.ReaderAt
	spans []span
	// The decoder has reached one span. The scout looks for its next page in another, from a position in the file.
	reached, span int
	from          int64

	pages [2]scoutedPage
	turn  int
}

type scoutedPage struct {
	pageReader
	loaded       bool
	span         int
	body         int64 // its position in the file
	levels, full []byte
	block        simd.Snappy
}

// scouted reports whether the span's pages are large enough to repay reading their headers twice.
func (s span) scouted() bool {
	const leastBytes = 16 << 10
	return s.hasPages() && s.Codec == format.Snappy && !s.file.Remote && s.to-s.from >= leastBytes
}

func (s *scout) start(r io.ReaderAt, spans []span) {
	s.r, s.spans, s.span, s.from = r, spans, 0, 0
	for i := range s.pages {
		s.pages[i].loaded = false
		s.pages[i].reset(nil, nil, 0, 0)
	}
}

// take returns what [pageReader.body] would for the body at a position of the span that has been reached, if it has that.
func (s *scout) take(ctx context.Context, body int64) (levels, data []byte, ok bool) {
	if s == nil {
		return nil, nil, false
	}
	p := &s.pages[s.turn]
	for !p.loaded || p.span < s.reached || p.span == s.reached && p.body < body {
		if !s.load(ctx, p) {
			return nil, nil, false
		}
	}
	if p.span != s.reached || p.body != body {
		return nil, nil, false
	}
	var beside *simd.Snappy
	if s.turn = 1 - s.turn; s.load(ctx, &s.pages[s.turn]) {
		beside = &s.pages[s.turn].block
	}
	return p.levels, p.block.Dst, p.block.Finish(beside)
}

// load reads the next compressed page, and reports whether there is one.
func (s *scout) load(ctx context.Context, p *scoutedPage) bool {
	for p.loaded = false; !p.loaded && s.span < len(s.spans); {
		in := s.spans[s.span]
		if s.from = max(s.from, in.from); !in.scouted() || s.from >= in.to {
			s.span, s.from = s.span+1, 0
			continue
		}
		if p.reset(s.r, in.chunk, s.from, s.from); p.read(ctx, in.n) != nil {
			s.spans = nil
		}
		p.span, s.from = s.span, p.at
	}
	return p.loaded
}

func (p *scoutedPage) read(ctx context.Context, maxRows int) error {
	if err := p.next(ctx, maxRows); err != nil {
		return err
	}
	if p.body = p.at; p.header.Size > p.header.FullSize-p.header.FullSize/16 { // it is mostly long literals, which gain nothing
		p.skip()
		return nil
	}
	levels, data, size, err := p.stored()
	if err != nil || size < 0 {
		return err
	}
	if size+padding > len(p.full) {
		p.full = mem.Make[byte](size + size/4 + padding)
	}
	p.levels = levels
	p.block, p.loaded = codec.SnappyBlock(p.full[:size], data)
	return nil
}
