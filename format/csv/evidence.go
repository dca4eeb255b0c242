package csv

import (
	"math"
	"strconv"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/text"
)

// evidence is the set of spellings met in a column. Sets join in any order to the same type.
type evidence uint16

const (
	sawInteger  evidence = 1 << iota
	sawNegative          // integer
	sawUnsigned          // an integer that only uint64 holds
	sawHuge              // an integer beyond 64 bits
	sawFloat
	sawBool
	sawText
	sawMarker // None, or a marker in quotes or spaces: text among text, and missing among other values
	sawEmpty  // "", likewise
	sawValue  = sawInteger | sawFloat | sawBool | sawText
)

// settled reports whether the column is text whatever else turns up.
func (e evidence) settled() bool {
	return e&sawText != 0 || e&sawBool != 0 && e&(sawInteger|sawFloat) != 0
}

// typ returns the type of a column. If it is alone in its file, "" is how pandas spells a missing value.
func (e evidence) typ(alone bool) dtype.Type {
	switch {
	case e.settled():
		return dtype.String
	case e&sawBool != 0:
		return dtype.Bool
	case e&sawFloat != 0, e == 0, e == sawEmpty && alone:
		return dtype.Float64
	case e&sawInteger == 0, e&sawHuge != 0, e&sawUnsigned != 0 && e&sawNegative != 0:
		return dtype.String
	case e&sawUnsigned != 0:
		return dtype.Uint64
	}
	return dtype.Int64
}

// markers are pandas' spellings of a missing value, apart from None.
var markers = []string{
	"", "#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN",
	"<NA>", "N/A", "NA", "NULL", "NaN", "n/a", "nan", "null",
}

// markerLengths has bit n set for the bytes that begin a marker of n bytes, and markersFrom lists those markers.
var markerLengths, markersFrom = func() (lengths [256]uint64, from [256][]string) {
	for first := range lengths {
		lengths[first] = 1
	}
	for _, marker := range markers[1:] {
		lengths[marker[0]] |= 1 << len(marker)
		from[marker[0]] = append(from[marker[0]], marker)
	}
	return lengths, from
}()

func isMarker(cell []byte) bool {
	if len(cell) == 0 {
		return true
	}
	if markerLengths[cell[0]]>>len(cell)&1 != 0 {
		for _, marker := range markersFrom[cell[0]] {
			if marker == string(cell) {
				return true
			}
		}
	}
	return false
}

// classify returns what a cell says of its column, and its bits as an integer, a float or a boolean.
func classify(cell []byte, quoted bool) (evidence, uint64) {
	bare := text.Trim(cell)
	switch marker := isMarker(bare); {
	case marker && !quoted && len(bare) == len(cell):
		return 0, 0
	case len(cell) == 0:
		return sawEmpty, 0
	case marker || string(bare) == "None":
		return sawMarker, 0
	}
	if value, ok := text.ParseBool(bare); ok {
		return sawBool, simd.Bit(value)
	}
	digits := bare
	if digits[0] == '-' || digits[0] == '+' {
		digits = digits[1:]
	}
	n := 0
	for n < len(digits) && digits[n]-'0' <= 9 {
		n++
	}
	switch {
	case n == 0 && (len(digits) == 0 || digits[0] != '.' && digits[0]|0x20 != 'i'):
		return sawText, 0
	case n < len(digits):
		if f, ok := text.ParseFloat(mem.String(bare), 64); ok {
			return sawFloat, math.Float64bits(f)
		}
		return sawText, 0
	case n > 1 && digits[0] == '0', n > 308: // a code, or too long even for a float
		return sawText, 0
	}
	return classifyInteger(digits, bare[0] == '-')
}

func classifyInteger(digits []byte, minus bool) (evidence, uint64) {
	if len(digits) > len("18446744073709551615") {
		return sawInteger | sawHuge, 0
	}
	size, err := strconv.ParseUint(mem.String(digits), 10, 64)
	switch {
	case err != nil, minus && size > 1<<63:
		return sawInteger | sawHuge, 0
	case minus && size > 0:
		return sawInteger | sawNegative, -size
	case size > math.MaxInt64:
		return sawInteger | sawUnsigned, size
	}
	return sawInteger, size
}
