package regex

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
)

// sieve runs many short texts through the known moves of an automaton at once. One text alone keeps the processor waiting for each
// move before it can look up the next; four stretches of one buffer do not. A byte with its high bit set starts the next text.
type sieve struct {
	// moves has 256 cells for each state, with the number of the next times 256. Those of the automaton follow three that only a new text leaves.
	moves    [1 << 16]uint16
	verdicts [256]verdict // for a text that ends in each state
	origins  int          // that the automaton had when these were copied
	symbols  []byte
	trace    []uint64 // the four stretches side by side
}

type verdict uint8

const (
	unsure verdict = iota
	yes
	no
	firstState = 3
)

// Two symbols have a meaning of their own. The first is for a character without a stand-in, and the second for a character's further bytes.
const (
	unknown = 0
	further = 0x7f
)

// learn copies what the automaton knows.
func (s *sieve) learn(m *Matcher) {
	states := min(len(m.states), len(s.verdicts)-firstState)
	s.origins, s.verdicts[yes], s.verdicts[no] = len(m.origins), yes, no
	settled := func(v move) verdict {
		if v&matched != 0 {
			return yes
		} else if v&dead != 0 {
			return no
		}
		return unsure
	}
	for state := range states {
		row, cells := m.table[state*rowLength:], s.moves[(firstState+state)<<8:]
		s.verdicts[firstState+state] = settled(row[endOfText])
		for symbol, v := range row[:further] {
			next := int(settled(v))
			if to := int(v.row() / rowLength); v&flags == known && to < states {
				next = firstState + to
			}
			cells[symbol] = uint16(next << 8)
		}
		cells[unknown], cells[further] = uint16(unsure), uint16(firstState+state)<<8
	}
	for symbol := range further + 1 {
		s.moves[int(yes)<<8+symbol], s.moves[int(no)<<8+symbol] = uint16(yes)<<8, uint16(no)<<8
	}
	for state := range firstState + states {
		copy(s.moves[state<<8+128:][:128], s.moves[firstState<<8:])
	}
}

// run leaves in trace the state after each byte, and returns the length of a stretch.
func (s *sieve) run(m *Matcher, data []byte, offsets []int64) int {
	const low, high = 0x0101010101010101, 0x8080808080808080
	stretch := (len(data) + 3) / 4
	s.symbols, s.trace = slices.Grow(s.symbols[:0], len(data)+8)[:len(data)+8], slices.Grow(s.trace[:0], stretch)[:stretch]
	copy(s.symbols, data)
	clear(s.symbols[len(data):])
	for at := 0; at < len(data); at += 8 {
		word := binary.LittleEndian.Uint64(s.symbols[at:])
		for odd := (word | (word&^high + low)) & high; odd != 0; odd &= odd - 1 {
			i := at + bits.TrailingZeros64(odd)>>3
			switch s.symbols[i] = further; {
			case data[i] == further:
				s.symbols[i] = unknown
			case utf8.RuneStart(data[i]):
				r, _ := utf8.DecodeRune(data[i:])
				s.symbols[i] = m.standIn(r)
			}
		}
	}
	for _, offset := range offsets {
		s.symbols[offset-offsets[0]] |= 0x80
	}
	runStretches(&s.moves, s.symbols[:4*stretch], s.trace)
	return stretch
}

//go:noinline
func runStretches(moves *[1 << 16]uint16, symbols []byte, trace []uint64) {
	var a, b, c, d uint16
	n := len(trace)
	first, second, third, fourth := symbols[:n], symbols[n:][:n], symbols[2*n:][:n], symbols[3*n:][:n]
	for i := range trace {
		a, b, c, d = moves[a|uint16(first[i])], moves[b|uint16(second[i])], moves[c|uint16(third[i])], moves[d|uint16(fourth[i])]
		trace[i] = uint64(a) | uint64(b)<<16 | uint64(c)<<32 | uint64(d)<<48
	}
}

// MatchRows clears the bit of each text data[offsets[i]:offsets[i+1]] in which the pattern does not match.
func (m *Matcher) MatchRows(rows column.Bitmap, data []byte, offsets []int64) {
	const chunk = 512 // rows, whose trace stays in cache
	longest := 256    // on average; a longer text gains more from stopping early
	if m.alphabet != nil {
		longest = 64 // or from starting late
	}
	for lo, n := 0, len(offsets)-1; lo < n; lo += chunk {
		cuts := offsets[lo : min(lo+chunk, n)+1]
		open, count, base := rows[lo/64:column.Words(lo+len(cuts)-1)], len(cuts)-1, cuts[0]
		size, stretch, lane := int(cuts[count]-base), 0, 0
		if (lo > 0 || m.sieve != nil) && !m.softDollar && size <= longest*count && open.Count() > count/4 {
			if m.sieve == nil {
				m.sieve = new(sieve)
			}
			if m.sieve.origins != len(m.origins) {
				m.sieve.learn(m)
			}
			stretch = m.sieve.run(m, data[base:cuts[count]], cuts)
		}
		s := m.sieve // which a search may forget
		for row := range open.Ones() {
			start, end, answer := int(cuts[row]-base), int(cuts[row+1]-base), unsure
			if stretch > 0 && start < end {
				for end > (lane+1)*stretch {
					lane++
				}
				// A stretch starts unsure, which it stays until a text starts.
				answer = s.verdicts[byte(s.trace[end-1-lane*stretch]>>((16*lane+8)&63))]
			}
			if answer == unsure {
				if answer = no; m.Matches(mem.String(data[cuts[row]:cuts[row+1]])) {
					answer = yes
				}
			}
			open[row>>6] &^= uint64(answer>>1) << (row & 63)
		}
	}
}
