package plan

import (
	"reflect"
	"slices"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/group"
)

// mergeTwins has aggregations that were spelled out twice, under any names, read one node, which is then shared.
func mergeTwins(plans []Node) {
	const mostCompared = 32
	var (
		seen  []*Aggregate
		merge func(n Node) Node
		done  = map[Node]Node{}
	)
	merge = func(n Node) Node {
		if done[n] != nil {
			return done[n]
		}
		done[n] = mapInputs(n, merge)
		if a, ok := done[n].(*Aggregate); ok && len(seen) < mostCompared {
			if at := slices.IndexFunc(seen, func(other *Aggregate) bool { return new(twins).alike(a, other) }); at >= 0 {
				done[n] = &Project{over(seen[at], a.schema), fn.ColumnsOf(seen[at].schema.Fields)}
			} else {
				seen = append(seen, a)
			}
		}
		return done[n]
	}
	for i, p := range plans {
		plans[i] = merge(p)
	}
}

type twins struct{ compared int }

// alike reports whether x and y have the same rows, and columns that differ only in name. It gives up on large plans.
func (w *twins) alike(x, y Node) bool {
	const patience = 100
	if w.compared++; x == y || w.compared > patience || reflect.TypeOf(x) != reflect.TypeOf(y) || !slices.EqualFunc(x.Inputs(), y.Inputs(), w.alike) {
		return x == y
	}
	ours, theirs := inputFields(x), inputFields(y)
	same := func(a, b string) bool { return ours.Index(a) == theirs.Index(b) }
	sameFields := func(a, b []dtype.Field) bool {
		return slices.EqualFunc(a, b, func(a, b dtype.Field) bool { return same(a.Name, b.Name) })
	}
	sameTerms := func(a, b []*fn.Term) bool {
		return slices.EqualFunc(a, fn.Substitute(b, func(name string) *fn.Term { return fn.Column(ours.Fields[theirs.Index(name)]) }), sameTerm)
	}
	switch x := x.(type) {
	case *Project:
		return sameTerms(x.Terms, y.(*Project).Terms)
	case *Filter:
		return sameTerms(x.Conditions, y.(*Filter).Conditions)
	case *RowNumber:
		return x.First == y.(*RowNumber).First
	case *Aggregate:
		y := y.(*Aggregate)
		return x.Phase == Whole && y.Phase == Whole && sameFields(x.Keys, y.Keys) && slices.EqualFunc(x.Aggregates, y.Aggregates, func(a, b group.Aggregate) bool {
			return a.Func == b.Func && a.Result.Type == b.Result.Type && sameFields(a.Args, b.Args) && reflect.DeepEqual(a.Params, b.Params)
		})
	case *Join:
		y := y.(*Join)
		return x.movable() && y.movable() && sameTerms(x.Conditions, y.Conditions) && slices.EqualFunc(x.Keys, y.Keys, func(a, b JoinKey) bool {
			return same(a.Left, b.Left) && same(a.Right, b.Right) && a.MissingMatches == b.MissingMatches
		})
	}
	return false
}

func inputFields(n Node) *dtype.Schema {
	var fields []dtype.Field
	for _, input := range n.Inputs() {
		fields = append(fields, input.Schema().Fields...)
	}
	return dtype.NewSchema(fields...)
}
