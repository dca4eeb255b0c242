package lower

import (
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/naming"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/internal/window"
)

// store returns n with a column for each term, and those columns. Terms that are alike share one.
func (l *lowerer) store(n plan.Node, terms []*fn.Term) (plan.Node, []dtype.Field) {
	var names []string
	var added []*fn.Term
	fields, known := make([]dtype.Field, len(terms)), map[int]dtype.Field{}
	for i, t := range terms {
		if t.IsColumn() && n.Schema().Index(t.Name) >= 0 {
			fields[i] = dtype.Field{Name: t.Name, Type: t.Type}
		} else if fields[i] = known[l.id(t)]; fields[i].Name == "" {
			fields[i] = l.newField(naming.Result(t.Source(), ""), t.Type)
			known[l.id(t)], names, added = fields[i], append(names, fields[i].Name), append(added, t.Strong())
		}
	}
	if added == nil {
		return n, fields
	}
	return plan.NewProject(n, append(n.Schema().Names(), names...), append(fn.ColumnsOf(n.Schema().Fields), added...)), fields
}

func namesOf(fields []dtype.Field) []string { return dtype.NewSchema(fields...).Names() }

// without returns the fields that are not among others, once each.
func without(fields, others []dtype.Field) (rest []dtype.Field) {
	seen := make(map[string]bool, len(others))
	for _, f := range others {
		seen[f.Name] = true
	}
	for _, f := range fields {
		if !seen[f.Name] {
			seen[f.Name], rest = true, append(rest, f)
		}
	}
	return rest
}

func filter(n plan.Node, conditions ...*fn.Term) plan.Node {
	if len(conditions) == 0 {
		return n
	}
	return plan.NewFilter(n, conditions...)
}

func distinctRows(n plan.Node, fields []dtype.Field) plan.Node {
	return plan.NewAggregate(n, without(fields, nil), nil, plan.Whole, 0)
}

func (l *lowerer) distinct(r relation) relation {
	node, fields := l.store(r.node, r.terms())
	return r.reading(distinctRows(node, fields), fn.ColumnsOf(fields))
}

// numbered adds a column that counts from 1 the rows that are equal in some others.
func (l *lowerer) numbered(n plan.Node, partition []dtype.Field, order []plan.SortKey) (plan.Node, dtype.Field) {
	number := l.newField("#number", dtype.Int64)
	calls := []window.Call{{Func: window.Func{Kind: window.RowNumber, N: 1}, Result: number}}
	return plan.NewWindow(n, plan.WindowSpec{Partition: namesOf(without(partition, nil)), Order: order, Calls: calls}), number
}

// join leaves it to the optimizer to find keys among conditions, but for null-safe equalities.
func (l *lowerer) join(left, right plan.Node, spec plan.JoinSpec, conditions ...*fn.Term) plan.Node {
	var rest, leftKeys, rightKeys []*fn.Term
	for _, condition := range conditions {
		sides, ok := l.sameness[condition]
		if ok && reads(left.Schema(), sides[1]) {
			sides[0], sides[1] = sides[1], sides[0]
		}
		if ok && sides[0].Type == sides[1].Type && !reads(right.Schema(), sides[0]) && !reads(left.Schema(), sides[1]) {
			leftKeys, rightKeys = append(leftKeys, sides[0]), append(rightKeys, sides[1])
		} else {
			rest = append(rest, condition)
		}
	}
	left, leftFields := l.store(left, leftKeys)
	right, rightFields := l.store(right, rightKeys)
	spec.Keys, spec.Unordered = append(slices.Clip(spec.Keys), nullSafeKeys(leftFields, rightFields)...), true
	return plan.NewJoin(left, right, spec, equalitiesFirst(rest, func(t *fn.Term) bool { return reads(left.Schema(), t) && reads(right.Schema(), t) })...)
}

// equalitiesFirst puts last the conditions on pairs of rows that are no equalities.
// An equality that can fail, such as a.n + 1 = b.n, becomes a join's key only if none of those might guard it.
func equalitiesFirst(conditions []*fn.Term, onPairs func(*fn.Term) bool) []*fn.Term {
	var first, last []*fn.Term
	for _, t := range conditions {
		if t.Func != fn.Eq && (onPairs(t) || last != nil && fn.CanFail(t)) {
			last = append(last, t)
		} else {
			first = append(first, t)
		}
	}
	return append(first, last...)
}

func nullSafeKeys(left, right []dtype.Field) (keys []plan.JoinKey) {
	for i := range left {
		keys = append(keys, plan.JoinKey{Left: left[i].Name, Right: right[i].Name, MissingMatches: true})
	}
	return keys
}

// table returns the relation of a node's columns. The node is made outside the query, or is complete.
func (l *lowerer) table(n plan.Node) relation {
	r := relation{n, make([]output, len(n.Schema().Fields))}
	for i, f := range n.Schema().Fields {
		r.columns[i] = output{name: f.Name, term: fn.Column(f)}
	}
	l.free[n] = nil
	return l.renamed(r)
}

// constants returns the relation of columns that are equally long.
func (l *lowerer) constants(names []string, columns ...column.Column) relation {
	fields := make([]dtype.Field, len(columns))
	for i := range fields {
		fields[i] = dtype.Field{Name: names[i], Type: columns[i].Type}
	}
	return l.table(plan.NewTable(&column.Table{Schema: dtype.NewSchema(fields...), Columns: columns, Len: columns[0].Len}))
}

// oneRow is what a query without FROM reads.
func (l *lowerer) oneRow() relation {
	return relation{node: l.constants([]string{"#one"}, vec.Sequence(nil, 1, 1)).node}
}
