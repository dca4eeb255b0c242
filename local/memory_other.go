//go:build !linux

package local

import "math"

// machineBytes sets no limit: these systems grow their swap as needed.
func machineBytes() uint64 { return math.MaxUint64 }
