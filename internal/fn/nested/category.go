package nested

import (
	"fmt"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/internal/vec"
)

// Category returns the category of these values.
func Category(values []string, ordered bool) dtype.Type {
	if ordered {
		return dtype.OrderedCategory(values...)
	}
	return dtype.Category(values...)
}

// Spelled returns the text of each row of a column that has no missing ones.
func Spelled(c *column.Column) []string {
	all, spell := make([]string, c.Len), text.Of(c)
	for row := range all {
		all[row] = string(spell(nil, row))
	}
	return all
}

// OfDistinct returns x as the category of its own distinct values, which rise.
func OfDistinct(x *fn.Term, distinct *column.Column) (*fn.Term, error) {
	t := dtype.Category(Spelled(distinct)...)
	if stored := x.Type.Storage(); distinct.Len == 0 || !stored.IsSigned() && stored != dtype.Float64 {
		return fn.Cast(x, t)
	}
	// Searching for a number is quicker than spelling it. With the least twice, each value closes one bin.
	least := distinct.Slice(0, 1)
	edges := vec.Append(&least, distinct)
	return fn.Retyped(binOf(x, &edges, true, true), t), nil
}

// CheckAmong reports a name that is not among the values of a category.
func CheckAmong(names []string, t dtype.Type) error {
	known := Set(t.Categories())
	if i := slices.IndexFunc(names, func(name string) bool { return !known[name] }); i >= 0 {
		return fmt.Errorf("%q is not among the values of %s", names[i], t)
	}
	return nil
}

// Set returns the set of some names.
func Set(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}
