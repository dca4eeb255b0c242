package plan

import "slices"

// A rule returns a plan with the same schema and rows as n, or nil if it does not apply.
type rule func(n Node) Node

func rulesFor(n Node) []rule {
	switch n.(type) {
	case *Project:
		return []rule{mergeProjects, projectBelowUnion}
	case *Filter:
		return []rule{mergeFilters, filterBelowProject, filterBelowSort, filterIntoInput, skipParts}
	case *Join:
		return []rule{placeConditions}
	case *RowNumber:
		return []rule{numberBelowProject, numberInScan}
	case *Slice:
		return []rule{sliceBelowProject, sliceBelowNumber, sliceParts, topK}
	}
	return nil
}

// Optimize returns plans that give the same answers with less work. Where it can, it leaves
// row-by-row work in the one shape that engines fuse: Project over Filter over RowNumber.
func Optimize(plans ...Node) []Node {
	plans = slices.Clone(plans)
	var shared []*Shared
	if len(plans) > 1 || len(plans) == 1 && branches(plans[0]) {
		mergeTwins(plans)
		shared = markShared(plans)
	}
	for i, p := range plans {
		plans[i] = optimized(p, true)
	}
	for _, s := range shared {
		s.optimize()
	}
	return plans
}

// optimized prunes first too, since unread row numbers would stand in the rules' way.
func optimized(n Node, ordered bool) Node {
	lean := pruned(n, ordered)
	if n = rewrite(lean); branches(n) {
		n = rewrite(new(Estimator).reordered(pruned(n, ordered)))
	} else if n == lean {
		return n
	}
	return pruned(n, ordered)
}

// rewrite applies the rules from the leaves up.
func rewrite(n Node) Node {
	if _, shared := n.(*Shared); shared {
		return n
	}
	return settle(mapInputs(n, rewrite))
}

// settle applies the rules to a node whose inputs are settled. A rule settles the nodes that it puts below its result.
func settle(n Node) Node {
	for _, apply := range rulesFor(n) {
		if better := apply(n); better != nil {
			return settle(better)
		}
	}
	return n
}

// mapInputs returns n over its changed inputs, or n itself if none changed.
func mapInputs(n Node, change func(Node) Node) Node {
	var changed []Node
	for i, input := range n.Inputs() {
		if better := change(input); better != input {
			if changed == nil {
				changed = slices.Clone(n.Inputs())
			}
			changed[i] = better
		}
	}
	if changed == nil {
		return n
	}
	return n.WithInputs(changed...)
}

// match returns n and its only input, if they are of these kinds.
func match[Above, Below Node](n Node) (above Above, below Below, ok bool) {
	if above, ok = n.(Above); ok {
		below, ok = n.Inputs()[0].(Below)
	}
	return above, below, ok
}
