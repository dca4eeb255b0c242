package parquet

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/parquet-go/parquet-go/format"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// values are the present values of a page in their physical type. Those of one
// size follow each other in data; byte arrays are cut from it by starts and ends.
type values struct {
	data         []byte
	starts, ends []uint32
}

// take removes the first n values and returns them.
func (v *values) take(n, size int) values {
	if v.starts == nil {
		first := values{data: v.data[:n*size]}
		v.data = v.data[n*size:]
		return first
	}
	first := values{v.data, v.starts[:n], v.ends[:n]}
	v.starts, v.ends = v.starts[n:], v.ends[n:]
	return first
}

func (v values) text(a *mem.Arena, t dtype.Type) column.Column {
	data, offsets := vec.JoinText(a, v.data, v.starts, v.ends)
	return column.Column{Type: t, Len: len(v.starts), Data: data, Offsets: offsets}
}

// evenly returns data as byte arrays of one size.
func evenly(a *mem.Arena, data []byte, size int) values {
	cuts := mem.Take[uint32](a, len(data)/size+1)
	for i := range cuts {
		cuts[i] = uint32(i * size)
	}
	return values{data, cuts[:len(cuts)-1], cuts[1:]}
}

// decodeValues reads n values of any type but boolean, in any encoding but the dictionary's.
func (l *leaf) decodeValues(a *mem.Arena, e format.Encoding, data []byte, n int) (v values, err error) {
	switch {
	case n == 0:
	case e == format.Plain && l.size == 0:
		return splitPlain(a, data, n)
	case e == format.DeltaLengthByteArray && l.size == 0:
		return splitByLengths(a, data, n)
	case e == format.DeltaByteArray && (l.size == 0 || l.physical == format.FixedLenByteArray):
		if v, err = joinPrefixes(a, data, n); err == nil && l.size > 0 {
			if v = (values{data: v.data}); len(v.data) != n*l.size {
				return v, errShort
			}
		}
	case e == format.DeltaBinaryPacked && l.physical == format.Int32:
		numbers, _, err := decodeDeltas[int32](a, data, n)
		return values{data: mem.Cast[byte](numbers)}, err
	case e == format.DeltaBinaryPacked && l.physical == format.Int64:
		numbers, _, err := decodeDeltas[int64](a, data, n)
		return values{data: mem.Cast[byte](numbers)}, err
	case l.size == 0 || e != format.Plain && e != format.ByteStreamSplit:
		return v, unsupportedEncoding(e, l.physical)
	case len(data) < n*l.size || e == format.ByteStreamSplit && len(data) != n*l.size:
		return v, errShort
	case e == format.Plain:
		v.data = data[:n*l.size]
	default:
		v.data = interleave(a, data, n, l.size)
	}
	switch {
	case err != nil:
	case l.uuid:
		v = spellUUIDs(a, v.data)
	case l.size > 0 && l.typ.IsText():
		v = evenly(a, v.data, l.size)
	}
	return v, err
}

func unsupportedEncoding(e format.Encoding, t format.Type) error {
	return fmt.Errorf("encoding %d (%s) of %s values is not supported", e, e, t)
}

func splitPlain(a *mem.Arena, data []byte, n int) (values, error) {
	if n > len(data)/4 {
		return values{}, errShort
	}
	starts, ends := mem.Take[uint32](a, n), mem.Take[uint32](a, n)
	// While the first length repeats, the next position does not wait for a load.
	i, at, first := 0, 0, binary.LittleEndian.Uint32(data)
	for step := 4 + int(first); i < n && at+4 <= len(data) && binary.LittleEndian.Uint32(data[at:]) == first; i, at = i+1, at+step {
		starts[i], ends[i] = uint32(at+4), uint32(at+step)
	}
	for ; i < n; i++ {
		if at+4 > len(data) {
			return values{}, errShort
		}
		starts[i] = uint32(at + 4)
		at += 4 + int(binary.LittleEndian.Uint32(data[at:at+4]))
		ends[i] = uint32(at)
	}
	if at > len(data) {
		return values{}, errShort
	}
	return values{data, starts, ends}, nil
}

func splitByLengths(a *mem.Arena, data []byte, n int) (values, error) {
	lengths, data, err := decodeDeltas[int32](a, data, n)
	if err != nil {
		return values{}, err
	}
	cuts, at := mem.Take[uint32](a, n+1), 0
	cuts[0] = 0
	for i, length := range lengths {
		if at += int(length); length < 0 || at > len(data) {
			return values{}, errShort
		}
		cuts[i+1] = uint32(at)
	}
	return values{data, cuts[:n], cuts[1:]}, nil
}

// joinPrefixes reads byte arrays that each begin with a part of the one before.
func joinPrefixes(a *mem.Arena, data []byte, n int) (values, error) {
	shared, data, err := decodeDeltas[int32](a, data, n)
	if err != nil {
		return values{}, err
	}
	rest, err := splitByLengths(a, data, n)
	if err != nil {
		return values{}, err
	}
	cuts, size, length := mem.Take[uint32](a, n+1), 0, 0
	cuts[0] = 0
	for i, prefix := range shared {
		if prefix < 0 || int(prefix) > length {
			return values{}, damaged("a value shares %d bytes with one of %d", prefix, length)
		}
		length = int(prefix) + int(rest.ends[i]-rest.starts[i])
		if size += length; size > math.MaxInt32 {
			return values{}, fmt.Errorf("a page holds more than %d bytes of text", math.MaxInt32)
		}
		cuts[i+1] = uint32(size)
	}
	out, previous := mem.Take[byte](a, size)[:0], 0
	for i, prefix := range shared {
		out = append(append(out, out[previous:previous+int(prefix)]...), rest.data[rest.starts[i]:rest.ends[i]]...)
		previous = int(cuts[i])
	}
	return values{out, cuts[:n], cuts[1:]}, nil
}

// decodeDeltas reads n > 0 numbers that are stored as packed differences, and returns the bytes after them.
func decodeDeltas[T int32 | int64](a *mem.Arena, data []byte, n int) (out []T, rest []byte, err error) {
	varint := func() uint64 {
		v, size := binary.Uvarint(data)
		if size <= 0 {
			err = errShort
			return 0
		}
		data = data[size:]
		return v
	}
	zigzag := func(v uint64) T { return T(v>>1 ^ -(v & 1)) }
	blockSize, minis, count, last := varint(), varint(), varint(), zigzag(varint())
	if err != nil || count != uint64(n) || blockSize > math.MaxInt32 || minis == 0 || minis > blockSize || blockSize%(8*minis) != 0 {
		return nil, nil, damaged("a bad header of differences")
	}
	out, miniSize := mem.Take[T](a, n), int(blockSize/minis)
	out[0] = last
	bits := 8 * len(mem.Cast[byte](out[:1]))
	for left := out[1:]; len(left) > 0; {
		least := zigzag(varint())
		if err != nil || int(minis) > len(data) {
			return nil, nil, errShort
		}
		widths := data[:minis]
		for data = data[minis:]; len(left) > 0 && len(widths) > 0; widths = widths[1:] {
			mini, width := left[:min(miniSize, len(left))], int(widths[0])
			switch {
			case width > bits || len(mini)*width > 8*len(data):
				return nil, nil, errShort
			case width == 0:
				clear(mini)
			default:
				unpack(mini, data, width)
			}
			for i, delta := range mini {
				last += delta + least
				mini[i] = last
			}
			left, data = left[len(mini):], data[min(miniSize*width/8, len(data)):]
		}
	}
	return out, data, nil
}

// interleave reads n values that are stored as all their first bytes, then all their second, and so on.
func interleave(a *mem.Arena, data []byte, n, size int) []byte {
	out, b := mem.Take[byte](a, n*size), 0
	for ; b+4 <= size; b += 4 {
		s0, s1, s2, s3 := data[b*n:][:n], data[(b+1)*n:][:n], data[(b+2)*n:][:n], data[(b+3)*n:][:n]
		for i := range s0 {
			binary.LittleEndian.PutUint32(out[i*size+b:], uint32(s0[i])|uint32(s1[i])<<8|uint32(s2[i])<<16|uint32(s3[i])<<24)
		}
	}
	for ; b < size; b++ {
		for i, v := range data[b*n:][:n] {
			out[i*size+b] = v
		}
	}
	return out
}
