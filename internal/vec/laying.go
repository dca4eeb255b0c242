package vec

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
)

// laying writes computed texts to their final place as soon as all before them have come, in room that is guessed
// from the first. Those that come early wait in scratch memory, and so do all that the room cannot take.
type laying struct {
	laidRows, laidBytes int
	waiting             map[int]early // by first row
}

type early struct {
	piece
	scratch *mem.Arena
}

const (
	// fewestLaid is the fewest rows for which guessing repays.
	fewestLaid = 1 << 13
	// longestGuess bounds the bytes of a row in the guess, since the first rows may be unlike the others.
	longestGuess = 256
)

func (b *Assembler) lay(at int, c *column.Column) {
	p := early{piece: piece{at: at, Column: *c}}
	p.Valid = mem.Clone(c.Valid)
	b.mu.Lock()
	if !b.hasRoomFor(&p.piece) {
		b.mu.Unlock()
		p.detach()
		b.mu.Lock()
	}
	if b.waiting == nil {
		b.waiting = map[int]early{}
	}
	b.waiting[at] = p
	for {
		next, ok := b.waiting[b.laidRows]
		if !ok || !b.hasRoomFor(&next.piece) {
			break
		}
		delete(b.waiting, next.at)
		bytes, start := next.bytes(), b.laidBytes
		b.laidRows, b.laidBytes = b.laidRows+next.Len, start+len(bytes)
		b.pieces = append(b.pieces, piece{at: next.at, Column: column.Column{Type: c.Type, Len: next.Len, Valid: next.Valid}, planned: int64(len(bytes)), placed: true})
		room := b.text[start:]
		b.mu.Unlock()
		copy(room, bytes)
		next.putOffsets(b.finalOffsets(), int64(start))
		next.scratch.Free()
		b.mu.Lock()
	}
	b.mu.Unlock()
}

// hasRoomFor reports whether p can be laid now.
func (b *Assembler) hasRoomFor(p *piece) bool {
	size := len(p.bytes())
	if p.at == 0 && b.text == nil {
		b.text = mem.Make[byte](int(min(1.1*float64(size)/float64(p.Len), longestGuess) * float64(b.n)))
	}
	return p.at == b.laidRows && size <= len(b.text)-b.laidBytes
}

func (p *piece) bytes() []byte { return p.Data[p.Offsets[0]:p.Offsets[p.Len]] }

// detach moves p out of its maker's memory.
func (p *early) detach() {
	const fillsScratch = 32 << 10
	bytes := p.bytes()
	if len(bytes)+8*p.Len >= fillsScratch {
		p.scratch = mem.NewArena()
	}
	p.Data, p.Offsets = mem.Take[byte](p.scratch, len(bytes)), Rebased(p.scratch, &p.Column)
	copy(p.Data, bytes)
}
