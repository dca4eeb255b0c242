package plan

import (
	"slices"

	"github.com/quolldf/quoll/internal/fn"
)

// mergeProjects computes two projections in one. Terms share what they inline, so nothing is computed twice.
func mergeProjects(n Node) Node {
	outer, inner, ok := match[*Project, *Project](n)
	if !ok {
		return nil
	}
	return &Project{over(inner.Input(), outer.schema), inner.inline(outer.Terms)}
}

// mergeFilters tests the conditions of a run of filters in one pass, the inner ones first.
func mergeFilters(n Node) Node {
	if _, _, ok := match[*Filter, *Filter](n); !ok {
		return nil
	}
	var conditions [][]*fn.Term
	for f, ok := n.(*Filter); ok; f, ok = n.(*Filter) {
		conditions, n = append(conditions, f.Conditions), f.Input()
	}
	slices.Reverse(conditions)
	return NewFilter(n, slices.Concat(conditions...)...)
}
