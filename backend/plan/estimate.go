package plan

import (
	"github.com/quolldf/quoll/dtype"
)

// Estimator guesses the sizes of plans from their leaves' row counts and ranges, and remembers its guesses.
// They only choose among ways to the same answer. The zero Estimator is ready for one goroutine.
type Estimator struct {
	rows    map[Node]float64
	spreads map[columnOf]spread
}

// Rows returns how many rows n is likely to have.
func (e *Estimator) Rows(n Node) float64 {
	if rows, known := e.rows[n]; known {
		return rows
	}
	if e.rows == nil {
		e.rows = map[Node]float64{}
	}
	rows := min(max(e.guess(n), 1), 1e30)
	e.rows[n] = rows
	return rows
}

func (e *Estimator) guess(n Node) (rows float64) {
	if len(n.Inputs()) == 0 {
		exact, _ := Rows(n)
		return float64(exact)
	}
	for _, input := range n.Inputs() {
		rows += e.Rows(input)
	}
	switch n := n.(type) {
	case *Filter:
		return rows * e.share(n.Input(), conjuncts(n.Conditions), deepestCondition)
	case *Slice:
		lo, hi := n.Bounds(int(min(rows, End/2)))
		return float64(hi - lo)
	case *Sort:
		return min(rows, float64(n.Limit))
	case *Aggregate:
		groups := e.combinations(n.Input(), dtype.NewSchema(n.Keys...).Names())
		return min(rows, groups)
	case *Join:
		return e.joined(n)
	}
	return rows
}

func (e *Estimator) joined(j *Join) float64 {
	left, right := e.Rows(j.inputs[0]), e.Rows(j.inputs[1])
	each := right / e.domain(j.inputs[0], j.inputs[1], j.Keys) // matches of a left row
	if len(j.Conditions) > 0 {
		each *= e.share(NewJoin(j.inputs[0], j.inputs[1], JoinSpec{}), conjuncts(j.Conditions), deepestCondition)
	}
	switch j.Kind {
	case Inner:
		return left * each
	case Left:
		return left * max(each, 1)
	case Full:
		return max(left*max(each, 1), right)
	case Semi:
		return left * min(each, 1)
	case Anti:
		return left * max(1-each, 0.2)
	}
	return left
}

// domain returns how many values some keys draw from, as if those of one side referred to those of the other.
// Filters do not narrow it, so they thin out the other side too.
func (e *Estimator) domain(left, right Node, keys []JoinKey) float64 {
	all, widest, leftRows, rightRows := 1.0, 1.0, 1.0, 1.0
	for _, key := range keys {
		l, r := e.spread(left, key.Left), e.spread(right, key.Right)
		if t, ok := right.(*Table); ok && t.picked {
			r = l
		}
		distinct := min(l.distinct, r.distinct)
		all, widest, leftRows, rightRows = all*distinct, max(widest, distinct), max(leftRows, l.among), max(rightRows, r.among)
	}
	return max(widest, min(all, leftRows, rightRows))
}

// combinations returns how many distinct keys some columns can make.
func (e *Estimator) combinations(n Node, names []string) float64 {
	all := 1.0
	for _, name := range names {
		all *= e.spread(n, name).distinct
	}
	return all
}
