package csv

import (
	"math"
	"strconv"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format/internal/numerals"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/text"
)

// evidence is the set of spellings met in a column. Sets join in any order to the same type.
type evidence = numerals.Evidence

const (
	sawUnsigned = numerals.Unused << iota // an integer that only uint64 holds
	sawHuge                               // an integer beyond 64 bits
	sawBool
	sawMarker // None, or a marker in quotes or spaces: text among text, and missing among other values
	sawEmpty  // "", likewise

	sawValue = numerals.Integer | numerals.Float | sawBool | numerals.Text
)

// dialect is how a column's values are spelled.
type dialect struct {
	*markers
	// decimal is the mark that the user has named, or else that other columns prove, or 0.
	decimal   byte
	thousands rune
	// refused is the proof that makes a column text: of another mark than the named one, or of commas between commas, as in a list.
	refused evidence
	// semicolons suggest a country where 1.234 is a thousand and more.
	semicolons bool
	// alone says that the column is the file's only one, where "" is how pandas spells a missing value.
	alone bool
}

// settled reports whether the column is text whatever else turns up.
func (d *dialect) settled(e evidence) bool {
	return e&(numerals.Text|d.refused) != 0 || e&sawBool != 0 && e&(numerals.Integer|numerals.Float) != 0 || e&numerals.Point != 0 && e&numerals.Comma != 0
}

// mark returns a column's decimal mark, or 0 if that is in doubt.
func (d *dialect) mark(e evidence) byte {
	switch {
	case e&numerals.Point != 0:
		return '.'
	case e&numerals.Comma != 0:
		return ','
	case d.decimal == 0 && e&numerals.LoneComma == 0 && (!d.semicolons || e&(numerals.LonePoint|numerals.Float) != numerals.LonePoint):
		return '.'
	}
	return d.decimal
}

// typ returns the type of a column.
func (d *dialect) typ(e evidence) dtype.Type {
	switch mark := d.mark(e); {
	case d.settled(e), mark == 0:
		return dtype.String
	case e&sawBool != 0:
		return dtype.Bool
	case e&(numerals.Float|numerals.EitherWay(rune(mark))) != 0, e == 0, e == sawEmpty && d.alone:
		return dtype.Float64
	case e&numerals.Integer == 0, e&(sawHuge|numerals.Loose) != 0, e&numerals.Dots != 0 && d.decimal != ',', e&sawUnsigned != 0 && e&numerals.Negative != 0:
		return dtype.String
	case e&sawUnsigned != 0:
		return dtype.Uint64
	}
	return dtype.Int64
}

// classify returns what a cell says of its column. Unless that has numerals.Marked, it also returns its bits as an integer, a float or a boolean.
func (d *dialect) classify(cell []byte, quoted bool) (evidence, uint64) {
	bare := text.Trim(cell)
	switch {
	case d.isMissing(cell, quoted):
		return 0, 0
	case len(cell) == 0:
		return sawEmpty, 0
	case d.isBlank(bare):
		return sawMarker, 0
	}
	if value, ok := text.ParseBool(bare); ok {
		return sawBool, simd.Bit(value)
	}
	digits := bare
	if digits[0] == '-' || digits[0] == '+' {
		digits = digits[1:]
	}
	switch n := numerals.LeadingDigits(digits); {
	case n == 0 && (len(digits) == 0 || digits[0] != '.' && digits[0]|0x20 != 'i' && digits[0] != numerals.MinusSign[0] && digits[0] != '('):
		return numerals.Text, 0
	case n < len(digits):
		return d.classifyFloat(bare, digits[n] == '.')
	case n > 1 && digits[0] == '0', n > 308: // a code, or too long even for a float
		return numerals.Text, 0
	}
	return classifyInteger(digits, bare[0] == '-')
}

func (d *dialect) classifyFloat(bare []byte, hasPoint bool) (evidence, uint64) {
	if e := numerals.Classify(bare, d.thousands); e != numerals.Text {
		return e, 0
	}
	switch f, ok := text.ParseFloat(mem.String(bare), 64); {
	case ok && hasPoint:
		return numerals.Float | numerals.Point, math.Float64bits(f)
	case ok:
		return numerals.Float, math.Float64bits(f)
	}
	return numerals.Text, 0
}

func classifyInteger(digits []byte, minus bool) (evidence, uint64) {
	if len(digits) > len("18446744073709551615") {
		return numerals.Integer | sawHuge, 0
	}
	size, err := strconv.ParseUint(mem.String(digits), 10, 64)
	switch {
	case err != nil, minus && size > 1<<63:
		return numerals.Integer | sawHuge, 0
	case minus && size > 0:
		return numerals.Integer | numerals.Negative, -size
	case size > math.MaxInt64:
		return numerals.Integer | sawUnsigned, size
	}
	return numerals.Integer, size
}
