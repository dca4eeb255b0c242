package plan

import "slices"

// mergeProjects computes two projections in one. Terms share what they inline, so nothing is computed twice.
func mergeProjects(n Node) Node {
	outer, inner, ok := match[*Project, *Project](n)
	if !ok {
		return nil
	}
	return &Project{over(inner.Input(), outer.schema), inner.inline(outer.Terms)}
}

// mergeFilters tests two filters' conditions in one pass, the inner ones first.
func mergeFilters(n Node) Node {
	outer, inner, ok := match[*Filter, *Filter](n)
	if !ok {
		return nil
	}
	return NewFilter(inner.Input(), slices.Concat(inner.Conditions, outer.Conditions)...)
}
