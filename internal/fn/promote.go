package fn

import (
	"cmp"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/internal/vec"
)

// adapt gives a weak literal among two arguments the type of the other, where that loses nothing.
func adapt(args []*Term) {
	for i, arg := range args {
		if other := args[1-i]; arg.Type != other.Type && (arg.Type == dtype.Null || arg.Weak && !other.Weak) {
			args[i] = Adapted(arg, other.Type)
		}
	}
}

// eachLiteral changes the literals of a weak term, each from how it was written.
func eachLiteral(t *Term, change func(literal *Term) *Term) *Term {
	if t.Value != nil {
		return change(cmp.Or(t.written, t))
	}
	branches := []*Term{eachLiteral(t.Args[1], change), eachLiteral(t.Args[2], change)}
	common, ok := Common(branches[0].Type, branches[1].Type)
	if !ok {
		return t
	}
	ConvertAll(branches, common)
	return &Term{Type: common, Func: t.Func, Args: []*Term{t.Args[0], branches[0], branches[1]}, Weak: branches[0].Weak && branches[1].Weak}
}

// Adapted gives a weak or null term another type, where that loses nothing.
func Adapted(t *Term, to dtype.Type) *Term {
	if t.Type == dtype.Null {
		return Converted(t, to)
	}
	return eachLiteral(t, func(literal *Term) *Term { return adaptedLiteral(literal, to) })
}

func adaptedLiteral(t *Term, to dtype.Type) *Term {
	from := t.Type
	switch {
	case from.IsNumeric() && to.IsFloat():
		// As in pandas, 0.1 beside a float32 column is the float32 nearest to it.
		if narrow := Converted(t, to); narrow.Value != nil {
			return narrow
		}
	case to == dtype.Null:
	case !t.Value.Has(0):
		return Literal(vec.Missing(nil, to, 1))
	case to.IsCategory() && !from.IsNested():
		if code := Converted(t, to); code.Value != nil {
			return code
		}
	case from.IsFloat() && to.Kind() == dtype.KindDecimal:
		// The digits that the user wrote, not the binary fraction nearest to them.
		f := column.Values[float64](Converted(t, dtype.Float64).Value)[0]
		if d, err := column.ParseDecimal(strconv.FormatFloat(f, 'f', -1, 8*from.Width())); err == nil {
			return Literal(column.Of(d.Type(), []decimal128.Num{d.Unscaled}, nil))
		}
	case from.IsInteger() && to.Kind() == dtype.KindDecimal:
		d := Converted(t, asDecimal(from)).Value.Value(0).(column.Decimal)
		return Converted(t, d.Type())
	case from == dtype.String && isPoint(to):
		if _, zoned, ok := text.ParseTime(string(text.Trim(t.Value.Bytes(0)))); ok {
			zone := to.Zone()
			if zoned && zone == "" {
				zone = "UTC"
			}
			for _, unit := range []dtype.Unit{dtype.Nanosecond, dtype.Microsecond} {
				if parsed := Converted(t, dtype.Timestamp(unit, zone)); parsed.Value != nil {
					return adaptedLiteral(exactly(parsed, dtype.Timestamp(dtype.Microsecond, zone)), to)
				}
			}
		}
	case from == dtype.String && isDuration(to):
		if parsed := Converted(t, dtype.Duration(dtype.Nanosecond)); parsed.Value != nil {
			return exactly(parsed, to)
		}
	case isPoint(from) && isPoint(to):
		if from.Kind() == dtype.KindTimestamp && from.Zone() == "" && to.Zone() != "" {
			instant := *t.Value // a time.Time in UTC is an instant too
			instant.Type = dtype.Timestamp(from.Unit(), to.Zone())
			t = Literal(instant)
		}
		if zonedAlike(t.Type, to) {
			return exactly(t, to)
		}
	case from.IsInteger() && to.IsInteger(), isDuration(from) && isDuration(to), from.IsText() && to.IsText():
		return exactly(t, to)
	}
	return t
}

// exactly returns a literal in another type if it converts back unchanged, and else as it is.
func exactly(t *Term, to dtype.Type) *Term {
	there := Converted(t, to)
	if there.Value == nil {
		return t
	}
	if to.IsTemporal() || t.Type.IsFloat() {
		if back := Converted(there, t.Type); back.Value == nil || string(back.Value.Data) != string(t.Value.Data) {
			return t
		}
	}
	return there
}

func isDuration(t dtype.Type) bool { return t.Kind() == dtype.KindDuration }
func isDecimal(t dtype.Type) bool  { return t.Kind() == dtype.KindDecimal }

// isPoint reports whether t is a point in time.
func isPoint(t dtype.Type) bool { return t == dtype.Date || t.Kind() == dtype.KindTimestamp }

// zonedAlike reports whether both times have a zone or neither has. Instants and wall-clock times do not mix.
func zonedAlike(x, y dtype.Type) bool { return (x.Zone() == "") == (y.Zone() == "") }

// isNumber counts booleans too, as pandas does.
func isNumber(t dtype.Type) bool { return t.IsNumeric() || t == dtype.Bool }

// asDecimal returns the decimal type that holds every value of an integer, boolean or decimal type.
func asDecimal(t dtype.Type) dtype.Type {
	if isDecimal(t) {
		return t
	}
	return dtype.Decimal([...]int{0: 1, 1: 3, 2: 5, 4: 10, 8: 20}[t.Width()], 0)
}

// Common returns a type that holds the values of both x and y, if there is one.
func Common(x, y dtype.Type) (dtype.Type, bool) {
	switch {
	case x == y || y == dtype.Null:
		return x, true
	case x == dtype.Null:
		return y, true
	case x.IsCategory() || y.IsCategory():
		return commonCategory(x, y)
	case x.IsNested() || y.IsNested():
		return commonNested(x, y)
	case isPoint(x) && isPoint(y):
		return dtype.Timestamp(max(x.Unit(), y.Unit()), x.Zone()), zonedAlike(x, y)
	case isDuration(x) && isDuration(y):
		return dtype.Duration(max(x.Unit(), y.Unit())), true
	case x.IsText() && y.IsText():
		return dtype.Binary, true
	case !isNumber(x) || !isNumber(y):
		return x, false
	case x == dtype.Float32 && y.Width() <= 2, y == dtype.Float32 && x.Width() <= 2:
		return dtype.Float32, true
	case x.IsFloat() || y.IsFloat():
		return dtype.Float64, true
	case !isDecimal(x) && !isDecimal(y) && x != dtype.Uint64 && y != dtype.Uint64:
		return dtype.Int64, true
	case !isDecimal(x) && !isDecimal(y) && !x.IsSigned() && !y.IsSigned():
		return dtype.Uint64, true
	}
	x, y = asDecimal(x), asDecimal(y)
	scale := max(x.Scale(), y.Scale())
	whole := max(x.Precision()-x.Scale(), y.Precision()-y.Scale())
	return dtype.Decimal(min(whole+scale, dtype.MaxPrecision), scale), true
}

// meet adapts two arguments to each other and returns their common type.
func meet(f *Func, args []*Term) (dtype.Type, error) {
	adapt(args)
	t, ok := Common(args[0].Type, args[1].Type)
	if !ok {
		return t, WrongTypes(f, args)
	}
	return t, nil
}

// Unify converts two arguments to their common type.
func Unify(f *Func, args []*Term) (dtype.Type, error) {
	t, err := meet(f, args)
	if err == nil {
		ConvertAll(args, t)
	}
	return t, err
}

// ConvertAll converts args in place to a type that they are known to convert to.
func ConvertAll(args []*Term, to dtype.Type) {
	for i, arg := range args {
		args[i] = Converted(arg, to)
	}
}
