package plan

import (
	"slices"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/naming"
)

// mostRelations bounds the search for an order, which takes cubic time.
const mostRelations = 24

// reordered rebuilds each tree of inner joins whose order nothing observes, with the smallest results first.
func (e *Estimator) reordered(n Node) Node {
	if _, shared := n.(*Shared); shared {
		return n
	}
	j, ok := n.(*Join)
	if !ok || !j.movable() {
		return mapInputs(n, e.reordered)
	}
	g := joinGraph{Estimator: e, names: map[string]bool{}}
	outputs := g.addJoin(j)
	g.spreadFilters()
	for len(g.relations) > 1 {
		g.joinBest()
	}
	return &Project{over(filtering(g.relations[0], g.last), j.schema), outputs}
}

func (j *Join) movable() bool {
	left, right := j.checks()
	return j.Kind == Inner && j.Unordered && !left && !right
}

// joinGraph is a tree of inner joins taken apart. Its terms read the columns of its relations, whose names are distinct.
type joinGraph struct {
	*Estimator
	relations []Node
	joins     int
	names     map[string]bool
	classes   []class
	// conditions wait for a relation with all that they read. The last ones may fail, so they wait for all.
	conditions, last []*fn.Term
}

// class is terms that the keys make equal. Each reads one column, and those of a relation that has been joined are listed once.
type class struct {
	members        []*fn.Term
	missingMatches bool
}

// add takes in a part of the tree, and returns the terms of its columns.
func (g *joinGraph) add(n Node) []*fn.Term {
	if p, ok := n.(*Project); ok && g.opens(p.Input()) && !slices.ContainsFunc(p.Terms, computes) {
		return restated(p.Terms, p.Input(), g.add(p.Input()))
	}
	if g.opens(n) {
		return g.addJoin(n.(*Join))
	}
	n = g.reordered(n)
	names := n.Schema().Names()
	for i, name := range names {
		for g.names[names[i]] {
			names[i] = naming.Numbered(name, len(g.names)+len(names[i]))
		}
		g.names[names[i]] = true
	}
	if !slices.Equal(names, n.Schema().Names()) {
		n = NewProject(n, names, fn.ColumnsOf(n.Schema().Fields))
	}
	g.relations = append(g.relations, n)
	return fn.ColumnsOf(n.Schema().Fields)
}

func (g *joinGraph) opens(n Node) bool {
	j, ok := n.(*Join)
	return ok && j.movable() && g.joins < mostRelations-1 && !slices.ContainsFunc(j.Conditions, fn.CanFail)
}

// computes reports whether t is more than a column in a wider type.
func computes(t *fn.Term) bool {
	return !t.IsColumn() && (!fn.KeepsOrder(t) || !t.Args[0].IsColumn() || fn.CanFail(t))
}

// restated rewrites terms that read n, given those of n's columns.
func restated(terms []*fn.Term, n Node, columns []*fn.Term) []*fn.Term {
	return fn.Substitute(terms, func(name string) *fn.Term { return columns[n.Schema().Index(name)] })
}

func (g *joinGraph) addJoin(j *Join) []*fn.Term {
	g.joins++
	columns := slices.Concat(g.add(j.inputs[0]), g.add(j.inputs[1]))
	for _, key := range j.Keys {
		g.equate(columns[j.schema.Index(key.Left)], columns[j.schema.Index(key.Right)], key.MissingMatches)
	}
	for _, t := range conjuncts(restated(j.Conditions, j, columns)) {
		if fn.CanFail(t) {
			g.last = append(g.last, t)
		} else {
			g.conditions = append(g.conditions, t)
		}
	}
	return columns
}

func (g *joinGraph) equate(x, y *fn.Term, missingMatches bool) {
	merged := class{[]*fn.Term{x, y}, missingMatches}
	g.classes = slices.DeleteFunc(g.classes, func(c class) bool {
		if c.missingMatches != missingMatches || !hasTerm(c.members, x) && !hasTerm(c.members, y) {
			return false
		}
		merged.members = append(slices.DeleteFunc(merged.members, func(t *fn.Term) bool { return hasTerm(c.members, t) }), c.members...)
		return true
	})
	g.classes = append(g.classes, merged)
}

func (c class) of(s *dtype.Schema) []*fn.Term {
	return slices.DeleteFunc(slices.Clone(c.members), func(t *fn.Term) bool { return !readsOnly(t, s) })
}

// spreadFilters gives each relation what the Ors demand of it, and what other relations' filters demand of its keys.
func (g *joinGraph) spreadFilters() {
	var all []*fn.Term
	for _, c := range g.classes {
		for _, r := range g.relations {
			for _, key := range c.of(r.Schema()) {
				for _, t := range demandedOf(r, key) {
					for _, other := range c.members {
						if other != key {
							all = append(all, fn.Substitute([]*fn.Term{t}, func(string) *fn.Term { return other })...)
						}
					}
				}
			}
		}
	}
	for i, r := range g.relations {
		own := slices.DeleteFunc(slices.Clone(all), func(t *fn.Term) bool { return !readsOnly(t, r.Schema()) })
		for _, t := range g.conditions {
			if t.Func == fn.Or {
				if weaker := implied(t, r.Schema()); weaker != nil {
					own = append(own, weaker)
				}
			}
		}
		g.relations[i] = filtering(r, own)
	}
}

// demandedOf returns the comparisons with a constant by which n's filter tests a key, and nothing else.
func demandedOf(n Node, key *fn.Term) (tests []*fn.Term) {
	if p, ok := n.(*Project); ok && key.IsColumn() {
		n, key = p.Input(), p.Terms[p.schema.Index(key.Name)]
	}
	if f, ok := n.(*Filter); ok && key.IsColumn() {
		for _, t := range conjuncts(f.Conditions) {
			if op, operand, _ := comparison(t); op != nil && sameTerm(operand, key) {
				tests = append(tests, t)
			}
		}
	}
	return tests
}

// joinBest joins the two relations whose result is smallest. Those that nothing links come last.
func (g *joinGraph) joinBest() {
	var (
		best       Node
		bestLinked bool
		x, y       int
	)
	for i := range g.relations {
		for k := range i {
			n, linked := g.pair(g.relations[k], g.relations[i])
			if best == nil || linked && !bestLinked || linked == bestLinked && g.Rows(n) < g.Rows(best) {
				best, bestLinked, x, y = n, linked, k, i
			}
		}
	}
	left, right := g.relations[x].Schema(), g.relations[y].Schema()
	for i, c := range g.classes {
		if l, r := c.of(left), c.of(right); len(l) > 0 && len(r) > 0 {
			g.classes[i].members = slices.DeleteFunc(c.members, func(t *fn.Term) bool { return slices.Contains(l[1:], t) || slices.Contains(r, t) })
		}
	}
	g.conditions = slices.DeleteFunc(g.conditions, func(t *fn.Term) bool { return readsOnly(t, best.Schema()) })
	g.relations[x] = best
	g.relations = slices.Delete(g.relations, y, y+1)
}

// pair returns the join of two relations, with the larger on the left.
func (g *joinGraph) pair(left, right Node) (_ Node, linked bool) {
	if g.Rows(left) < g.Rows(right) {
		left, right = right, left
	}
	var keys []keyTerms
	for _, c := range g.classes {
		l, r := c.of(left.Schema()), c.of(right.Schema())
		for i := 0; i < len(l) && len(r) > 0; i++ {
			keys = append(keys, keyTerms{l[i], r[0], c.missingMatches})
		}
		for i := 1; i < len(r) && len(l) > 0; i++ {
			keys = append(keys, keyTerms{l[0], r[i], c.missingMatches})
		}
	}
	both := dtype.NewSchema(slices.Concat(left.Schema().Fields, right.Schema().Fields)...)
	conditions := slices.DeleteFunc(slices.Clone(g.conditions), func(t *fn.Term) bool { return !readsOnly(t, both) })
	return joinOn(left, right, JoinSpec{Unordered: true}, keys, conditions), len(keys)+len(conditions) > 0
}
