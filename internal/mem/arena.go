package mem

import (
	"sync"
	"unsafe"
)

// Arena hands out scratch buffers that all end at the next Reset, so that one
// goroutine works in the same cached memory batch after batch. A nil Arena
// allocates from the heap, for results that must last.
type Arena struct {
	block []byte
	used  int // of block
	total int // since the last Reset, over all blocks
	offer []byte
}

const (
	firstBlock  = 64 << 10
	pooledBlock = 8 << 20 // larger blocks are left to the collector
	alignment   = 64
)

var arenas = sync.Pool{New: func() any { return new(Arena) }}

// NewArena returns an empty arena. Pass it to Free when done.
func NewArena() *Arena { return arenas.Get().(*Arena) }

// Free ends the arena's buffers and keeps its memory for another user.
func (a *Arena) Free() {
	if a != nil && max(a.total, len(a.block)) <= pooledBlock {
		a.Reset()
		arenas.Put(a)
	}
}

// Reset ends the arena's buffers.
func (a *Arena) Reset() {
	scribble(a.block[:a.used])
	if a.total > len(a.block) {
		a.block = Make[byte](a.total + a.total/4)
	}
	a.used, a.total, a.offer = 0, 0, nil
}

// Offer has the next buffer of just that size be place, so that a result is made where it is wanted. Nil withdraws it.
func (a *Arena) Offer(place []byte) { a.offer = place }

// Take returns n values with undefined contents. T must hold no pointers.
func Take[T any](a *Arena, n int) []T {
	if a == nil || n == 0 {
		return Make[T](n)
	}
	var zero T
	size := n * int(unsafe.Sizeof(zero))
	if place := a.offer; size == len(place) {
		a.offer = nil
		return Cast[T](place)
	}
	size = (size + alignment - 1) &^ (alignment - 1)
	if a.used+size > len(a.block) {
		a.block, a.used = Make[byte](max(size, firstBlock, a.total/2)), 0
	}
	start := unsafe.Pointer(&a.block[a.used])
	a.used += size
	a.total += size
	return unsafe.Slice((*T)(start), n)
}

// Zeros returns n zero values.
func Zeros[T any](a *Arena, n int) []T {
	s := Take[T](a, n)
	clear(s)
	return s
}
