package vec

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
)

// TextRoom returns the final memory of plain text, for callers that know where their bytes go. The first call sets its size, which is a guess.
func (b *Assembler) TextRoom(size int) []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.text == nil {
		b.text = mem.Take[byte](b.Arena, size)
	}
	return b.text
}

// PutPlaced takes plain text whose bytes lie at their final offsets in the TextRoom.
func (b *Assembler) PutPlaced(at int, c *column.Column) {
	copy(b.finalOffsets()[at+1:], c.Offsets[1:])
	rest := column.Column{Type: c.Type, Len: c.Len, Valid: mem.Clone(c.Valid)}
	b.add(piece{at: at, Column: rest, planned: c.Offsets[c.Len] - c.Offsets[0], placed: true})
}

// finalText returns the memory for all bytes, with those of placed pieces.
func (b *Assembler) finalText(size int) []byte {
	if len(b.text) >= size && len(b.text) <= 2*size {
		return b.text[:size]
	}
	text := mem.Take[byte](b.Arena, size)
	copy(text, b.text)
	return text
}
