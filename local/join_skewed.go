package local

import (
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/group"
	"github.com/quolldf/quoll/internal/join"
	"github.com/quolldf/quoll/internal/vec"
)

// joinSkewed is joinByKeys for a right input that keys cannot divide: there are none, or most rows have the same.
func (e *execution) joinSkewed(n *plan.Join, take taker) error {
	left, right := n.Inputs()[0], n.Inputs()[1]
	if !n.Kind.HasRight() && len(n.Conditions) == 0 { // one row of each key will do
		_, names := n.KeyNames()
		some := distinct(right, names...)
		if len(names) == 0 {
			some = plan.NewSlice(right, 0, 1)
		}
		return e.storing(some, func(some plan.Node) error { return e.joinBucket(joinOf(n, left, some), take) })
	}
	position := unusedIn(n, "#position")
	return e.storing(plan.NewRowNumber(left, position, 0), func(left plan.Node) error {
		numbered, narrow := joinOf(n, left, right), func(piece plan.Node) error { return take(fitted(piece, n.Schema())) }
		switch n.Kind {
		case plan.AsOf:
			return e.asOfByRanges(numbered, position, narrow)
		case plan.Inner:
			return e.pieces(e.inBlocks(numbered, plan.Inner), narrow)
		case plan.Left:
			if err := e.pieces(e.inBlocks(numbered, plan.Inner), narrow); err != nil {
				return err
			}
			return e.joinSkewed(plan.NewJoin(left, right, plan.JoinSpec{Kind: plan.Anti, Keys: n.Keys}, n.Conditions...), narrow)
		}
		found := unusedIn(numbered, "#found")
		matched := renamed(fitted(e.inBlocks(numbered, plan.Semi), only(left.Schema(), position)), position, found)
		spec := plan.JoinSpec{Kind: n.Kind, Mark: n.Mark, Keys: []plan.JoinKey{{Left: position, Right: found}}, Unordered: true}
		return e.pieces(plan.NewJoin(left, matched, spec), narrow)
	})
}

// inBlocks returns the joins of a kind between all of n's left input and each piece of its right.
func (e *execution) inBlocks(n *plan.Join, kind plan.JoinKind) plan.Node {
	n = plan.NewJoin(n.Inputs()[0], n.Inputs()[1], plan.JoinSpec{Kind: kind, Keys: n.Keys}, n.Conditions...)
	return &produced{n.Schema(), func(take taker) error {
		return e.eachBatch(n.Inputs()[1], e.piece, func(block *column.Table) error { return e.probeInPieces(n, block, take) })
	}}
}

func renamed(n plan.Node, from, to string) plan.Node {
	names := n.Schema().Names()
	names[slices.Index(names, from)] = to
	return plan.NewProject(n, names, fn.ColumnsOf(n.Schema().Fields))
}

// asOfByRanges sorts the right rows and cuts them into ranges. A search among the ranges' ends
// tells each left row which has its match, and that is one more key.
func (e *execution) asOfByRanges(n *plan.Join, position string, take taker) error {
	left, right := n.Inputs()[0], n.Inputs()[1]
	number, wanted := unusedIn(n, "#range"), unusedIn(n, "#wanted")
	var ranges plan.Node = plan.NewRowNumber(plan.NewSort(present(right, n.AsOf.Right), []plan.SortKey{{Column: n.AsOf.Right}}, plan.End), number, 0)
	terms, size := fn.ColumnsOf(ranges.Schema().Fields), vec.Sequence(nil, int64(max(e.piece/2/e.weigh(right).row(), fewestRows)), 1)
	terms[len(terms)-1], _ = fn.Apply(fn.FloorDiv, terms[len(terms)-1], fn.Literal(size)) // both are integers
	return e.storing(plan.NewProject(ranges, ranges.Schema().Names(), terms), func(ranges plan.Node) error {
		within := n.JoinSpec
		within.Keys = append(slices.Clip(n.Keys), plan.JoinKey{Left: wanted, Right: number})
		toward := func(direction join.Direction) plan.Node {
			return renamed(withRange(n, ranges, number, direction), number, wanted)
		}
		if direction := n.AsOf.Direction; direction == plan.Backward || direction == plan.Forward {
			within.Unordered = true
			return e.pieces(plan.NewJoin(toward(direction), ranges, within, n.Conditions...), take)
		}
		// The nearest is one of two, which stand in the order of the right rows if their values are equal.
		within.Unordered = false
		both := plan.NewJoin(plan.NewUnion(toward(plan.Forward), toward(plan.Backward)), ranges, within)
		candidates := fitted(both, only(both.Schema(), append(right.Schema().Names(), position)...))
		among := n.JoinSpec
		among.Keys, among.Unordered = []plan.JoinKey{{Left: position, Right: wanted}}, true
		return e.pieces(plan.NewJoin(left, renamed(candidates, position, wanted), among, n.Conditions...), take)
	})
}

// withRange returns n's left rows, each with the number of the range that has its match in one direction.
func withRange(n *plan.Join, ranges plan.Node, number string, direction join.Direction) plan.Node {
	_, names := n.KeyNames()
	on := only(ranges.Schema(), n.AsOf.Right).Fields
	end := group.Aggregate{Func: agg.First, Args: on, Result: dtype.Field{Name: unusedIn(n, "#end"), Type: on[0].Type}}
	if direction == plan.Forward {
		end.Func = agg.Last
	}
	ends := plan.NewAggregate(ranges, only(ranges.Schema(), append(names, number)...).Fields, []group.Aggregate{end}, plan.Whole, 0)
	search := plan.AsOfKey{Left: n.AsOf.Left, Right: end.Result.Name, Search: join.Search{Direction: direction, Strict: n.AsOf.Strict}}
	left := n.Inputs()[0]
	found := plan.NewJoin(left, inOrderOf(ends, number, ends.Schema()), plan.JoinSpec{Kind: plan.AsOf, Keys: n.Keys, AsOf: search, Unordered: true})
	return fitted(found, only(found.Schema(), append(left.Schema().Names(), number)...))
}
