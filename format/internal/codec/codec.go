// Package codec packs and unpacks the pages of Parquet files and the buffers of Arrow files, whose sizes are known.
// The codecs of parquet-go and arrow-go grow their output without limit on damaged input.
package codec

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/quolldf/quoll/internal/simd"
)

// Codec is a way to compress.
type Codec uint8

// The codecs. Writers disagree on whether HadoopLZ4 means blocks that each start with their two sizes, or one bare block.
const (
	None Codec = iota
	Snappy
	Zstd
	Gzip
	Brotli
	LZ4
	HadoopLZ4
	LZ4Frame
)

// MostFrom returns the most bytes that some can decompress to.
func (c Codec) MostFrom(packed int) int64 {
	if c == Brotli {
		return math.MaxInt64
	}
	return int64(packed) * [...]int64{None: 1, Snappy: 22, Zstd: 1 << 15, Gzip: 1032, LZ4: 255, HadoopLZ4: 255, LZ4Frame: 255}[c]
}

// decompressors are what one goroutine reuses.
type decompressors struct {
	zstd   *zstd.Decoder
	gzip   gzip.Reader
	brotli brotli.Reader
	lz4    *lz4.Reader
}

var idle = sync.Pool{New: func() any { return &decompressors{lz4: lz4.NewReader(nil)} }}

var errSize = errors.New("it has another size than its header says")

// Decompress fills dst exactly. If the context ends it may stop early, without an error.
func (c Codec) Decompress(ctx context.Context, dst, src []byte) (err error) {
	d, n := idle.Get().(*decompressors), len(dst)
	defer idle.Put(d)
	switch c {
	case None:
		n = copy(dst, src)
	case Snappy:
		if block, ok := SnappyBlock(dst, src); !ok {
			err = errSize
		} else if !block.Finish(nil) {
			_, err = snappy.Decode(dst, src)
		}
	case Zstd:
		if d.zstd == nil {
			if d.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true)); err != nil {
				return err
			}
		}
		var out []byte
		out, err = d.zstd.DecodeAll(src, dst[:0])
		n = len(out)
		copy(dst, out) // free unless the decoder has moved its output
	case Gzip:
		if err = d.gzip.Reset(bytes.NewReader(src)); err == nil {
			err = drain(ctx, dst, &d.gzip)
		}
	case Brotli:
		if err = d.brotli.Reset(bytes.NewReader(src)); err == nil {
			err = drain(ctx, dst, &d.brotli)
		}
	case LZ4Frame:
		d.lz4.Reset(bytes.NewReader(src))
		err = drain(ctx, dst, d.lz4)
	case LZ4, HadoopLZ4:
		if c == LZ4 || !hadoopLZ4(dst, src) {
			n, err = lz4.UncompressBlock(src, dst)
		}
	}
	if err == nil && n != len(dst) {
		return errSize
	}
	return err
}

// SnappyBlock reports whether src claims to fill dst.
func SnappyBlock(dst, src []byte) (simd.Snappy, bool) {
	claimed, size := binary.Uvarint(src)
	return simd.Snappy{Dst: dst, Src: src[max(size, 0):]}, size > 0 && claimed == uint64(len(dst))
}

func drain(ctx context.Context, dst []byte, r io.Reader) error {
	for piece := range slices.Chunk(dst, 4<<20) {
		if _, err := io.ReadFull(r, piece); err != nil || ctx.Err() != nil {
			return err
		}
	}
	// Reaching the end verifies the stream's own checksum.
	if n, err := io.Copy(io.Discard, io.LimitReader(r, 1)); n == 0 {
		return err
	}
	return errSize
}

// hadoopLZ4 reports whether src was blocks that each start with their two sizes.
func hadoopLZ4(dst, src []byte) bool {
	for len(src) >= 8 {
		full, size := int64(binary.BigEndian.Uint32(src)), int64(binary.BigEndian.Uint32(src[4:]))
		if src = src[8:]; full > int64(len(dst)) || size > int64(len(src)) {
			return false
		}
		if n, err := lz4.UncompressBlock(src[:size], dst[:full]); err != nil || int64(n) != full {
			return false
		}
		dst, src = dst[full:], src[size:]
	}
	return len(src) == 0 && len(dst) == 0
}
