package hashtab

import (
	"encoding/binary"

	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
)

// cachedSlots is the size up to which a table and its keys stay in the second-level cache.
const cachedSlots = 1 << 16

// guess gives the block of keys from lo the ids in their home slots, and returns those for which that is wrong.
// It takes no branch, so the cache misses of many keys overlap.
func (t *Table) guess(ids []uint32, words [][]uint64, lo int, misses *[block]uint16) []uint16 {
	ids = ids[lo:min(lo+block, len(ids))]
	a, b := words[0][lo:][:len(ids)], words[t.width-1][lo:][:len(ids)]
	switch seed, shift := t.seed, t.shift&63; t.width {
	case 1:
		for i, word := range a {
			ids[i] = uint32(Mix(seed, word) >> shift)
		}
	case 2:
		for i, word := range a {
			ids[i] = uint32(Mix(Mix(seed, word), b[i]) >> shift)
		}
	default:
		for i := range ids {
			ids[i] = uint32(t.home(words, lo+i))
		}
	}
	if simd.LookUp(ids, t.slots, ids); len(t.slots) > cachedSlots {
		t.fetchKeys(ids)
	}
	switch t.width {
	case 1:
		return check1(ids, t.keys, a, misses)
	case 2:
		return check2(ids, mem.Cast[[2]uint64](t.keys), a, b, misses)
	}
	n := uint(0)
	for i := range ids {
		ids[i] &^= taken
		misses[n%block] = uint16(i)
		n += nonZero(t.differs(ids[i], words, lo+i))
	}
	return misses[:n]
}

// fetchKeys brings the keys of some slots into the cache.
func (t *Table) fetchKeys(slots []uint32) {
	var (
		places [block]uint32
		words  [block]uint64
	)
	for i, slot := range slots {
		places[i%block] = slot &^ taken * uint32(t.width)
	}
	simd.LookUp(words[:], t.keys, places[:len(slots)])
}

func nonZero(x uint64) uint { return uint((x | -x) >> 63) }

//go:noinline
func check1(ids []uint32, keys, a []uint64, misses *[block]uint16) []uint16 {
	ids, n := ids[:len(a)], uint(0)
	for i, word := range a {
		id := ids[i] &^ taken
		ids[i], misses[n%block] = id, uint16(i)
		n += nonZero(keys[id] ^ word)
	}
	return misses[:n]
}

//go:noinline
func check2(ids []uint32, keys [][2]uint64, a, b []uint64, misses *[block]uint16) []uint16 {
	ids, b, n := ids[:len(a)], b[:len(a)], uint(0)
	for i, word := range a {
		id := ids[i] &^ taken
		ids[i], misses[n%block] = id, uint16(i)
		n += nonZero((keys[id][0] ^ word) | (keys[id][1] ^ b[i]))
	}
	return misses[:n]
}

// known sets the codes of short texts that a small table has, and returns how many it did before the first other one.
// It is the one loop that most of a file's text goes through.
func known[O uint32 | int64](t *Table, codes []uint32, data []byte, starts, ends []O) int {
	slots, keys, seed, shift := t.slots, mem.Cast[[2]uint64](t.keys), t.seed, t.shift&63
	starts, ends = starts[:len(codes)], ends[:len(codes)]
	for i, start := range starts {
		n := uint64(ends[i] - start)
		if n > inline || int(start)+16 > len(data) {
			return i
		}
		text := (*[16]byte)(data[start : int(start)+16])
		a, b := binary.LittleEndian.Uint64(text[:8])&keepBytes[n][0], binary.LittleEndian.Uint64(text[8:])&keepBytes[n][1]|n<<56
		for at := Mix(Mix(seed, a), b) >> shift; ; at = (at + 1) & uint64(len(slots)-1) {
			id := slots[at] - taken
			if uint(id) >= uint(len(keys)) {
				return i
			}
			if codes[i] = id; (keys[id][0]^a)|(keys[id][1]^b) == 0 {
				break
			}
		}
	}
	return len(codes)
}
