package join_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/group"
	"github.com/quolldf/quoll/local"
)

var seeds = flag.Int("seeds", 150, "how many random joins each test runs")

var kinds = []plan.JoinKind{plan.Inner, plan.Inner, plan.Left, plan.Full, plan.Semi, plan.Anti, plan.Mark}

// agree runs random plans on every backend, and compares them with the nested loops.
func agree(t *testing.T, random func(g *generator) (r relation, ordered bool)) {
	cases, ordered := make([]relation, *seeds), make([]bool, *seeds)
	for seed := range cases {
		cases[seed], ordered[seed] = random(&generator{Rand: rand.New(rand.NewPCG(uint64(seed), 1))})
	}
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		for seed, want := range cases {
			if err := compare(t, b, want, ordered[seed]); err != nil {
				t.Fatalf("seed %d: %v\n%soptimized:\n%s", seed, err, plan.Format(want.Node), plan.Format(plan.Optimize(want.Node)[0]))
			}
		}
	})
}

func compare(t *testing.T, b backend.Backend, want relation, ordered bool) error {
	var got []row
	for table, err := range b.Stream(t.Context(), want.Node) {
		if err == nil {
			err = table.Check()
		}
		if err != nil {
			return err
		}
		if !slices.Equal(table.Schema.Fields, want.Schema().Fields) {
			return fmt.Errorf("got the columns %v", table.Schema.Fields)
		}
		got = append(got, rowsOf(table)...)
	}
	if len(got) != len(want.rows) {
		return fmt.Errorf("got %d rows, want %d", len(got), len(want.rows))
	}
	surplus := map[string]int{}
	for i := range got {
		if ordered && !maps.Equal(got[i], want.rows[i]) {
			return fmt.Errorf("row %d is %v, want %v", i, got[i], want.rows[i])
		} else if !ordered {
			surplus[fmt.Sprint(got[i])]++
			surplus[fmt.Sprint(want.rows[i])]--
		}
	}
	for text, n := range surplus {
		if n != 0 {
			return fmt.Errorf("got %d too many of %s", n, text)
		}
	}
	return nil
}

func TestEveryKindAndTypeOfKey(t *testing.T) {
	agree(t, func(g *generator) (relation, bool) {
		keys := make([]shape, oneOf(g, 0, 1, 1, 1, 1, 2, 2, 3))
		for i := range keys {
			keys[i] = oneOf(g, shapes...)
		}
		sizes, distinct := []int{0, 1, 7, 30}, 3
		if len(keys) > 0 && keys[0].Type != dtype.Bool && g.chance(60) {
			sizes, distinct = []int{5, 65, 130}, []int{1: 100, 12, 5}[len(keys)]
		}
		side := func() relation {
			return g.table(oneOf(g, sizes...), distinct, append([]shape{small, oneOf(g, shapes...)}, keys...)...)
		}
		left, right := side(), side()
		l, r := left.Schema().Fields, right.Schema().Fields
		spec := plan.JoinSpec{Kind: oneOf(g, append(kinds, plan.AsOf, plan.AsOf)...), Mark: "mark", Unordered: g.chance(30)}
		for i := range keys {
			spec.Keys = append(spec.Keys, plan.JoinKey{Left: l[2+i].Name, Right: r[2+i].Name, MissingMatches: g.chance(50)})
		}
		if spec.Kind == plan.AsOf {
			a := &spec.AsOf
			a.Left, a.Right, a.Direction = l[0].Name, r[0].Name, oneOf(g, plan.Backward, plan.Forward, plan.Nearest, plan.NearestOrLater)
			a.Strict, a.Limited, a.Tolerance = g.chance(30), g.chance(30), g.Uint64N(4)
		}
		var conditions []condition
		for g.chance(30) {
			conditions = append(conditions, g.condition([]dtype.Field{l[0], r[0]}, 1))
		}
		return joined(left, right, spec, conditions...), !spec.Unordered
	})
}

func integers(nodes ...plan.Node) (fields []dtype.Field) {
	for _, n := range nodes {
		fields = append(fields, n.Schema().Fields...)
	}
	return slices.DeleteFunc(fields, func(f dtype.Field) bool { return f.Type != dtype.Int64 })
}

// tree returns joins of this many tables, with filters and counts between them.
func (g *generator) tree(tables int, ordered bool) (r relation) {
	if tables == 1 {
		r = g.table(oneOf(g, 3, 6, 12, 25), oneOf(g, 4, 12), small, small)
	} else {
		split := 1 + g.IntN(tables-1)
		left, right := g.tree(split, ordered), g.tree(tables-split, ordered)
		spec := plan.JoinSpec{Kind: oneOf(g, plan.Inner, oneOf(g, kinds...)), Mark: g.newName(), Unordered: !ordered}
		for len(spec.Keys) == 0 && len(left.rows)*len(right.rows) > 300 || g.chance(40) {
			spec.Keys = append(spec.Keys, plan.JoinKey{Left: oneOf(g, integers(left)...).Name, Right: oneOf(g, integers(right)...).Name, MissingMatches: g.chance(20)})
		}
		var conditions []condition
		if g.chance(30) {
			conditions = append(conditions, g.condition(integers(left, right), 2))
		}
		if r = joined(left, right, spec, conditions...); spec.Kind == plan.Mark && g.chance(60) {
			mark := condition{fn.Column(dtype.Field{Name: spec.Mark, Type: dtype.Bool}), func(get func(string) any) bool { return get(spec.Mark) == true }}
			r = filtered(r, oneOf(g, mark, not(mark)))
		}
	}
	if g.chance(25) {
		r = filtered(r, g.condition(integers(r), 2))
	}
	if g.chance(20) && !ordered {
		r = counted(r, oneOf(g, integers(r)...), g.newName())
	}
	return r
}

func counted(r relation, key dtype.Field, name string) relation {
	count := group.Aggregate{Func: agg.Size, Result: dtype.Field{Name: name, Type: dtype.Int64}}
	out, counts := relation{Node: plan.NewAggregate(r.Node, []dtype.Field{key}, []group.Aggregate{count}, plan.Whole, 0)}, map[any]int64{}
	for _, r := range r.rows {
		counts[r[key.Name]]++
	}
	for value, n := range counts {
		if out.rows = append(out.rows, row{name: n}); value != nil {
			out.rows[len(out.rows)-1][key.Name] = value
		}
	}
	return out
}

func TestTreesOfJoinsAndFilters(t *testing.T) {
	agree(t, func(g *generator) (relation, bool) {
		ordered := g.chance(30)
		r := g.tree(2+g.IntN(4), ordered)
		kept := slices.DeleteFunc(slices.Clone(r.Schema().Fields), func(dtype.Field) bool { return g.chance(30) })
		schema := dtype.NewSchema(kept...)
		for i := range r.rows {
			r.rows[i] = beside(r.rows[i])
			maps.DeleteFunc(r.rows[i], func(name string, _ any) bool { return schema.Index(name) < 0 })
		}
		return relation{plan.NewProject(r.Node, schema.Names(), fn.ColumnsOf(kept)), r.rows}, ordered
	})
}

// Here the answer follows from how the keys were made: right row i has key i, and left row i has key 7i modulo twice as many.
func TestLargeTablesWithEachFinder(t *testing.T) {
	const n = 300_000 // several goroutines fill a hash table of this many
	for _, step := range []int64{1, 50, 0x1E3779B97F4A7C15} {
		for _, copies := range []int64{1, 2} {
			left, right := make([]int64, n), make([]int64, n*copies)
			for i := range int64(len(right)) {
				left[i%n], right[i] = i%n*7%(2*n)*step, i%n*step
			}
			table := func(name string, keys []int64) plan.Node {
				schema := dtype.NewSchema(dtype.Field{Name: name, Type: dtype.Int64})
				return plan.NewRowNumber(plan.NewTable(&column.Table{Schema: schema, Columns: []column.Column{column.Of(dtype.Int64, keys, nil)}, Len: len(keys)}), name+" row", 0)
			}
			got, err := local.Backend{Threads: 3}.Run(t.Context(), plan.NewJoin(table("l", left), table("r", right), plan.JoinSpec{Keys: []plan.JoinKey{{Left: "l", Right: "r"}}}))
			if err != nil {
				t.Fatal(err)
			}
			var wantLeft, wantRight []int64
			for i := range int64(n) {
				for c := int64(0); c < copies && i*7%(2*n) < n; c++ {
					wantLeft, wantRight = append(wantLeft, i), append(wantRight, i*7%(2*n)+c*n)
				}
			}
			if !slices.Equal(column.Values[int64](&got.Columns[1]), wantLeft) || !slices.Equal(column.Values[int64](&got.Columns[3]), wantRight) {
				t.Errorf("keys %d apart, %d times each: wrong pairs", step, copies)
			}
		}
	}
}
