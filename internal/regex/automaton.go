package regex

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode"

	"github.com/quolldf/quoll/internal/mem"
)

// state is the threads of the program that are alive before a character, best first.
type state struct {
	threads []uint32
	// before stands for the previous character: a newline, a letter, a space, or noCharacter.
	before rune
	// searching says that a match may still start here, with the lowest priority.
	searching bool
}

// origin says how a thread got past a character: from which thread, and which group boundaries it set before it.
// Walking origins backwards finds the groups of a match, so the forward search need not track any.
type origin struct {
	thread int32  // or started
	marks  uint32 // the last of them, or 0
}

const started = -1

// mark is a group boundary in a list of them.
type mark struct{ boundary, previous uint32 }

// move is a cell of the table. The low half has the next state's row plus flags. The high half is its edge: where in origins
// that of a match before the character stands, followed by that of each thread of the next state.
type move uint64

const (
	matched move = 1 << iota // before the character
	dead
	known
	flags = matched | dead | known
)

func (v move) row() uint32  { return uint32(v &^ flags) }
func (v move) edge() uint32 { return uint32(v >> 32) }

// A row of the table has a cell for each ASCII character, and then for these symbols.
const (
	endOfText = 128 + iota
	finalNewline
	rowLength = 136 // a multiple of 8, which leaves room for flags
)

const noCharacter = -1

// Limits on the bytes of an automaton. Past the first it is forgotten between searches; past the second a search for groups fails.
const (
	roomy   = 4 << 20
	largest = 128 << 20
)

// Matcher runs a pattern for one goroutine.
type Matcher struct {
	*Pattern
	// Exhausted is set once a search has needed more than the largest automaton, and so has reported no match.
	Exhausted bool

	table   []move
	wide    map[[2]uint32]move // by row and character, beyond ASCII
	states  []state
	rows    map[string]uint32
	origins []origin
	marks   []mark
	sieve   *sieve
	size    int
	starts  [4]uint32 // by the kind of previous character

	standIns []byte   // for each character of the basic plane: its symbol plus 1, or 0 until it has been seen
	visited  []uint32 // the edge on which each instruction was last reached
	path     []uint32
	groups   []int
}

// NewMatcher returns a matcher with an empty automaton.
func (p *Pattern) NewMatcher() *Matcher {
	m := &Matcher{Pattern: p, groups: make([]int, 2*len(p.Names)), visited: make([]uint32, len(p.program.Inst))}
	m.forget()
	return m
}

var befores = [4]rune{noCharacter, '\n', 'a', ' '}

func (m *Matcher) forget() {
	m.table, m.states, m.size, m.sieve = m.table[:0], m.states[:0], 0, nil
	m.origins, m.marks = append(m.origins[:0], origin{}), append(m.marks[:0], mark{})
	m.wide, m.rows = map[[2]uint32]move{}, map[string]uint32{}
	clear(m.visited)
	for i, before := range befores {
		m.starts[i] = m.rowOf(state{before: before, searching: true})
	}
}

// kind returns the position in befores of what stands for a character.
func (m *Matcher) kind(r rune) int {
	switch {
	case r == noCharacter:
		return 0
	case r == '\n':
		return 1
	case syntax.IsWordChar(r) || m.python && r > unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsNumber(r)):
		return 2
	}
	return 3
}

// standIn returns an ASCII character that the pattern cannot tell from r, or else 0.
func (m *Matcher) standIn(r rune) byte {
	if r >= 1<<16 {
		return 0
	} else if int(r) >= len(m.standIns) {
		m.standIns = mem.Extend(m.standIns, int(r)+1)
	}
	if m.standIns[r] == 0 {
		c := rune(unicode.MaxASCII - 1)
		tells := func(inst syntax.Inst) bool {
			return inst.Op >= syntax.InstRune && inst.MatchRune(r) != inst.MatchRune(c)
		}
		for c > 0 && (m.kind(c) != m.kind(r) || slices.ContainsFunc(m.program.Inst, tells)) {
			c--
		}
		m.standIns[r] = byte(c + 1)
	}
	return m.standIns[r] - 1
}

func (m *Matcher) rowOf(s state) uint32 {
	key := []byte{byte(s.before), 0}
	if s.searching {
		key[1] = 1
	}
	for _, pc := range s.threads {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	row, ok := m.rows[string(key)]
	if !ok {
		row = uint32(len(m.table))
		m.rows[string(key)], m.states = row, append(m.states, s)
		m.table = append(m.table, make([]move, rowLength)...)
		m.size += 8*rowLength + 8*len(s.threads)
	}
	return row
}

// step works out the move from a row over a character. If final, $ matches before it.
func (m *Matcher) step(row uint32, r rune, final bool) move {
	from, after := m.states[row/rowLength], befores[m.kind(r)]
	next, number := state{before: after}, uint32(len(m.origins))
	m.origins = append(m.origins, origin{})
	holds := syntax.EmptyOpContext(from.before, after)
	if final {
		holds |= syntax.EmptyEndText
	}
	type pending struct {
		pc uint32
		origin
	}
	var (
		stack []pending
		found = known
	)
	if from.searching {
		stack = append(stack, pending{uint32(m.program.Start), origin{thread: started}})
	}
	for i, pc := range slices.Backward(from.threads) {
		stack = append(stack, pending{pc, origin{thread: int32(i)}})
	}
	for len(stack) > 0 && found == known {
		at := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; m.visited[at.pc] == number {
			continue
		}
		m.visited[at.pc] = number
		inst := &m.program.Inst[at.pc]
		onward := pending{inst.Out, at.origin}
		switch inst.Op {
		case syntax.InstFail:
		case syntax.InstMatch:
			m.origins[number], found = at.origin, known|matched
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, pending{inst.Arg, at.origin}, onward)
		case syntax.InstCapture:
			onward.marks = uint32(len(m.marks))
			stack, m.marks, m.size = append(stack, onward), append(m.marks, mark{inst.Arg, at.marks}), m.size+8
		case syntax.InstNop, syntax.InstEmptyWidth:
			if inst.Op == syntax.InstNop || syntax.EmptyOp(inst.Arg)&^holds == 0 {
				stack = append(stack, onward)
			}
		default:
			if r != noCharacter && inst.MatchRune(r) {
				next.threads, m.origins = append(next.threads, inst.Out), append(m.origins, at.origin)
			}
		}
	}
	next.searching = from.searching && found == known && r != noCharacter && m.program.StartCond()&syntax.EmptyBeginText == 0
	if !next.searching && next.threads == nil {
		found |= dead
	}
	m.size += 48 + 8*len(next.threads)
	return move(number)<<32 | move(m.rowOf(next)) | found
}
