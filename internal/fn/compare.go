package fn

import (
	"bytes"
	"math"
	"sort"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// The comparisons. As in pandas they are never missing: beside a missing value Ne is true and the others are false.
var (
	Eq = comparison{order: simd.Equal}.named("Eq", "==")
	Ne = comparison{order: simd.Equal, negated: true, whenMissing: true}.named("Ne", "!=")
	Gt = comparison{order: simd.Greater}.named("Gt", ">")
	Le = comparison{order: simd.Greater, negated: true}.named("Le", "<=")
	Lt = comparison{order: simd.Less}.named("Lt", "<")
	Ge = comparison{order: simd.Less, negated: true}.named("Ge", ">=")
)

type comparison struct {
	order                simd.Order
	negated, whenMissing bool
}

func (p comparison) named(name, symbol string) *Func {
	return &Func{Name: name, symbol: symbol, Bind: p.bind, Run: p.run, ReadsText: true, Compares: true}
}

func (p comparison) bind(f *Func, args []*Term) (dtype.Type, error) {
	if args[0].Type.IsCategory() || args[1].Type.IsCategory() {
		if err := meetCategories(f, args, p.order != simd.Equal); err != nil {
			return dtype.Bool, err
		}
	}
	t, err := meet(f, args)
	switch {
	case err != nil:
		return t, err
	case t == dtype.Bool:
		t = dtype.Int8
	}
	given := [2]*Term(args)
	for i, arg := range args {
		if arg.Type != t && arg.Type != dtype.Null && (isDecimal(t) || t.IsTemporal()) {
			args[i] = folded(&Term{Type: t, Func: widen, Args: []*Term{arg}})
		} else {
			args[i] = Ordinal(Converted(arg, t))
		}
	}
	// A time that widen puts at the end of the range would tie with a real one there, such as pandas' Timestamp.max.
	if t.IsTemporal() && given[0].Type != given[1].Type && !isInner(args[0]) && !isInner(args[1]) {
		for i := 0; err == nil && i < len(args); i++ {
			args[i], err = nanoseconds(given[i])
		}
		if err == nil {
			_, err = Unify(f, args)
		}
	}
	return dtype.Bool, err
}

// isInner reports whether t is a literal time that is not at either end of its range.
func isInner(t *Term) bool {
	if t.Value == nil {
		return false
	}
	ticks := vec.Int64s(nil, t.Value)[0]
	return ticks > -math.MaxInt64 && ticks < math.MaxInt64
}

// nanoseconds returns a time as a decimal, which holds any.
func nanoseconds(t *Term) (*Term, error) {
	ticks := Converted(Converted(t.Strong(), dtype.Int64), dtype.Decimal(19, 0))
	return Apply(Mul, ticks, Literal(column.Of(dtype.Int64, []int64{nanosPerTick(t.Type)}, nil)))
}

func (p comparison) run(c *Call) column.Column {
	left, right, order := 0, 1, p.order
	if c.Args[0].Len < c.Args[1].Len {
		left, right, order = 1, 0, [...]simd.Order{simd.Equal: simd.Equal, simd.Greater: simd.Less, simd.Less: simd.Greater}[order]
	}
	x, y := c.Arg(left), c.Args[right]
	if !y.Has(0) {
		y = c.Arg(right)
	}
	out := vec.NewBitmap(c.Arena, c.Len)
	comparers[x.Type.Storage().Kind()](out, x, y, order)
	if p.negated {
		out = vec.Not(c.Arena, out, c.Len)
	}
	for _, arg := range [...]*column.Column{x, y} {
		switch {
		case arg.Valid == nil || arg.Len < c.Len:
		case p.whenMissing:
			out = vec.Either(c.Arena, out, vec.Not(c.Arena, arg.Valid, c.Len))
		default:
			out = vec.Both(c.Arena, out, arg.Valid)
		}
	}
	return column.OfBits(c.Len, out, nil)
}

var comparers = [...]func(out column.Bitmap, x, y *column.Column, order simd.Order){
	dtype.KindInt8: compareNumbers[int8], dtype.KindInt16: compareNumbers[int16],
	dtype.KindInt32: compareNumbers[int32], dtype.KindInt64: compareNumbers[int64],
	dtype.KindUint8: compareNumbers[uint8], dtype.KindUint16: compareNumbers[uint16],
	dtype.KindUint32: compareNumbers[uint32], dtype.KindUint64: compareNumbers[uint64],
	dtype.KindFloat32: compareNumbers[float32], dtype.KindFloat64: compareNumbers[float64],
	dtype.KindDecimal: compareDecimals, dtype.KindString: compareTexts, dtype.KindBinary: compareTexts,
}

// compareNumbers takes a y of one row as a limit for all.
func compareNumbers[T vec.Number](out column.Bitmap, x, y *column.Column, order simd.Order) {
	simd.Compare(out, column.Values[T](x), order, column.Values[T](y))
}

func compareDecimals(out column.Bitmap, x, y *column.Column, order simd.Order) {
	simd.CompareWide(out, column.Values[simd.Wide](x), order, column.Values[simd.Wide](y))
}

func compareTexts(out column.Bitmap, x, y *column.Column, order simd.Order) {
	clear(out)
	switch {
	case x.Dict != nil && x.Dict == y.Dict && (x.Dict.Sorted || order == simd.Equal):
		compareNumbers[int32](out, x, y, order)
	case x.Dict != nil && x.Dict.Sorted && y.Len == 1:
		values, limit := &x.Dict.Values, y.Bytes(0)
		code, found := sort.Find(values.Len, func(i int) int { return bytes.Compare(limit, values.Bytes(i)) })
		if !found && order == simd.Greater {
			code--
		}
		if found || order != simd.Equal {
			simd.CompareTo(out, column.Values[int32](x), order, int32(code))
		}
	case x.Dict == nil && y.Len == 1 && order == simd.Equal:
		findText(out, x, y.Bytes(0))
	default:
		for i := range x.Len {
			out[i>>6] |= simd.Bit(order.Holds(bytes.Compare(x.Bytes(i), y.Bytes(min(i, y.Len-1))))) << (i & 63)
		}
	}
}

// findText looks at the bytes only of texts that are as long as the one wanted.
func findText(out column.Bitmap, x *column.Column, wanted []byte) {
	data, start := x.Data, x.Offsets[0]
	for i, end := range x.Offsets[1:] {
		if int(end-start) == len(wanted) && string(data[start:end]) == string(wanted) {
			out.Set(i)
		}
		start = end
	}
}
