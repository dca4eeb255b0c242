package plan

import "slices"

// A rule returns a plan with the same schema and rows as n, or nil if it does not apply.
type rule func(n Node) Node

func rulesFor(n Node) []rule {
	switch n.(type) {
	case *Project:
		return []rule{mergeProjects}
	case *Filter:
		return []rule{mergeFilters, filterBelowProject, filterBelowSort, skipParts}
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
	if len(plans) > 1 {
		markShared(plans)
	}
	for i, p := range plans {
		plans[i] = optimized(p)
	}
	return plans
}

// optimized prunes first too, since unread row numbers would stand in the rules' way.
func optimized(n Node) Node { return pruned(rewrite(pruned(n))) }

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

// markShared optimizes each sort or aggregation that is reached twice on its own, under a [Shared].
// Row-by-row work is cheaper to repeat than to keep.
func markShared(plans []Node) {
	uses, marked := map[Node]int{}, map[Node]Node{}
	var count, mark func(n Node) Node
	count = func(n Node) Node {
		if uses[n]++; uses[n] == 1 || !costly(n) {
			mapInputs(n, count)
		}
		return n
	}
	mark = func(n Node) Node {
		if marked[n] == nil {
			if marked[n] = mapInputs(n, mark); uses[n] > 1 && costly(n) {
				marked[n] = new(Shared).WithInputs(optimized(marked[n]))
			}
		}
		return marked[n]
	}
	for _, p := range plans {
		count(p)
	}
	for i, p := range plans {
		plans[i] = mark(p)
	}
}

func costly(n Node) bool {
	switch n.(type) {
	case *Sort, *Aggregate:
		return true
	}
	return false
}

// match returns n and its only input, if they are of these kinds.
func match[Above, Below Node](n Node) (above Above, below Below, ok bool) {
	if above, ok = n.(Above); ok {
		below, ok = n.Inputs()[0].(Below)
	}
	return above, below, ok
}
