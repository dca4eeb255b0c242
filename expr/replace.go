package expr

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/maths"
	"github.com/quolldf/quoll/internal/fn/strs"
	"github.com/quolldf/quoll/internal/govalue"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/regex"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/opt"
)

// Replace puts value wherever e equals old. Either may be nil, for a missing value. Old may be a slice,
// and then value may be one too, of the same length. Old values of another type than e match nothing.
//
// If text is replaced by numbers or booleans, or these by text, the remaining values convert to the new type,
// and one that does not is an error. Replacing only the missing values of text keeps it text.
//
// With opt.Regex(true), old has patterns. Text replaces each match, as in [Str.Replace], and nil the whole value.
func (e Expr) Replace(old, value any, options ...opt.ForReplace) Expr {
	keys, err := literalsOf(old)
	if err != nil {
		return ofTerm(nil, fmt.Errorf("Replace: %w", err))
	}
	var values literals
	switch values, err = literalsOf(value); {
	case err != nil:
		return ofTerm(nil, fmt.Errorf("Replace: %w", err))
	case reflect.ValueOf(old).Kind() == reflect.Map || reflect.ValueOf(value).Kind() == reflect.Map:
		return ofTerm(nil, fmt.Errorf("%w: Replace takes values or slices; for a map use ReplaceMap", dtype.ErrType))
	case !isList(reflect.ValueOf(value)):
		values = literals{new(vec.Repeat(nil, values[0], keys.len()))}
	case values.len() != keys.len():
		return ofTerm(nil, fmt.Errorf("Replace has %d old values and %d new ones", keys.len(), values.len()))
	}
	if option.Get[opt.Regex](options) {
		return e.byType(func(x *fn.Term) Expr { return replacedMatches(x, keys.each(), values.each()) })
	}
	return e.byType(func(x *fn.Term) Expr { return replaced(x, keys, values) })
}

// ReplaceMap is [Expr.Replace] with the keys of a Go map as the old values. Patterns apply in sorted order.
func (e Expr) ReplaceMap(mapping any, options ...opt.ForReplace) Expr {
	if reflect.ValueOf(mapping).Kind() != reflect.Map {
		return ofTerm(nil, fmt.Errorf("%w: ReplaceMap takes a Go map, not %T", dtype.ErrType, mapping))
	}
	keys, values := entries(reflect.ValueOf(mapping))
	if !option.Get[opt.Regex](options) {
		return e.Replace(keys.Interface(), values.Interface(), options...)
	}
	var pairs [][2]any
	for i := range keys.Len() {
		pairs = append(pairs, [2]any{keys.Index(i).Interface(), values.Index(i).Interface()})
	}
	slices.SortFunc(pairs, func(a, b [2]any) int { return cmp.Compare(fmt.Sprint(a[0]), fmt.Sprint(b[0])) })
	side := func(i int) []any { return eachOf(pairs, func(pair [2]any) any { return pair[i] }) }
	return e.Replace(side(0), side(1), options...)
}

func (l literals) each() (all []any) {
	for _, c := range l {
		for row := range c.Len {
			all = append(all, c.Value(row))
		}
	}
	return all
}

// pick returns the values at the set bits as one column.
func (l literals) pick(rows column.Bitmap) (column.Column, error) {
	if len(l) == 1 {
		return vec.Keep(nil, l[0], rows, rows.Count()), nil
	}
	all, picked := l.each(), []any{}
	for row := range rows.Ones() {
		picked = append(picked, all[row])
	}
	return govalue.FromSome(picked, nil)
}

// standsFor reports whether values of one type can take the place of those of another. Unlike in arithmetic, true is not 1.
func standsFor(a, b dtype.Type) bool {
	_, ok := fn.Common(a, b)
	return ok && (a == dtype.Null || b == dtype.Null || (a == dtype.Bool) == (b == dtype.Bool))
}

func replaced(x *fn.Term, given, values literals) Expr {
	plain, alike := fn.AsText(x), slices.Clone(given)
	for i, c := range given {
		if (c.Type == dtype.Bool) != (plain.Type == dtype.Bool) {
			alike[i] = new(vec.Missing(nil, dtype.Null, c.Len))
		}
	}
	keys := maths.Fit(plain.Type, alike...)
	usable := slices.Clone(vec.Present(nil, &keys))
	onlyMissing := usable.Count() == 0
	if at := given.missingAt(); at >= 0 {
		usable.Set(at)
	}
	if usable.Count() == 0 || plain.Type.IsNested() {
		return ofTerm(x, nil)
	}
	keys = vec.Keep(nil, &keys, usable, usable.Count())
	if x.Type.IsCategory() && !slices.ContainsFunc(literals{&keys}.each(), holdsOf(x.Type)) {
		return ofTerm(x, nil)
	}
	news, err := values.pick(usable)
	if err != nil {
		return ofTerm(nil, fmt.Errorf("the new values of Replace: %w", err))
	}
	rest := ofTerm(plain, nil)
	switch fitted := maths.Fit(plain.Type, &news); {
	case news.Missing() == news.Len:
		return ofTerm(x, nil).Mask(among(plain, keys), nil)
	case fitted.Missing() == news.Missing() && (standsFor(plain.Type, news.Type) || plain.Type.IsTemporal()):
		news = fitted
	case standsFor(plain.Type, news.Type):
	case plain.Type.IsTemporal() && (onlyMissing || !news.Type.IsText()):
		return ofTerm(nil, fmt.Errorf("%w: Replace cannot put %s into %s (%s)", dtype.ErrType, news.Type, x, x.Type))
	case plain.Type.IsText() && onlyMissing:
		return rest.FillNA(ofTerm(fn.Cast(fn.Literal(news), plain.Type)))
	default:
		rest = rest.AsType(news.Type)
	}
	value := mapped(plain, literals{&keys}, news)
	if news.Len == 1 {
		value = ofTerm(fn.Literal(news), nil)
	}
	if rest = rest.Mask(among(plain, keys), value); x.Type.IsCategory() && areCategories(news, x.Type) {
		return rest.AsType(x.Type)
	}
	return rest
}

func among(x *fn.Term, keys column.Column) Expr {
	return ofTerm(maths.IsIn(x, &keys)).FillNA(keys.Missing() > 0)
}

// holdsOf returns the test whether a category can hold a text or nil.
func holdsOf(category dtype.Type) func(any) bool {
	known := map[any]bool{nil: true}
	for _, value := range category.Categories() {
		known[value] = true
	}
	return func(v any) bool { return known[v] }
}

func areCategories(values column.Column, of dtype.Type) bool {
	holds := holdsOf(of)
	return values.Type == dtype.String && !slices.ContainsFunc(literals{&values}.each(), func(v any) bool { return !holds(v) })
}

func replacedMatches(x *fn.Term, patterns, values []any) Expr {
	original := ofTerm(x, nil)
	e := original
	for i, old := range patterns {
		pattern, isPattern := old.(string)
		template, isText := values[i].(string)
		switch {
		case !isPattern:
			e = e.Replace(old, values[i])
		case fn.AsText(x).Type != dtype.String:
		case isText && len(patterns) == 1:
			e = e.Str().call(strs.ReplaceMatches, regex.Python+pattern, template, -1)
		case isText:
			e = e.Mask(original.Str().call(strs.Matches, regex.Python+pattern), e.Str().call(strs.ReplaceMatches, regex.Python+pattern, template, -1))
		default:
			e = e.Mask(original.Str().call(strs.Matches, regex.Python+pattern), values[i])
		}
	}
	return e
}
