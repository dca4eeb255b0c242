//go:build !amd64 || purego

package simd

import "unsafe"

const hasAVX2 = false

// Never called; these let the shared entry points compile.
var (
	compareInt64   func(*uint64, unsafe.Pointer, int, Order, operand)
	compareFloat64 func(*uint64, unsafe.Pointer, int, Order, operand)
	compareInt32   func(*uint64, unsafe.Pointer, int, Order, operand)
	compress32     func(_, _ unsafe.Pointer, _ *uint64, _ int, _ *[256][8]uint8)
	compress64     func(_, _ unsafe.Pointer, _ *uint64, _ int, _ *[16][8]uint32)
	matchBytes     func(*uint64, *byte, int, byte, byte)
	combineFloats  func(_ unsafe.Pointer, _, _ operand, _ int, _ Operator) bool
	blend64        func(_ unsafe.Pointer, _, _ operand, _ *uint64, _ int)
	smallToFloats  func(*float64, *int64, int)
	sumLanes       func(*[2][8]float64, *float64, int)
	scaleWords     func(_, _ unsafe.Pointer, _, _ int, _, _ uint32)
	addIntegers    func(*int64, uint32, *uint32, *int64, int) int
	addFloats      func(*Compensated, uint32, *uint32, *float64, int) int
	extractBits    func(_, _ uint64) uint64
	extremes64     func(*[2][8]int64, *int64, int)
	extremes32     func(*[2][8]int32, *int32, int)
	widen64        func(*Wide, unsafe.Pointer, int)
	compareSmall   func(*uint64, *Wide, int, Order, int64) bool
)
