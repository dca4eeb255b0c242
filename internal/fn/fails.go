package fn

import (
	"slices"

	"github.com/quolldf/quoll/dtype"
)

// CanFail reports whether some row might have no answer for t. One that cannot may run on rows that nobody asked for.
func CanFail(t *Term) bool {
	seen := map[*Term]bool{}
	var walk func(t *Term) bool
	walk = func(t *Term) bool {
		if t.Func == nil || seen[t] {
			return false
		}
		seen[t] = true
		return callCanFail(t) || slices.ContainsFunc(t.Args, walk)
	}
	return walk(t)
}

func callCanFail(t *Term) bool {
	switch t.Func {
	case Eq, Ne, Lt, Le, Gt, Ge, And, Or, Xor, Not, IsNA, NotNA, FillNA, When, widen, retype, categorize, pack:
		return false
	case Add, Sub, Mul, Div, Neg, Abs:
		return !t.Type.IsFloat() && (!isDecimal(t.Type) || t.Type.Precision() == dtype.MaxPrecision)
	case cast:
		return !holdsAll(t.Type, t.Args[0].Type)
	}
	return !t.Func.Infallible
}

// holdsAll reports whether every number of one type converts to another.
func holdsAll(to, from dtype.Type) bool {
	if !isNumber(from) || !isNumber(to) {
		return false
	}
	if isDecimal(to) && !from.IsFloat() {
		from = asDecimal(from)
		return to.Scale() >= from.Scale() && to.Precision()-to.Scale() >= from.Precision()-from.Scale()
	}
	common, _ := Common(from, to)
	return common == to
}
