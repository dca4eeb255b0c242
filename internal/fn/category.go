package fn

import (
	"fmt"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

var (
	// retype reads the same codes as another category, or as int32.
	retype = &Func{Name: "Retype", Run: func(c *Call) column.Column {
		out := *c.Arg(0)
		out.Type = c.Type
		return out
	}}
	// categorize is cast from text to a category, but what is not among its values goes missing.
	categorize = &Func{Name: "Categorize", ReadsText: true, Run: func(c *Call) column.Column { return findCategories(c, c.Arg(0)) }}
)

// AsText returns a category as dictionary text, which costs nothing, and any other term as it is.
func AsText(t *Term) *Term {
	if t.Type.IsCategory() {
		return Converted(t, dtype.String)
	}
	return t
}

// Retyped returns a category or int32 as another of these with the same codes, which must be in range.
func Retyped(t *Term, to dtype.Type) *Term {
	if t.Type == to {
		return t
	}
	return folded(&Term{Type: to, Func: retype, Args: []*Term{t.Strong()}})
}

// Categorized returns the text of t as a category. It is missing where that lacks the value.
func Categorized(t *Term, to dtype.Type) *Term {
	return folded(&Term{Type: to, Func: categorize, Args: []*Term{Converted(t.Strong(), dtype.String)}})
}

func findCategories(c *Call, x *column.Column) column.Column {
	type known struct {
		texts *hashtab.Interner
		n     int32
	}
	all := State(c, func() known {
		none := column.Column{Type: c.Type}
		k := known{hashtab.NewInterner(dtype.String), int32(len(c.Type.Categories()))}
		k.texts.Translation(none.Text().Dict)
		return k
	})
	codes, found, plain := mem.Take[uint32](c.Arena, c.Len), vec.NewBitmap(c.Arena, c.Len), vec.Plain(c.Arena, x)
	all.texts.Lookup(codes, &plain)
	simd.CompareTo(found, mem.Cast[int32](codes), simd.Less, all.n)
	if found.Count() == c.Len {
		found = nil
	}
	out := Result(c, codes, vec.Both(c.Arena, x.Valid, found))
	out.Bounds = column.Bounds{Max: int64(max(all.n-1, 0)), Known: true}
	return out
}

func toCategory(c *Call, x *column.Column) column.Column {
	out := findCategories(c, x)
	for row := range out.Valid.Zeros(c.Len) {
		c.Fail(row, "is not among the values of")
	}
	return out
}

// commonCategory keeps a category only if the other has the same values and neither has an order, as pandas does.
func commonCategory(x, y dtype.Type) (dtype.Type, bool) {
	if x.IsCategory() && y.IsCategory() && !x.Ordered() && !y.Ordered() &&
		slices.Equal(slices.Sorted(slices.Values(x.Categories())), slices.Sorted(slices.Values(y.Categories()))) {
		return x, true
	}
	return dtype.String, (x.IsCategory() || x == dtype.String) && (y.IsCategory() || y == dtype.String)
}

// meetCategories checks a comparison in which an argument is a category, by pandas' rules.
func meetCategories(f *Func, args []*Term, ordering bool) error {
	adapt(args)
	category := slices.IndexFunc(args, func(t *Term) bool { return t.Type.IsCategory() })
	x, other := args[category], args[1-category]
	common, _ := Common(x.Type, other.Type)
	switch {
	case ordering && !x.Type.Ordered():
		return fmt.Errorf("%w: %s needs an order, which %s (%s) lacks; give it one with Cat().AsOrdered", dtype.ErrType, f.Name, x, x.Type)
	case common.IsCategory() && other.Type.IsCategory():
	case other.Type.IsCategory():
		return fmt.Errorf("%w, whose categories differ", WrongTypes(f, args))
	case ordering:
		return fmt.Errorf("%w; compare it with one of its categories", WrongTypes(f, args))
	case other.Weak && !other.Type.IsNested():
		args[1-category] = Converted(other, dtype.String)
	}
	return nil
}

// bindFill refuses a literal that would turn a category into text.
func bindFill(f *Func, args []*Term) (dtype.Type, error) {
	if t := args[0].Type; t.IsCategory() && args[1].Weak && Adapted(args[1], t).Type != t {
		return t, fmt.Errorf("%w: %s is not among the values of %s (%s); add it with Cat().AddCategories", dtype.ErrType, args[1], args[0], t)
	}
	return bindBranches(f, args)
}
