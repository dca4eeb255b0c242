package plan

import (
	"math"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/window"
)

func (w *Window) pruned(need needs, ordered bool) Node {
	input, spec := w.Input().Schema(), w.WindowSpec
	read := slices.Clip(need[:len(input.Fields)])
	if spec.Calls = needed(w.Calls, need[len(read):]); len(spec.Calls) == 0 {
		return prune(w.Input(), read, ordered)
	}
	if w.Orders != nil {
		spec.Orders = needed(w.Orders, need[len(read):])
	}
	for _, name := range w.Partition {
		read.add(input, name)
	}
	for _, key := range append(slices.Concat(spec.Orders...), w.Order...) {
		read.add(input, key.Column)
	}
	for _, c := range spec.Calls {
		for _, name := range c.Args {
			read.add(input, name)
		}
		ordered = ordered || c.Ordered(input)
	}
	return NewWindow(narrow(w.Input(), read, ordered), spec)
}

// filtered tests conditions on the partition's keys first, since they keep or drop whole partitions.
func (w *Window) filtered(f *Filter) Node {
	keys := make([]int, len(w.Partition))
	for i, name := range w.Partition {
		keys[i] = w.schema.Index(name)
	}
	var below, above []*fn.Term
	for _, t := range conjuncts(f.Conditions) {
		if readsOnly(t, w.schema.Select(keys)) && (above == nil || !fn.CanFail(t)) {
			below = append(below, t)
		} else {
			above = append(above, t)
		}
	}
	if below != nil {
		return filtering(w.WithInputs(filtering(w.Input(), below)), above)
	}
	if thinned := w.thin(above); thinned != nil {
		return f.WithInputs(thinned)
	}
	return nil
}

// filtered numbers the rows before a window that can take over some of the filter. The numbers are the same there.
func (r *RowNumber) filtered(f *Filter) Node {
	w, ok := r.Input().(*Window)
	if !ok {
		return nil
	}
	swapped := NewWindow(settle(r.WithInputs(w.Input())), w.WindowSpec)
	if better := swapped.filtered(NewFilter(swapped, f.Conditions...)); better != nil {
		return selecting(settle(better), r.schema.Fields)
	}
	return nil
}

// thin serves a condition that keeps the first, or last, k rows of each partition: it drops most of the others before they are sorted.
// The rows before one that stays stay too, so its rank is the same. Those that should have gone still come after the first k.
func (w *Window) thin(conditions []*fn.Term) Node {
	leads, found := window.Func{Kind: window.Leads, N: math.MaxInt64}, false
	fromLast := w.Calls[0].Func.Kind == window.RowsLeft
	for _, c := range w.Calls {
		if fromLast != (c.Func.Kind == window.RowsLeft) {
			return nil
		}
		first := int64(1)
		switch c.Func.Kind {
		case window.RowNumber, window.RowsLeft:
			first = c.Func.N
		case window.Rank, window.MaxRank, window.AverageRank:
			leads.Kind = window.Contends
		case window.DenseRank:
			leads.Kind = window.Contends
			continue
		default:
			return nil
		}
		for _, t := range conditions {
			if most, ok := upperBound(t, c.Result.Name); ok {
				leads.N, found = min(leads.N, most-first+1), true
			}
		}
	}
	if !found || w.thinned || w.Orders != nil {
		return nil
	}
	spec, input, keep := w.WindowSpec, Node(nil), leaders{leads, fromLast}
	if spec.thinned = true; len(w.Order) > 0 {
		input = keep.of(w.Input(), w.Partition, w.Order)
	} else if leads.Kind == window.Leads {
		input = keep.ofSort(w.Input(), w.Partition)
	}
	if input == nil {
		return nil
	}
	return NewWindow(input, spec)
}

// upperBound returns the greatest whole number that a condition lets the named column be.
func upperBound(t *fn.Term, name string) (int64, bool) {
	for i, comparisons := range [][]*fn.Func{{fn.Lt, fn.Le, fn.Eq}, {fn.Gt, fn.Ge, fn.Eq}} {
		if !slices.Contains(comparisons, t.Func) || !t.Args[i].IsColumn() || t.Args[i].Name != name || t.Args[1-i].Value == nil {
			continue
		}
		var limit float64
		switch value := t.Args[1-i].Value; value.Type {
		case dtype.Int64:
			limit = float64(column.Values[int64](value)[0])
		case dtype.Float64:
			limit = column.Values[float64](value)[0]
		default:
			continue
		}
		if t.Func == comparisons[0] {
			limit = math.Ceil(limit) - 1
		}
		return int64(max(limit, -1)), limit < column.MaxRows
	}
	return 0, false
}

// leaders is the rows that a function is true for, at either end of an order.
type leaders struct {
	window.Func
	fromLast bool
}

// of returns the leaders among the rows of n.
func (l leaders) of(n Node, partition []string, order []SortKey) Node {
	if l.fromLast { // the later of two rows that tie would lead, so both stay
		l.Kind, order = window.Contends, []SortKey{{order[0].Column, !order[0].Descending, !order[0].MissingFirst}}
	}
	mark := dtype.Field{Name: n.Schema().Unused("#leads"), Type: dtype.Bool}
	marked := NewWindow(n, WindowSpec{Partition: partition, Order: order, Calls: []window.Call{{Func: l.Func, Result: mark}}})
	return selecting(NewFilter(marked, fn.Column(mark)), n.Schema().Fields)
}

// ofSort returns n with only leaders in the sort that gives it its order, or nil if there is none.
func (l leaders) ofSort(n Node, partition []string) Node {
	switch n := n.(type) {
	case *Sort:
		if n.Limit == End {
			return n.WithInputs(l.of(n.Input(), partition, n.Keys))
		}
	case *Project:
		sources := make([]string, len(partition))
		for i, name := range partition {
			t := n.Terms[n.schema.Index(name)]
			if sources[i] = t.Name; !t.IsColumn() {
				return nil
			}
		}
		if input := l.ofSort(n.Input(), sources); input != nil {
			return n.WithInputs(input)
		}
	}
	return nil
}
