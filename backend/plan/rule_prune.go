package plan

import (
	"slices"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/group"
)

// pruned drops the columns that nothing reads and the sorts whose order nothing observes.
func pruned(n Node, ordered bool) Node { return narrow(n, everything(n), ordered) }

func everything(n Node) needs { return slices.Repeat(needs{true}, len(n.Schema().Fields)) }

// pruner is a step that knows how to do without some of its columns. It is as [prune] for that step.
type pruner interface {
	pruned(need needs, ordered bool) Node
}

// needs says for each field of a schema whether it is read.
type needs []bool

func (need needs) add(s *dtype.Schema, name string) { need[s.Index(name)] = true }

func (need needs) addTerms(s *dtype.Schema, terms []*fn.Term) {
	fn.Columns(terms, func(name string) { need.add(s, name) })
}

func (need needs) all() bool { return !slices.Contains(need, false) }

func needed[T any](items []T, need needs) []T {
	kept := make([]T, 0, len(items))
	for i, item := range items {
		if need[i] {
			kept = append(kept, item)
		}
	}
	return kept
}

// narrow is prune for a reader that would carry every column of n: it leaves only those needed, in their order.
func narrow(n Node, need needs, ordered bool) Node {
	fields := n.Schema().Fields
	if !need.all() {
		fields = needed(fields, need)
	}
	if n = prune(n, need, ordered); len(n.Schema().Fields) == len(fields) {
		return n
	}
	return selecting(n, fields)
}

func selecting(n Node, fields []dtype.Field) *Project {
	return &Project{over(n, dtype.NewSchema(fields...)), fn.ColumnsOf(fields)}
}

// prune returns n with at least the needed columns. It may change need.
func prune(n Node, need needs, ordered bool) Node {
	switch n := n.(type) {
	case *Scan:
		if need.all() {
			return n
		}
		position := ""
		if n.Position != "" && need[len(n.Columns)] {
			position = n.Position
		}
		return newScan(n.Source, needed(n.Columns, need), n.Parts, position)
	case *Project:
		return pruneProject(n, need, ordered)
	case *Filter:
		// A run of filters is walked as one, since their conditions may share most of their terms.
		if merged := mergeFilters(n); merged != nil {
			n = merged.(*Filter)
		}
		need.addTerms(n.schema, n.Conditions)
		return onto(n, prune(n.Input(), need, ordered))
	case *RowNumber:
		last := len(need) - 1
		if !need[last] {
			return prune(n.Input(), need[:last], ordered)
		}
		return onto(n, carried(n.Input(), need[:last]))
	case *Slice:
		return onto(n, carried(n.Input(), need))
	case *Sort:
		if !ordered && n.Limit == End {
			return prune(n.Input(), need, false)
		}
		for _, key := range n.Keys {
			need.add(n.schema, key.Column)
		}
		return onto(n, narrow(n.Input(), need, true))
	case *Aggregate:
		return pruneAggregate(n, need)
	case pruner:
		return n.pruned(need, ordered)
	}
	return mapInputs(n, func(input Node) Node { return pruned(input, true) })
}

// carried prunes the input of a step that depends on positions: it costs only if rows must be gathered for it.
func carried(n Node, need needs) Node {
	if _, filtered := n.(*Filter); filtered {
		return narrow(n, need, true)
	}
	return prune(n, need, true)
}

func onto(n, input Node) Node {
	if input == n.Inputs()[0] {
		return n
	}
	return n.WithInputs(input)
}

func pruneProject(p *Project, need needs, ordered bool) Node {
	if !need.all() {
		p = &Project{over(p.Input(), dtype.NewSchema(needed(p.schema.Fields, need)...)), needed(p.Terms, need)}
	}
	if t, ok := p.Input().(*Table); ok && len(t.schema.Fields) > 64*max(len(p.Terms), 4) {
		// Each of a wide table's many narrow readers then costs only as much as it reads.
		var read []int
		fn.Columns(p.Terms, func(name string) { read = append(read, t.schema.Index(name)) })
		slices.Sort(read)
		return p.WithInputs(NewTable(t.Data.Select(slices.Compact(read))))
	}
	read := make(needs, len(p.Input().Schema().Fields))
	read.addTerms(p.Input().Schema(), p.Terms)
	if shared, ok := p.Input().(*Shared); ok {
		shared.note(read, ordered)
		return p
	}
	input := prune(p.Input(), read, ordered)
	unchanged := len(p.Terms) == len(input.Schema().Fields)
	for i := 0; unchanged && i < len(p.Terms); i++ {
		name := input.Schema().Fields[i].Name
		unchanged = p.Terms[i].IsColumn() && p.Terms[i].Name == name && p.schema.Fields[i].Name == name
	}
	if unchanged {
		return input
	}
	return onto(p, input)
}

func pruneAggregate(a *Aggregate, need needs) Node {
	if !need[len(a.Keys):].all() {
		a = NewAggregate(a.Input(), a.Keys, needed(a.Aggregates, need[len(a.Keys):]), a.Phase, a.First)
	}
	input := a.Input().Schema()
	read := make(needs, len(input.Fields))
	for _, key := range a.Keys {
		read.add(input, key.Name)
	}
	for _, g := range a.Aggregates {
		for _, arg := range g.Args {
			read.add(input, arg.Name)
		}
	}
	ordered := slices.ContainsFunc(a.Aggregates, group.Aggregate.Ordered)
	return onto(a, prune(a.Input(), read, ordered))
}
