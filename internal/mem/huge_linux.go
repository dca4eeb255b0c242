package mem

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

func adviseHuge(b []byte) {
	const hugePage = 2 << 20
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(b))) % hugePage)
	whole := (len(b) - skip) / hugePage * hugePage
	_ = unix.Madvise(b[skip:skip+whole], unix.MADV_HUGEPAGE) // only a hint
}
