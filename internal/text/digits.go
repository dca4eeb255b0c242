package text

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

const zeros = 0x3030303030303030

// four has the values of the four digits of each number, the first in the lowest byte.
var four = func() (digits [10000]uint32) {
	for n := range uint32(len(digits)) {
		digits[n] = n/1000 | n/100%10<<8 | n/10%10<<16 | n%10<<24
	}
	return digits
}()

func eight(n uint64) uint64 { return uint64(four[uint32(n)/10000]) | uint64(four[uint32(n)%10000])<<32 }

// AppendInt appends n as strconv does, eight digits at a time and with no branch on their count.
func AppendInt(dst []byte, n int64) []byte {
	at, minus := len(dst), n>>63
	dst = slices.Grow(dst, 32)[:at+32]
	dst[at] = '-'
	at -= int(minus)
	return dst[:at+putDigits(dst[at:], uint64(n^minus-minus))]
}

func putDigits(dst []byte, n uint64) int {
	if n >= 1e8 {
		size := putDigits(dst, n/1e8)
		binary.LittleEndian.PutUint64(dst[size:], eight(n%1e8)|zeros)
		return size + 8
	}
	digits := eight(n)
	spare := bits.TrailingZeros64(digits|1<<56) & 56
	binary.LittleEndian.PutUint64(dst, (digits|zeros)>>spare)
	return 8 - spare/8
}

var fives = func() (powers [21]uint64) {
	powers[0] = 1
	for i := range len(powers) - 1 {
		powers[i+1] = powers[i] * 5
	}
	return powers
}()

// AppendFloat64 is [AppendFloat] for 64 bits, and much faster where no exponent is needed.
func AppendFloat64(dst []byte, f float64) []byte {
	size := math.Abs(f)
	if !(size >= 1e-4 && size < 1<<52) {
		return AppendFloat(dst, f, 64)
	}
	digits, scale := shortest(size)
	whole := uint64(int64(size))
	fraction := digits - whole*fives[scale]<<(scale&63)

	at := len(dst)
	dst = slices.Grow(dst, 48)[:at+48]
	dst[at] = '-'
	at += int(math.Float64bits(f) >> 63)
	at += putDigits(dst[at:], whole)
	dst[at] = '.'
	// The fraction is up to four digits, of which all but the last are zeros, and then sixteen.
	lead, short := max(scale-16, 0), max(16-scale, 0)
	fraction *= fives[short] << (short & 63)
	middle, low := eight(fraction/1e8%1e8), eight(fraction%1e8)
	binary.LittleEndian.PutUint64(dst[at+1:], (fraction/1e16<<56|zeros)>>((64-8*lead)&63))
	binary.LittleEndian.PutUint64(dst[at+1+lead:], middle|zeros)
	binary.LittleEndian.PutUint64(dst[at+9+lead:], low|zeros)
	trailing := bits.LeadingZeros64(low) / 8
	if low == 0 {
		trailing += bits.LeadingZeros64(middle) / 8
	}
	return dst[:at+1+max(lead+16-trailing, 1)]
}

// shortest returns the decimal digits/10^scale that is shortest, and then nearest, among those that
// round to f. The scale makes the gap between floats 1 to 10 units wide, so that it holds the nearest
// integer and at most one multiple of ten. For f from 1e-4 to 2^52, 128 bits hold all this exactly.
func shortest(f float64) (digits uint64, scale int) {
	raw := math.Float64bits(f)
	mantissa, halvings := raw&(1<<52-1)|1<<52, 1075-int(raw>>52)
	scale = halvings*1233>>12 + 1
	shift, half := uint(halvings-scale+1)&63, fives[scale]
	hi, lo := bits.Mul64(2*mantissa, half)
	digits, rest := hi<<((64-shift)&63)|lo>>shift, lo&(1<<shift-1)
	// The ends of the gap are odd multiples of 2^-shift, so no integer lies on one.
	above, below := digits+(rest+half)>>shift, digits+uint64(int64(rest-half)>>shift)
	digits += (rest + 1<<(shift-1) - 1 + digits&1) >> shift
	if round := above / 10 * 10; round > below {
		digits = round
	}
	return digits, scale
}
