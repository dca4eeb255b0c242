package lower

import (
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/group"
	"github.com/quolldf/quoll/internal/sql/syntax"
)

// aggregation gathers the aggregates of one step.
type aggregation struct {
	entries []entry
	results map[entryKey]*fn.Term
}

type entry struct {
	group.Aggregate
	args []*fn.Term
	// distinct counts each value of the arguments once in a group.
	distinct bool
}

type entryKey struct {
	f        *agg.Func
	params   agg.Params
	args     string
	distinct bool
}

func (g *aggregation) add(l *lowerer, at syntax.Span, f *agg.Func, args ...*fn.Term) *fn.Term {
	return g.include(l, at, entry{Aggregate: group.Aggregate{Func: f}, args: args})
}

// include returns the column that e will be.
func (g *aggregation) include(l *lowerer, at syntax.Span, e entry) *fn.Term {
	e.args = strong(e.args)
	result, err := e.Func.Bind(e.args, e.Params)
	l.check(at, err)
	key := entryKey{e.Func, e.Params, l.idsOf(e.args), e.distinct}
	if g.results == nil {
		g.results = map[entryKey]*fn.Term{}
	}
	if g.results[key] == nil {
		e.Result = l.newField("#"+fold(e.Func.Name), result)
		g.entries, g.results[key] = append(g.entries, e), fn.Column(e.Result)
	}
	return g.results[key]
}

// over returns the aggregation of n by some of its columns.
func (g *aggregation) over(l *lowerer, n plan.Node, keys []dtype.Field) *plan.Aggregate {
	var args []*fn.Term
	for _, e := range g.entries {
		if args = append(args, e.args...); e.distinct {
			var values []dtype.Field
			var number dtype.Field
			n, values = l.store(n, e.args)
			n, number = l.numbered(n, slices.Concat(keys, values), nil)
			args[len(args)-len(values)] = when(call(fn.Eq, fn.Column(number), integer(1)), fn.Column(values[0]))
		}
	}
	n, fields := l.store(n, args)
	aggregates := make([]group.Aggregate, len(g.entries))
	for i, e := range g.entries {
		aggregates[i] = e.Aggregate
		aggregates[i].Args, fields = fields[:len(e.args):len(e.args)], fields[len(e.args):]
	}
	return plan.NewAggregate(n, keys, aggregates, plan.Whole, 0)
}

// counts reports whether f is 0 for no rows. All other aggregates are null, as SQL calls them.
func counts(f *agg.Func) bool { return f == agg.Size || f == agg.Count || f == agg.NUnique }

// groups relates the expressions of a scope of groups to those of the rows.
type groups struct {
	rows *scope
	// keys has the column of each key, by the id of its term over the rows.
	keys map[int]*fn.Term
	// computed says that some key is more than a column.
	computed bool
	plain    map[*syntax.Expr]bool
}

// key returns the column of the key that e is, or nil. Columns are left to [scope.column].
func (s *scope) key(e *syntax.Expr) *fn.Term {
	g := s.groups
	if g == nil || !g.computed || e.Kind == syntax.Column || !g.isPlain(e) {
		return nil
	}
	var t *fn.Term
	var err error // e may still mean something among the groups, such as through an alias
	func() {
		defer syntax.Catch(&err)
		t = g.rows.expr(e)
	}()
	if err != nil || t.Value != nil && !has(e, isColumn) {
		return nil
	}
	return g.keys[s.id(t)]
}

// isPlain reports whether e can be lowered over the rows without adding steps.
func (g *groups) isPlain(e *syntax.Expr) bool {
	plain, known := g.plain[e]
	if !known {
		plain = !isAggregate(e) && !isWindow(e) && !isSubquery(e) && e.Kind != syntax.Row && e.Kind != syntax.Interval &&
			!slices.ContainsFunc(e.Parts(), func(part *syntax.Expr) bool {
				return !g.isPlain(part) && part.Kind != syntax.Row && part.Kind != syntax.Interval
			})
		g.plain[e] = plain
	}
	return plain
}

// groupingSets returns the sets of GROUP BY, with entries of the select list for positions and aliases.
func (s *scope) groupingSets(sel *syntax.Select, items []syntax.Item) (sets [][]*syntax.Expr) {
	if sel.GroupBy == nil {
		sets = append(sets, nil)
	}
	for _, item := range items {
		if sel.GroupByAll && !has(item.Expr, isAggregate) && !has(item.Expr, isWindow) &&
			(item.Kind == syntax.Star || has(item.Expr, isColumn)) {
			sets[0] = append(sets[0], item.Expr)
		}
	}
	for _, set := range sel.GroupBy {
		set = slices.Clone(set)
		for i, key := range set {
			if at := s.position(key, len(items)); at >= 0 {
				set[i] = items[at].Expr
			} else if key.Kind != syntax.Column {
				continue
			} else if _, _, isColumn := s.find(key.Path); !isColumn && s.alias(key) != nil {
				set[i] = s.alias(key)
			}
		}
		sets = append(sets, set)
	}
	return sets
}

// grouped returns the scope of the groups of s's rows, in which the calls of aggregates are known.
func (s *scope) grouped(sets [][]*syntax.Expr, calls []*syntax.Expr) *scope {
	s.clause = "GROUP BY"
	written := slices.Concat(sets...)
	terms := s.exprs(written)
	out := s.scope(s.relation, s.context, "")
	out.aliases, out.groups = s.aliases, &groups{rows: s, keys: map[int]*fn.Term{}, plain: map[*syntax.Expr]bool{}}
	s.aliases = lacking(s.aliases, isAggregate)
	var g aggregation
	var flags []*syntax.Expr
	for _, e := range calls {
		if e.Text == "grouping" || e.Text == "grouping_id" {
			flags = append(flags, e)
		} else {
			out.known[e] = s.aggregate(e, &g)
		}
	}
	s.orderRows(calls)
	node, fields := s.store(s.node, terms)
	keys, setKeys := without(fields, nil), make([][]dtype.Field, len(sets))
	for i, rest := 0, fields; i < len(sets); i++ {
		setKeys[i], rest = without(rest[:len(sets[i])], nil), rest[len(sets[i]):]
	}
	for i, t := range terms {
		out.known[written[i]], out.groups.keys[s.id(t)] = fn.Column(fields[i]), fn.Column(fields[i])
		out.groups.computed = out.groups.computed || t.Func != nil || written[i].Kind != syntax.Column
	}
	if len(sets) == 1 && flags == nil {
		if keys == nil && g.entries == nil {
			g.add(s.lowerer, syntax.Span{}, agg.Size)
		}
		out.node = g.over(s.lowerer, node, keys)
		return out
	}
	names := namesOf(keys)
	for _, e := range flags {
		out.known[e] = fn.Column(s.newField("#grouping", dtype.Int64))
		names = append(names, out.known[e].Name)
	}
	for _, e := range g.entries {
		names = append(names, e.Result.Name)
	}
	inputs := make([]plan.Node, len(sets))
	for i, set := range setKeys {
		terms := fn.ColumnsOf(keys)
		for at, key := range keys {
			if !slices.Contains(set, key) {
				terms[at] = null(key.Type)
			}
		}
		for _, e := range flags {
			terms = append(terms, out.groupingFlags(e, set))
		}
		step := g.over(s.lowerer, node, set)
		inputs[i] = plan.NewProject(step, names, append(terms, fn.ColumnsOf(step.Schema().Fields[len(set):])...))
	}
	out.node = plan.NewUnion(inputs...)
	return out
}

// groupingFlags is GROUPING for one set: a bit for each argument, which is 1 if the set lacks that key.
func (s *scope) groupingFlags(e *syntax.Expr, set []dtype.Field) *fn.Term {
	if len(e.Args) == 0 || len(e.Args) > 63 || e.Clauses != nil {
		s.fail(e.Span, "%s takes 1 to 63 keys of GROUP BY", e.Text)
	}
	bits := int64(0)
	for _, arg := range e.Args {
		key := s.groups.keys[s.id(s.groups.rows.expr(arg))]
		if bits <<= 1; key == nil {
			s.fail(arg.Span, "this is not a key of GROUP BY")
		} else if !slices.Contains(namesOf(set), key.Name) {
			bits++
		}
	}
	return integer(bits).Strong()
}

// orderRows sorts the rows as the aggregates with an ORDER BY ask.
func (s *scope) orderRows(calls []*syntax.Expr) {
	var terms []*fn.Term
	var order []syntax.SortKey
	for _, e := range calls {
		if e.Clauses == nil || e.Order == nil || aggregates[e.Text].percentile {
			continue
		}
		own := s.exprs(syntax.KeysOf(e.Order))
		if order != nil && (s.idsOf(own) != s.idsOf(terms) || !slices.EqualFunc(order, e.Order, sameDirection)) {
			s.refuse(e.Span, "a second order among the aggregates of one SELECT")
		}
		terms, order = own, e.Order
	}
	s.node = s.sorted(s.node, terms, order)
}

func sameDirection(a, b syntax.SortKey) bool {
	return a.Descending == b.Descending && a.NullsFirst == b.NullsFirst
}
