package codec

import (
	"bytes"
	"cmp"
	"errors"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/quolldf/quoll/internal/mem"
)

// compressors are what one goroutine reuses.
type compressors struct {
	zstd *zstd.Encoder
	gzip *gzip.Writer
}

var idleCompressors = sync.Pool{New: func() any { return new(compressors) }}

// Compress returns src packed, in the arena's memory or its own. It knows the codecs that Parquet recommends.
func (c Codec) Compress(a *mem.Arena, src []byte) (_ []byte, err error) {
	if c == None {
		return src, nil
	}
	p := idleCompressors.Get().(*compressors)
	defer idleCompressors.Put(p)
	dst := mem.Take[byte](a, len(src)+len(src)/6+64)
	switch c {
	case Snappy:
		return s2.EncodeSnappy(dst, src), nil
	case LZ4:
		n, err := lz4.CompressBlock(src, dst, nil)
		return dst[:n], err
	case Zstd:
		if p.zstd == nil {
			p.zstd, err = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false), zstd.WithZeroFrames(true))
			if err != nil {
				return nil, err
			}
		}
		return p.zstd.EncodeAll(src, dst[:0]), nil
	case Gzip:
		out := bytes.NewBuffer(dst[:0])
		if p.gzip == nil {
			p.gzip = gzip.NewWriter(nil)
		}
		p.gzip.Reset(out)
		_, err = p.gzip.Write(src)
		err = cmp.Or(err, p.gzip.Close())
		return out.Bytes(), err
	}
	return nil, errors.ErrUnsupported
}
