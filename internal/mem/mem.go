// Package mem allocates buffers of pointer-free values without zeroing them,
// since clearing and faulting in fresh memory costs as much as most kernels.
package mem

import (
	"strings"
	"unsafe"

	"github.com/quolldf/quoll/internal/checked"
)

// hugeBytes is the size from which a buffer is worth backing with huge pages.
const hugeBytes = 4 << 20

// Make returns n values with undefined contents. T must hold no pointers.
func Make[T any](n int) []T {
	var zero T
	size := n * int(unsafe.Sizeof(zero))
	if size <= 256 {
		return make([]T, n)
	}
	// strings.Builder is the standard library's one public way to unzeroed memory.
	var b strings.Builder
	b.Grow(size)
	b.WriteByte(0)
	raw := unsafe.Slice(unsafe.StringData(b.String()), size)
	if size >= hugeBytes {
		adviseHuge(raw)
	}
	scribble(raw)
	return Cast[T](raw)
}

// Clone returns a copy of s, or nil if s is nil.
func Clone[S ~[]T, T any](s S) S {
	if s == nil {
		return nil
	}
	out := Make[T](len(s))
	copy(out, s)
	return out
}

// Extend returns s lengthened to n with zeros.
func Extend[T any](s []T, n int) []T {
	if n <= len(s) {
		return s
	}
	if n > cap(s) {
		s = append(Make[T](max(n, 2*cap(s)))[:0], s...)
	}
	clear(s[len(s):n])
	return s[:n]
}

// Iota fills s with the numbers from first, and returns it.
func Iota[T int | int64 | uint32](s []T, first T) []T {
	for i := range s {
		s[i] = first + T(i)
	}
	return s
}

// Cast views the memory of s as values of another type.
func Cast[To, From any](s []From) []To {
	var (
		to   To
		from From
	)
	n := len(s) * int(unsafe.Sizeof(from)) / int(unsafe.Sizeof(to))
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), n)
}

// String views b as a string, which must not outlive a change to b.
func String(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// scribble makes reads of undefined memory show in checked builds.
func scribble(b []byte) {
	if !checked.Enabled || len(b) == 0 {
		return
	}
	b[0] = 0xA5
	for done := 1; done < len(b); done *= 2 {
		copy(b[done:], b[:done])
	}
}
