package parquet

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/quolldf/quoll/internal/simd"
)

// codecs holds one goroutine's decompressors. Those of parquet-go grow their
// output without limit, and its LZ4 does so forever on damaged input.
type codecs struct {
	zstd   *zstd.Decoder
	gzip   *gzip.Reader
	brotli *brotli.Reader
}

var errSize = errors.New("it has another size than its header says")

// decompress fills dst exactly.
func (c *codecs) decompress(ctx context.Context, codec format.CompressionCodec, dst, src []byte) (err error) {
	n := len(dst)
	switch codec {
	case format.Snappy:
		if block, ok := snappyBlock(dst, src); !ok {
			err = errSize
		} else if !block.Finish(nil) {
			_, err = snappy.Decode(dst, src)
		}
	case format.Zstd:
		if c.zstd == nil {
			if c.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true)); err != nil {
				return err
			}
		}
		var out []byte
		out, err = c.zstd.DecodeAll(src, dst[:0])
		n = len(out)
		copy(dst, out) // free unless the decoder has moved its output
	case format.Gzip:
		if c.gzip == nil {
			c.gzip = new(gzip.Reader)
		}
		err = drain(ctx, dst, src, c.gzip)
	case format.Brotli:
		if c.brotli == nil {
			c.brotli = new(brotli.Reader)
		}
		err = drain(ctx, dst, src, c.brotli)
	case format.Lz4, format.Lz4Raw:
		if codec == format.Lz4Raw || !hadoopLZ4(dst, src) {
			n, err = lz4.UncompressBlock(src, dst)
		}
	default:
		return fmt.Errorf("compression %d (%s) is not supported", codec, codec)
	}
	if err == nil && n != len(dst) {
		err = errSize
	}
	if err != nil {
		return damaged("a %s page: %w", codec, err)
	}
	return ctx.Err()
}

// snappyBlock reports whether src claims to fill dst.
func snappyBlock(dst, src []byte) (simd.Snappy, bool) {
	claimed, size := binary.Uvarint(src)
	return simd.Snappy{Dst: dst, Src: src[max(size, 0):]}, size > 0 && claimed == uint64(len(dst))
}

type stream interface {
	io.Reader
	Reset(io.Reader) error
}

// drain stops early, without an error, if the context ends.
func drain(ctx context.Context, dst, src []byte, s stream) error {
	if err := s.Reset(bytes.NewReader(src)); err != nil {
		return err
	}
	for piece := range slices.Chunk(dst, 1<<20) {
		if _, err := io.ReadFull(s, piece); err != nil || ctx.Err() != nil {
			return err
		}
	}
	// Reaching the end verifies the stream's own checksum.
	if n, err := io.Copy(io.Discard, io.LimitReader(s, 1)); n == 0 {
		return err
	}
	return errSize
}

// hadoopLZ4 reports whether src was blocks that each start with their two sizes.
// Writers disagree on whether the older LZ4 codec means that or one bare block.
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
