package group

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// addRuns takes a batch whose only key comes in long runs, looking up one row of each. It reports whether the batch is such.
func (t *table) addRuns(a *mem.Arena, keys, args []*column.Column, first int64) bool {
	if len(keys) != 1 || keys[0].Missing() > 0 {
		return false
	}
	runs := agg.Runs{Arena: a}
	switch key := keys[0]; key.Width() {
	case 4:
		runs.Starts = runStarts(a, column.Values[uint32](key))
	case 8:
		runs.Starts = runStarts(a, column.Values[uint64](key))
	}
	if runs.Starts == nil {
		return false
	}
	heads := vec.Take(a, keys[0], runs.Starts[:len(runs.Starts)-1])
	if runs.IDs = t.assign(a, []*column.Column{&heads}, heads.Len); t.spec.sized {
		runs.CountInto(t.sizes)
	}
	for i, accumulator := range t.accumulators {
		taken := len(t.spec.aggregates[i].Args)
		runs.Add(accumulator, args[:taken], first)
		args = args[taken:]
	}
	return true
}

// runStarts returns where each run of equal values starts and the last ends, or nil as soon as the runs prove short.
func runStarts[T uint32 | uint64](a *mem.Arena, values []T) []uint32 {
	const shortest, slack = 8, 8
	starts := mem.Take[uint32](a, len(values)/shortest+slack+2)[:0]
	for i := 0; i < len(values); {
		if len(starts) > i/shortest+slack {
			return nil
		}
		starts = append(starts, uint32(i))
		v := values[i]
		for ; i+4 <= len(values); i += 4 {
			if next := values[i : i+4]; (next[0]^v)|(next[1]^v)|(next[2]^v)|(next[3]^v) != 0 {
				break
			}
		}
		for i < len(values) && values[i] == v {
			i++
		}
	}
	if len(starts) == 0 {
		return nil
	}
	return append(starts, uint32(len(values)))
}
