package radix

import (
	"encoding/binary"
	"math/bits"
)

// textStep is how many bytes of text one word holds; the last byte says how many are left.
const textStep = 7

// manyTexts is the fewest rows that repay a closer look at their words.
const manyTexts = 1 << 10

func (k *Key) loadText(words []uint64, rows []uint32, offset int) {
	data, offsets, turn := k.Text.Data, k.Text.Offsets, k.turn()
	for i, row := range rows {
		start := offsets[row] + int64(offset)
		left := uint64(offsets[row+1] - start)
		var word uint64
		if rest := data[start:]; len(rest) >= 8 {
			word = binary.BigEndian.Uint64(rest)
		} else {
			var padded [8]byte
			copy(padded[:], rest)
			word = binary.BigEndian.Uint64(padded[:])
		}
		word &^= ^uint64(0) >> (8 * min(left, textStep) & 63)
		words[i] = (word | min(left, textStep+1)) ^ turn
	}
}

func (k *Key) turn() uint64 {
	if k.Descending {
		return ^uint64(0)
	}
	return 0
}

// sharedBytes returns how many bytes all texts start with whose words lie from lo to hi, which differ.
func (k *Key) sharedBytes(lo, hi uint64) int {
	n := bits.LeadingZeros64(lo^hi) / 8
	if byte((lo^k.turn())>>(64-8*n)) == 0 { // perhaps only padding
		return 0
	}
	return n
}

// alphabet has the values that each byte of some words takes. Texts use few, such as ten digits, so most of their bits sort nothing.
type alphabet [8][256]bool

func (a *alphabet) note(words []uint64) {
	for _, w := range words {
		a[0][byte(w)], a[1][byte(w>>8)], a[2][byte(w>>16)], a[3][byte(w>>24)] = true, true, true, true
		a[4][byte(w>>32)], a[5][byte(w>>40)], a[6][byte(w>>48)], a[7][w>>56] = true, true, true, true
	}
}

// numerals has what each byte adds to a word's rank among all that the alphabets can spell.
type numerals [8][256]uint64

// learn returns the highest rank.
func (n *numerals) learn(alphabets []alphabet) (highest uint64) {
	for place := range n {
		stride, next := highest+1, uint64(0)
		for value := range n[place] {
			for i := range alphabets {
				if alphabets[i][place][value] {
					n[place][value], next = next, next+stride
					break
				}
			}
		}
		highest = next - 1
	}
	return highest
}

func (n *numerals) rank(words []uint64) {
	for i, w := range words {
		words[i] = n[0][byte(w)] + n[1][byte(w>>8)] + n[2][byte(w>>16)] + n[3][byte(w>>24)] +
			n[4][byte(w>>32)] + n[5][byte(w>>40)] + n[6][byte(w>>48)] + n[7][w>>56]
	}
}

// condense replaces the words of texts by their ranks. It returns the highest there can be, and whether all texts end in their words.
func (k *Key) condense(words []uint64) (highest uint64, ends bool) {
	var (
		seen  [1]alphabet
		ranks numerals
	)
	seen[0].note(words)
	highest = ranks.learn(seen[:])
	ranks.rank(words)
	return highest, k.endsIn(seen[:])
}

func (k *Key) endsIn(alphabets []alphabet) bool {
	for i := range alphabets {
		if alphabets[i][0][byte(k.turn())^(textStep+1)] {
			return false
		}
	}
	return true
}
