package regex

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/quolldf/quoll/internal/simd"
)

// addBytes notes the bytes that an instruction may take. Any byte beyond ASCII stands for all of them.
func addBytes(can *[256]bool, inst *syntax.Inst) {
	ranges, folded := inst.Rune, syntax.Flags(inst.Arg)&syntax.FoldCase != 0
	if len(ranges) == 1 {
		ranges = []rune{ranges[0], ranges[0]}
	}
	for r := rune(0); folded && r < utf8.RuneSelf; r++ {
		can[r] = can[r] || inst.MatchRune(r)
	}
	if wide := addASCII(can, ranges) || folded; wide && !can[utf8.RuneSelf] {
		for b := utf8.RuneSelf; b < len(can); b++ {
			can[b] = true
		}
	}
}

func openers(program *syntax.Prog) *simd.ByteSet {
	if program.StartCond()&syntax.EmptyBeginText != 0 {
		return nil
	}
	can, seen := new([256]bool), make([]bool, len(program.Inst))
	for stack := []uint32{uint32(program.Start)}; len(stack) > 0; {
		pc := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := &program.Inst[pc]; inst.Op {
		case syntax.InstFail:
		case syntax.InstMatch:
			return nil
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop, syntax.InstEmptyWidth:
			stack = append(stack, inst.Out)
		default:
			addBytes(can, inst)
		}
	}
	return simd.NewByteSet(can)
}

// alphabet returns the bytes that a match can hold, or nil if those are nearly all.
func alphabet(program *syntax.Prog) *[256]bool {
	can := new([256]bool)
	for i := range program.Inst {
		if inst := &program.Inst[i]; inst.Op >= syntax.InstRune {
			addBytes(can, inst)
		}
	}
	if !slices.Contains(can[' ':utf8.RuneSelf], false) {
		return nil
	}
	return can
}

// firstStart returns a position before which no match from a position on starts, or -1 if there is none.
func (p *Pattern) firstStart(text string, from int) int {
	if inner := p.alphabet; inner != nil {
		// A match that starts before the first needle reaches at least that far.
		at := strings.Index(text[from:], p.Needles[0].Text)
		if at < 0 {
			return -1
		}
		for at += from; at > from && inner[text[at-1]]; {
			at--
		}
		from = at
	}
	if p.openers != nil {
		from = p.openers.Next(text, from)
		if from == len(text) {
			return -1
		}
	}
	return from
}
