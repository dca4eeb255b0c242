package hashtab

import (
	"bytes"
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
)

// inline is the longest text that is its own key: two words, less a byte for the length.
const inline = 15

// Interner numbers distinct texts and builds their dictionary.
type Interner struct {
	table   *Table
	typ     dtype.Type
	data    []byte
	offsets []int64
	latest  *column.Dictionary
	// translations maps the codes of each dictionary family seen to ours.
	translations map[*column.Dictionary][]uint32
}

// NewInterner returns an empty interner for strings or binary values.
func NewInterner(t dtype.Type) *Interner {
	return &Interner{table: New(2), typ: t, offsets: make([]int64, 1, 16)}
}

// Reserve makes room for n texts at once.
func (in *Interner) Reserve(n int) { in.table.Reserve(n) }

// Len returns how many distinct texts there are.
func (in *Interner) Len() int { return len(in.offsets) - 1 }

// Size returns the bytes of all distinct texts.
func (in *Interner) Size() int { return len(in.data) }

// Dictionary returns the texts so far. Later growth leaves it unchanged.
func (in *Interner) Dictionary() *column.Dictionary {
	if in.Len() == 0 {
		Intern(in, make([]uint32, 1), nil, []int64{0}, []int64{0})
	}
	if in.latest == nil || in.latest.Values.Len != in.Len() {
		next := &column.Dictionary{Values: column.Column{Type: in.typ, Len: in.Len(), Data: in.data, Offsets: in.offsets}}
		if in.latest != nil {
			next.Origin = in.latest.Family()
		}
		in.latest = next
	}
	return in.latest
}

// keepBytes[n] masks the two words of an n-byte text.
var keepBytes = func() (masks [inline + 1][2]uint64) {
	for n := range masks {
		masks[n] = [2]uint64{1<<(8*min(n, 8)) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

// Intern sets codes[i] to the code of data[starts[i]:ends[i]].
func Intern[O uint32 | int64](in *Interner, codes []uint32, data []byte, starts, ends []O) {
	var a, b [block]uint64
	for lo := 0; lo < len(codes); lo += block {
		if len(in.table.slots) <= cachedSlots {
			lo += known(in.table, codes[lo:], data, starts[lo:], ends[lo:])
		}
		hi := min(lo+block, len(codes))
		codes, starts, ends := codes[lo:hi], starts[lo:hi], ends[lo:hi]
		hashed := textKeys(&a, &b, data, starts, ends, in.table.seed)
		in.table.Assign(codes, a[:len(codes)], b[:len(codes)])
		if !hashed && in.table.Len() == in.Len() {
			continue
		}
		for i, code := range codes {
			if int(code) == in.Len() {
				in.add(data[starts[i]:ends[i]])
			}
		}
		for i := 0; hashed && i < len(codes); i++ {
			// Two long texts may share a hash; the later one then tries the next key.
			for text := data[starts[i]:ends[i]]; len(text) > inline && !bytes.Equal(text, in.text(codes[i])); {
				a[i]++
				if in.table.Assign(codes[i:i+1], a[i:i+1], b[i:i+1]); int(codes[i]) == in.Len() {
					in.add(text)
				}
			}
		}
	}
}

// Lookup sets codes[i] to the code of row i of plain text c, or to Len if it has none. Goroutines may look up together.
func (in *Interner) Lookup(codes []uint32, c *column.Column) {
	var a, b [block]uint64
	for lo := 0; lo < len(codes); lo += block {
		hi := min(lo+block, len(codes))
		codes, starts, ends := codes[lo:hi], c.Offsets[lo:hi], c.Offsets[lo+1:hi+1]
		hashed := textKeys(&a, &b, c.Data, starts, ends, in.table.seed)
		in.table.Lookup(codes, a[:len(codes)], b[:len(codes)])
		for i := 0; hashed && i < len(codes); i++ {
			for text := c.Data[starts[i]:ends[i]]; len(text) > inline && int(codes[i]) < in.Len() && !bytes.Equal(text, in.text(codes[i])); {
				a[i]++
				in.table.Lookup(codes[i:i+1], a[i:i+1], b[i:i+1])
			}
		}
	}
}

// HashTexts sets hashes[i] to a hash of row i of plain text c, which is the same on every machine.
func HashTexts(hashes []uint64, c *column.Column, seed uint64) {
	var a, b [block]uint64
	for lo := 0; lo < len(hashes); lo += block {
		hi := min(lo+block, len(hashes))
		textKeys(&a, &b, c.Data, c.Offsets[lo:hi], c.Offsets[lo+1:], seed)
		for i := range hashes[lo:hi] {
			hashes[lo+i] = Mix(seed, a[i%block]) ^ b[i%block]
		}
	}
}

// textKeys makes a two-word key of each text, and reports whether any is a hash.
func textKeys[O uint32 | int64](a, b *[block]uint64, data []byte, starts, ends []O, seed uint64) (hashed bool) {
	ends = ends[:len(starts)]
	for i, start := range starts {
		n := uint64(ends[i] - start)
		if n > inline {
			a[i%block], b[i%block], hashed = xxh3.HashSeed(data[start:ends[i]], seed), n|0xFF<<56, true
			continue
		}
		var padded [16]byte
		text := &padded
		if rest := data[start:]; len(rest) >= 16 {
			text = (*[16]byte)(rest)
		} else {
			copy(padded[:], rest)
		}
		a[i%block] = binary.LittleEndian.Uint64(text[:8]) & keepBytes[n][0]
		b[i%block] = binary.LittleEndian.Uint64(text[8:])&keepBytes[n][1] | n<<56
	}
	return hashed
}

func (in *Interner) add(text []byte) {
	if len(in.data)+len(text) > cap(in.data) {
		in.data = append(mem.Make[byte](2 * (len(in.data) + len(text) + 32))[:0], in.data...)
	}
	if len(in.offsets) == cap(in.offsets) {
		in.offsets = append(mem.Make[int64](2 * len(in.offsets))[:0], in.offsets...)
	}
	in.data = append(in.data, text...)
	in.offsets = append(in.offsets, int64(len(in.data)))
}

func (in *Interner) text(code uint32) []byte { return in.data[in.offsets[code]:in.offsets[code+1]] }

// Translation returns our code for each code of d, adding the values that are new.
func (in *Interner) Translation(d *column.Dictionary) []uint32 {
	known := in.translations[d.Family()]
	if done := len(known); done < d.Values.Len {
		known = mem.Extend(known, d.Values.Len)
		Intern(in, known[done:], d.Values.Data, d.Values.Offsets[done:], d.Values.Offsets[done+1:])
		// A stream may bring a new dictionary with each batch; do not keep them all alive.
		if in.translations == nil || len(in.translations) >= 64 {
			in.translations = map[*column.Dictionary][]uint32{}
		}
		in.translations[d.Family()] = known
	}
	return known
}

// Encode returns text column c as codes into the interner's dictionary.
func (in *Interner) Encode(a *mem.Arena, c *column.Column) column.Column {
	codes := mem.Take[uint32](a, c.Len)
	if c.Dict == nil {
		Intern(in, codes, c.Data, c.Offsets, c.Offsets[1:])
	} else {
		ours := in.Translation(c.Dict)
		for i, code := range c.Codes() {
			codes[i] = ours[code]
		}
	}
	for i := range c.Valid.Zeros(c.Len) {
		codes[i] = 0
	}
	return column.OfCodes(codes, in.Dictionary(), c.Valid)
}

// Pays reports whether a dictionary is still worth building after this many present rows.
func (in *Interner) Pays(rows int) bool {
	const (
		sample = 8192
		many   = 1 << 19 // beyond this the table leaves the cache
	)
	distinct := in.Len()
	switch {
	case rows < sample:
		return true
	case distinct > many:
		return distinct <= rows/8
	}
	// Drawing from `many` values would by now have repeated about rows²/2many times.
	seen := min(rows, many/4)
	return rows-distinct >= seen*seen/(2*many)
}
