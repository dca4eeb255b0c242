package window

import (
	"math/bits"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/vec"
)

// presence counts the set bits between any two positions of a bitmap, of which nil has all set.
type presence struct {
	valid  column.Bitmap
	before []int32 // each word
}

// presence counts the rows in which all arguments are present.
func (j *job) presence() (p presence) {
	for _, arg := range j.args {
		p.valid = vec.Both(nil, p.valid, arg.Valid)
	}
	return presenceOf(p.valid)
}

func presenceOf(valid column.Bitmap) presence {
	if valid == nil {
		return presence{}
	}
	p := presence{append(valid[:len(valid):len(valid)], 0), make([]int32, len(valid)+1)}
	for w, word := range valid {
		p.before[w+1] = p.before[w] + int32(bits.OnesCount64(word))
	}
	return p
}

func (p presence) upTo(at int32) int32 {
	if p.valid == nil {
		return at
	}
	return p.before[at>>6] + int32(bits.OnesCount64(p.valid[at>>6]&(1<<(at&63)-1)))
}

func (p presence) between(start, end int32) int64 { return int64(p.upTo(end) - p.upTo(start)) }

// answers reports whether a position with so many present rows in its frame has an answer.
func (j *job) answers(at int, present int64) bool {
	return present >= j.frame.MinPeriods && (!j.Func.KeepMissing || j.args[0].Has(at))
}
