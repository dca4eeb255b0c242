package expr

import (
	"fmt"
	"maps"
	"slices"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/nested"
	"github.com/quolldf/quoll/opt"
)

// Cut is the bin that a number or time falls in, as an ordered category such as "(0, 18]". It is missing outside them all.
// The edges are a slice that rises, such as []int{0, 18, 65} or []string{"2024-01-01", "2024-07-01"}.
func (e Expr) Cut(edges any, options ...opt.ForCut) Expr {
	options = slices.Clone(options)
	return Expr(ast.Computed(func(_ ast.Scope, args []*fn.Term) (*fn.Term, error) {
		t, err := nested.Cut(args[0], args[1], options)
		return t, during("Cut", err)
	}, ast.Expr(e), ast.Expr(Lit(edges))))
}

func during(call string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", call, err)
	}
	return nil
}

// Cat has the functions of categories. The values of a category are part of its type, so the Type of a Series lists them.
type Cat struct{ e Expr }

// Cat returns the functions of e as a category.
func (e Expr) Cat() Cat { return Cat{e} }

func (c Cat) with(call string, build func(x *fn.Term) (*fn.Term, error)) Expr {
	return c.e.fromTerm(func(x *fn.Term) (*fn.Term, error) {
		if !x.Type.IsCategory() {
			return nil, fmt.Errorf("%w: %s needs a category, but %s is %s; AsCategory or SetCategories makes one", dtype.ErrType, call, x, x.Type)
		}
		t, err := build(x)
		if err == nil {
			err = t.Type.Check()
		}
		return t, during(call, err)
	})
}

// relabelled keeps each row's code, and recoded its value.
func relabelled(x *fn.Term, values []string) *fn.Term {
	return fn.Retyped(x, nested.Category(values, x.Type.Ordered()))
}

func recoded(x *fn.Term, values []string) *fn.Term {
	return fn.Categorized(x, nested.Category(values, x.Type.Ordered()))
}

// Codes is the position of the value among the categories, and -1 for a missing one.
func (c Cat) Codes() Expr {
	return c.with("Codes", func(x *fn.Term) (*fn.Term, error) { return fn.Ordinal(x), nil }).FillNA(-1)
}

// AsOrdered gives the categories the order that they stand in.
func (c Cat) AsOrdered() Expr { return c.ordered("AsOrdered", true) }

// AsUnordered takes their order away. They still sort as they stand.
func (c Cat) AsUnordered() Expr { return c.ordered("AsUnordered", false) }

func (c Cat) ordered(call string, ordered bool) Expr {
	return c.with(call, func(x *fn.Term) (*fn.Term, error) {
		return fn.Retyped(x, nested.Category(x.Type.Categories(), ordered)), nil
	})
}

// RenameCategories gives each category, in order, a new name.
func (c Cat) RenameCategories(names ...string) Expr {
	names = slices.Clone(names)
	return c.with("RenameCategories", func(x *fn.Term) (*fn.Term, error) {
		if len(names) != len(x.Type.Categories()) {
			return nil, fmt.Errorf("%d names for the %d values of %s", len(names), len(x.Type.Categories()), x.Type)
		}
		return relabelled(x, names), nil
	})
}

// RenameCategoriesMap renames the categories that are keys of names.
func (c Cat) RenameCategoriesMap(names map[string]string) Expr {
	names = maps.Clone(names)
	return c.with("RenameCategoriesMap", func(x *fn.Term) (*fn.Term, error) {
		values := x.Type.Categories()
		for i, old := range values {
			if name, ok := names[old]; ok {
				values[i] = name
			}
		}
		return relabelled(x, values), nil
	})
}

// AddCategories adds categories after the others.
func (c Cat) AddCategories(names ...string) Expr {
	names = slices.Clone(names)
	return c.with("AddCategories", func(x *fn.Term) (*fn.Term, error) {
		return relabelled(x, append(x.Type.Categories(), names...)), nil
	})
}

// RemoveCategories takes categories away, and makes their rows missing. As in pandas, the rest are sorted unless they have an order.
func (c Cat) RemoveCategories(names ...string) Expr {
	names = slices.Clone(names)
	return c.with("RemoveCategories", func(x *fn.Term) (*fn.Term, error) {
		removed := nested.Set(names)
		rest := slices.DeleteFunc(x.Type.Categories(), func(value string) bool { return removed[value] })
		if !x.Type.Ordered() {
			slices.Sort(rest)
		}
		return recoded(x, rest), nested.CheckAmong(names, x.Type)
	})
}

// ReorderCategories lists the same categories in another order.
func (c Cat) ReorderCategories(names ...string) Expr {
	names = slices.Clone(names)
	return c.with("ReorderCategories", func(x *fn.Term) (*fn.Term, error) {
		if len(names) != len(x.Type.Categories()) {
			return nil, fmt.Errorf("%d names for the %d values of %s", len(names), len(x.Type.Categories()), x.Type)
		}
		return recoded(x, names), nested.CheckAmong(names, x.Type)
	})
}

// SetCategories makes these the categories, and any other value missing. It also takes what is no category yet, by its text.
func (c Cat) SetCategories(names ...string) Expr {
	names = slices.Clone(names)
	return c.e.fromTerm(func(x *fn.Term) (*fn.Term, error) {
		t := recoded(x, names)
		return t, during("SetCategories", t.Type.Check())
	})
}
