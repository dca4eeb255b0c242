package local

import (
	"math"
	"sync"
	"syscall"
)

// machineBytes returns the size of the machine's memory and swap.
var machineBytes = sync.OnceValue(func() uint64 {
	var info syscall.Sysinfo_t
	if syscall.Sysinfo(&info) != nil {
		return math.MaxUint64
	}
	return uint64(info.Totalram+info.Totalswap) * uint64(info.Unit) //nolint:unconvert // they have 32 bits on some processors
})
