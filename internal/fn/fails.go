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
		from := t.Args[0].Type
		common, _ := Common(from, t.Type)
		if from.IsCategory() && t.Type == dtype.String {
			return false
		}
		return !isNumber(from) || !isNumber(t.Type) || common != t.Type || isDecimal(common) && common.Precision() == dtype.MaxPrecision
	}
	return !t.Func.Infallible
}
