package simd

import (
	"math/bits"
	"unsafe"
)

const (
	// lookAhead is how many codes early the assembly asks memory for an entry.
	lookAhead = 128
	// cachedBytes is the largest table for which that costs more than it saves.
	cachedBytes = 512 << 10
)

// LookUp sets dst[i] to table[codes[i]], and reports whether all codes lie within the table.
func LookUp[T any](dst, table []T, codes []uint32) bool {
	var zero T
	size := int(unsafe.Sizeof(zero))
	dst, done := dst[:len(codes)], 0
	if hasAVX2 && (size == 4 || size == 8) && len(codes) >= 8 && len(table) > 0 {
		done = len(codes) &^ 7
		unasked := done
		if len(table)*size > cachedBytes {
			unasked = lookAhead
		}
		switch {
		case uint(largest(&codes[0], done)) >= uint(len(table)):
			return false
		case size == 4:
			lookUp32(unsafe.Pointer(&dst[0]), unsafe.Pointer(&table[0]), &codes[0], done, unasked)
		default:
			lookUp64(unsafe.Pointer(&dst[0]), unsafe.Pointer(&table[0]), &codes[0], done, unasked)
		}
	}
	return lookUpGo(dst[done:], table, codes[done:])
}

//go:noinline
func lookUpGo[T any](dst, table []T, codes []uint32) bool {
	dst = dst[:len(codes)]
	for i, code := range codes {
		if uint(code) >= uint(len(table)) {
			return false
		}
		dst[i] = table[code]
	}
	return true
}

// Digits sets dst[i] to words[i] less base, or to last if that is less.
func Digits(dst []uint32, words []uint64, base uint64, last uint32) {
	dst, done := dst[:len(words)], 0
	if hasAVX2 && len(words) >= 8 {
		done = len(words) &^ 7
		clampWords(&dst[0], &words[0], done, base, last)
	}
	for i := done; i < len(words); i++ {
		dst[i] = uint32(Clamp(words[i]-base, uint64(last)))
	}
}

// Clamp is min without a branch, which the compiler would keep where the result is an address.
func Clamp(x, limit uint64) uint64 {
	over, borrow := bits.Sub64(x, limit, 0)
	return limit + over&-borrow
}

// A span is where a text starts, and in its low bits how long it is.
const (
	lengthBits = 24
	longest    = 1<<lengthBits - 1
)

// Spans describes the texts from starts to ends, and returns their size. It reports whether they all fit in a span.
func Spans[O uint32 | int64](spans []int64, starts, ends []O) (size int64, fit bool) {
	var lengths, places int64
	starts, ends = starts[:len(spans)], ends[:len(spans)]
	for i := range spans {
		start, length := int64(starts[i]), int64(ends[i]-starts[i])
		spans[i], size, lengths, places = start<<lengthBits|length, size+length, lengths|length, places|start
	}
	return size, lengths <= longest && places < 1<<(63-lengthBits)
}

// CopySpans lays texts of data end to end in out, from at, and turns each span into the end of its text there.
// It may write anything to the rest of out.
func CopySpans(out []byte, at int64, data []byte, spans []int64) {
	const short, long, few = 32, 64, 512
	if len(data) <= few { // so that no text of a small dictionary is near the end
		var padded [few + long]byte
		copy(padded[:], data)
		data = padded[:]
	}
	if !hasAVX2 {
		copySpansGo(out, at, data, spans)
		return
	}
	stride := short // most texts should take one, since their lengths cannot be predicted
	if len(out)-int(at) > 20*len(spans) {
		stride = long
	}
	for len(spans) > 0 {
		left, end := copySpans(out, at, data, spans, stride)
		if spans = spans[len(spans)-left:]; left > 0 {
			at, spans = copySpansGo(out, end, data, spans[:1]), spans[1:]
		}
	}
}

func copySpansGo(out []byte, at int64, data []byte, spans []int64) (end int64) {
	const stride = 16 // short texts move as one vector where there is room to overshoot
	for i, span := range spans {
		from, length := span>>lengthBits, span&longest
		if length <= stride && at+stride <= int64(len(out)) && from+stride <= int64(len(data)) {
			*(*[stride]byte)(out[at:]) = [stride]byte(data[from:])
		} else {
			copy(out[at:], data[from:from+length])
		}
		at += length
		spans[i] = at
	}
	return at
}
