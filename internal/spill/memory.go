package spill

import (
	"fmt"
	"math"
	"runtime/debug"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"

	"github.com/quolldf/quoll/column"
)

// Available returns the bytes that this process can have: those of its container, or else of the machine.
var Available = sync.OnceValue(func() int64 {
	least := uint64(math.MaxInt64)
	for _, provide := range []memlimit.Provider{memlimit.FromCgroup, memlimit.FromSystem} {
		if bytes, err := provide(); err == nil {
			least = min(least, bytes)
		}
	}
	return int64(least)
})

// DefaultLimit returns half of what is available or GOMEMLIMIT allows. The rest is for the program and the collector.
var DefaultLimit = sync.OnceValue(func() int64 { return min(Available(), debug.SetMemoryLimit(-1)) / 2 })

// Size returns the bytes of a column, without the dictionaries that it may share with others.
func Size(c *column.Column) int64 { return size(c, 0, c.Len, false) }

// SpelledSize is about the size of a column once its dictionaries are spelled out, as joining it to others may do.
func SpelledSize(c *column.Column) int64 { return size(c, 0, c.Len, true) }

func size(c *column.Column, lo, hi int, spelled bool) (bytes int64) {
	switch rows := int64(hi - lo); {
	case c.Type.IsList():
		return 8*rows + size(&c.Children[0], int(c.Offsets[lo]), int(c.Offsets[hi]), spelled)
	case c.Type.IsStruct():
		for i := range c.Children {
			bytes += size(&c.Children[i], lo, hi, spelled)
		}
		return bytes
	case c.Offsets != nil:
		return 8*rows + c.Offsets[hi] - c.Offsets[lo]
	case c.Dict != nil && spelled:
		return rows * (Size(&c.Dict.Values) / int64(c.Dict.Values.Len))
	default:
		return rows * int64(max(c.Width(), 1))
	}
}

// Refusal returns the error for something that must be in memory at once, and is too large.
func Refusal(what string, limit float64, advice string) error {
	return fmt.Errorf("%s needs more than the memory limit of %s; %s", what, humanize.Bytes(uint64(limit)), advice)
}
