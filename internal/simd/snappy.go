package simd

import "encoding/binary"

// Snappy decodes the elements of a Snappy block, which follow its length. Its loops take no branch on the kind
// of an element, which pays on columns of numbers and short texts.
type Snappy struct {
	Dst, Src []byte
	out, in  int
	damaged  bool
}

// Finish fills Dst and reports whether it has. Where there is no such loop, or the block is damaged, it leaves
// the work and the error to a Snappy library. Each element waits for the one before, so meanwhile it decodes
// as much of another block, unless that is nil.
func (s *Snappy) Finish(beside *Snappy) bool {
	for hasAVX2 && !s.damaged && s.in < len(s.Src) {
		if n := s.room(); n > 0 && beside != nil && beside.room() > 0 {
			unsnappyPairs(s, beside, min(n, beside.room()), &snappyTags)
			beside.step()
		} else if n > 0 {
			unsnappyShort(s, n, &snappyTags)
		}
		s.step()
	}
	return hasAVX2 && !s.damaged && s.out == len(s.Dst)
}

// room returns how many elements are sure to fit. The assembly reads and writes past each.
func (s *Snappy) room() int {
	const longest, margin = 64, 128
	if s.damaged {
		return 0
	}
	return (min(len(s.Dst)-s.out, len(s.Src)-s.in) - margin) / longest
}

func (s *Snappy) step() {
	var ok bool
	s.out, s.in, ok = unsnappyOne(s.Dst, s.Src, s.out, s.in)
	s.damaged = !ok
}

// snappyTag is what the first byte of an element says.
type snappyTag struct {
	// The offset of a copy is high, and the bits of the next bytes that mask keeps.
	mask, high uint16
	// length is 255 for the elements that the assembly leaves alone: long literals and far copies.
	length uint32
}

var snappyTags = func() (tags [256]snappyTag) {
	for tag := range tags {
		switch length := uint32(tag>>2) + 1; {
		case tag&3 == 0 && length <= 60:
			tags[tag] = snappyTag{length: length}
		case tag&3 == 1:
			tags[tag] = snappyTag{0xFF, uint16(tag >> 5 << 8), 4 + uint32(tag>>2&7)}
		case tag&3 == 2:
			tags[tag] = snappyTag{0xFFFF, 0, length}
		default:
			tags[tag].length = 255
		}
	}
	return tags
}()

// unsnappyOne decodes the element at src[in:] to dst[out:], and returns the positions after it.
func unsnappyOne(dst, src []byte, out, in int) (_, _ int, ok bool) {
	var head [5]byte
	copy(head[:], src[in:])
	tag, next := head[0], int(binary.LittleEndian.Uint32(head[1:]))
	length := int(tag>>2) + 1
	if tag&3 == 0 {
		extra := max(length-60, 0)
		if in += 1 + extra; extra > 0 {
			length = next&(1<<(8*extra)-1) + 1
		}
		if length > len(src)-in || length > len(dst)-out {
			return 0, 0, false
		}
		return out + copy(dst[out:], src[in:in+length]), in + length, true
	}
	offset, size := next, 5
	if t := snappyTags[tag]; tag&3 != 3 {
		offset, length, size = next&int(t.mask)|int(t.high), int(t.length), 1+int(tag&3)
	}
	if size > len(src)-in || offset == 0 || offset > out || length > len(dst)-out {
		return 0, 0, false
	}
	for i := out; i < out+length; i++ {
		dst[i] = dst[i-offset]
	}
	return out + length, in + size, true
}
