package radix

import (
	"math/bits"

	"github.com/quolldf/quoll/internal/mem"
)

const (
	// cachedRows is the most rows that one goroutine sorts in one go.
	cachedRows = 1 << 17
	// sharedRows is the fewest rows that repay a goroutine.
	sharedRows = 1 << 14
	// digitBits keeps one pass's buckets within the first-level cache.
	digitBits = 11
	// fewItems is where insertion sort takes over.
	fewItems = 24
)

type scratch struct {
	spare  []uint64
	counts []uint32 // a stack of histograms, one for each level of recursion
}

func newScratch(a *mem.Arena, rows int) *scratch {
	return &scratch{mem.Take[uint64](a, rows), mem.Take[uint32](a, min(64/digitBits<<digitBits+1<<digitBits, 32*rows))}
}

// sortItems sorts items that tie from bit top up. Those that tie from bit low up must be in order already.
func sortItems(items, spare []uint64, counts []uint32, low, top uint) {
	if top <= low {
		return
	}
	if len(items) > fewItems {
		width := min(top-low, digitBits, uint(bits.Len(uint(len(items)))))
		shift := top - width
		ends, spare := counts[:1<<width], spare[:len(items)]
		clear(ends)
		countDigits(ends, items, shift)
		largest, sum := uint32(0), uint32(0)
		for digit, n := range ends {
			ends[digit], sum, largest = sum, sum+n, max(largest, n)
		}
		if int(largest) < len(items) {
			scatterDigits(spare, ends, items, shift)
			copy(items, spare)
		} else {
			sortItems(items, spare, counts, low, shift)
			return
		}
		if shift == low {
			return
		}
		for start, digit := uint32(0), 0; largest > fewItems && digit < len(ends); start, digit = ends[digit], digit+1 {
			if ends[digit]-start > fewItems {
				sortItems(items[start:ends[digit]], spare, counts[len(ends):], low, shift)
			}
		}
	}
	insertionSort(items)
}

func countDigits(counts []uint32, items []uint64, shift uint) {
	mask := uint64(len(counts) - 1)
	for _, item := range items {
		counts[item>>(shift&63)&mask]++
	}
}

func scatterDigits(dst []uint64, next []uint32, items []uint64, shift uint) {
	mask := uint64(len(next) - 1)
	for _, item := range items {
		at := &next[item>>(shift&63)&mask]
		dst[*at] = item
		*at++
	}
}

func insertionSort(items []uint64) {
	for i := 1; i < len(items); i++ {
		item, j := items[i], i
		for ; j > 0 && items[j-1] > item; j-- {
			items[j] = items[j-1]
		}
		items[j] = item
	}
}
