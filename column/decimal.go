package column

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/quolldf/quoll/dtype"
)

// Decimal is one exact number: Unscaled divided by ten to the power of Scale.
type Decimal struct {
	Unscaled decimal128.Num
	Scale    int
}

// ParseDecimal reads a number such as "-12.50" or "1e-3" and keeps the digits it has.
func ParseDecimal(s string) (Decimal, error) {
	mantissa, exponent := s, int64(0)
	var err error
	if e := strings.IndexAny(s, "eE"); e >= 0 {
		mantissa = s[:e]
		exponent, err = strconv.ParseInt(s[e+1:], 10, 16)
	}
	negative := strings.HasPrefix(mantissa, "-")
	if negative || strings.HasPrefix(mantissa, "+") {
		mantissa = mantissa[1:]
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	ok := err == nil && len(whole)+len(fraction) > 0
	var n decimal128.Num
	for _, digits := range [...]string{whole, fraction} {
		for i := 0; ok && i < len(digits); i++ {
			digit := digits[i] - '0'
			ok = digit <= 9 && FitsDigits(n, dtype.MaxPrecision-1)
			n = n.Mul(decimal128.FromU64(10)).Add(decimal128.FromU64(uint64(digit)))
		}
	}
	if negative {
		n = n.Negate()
	}
	d := Decimal{n, len(fraction) - int(exponent)}
	if ok && d.Scale < 0 {
		d.Unscaled, ok = d.Rescale(dtype.Decimal(dtype.MaxPrecision, 0))
		d.Scale = 0
	}
	if !ok || d.Scale > dtype.MaxPrecision {
		return Decimal{}, fmt.Errorf("%w: %q is not a decimal of at most %d digits", dtype.ErrType, s, dtype.MaxPrecision)
	}
	return d, nil
}

// FitsDigits reports whether n has at most this many digits. Arrow's own test passes the least value, which has no opposite.
func FitsDigits(n decimal128.Num, digits int) bool {
	limit := decimal128.GetScaleMultiplier(digits)
	return n.Less(limit) && limit.Negate().Less(n)
}

// Type returns the narrowest decimal type that holds d at its scale.
func (d Decimal) Type() dtype.Type {
	precision := max(d.Scale, 1)
	for precision <= dtype.MaxPrecision && !FitsDigits(d.Unscaled, precision) {
		precision++
	}
	return dtype.Decimal(precision, d.Scale)
}

// Rescale returns d as an unscaled value of type t, with halves rounded away from zero, and whether it fits.
func (d Decimal) Rescale(t dtype.Type) (decimal128.Num, bool) {
	more := t.Scale() - d.Scale
	switch {
	case d.Unscaled.Sign() == 0 || more < -dtype.MaxPrecision:
		return decimal128.Num{}, true
	case more >= t.Precision():
		return decimal128.Num{}, false
	case more >= 0:
		return d.Unscaled.Mul(decimal128.GetScaleMultiplier(more)), FitsDigits(d.Unscaled, t.Precision()-more)
	}
	rounded := d.Unscaled.ReduceScaleBy(int32(-more), true)
	return rounded, FitsDigits(rounded, t.Precision())
}

// unscaled64 returns Unscaled, and whether it fits in 64 bits.
func (d Decimal) unscaled64() (int64, bool) {
	low := int64(d.Unscaled.LowBits())
	return low, d.Unscaled.HighBits() == low>>63
}

// Float64 returns the nearest float.
func (d Decimal) Float64() float64 {
	// One division is correctly rounded while both sides are exact.
	if n, ok := d.unscaled64(); ok && n > -1<<53 && n < 1<<53 && d.Scale >= 0 && d.Scale <= 18 {
		return float64(n) / float64(decimal128.GetScaleMultiplier(d.Scale).LowBits())
	}
	f, _ := strconv.ParseFloat(d.String(), 64) // String always gives a number in range
	return f
}

// Append appends d with all the digits of its scale.
func (d Decimal) Append(dst []byte) []byte {
	var buf [48]byte
	var digits []byte
	if n, ok := d.unscaled64(); ok {
		digits = strconv.AppendInt(buf[:0], n, 10)
	} else {
		digits = d.Unscaled.BigInt().Append(buf[:0], 10)
	}
	if digits[0] == '-' {
		dst, digits = append(dst, '-'), digits[1:]
	}
	whole := len(digits) - d.Scale
	switch {
	case d.Scale <= 0:
		return append(append(dst, digits...), strings.Repeat("0", -d.Scale)...)
	case whole <= 0:
		return append(append(append(dst, "0."...), strings.Repeat("0", -whole)...), digits...)
	}
	return append(append(append(dst, digits[:whole]...), '.'), digits[whole:]...)
}

// String returns d with all the digits of its scale.
func (d Decimal) String() string { return string(d.Append(nil)) }
