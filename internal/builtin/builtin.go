// Package builtin finds any of Quoll's element-wise functions by name, for plans that come from another process.
package builtin

import (
	"maps"
	"slices"
	"sync"

	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/maths"
	"github.com/quolldf/quoll/internal/fn/nested"
	"github.com/quolldf/quoll/internal/fn/rows"
	"github.com/quolldf/quoll/internal/fn/sqlfn"
	"github.com/quolldf/quoll/internal/fn/strs"
	"github.com/quolldf/quoll/internal/fn/times"
)

var byName = sync.OnceValue(func() map[string]*fn.Func {
	all := map[string]*fn.Func{}
	for _, family := range []fn.Family{fn.Core, maths.Family, nested.Family, rows.Family, sqlfn.Family, strs.Family, times.Family} {
		for _, f := range family {
			if all[f.Name] != nil {
				panic("two functions are called " + f.Name)
			}
			all[f.Name] = f
		}
	}
	return all
})

// Func returns the function of that name, or nil.
func Func(name string) *fn.Func { return byName()[name] }

// Names returns the names of all functions.
func Names() []string { return slices.Sorted(maps.Keys(byName())) }
