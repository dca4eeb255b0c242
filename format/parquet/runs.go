package parquet

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unsafe"

	"github.com/parquet-go/bitpack"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

var errShort = damaged("a page ends before its values do")

// runs reads the encoding of levels and dictionary codes, in which a run
// either repeats one number or packs groups of eight. parquet-go's decoder
// takes no count, so it expands whatever a damaged run claims.
type runs struct {
	data  []byte
	width int // in bits

	left   int    // of the current run
	packed []byte // nil while it repeats
	value  uint32

	buffer []uint32
	spare  []uint32 // the rest of a group that was unpacked whole
}

// start begins the next run.
func (r *runs) start() error {
	head, size := binary.Uvarint(r.data)
	if size <= 0 || head > math.MaxUint32 {
		return errShort
	}
	r.data, r.left, r.packed, r.value = r.data[size:], int(head>>1), nil, 0
	switch {
	case head&1 == 0:
		if size = (r.width + 7) / 8; size > len(r.data) {
			return errShort
		}
		r.value = binary.LittleEndian.Uint32(r.data[:4]) & (1<<(8*size) - 1)
	case r.width == 0:
		size, r.left = 0, 8*r.left
	default:
		size = min(r.left*r.width, len(r.data)) // some writers do not complete the last group
		r.packed, r.left = r.data[:size], 8*size/r.width
	}
	r.data = r.data[size:]
	return nil
}

// next returns n numbers, which last until the next call. The buffer must have room for n+16.
func (r *runs) next(n int) ([]uint32, error) {
	have := copy(r.buffer, r.spare)
	for have < n {
		if r.left == 0 {
			if have = r.shortRuns(have, n); have >= n {
				break
			}
			if err := r.start(); err != nil {
				return nil, err
			}
		}
		out := r.buffer[have : have+min(r.left, (n-have+7)&^7)]
		if r.packed != nil {
			unpack(mem.Cast[int32](out), r.packed, r.width)
			r.packed = r.packed[len(out)*r.width/8:]
		} else {
			value := r.value
			for i := range out {
				out[i] = value
			}
		}
		have, r.left = have+len(out), r.left-len(out)
	}
	r.spare = r.buffer[n:have]
	return r.buffer[:n], nil
}

// shortRuns takes repeats of a byte that are shorter than 16, with hardly a branch on their length. Some writers pack nothing.
func (r *runs) shortRuns(have, n int) int {
	data, buffer := r.data, r.buffer
	for r.width > 0 && r.width <= 8 && have < n && len(data) >= 2 && data[0]&0xE1 == 0 {
		two := uint64(data[1]) * (1<<32 + 1)
		room := (*[8]uint64)(unsafe.Pointer((*[16]uint32)(buffer[have:])))
		if room[0], room[1], room[2], room[3] = two, two, two, two; data[0] > 2*8 {
			room[4], room[5], room[6], room[7] = two, two, two, two
		}
		have, data = have+int(data[0]>>1), data[2:]
	}
	r.data = data
	return have
}

// unpack shows bitpack the page's padding, into which it reads.
func unpack[T int32 | int64](dst []T, packed []byte, width int) {
	bitpack.Unpack(dst, packed[:cap(packed)], uint(width))
}

// decodeBits reads n one-bit numbers from runs.
func decodeBits(a *mem.Arena, data []byte, n int) (column.Bitmap, error) {
	out := vec.NoBits(a, n+64)
	r := runs{data: data, width: 1}
	for at := 0; at < n; {
		if err := r.start(); err != nil {
			return nil, err
		}
		if r.value > 1 {
			return nil, damaged("%d in place of a bit", r.value)
		}
		count := min(r.left, n-at)
		for done := 0; done < count; done += 64 {
			word := -uint64(r.value)
			if r.packed != nil {
				word = binary.LittleEndian.Uint64(r.packed[done/8:][:8])
			}
			if count-done < 64 {
				word &= 1<<(count-done) - 1
			}
			w, shift := (at+done)>>6, uint(at)&63
			out[w] |= word << shift
			out[w+1] |= word >> (64 - shift)
		}
		at += count
	}
	return out[:column.Words(n)], nil
}

// copyBits reads n bits that are packed without runs.
func copyBits(a *mem.Arena, data []byte, n int) (column.Bitmap, error) {
	if 8*len(data) < n {
		return nil, errShort
	}
	out := vec.NewBitmap(a, n)
	copy(mem.Cast[byte](out), data)
	return out.Trim(n), nil
}

// cutSized splits off the bytes that a leading length counts.
func cutSized(data []byte) (sized, rest []byte, err error) {
	if len(data) < 4 || int64(binary.LittleEndian.Uint32(data)) > int64(len(data)-4) {
		return nil, nil, errShort
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:], nil
}

// spreadBits deals the bits of dense to the positions that are set in valid.
func spreadBits(a *mem.Arena, dense, valid column.Bitmap) column.Bitmap {
	out, used := mem.Zeros[uint64](a, len(valid)), 0
	for w, present := range valid {
		if present == 0 {
			continue
		}
		word := dense[used>>6] >> (used & 63)
		if used>>6+1 < len(dense) {
			word |= dense[used>>6+1] << (64 - used&63)
		}
		for gaps := ^present; gaps != 0; gaps &= gaps - 1 {
			word += word & -(gaps & -gaps) // moves up the bits from the gap on
		}
		out[w], used = word, used+bits.OnesCount64(present)
	}
	return out
}
