package simd

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/quolldf/quoll/internal/mem"
)

// Margin is the room that the loops over fields need around their data, since they move whole vectors.
const Margin = 64

// Positions lists the set bits of mask in dst, which is as long as their count and Margin.
func Positions(dst []uint32, mask []uint64) []uint32 {
	if hasAVX2 && len(mask) > 0 {
		return dst[:positions(&dst[0], &mask[0], len(mask), min((len(dst)-Margin)/len(mask)+2, Margin))]
	}
	return positionsGo(dst, mask)
}

func positionsGo(dst []uint32, mask []uint64) []uint32 {
	n := 0
	for w, word := range mask {
		for ; word != 0; word &= word - 1 {
			dst[n] = uint32(w*64 + bits.TrailingZeros64(word))
			n++
		}
	}
	return dst[:n]
}

// Neighbours sets the ends of a column's fields to grid[row*width+1], and their starts to just after grid[row*width], or to their ends.
func Neighbours(starts, ends, grid []uint32, width int) {
	done := 0
	if ends = ends[:len(starts)]; hasAVX2 && len(starts) >= 8 {
		done = len(starts) &^ 7
		_ = grid[(done-1)*width+1]
		neighbours(&starts[0], &ends[0], &grid[0], done, width)
	}
	for row := done; row < len(starts); row++ {
		end := grid[row*width+1]
		starts[row], ends[row] = min(grid[row*width]+1, end), end
	}
}

// Integers sets dst[i] to the number in data[starts[i]:ends[i]] where that is plainly spelled:
// an optional minus, then digits without a spare leading zero. It lists the other rows in
// rest, which is as long as dst, and leaves their values undefined. Every field must lie
// Margin bytes inside data.
func Integers(dst []int64, rest []uint32, data []byte, starts, ends []uint32) []uint32 {
	first := parser[int64](shortIntegers)
	if mostlyTiny(starts, ends) {
		first = tinyIntegers
	}
	rest = parseVectors(first, longIntegers, dst, rest, data, starts, ends)
	return integersGo(dst, rest, data, starts, ends)
}

// mostlyTiny judges by a sample whether fields have at most 8 bytes.
func mostlyTiny(starts, ends []uint32) bool {
	const sample = 16
	long := uint64(0)
	for row := 0; row < len(starts); row += 1 + len(starts)/sample {
		long += Bit(ends[row]-starts[row] > 8)
	}
	return long <= 1
}

// Floats is like Integers, and also takes a decimal point. It rounds correctly.
func Floats(dst []float64, rest []uint32, data []byte, starts, ends []uint32) []uint32 {
	rest = parseVectors(shortFloats, longFloats, dst, rest, data, starts, ends)
	return floatsGo(dst, rest, data, starts, ends)
}

type parser[T any] func(dst *T, rest *uint32, data *byte, starts, ends *uint32, n int, t *tables) int

// parseVectors returns the rows that the assembly leaves to Go.
func parseVectors[T any](short, long parser[T], dst []T, rest []uint32, data []byte, starts, ends []uint32) []uint32 {
	if !hasAVX2 {
		return mem.Iota(rest, 0)
	}
	for _, parse := range [...]parser[T]{short, long} {
		if len(rest) > 0 {
			rest = rest[:parse(&dst[0], &rest[0], &data[0], &starts[0], &ends[0], len(rest), &fieldTables)]
		}
	}
	return rest
}

// maxDigits always fit in 64 unsigned bits.
const maxDigits = 19

func integersGo(dst []int64, rows []uint32, data []byte, starts, ends []uint32) []uint32 {
	rest := rows[:0]
	for _, row := range rows {
		if starts[row] == ends[row] {
			rest = append(rest, row)
			continue
		}
		minus := Bit(data[starts[row]] == '-')
		start, end := int(starts[row])+int(minus), int(ends[row])
		n, at := digits(0, data, start, end)
		if at != end || !plainDigits(data[start], end-start) || n > math.MaxInt64 {
			rest = append(rest, row)
		}
		dst[row] = int64(n ^ -minus + minus)
	}
	return rest
}

func floatsGo(dst []float64, rows []uint32, data []byte, starts, ends []uint32) []uint32 {
	rest := rows[:0]
	for _, row := range rows {
		if starts[row] == ends[row] {
			rest = append(rest, row)
			continue
		}
		minus := Bit(data[starts[row]] == '-')
		start, end := int(starts[row])+int(minus), int(ends[row])
		n, at := digits(0, data, start, end)
		whole, scale := at-start, 0
		if at < end && data[at] == '.' {
			scale = end - at - 1
			n, at = digits(n, data, at+1, end)
		}
		if at != end || !plainDigits(data[start], whole) || scale+whole > maxDigits+int(Bit(data[start] == '0')) {
			rest = append(rest, row)
			continue
		}
		dst[row] = math.Float64frombits(math.Float64bits(quotient(n, tens[scale])) | minus<<63)
	}
	return rest
}

func plainDigits(first byte, n int) bool { return n == 1 || n > 1 && n <= maxDigits && first != '0' }

// digits appends to n the digits from data[at] on, and returns where they stop.
func digits(n uint64, data []byte, at, end int) (uint64, int) {
	const each = 0x0101010101010101
	for at < end {
		word := binary.LittleEndian.Uint64(data[at:]) ^ '0'*each
		count := min(bits.TrailingZeros64((word+0x76*each|word)&(0x80*each))/8, end-at)
		word <<= 64 - 8*uint(count)
		word = word * (10<<8 + 1) >> 8 & 0x00FF00FF00FF00FF
		word = word * (100<<16 + 1) >> 16 & 0x0000FFFF0000FFFF
		n, at = n*tens[count]+word*(10000<<32+1)>>32, at+count
		if count < 8 {
			break
		}
	}
	return n, at
}

// quotient returns the float nearest to n/d, where d is a power of ten.
func quotient(n, d uint64) float64 {
	if n < 1<<53 {
		return float64(int64(n)) / float64(d) // both are exact, so only the division rounds
	}
	up, down := bits.LeadingZeros64(n), bits.LeadingZeros64(d)
	q, remainder := bits.Div64(n<<up>>2, n<<up<<62, d<<down)
	// q has over 60 bits, so its lowest can stand for the remainder when it is rounded.
	return float64(int64(q|Bit(remainder != 0))) * math.Float64frombits(uint64(1023-62-up+down)<<52)
}

var tens = func() (powers [maxDigits + 1]uint64) {
	powers[0] = 1
	for i := range maxDigits {
		powers[i+1] = powers[i] * 10
	}
	return powers
}()

// tables holds the assembly's constants, for a field that ends a vector.
type tables struct {
	last [64]byte // the 32 bytes from n keep the last n of a vector
	// By the place of the point among 16 bytes, where 16 is none:
	without [17][16]byte // a shuffle that closes the gap
	divisor [17]float64
	// By the digits after the point, n: 2^(65+exponent) / 10^n, rounded down to 64 bits, and that exponent.
	reciprocal [32]uint64
	exponent   [32]int64
}

var fieldTables = func() (t tables) {
	for n := range t.without {
		t.divisor[n] = float64(tens[max(15-n, 0)])
		for i := range 16 {
			t.without[n][i] = byte(i) - byte(Bit(i <= n && n < 16)) // 255 yields zero
		}
	}
	for n := range t.reciprocal {
		t.last[32+n] = 0xFF
	}
	t.reciprocal[0], t.exponent[0] = 1<<63, -2
	// Powers of five above 5^27 overflow. Their reciprocal stays zero, which the assembly refuses.
	for n, five := 1, uint64(5); n <= 27; n, five = n+1, five*5 {
		size := bits.Len64(five)
		t.reciprocal[n], _ = bits.Div64(1<<(size-1), 0, five)
		t.exponent[n] = int64(size + n - 2)
	}
	return t
}()
