package simd

import (
	"math"

	"github.com/quolldf/quoll/internal/mem"
)

// With few groups, each update of a sum waits for the one before. So every group gets several lanes, and rows take turns.
const (
	fewGroups = 6
	laneCount = 8
	laneRows  = 1024
)

// FewGroups reports whether lanes pay for so many groups and rows.
func FewGroups(groups, rows int) bool { return groups > 1 && groups <= fewGroups && rows >= laneRows/2 }

// inLanes calls add for one block of rows after another, with their lanes in place of their groups.
func inLanes(ids []uint32, add func(lanes []uint32, lo int)) {
	a := mem.NewArena()
	defer a.Free()
	lanes := mem.Take[uint32](a, laneRows)
	for lo := 0; lo < len(ids); lo += laneRows {
		n := copy(lanes, turns[:min(laneRows, len(ids)-lo)])
		Scale(lanes, ids[lo:lo+n], 0, laneCount)
		add(lanes[:n], lo)
	}
}

var turns = func() (all [laneRows]uint32) {
	for i := range all {
		all[i] = uint32(i % laneCount)
	}
	return all
}()

// AddInLanes has add work on the lanes of few sums, which wrap around, instead of on those themselves.
func AddInLanes(sums []int64, ids []uint32, add func(sums []int64, ids []uint32, lo int)) {
	own := make([]int64, len(sums)*laneCount)
	inLanes(ids, func(lanes []uint32, lo int) { add(own, lanes, lo) })
	for lane, sum := range own {
		sums[lane/laneCount] += sum
	}
}

// addFloatsInLanes changes nothing and returns false if a lane overflows, which the values in order might not.
func addFloatsInLanes(sums []Compensated, ids []uint32, values []float64) bool {
	var room [fewGroups * laneCount]Compensated
	own := room[:len(sums)*laneCount]
	inLanes(ids, func(lanes []uint32, lo int) { AddFloatsInto(own, lanes, values[lo:]) })
	for id, all := range sums {
		for _, lane := range own[id*laneCount:][:laneCount] {
			all = Compensated{all.Sum, all.Lost + lane.Lost}.Plus(lane.Sum)
		}
		if own[id] = all; math.IsNaN(all.Lost) {
			return false
		}
	}
	copy(sums, own)
	return true
}
