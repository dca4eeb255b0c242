package handle

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/naming"
	"github.com/quolldf/quoll/internal/window"
)

// Lower returns base with a column for each window in terms, and the terms that read those columns instead.
// Windows that do not read one another form a level, and those of a level that see the same rows share a step.
func Lower(base plan.Node, terms []*fn.Term) (plan.Node, []*fn.Term) {
	own := reading(base.Schema().Names(), base.Schema().Fields)
	l := lowering{names: own, results: map[string]*lowered{}, inputs: map[*fn.Term]string{}, alike: map[string][]*lowered{}}
	terms = fn.Rewrite(terms, func(t *fn.Term) *fn.Term {
		if t.Func == nil || t.Func.Across == nil {
			return t
		}
		return l.add(t)
	})
	l.read(terms, math.MaxInt)
	var live []*lowered
	for depth, level := range l.levels {
		live = slices.DeleteFunc(live, func(w *lowered) bool { return w.lastRead < depth })
		base = l.steps(base, own, live, level)
		live = append(live, level...)
	}
	return base, terms
}

type lowering struct {
	names   columns // of the base, the inputs and the results
	levels  [][]*lowered
	results map[string]*lowered
	inputs  map[*fn.Term]string
	alike   map[string][]*lowered
}

// lowered is one window or search, whose inputs are in the order of its term's arguments.
type lowered struct {
	call            *fn.Func
	inputs          []string
	result          *fn.Term
	depth, lastRead int
}

// read notes that a level reads terms, and returns the first level at which they are ready.
func (l *lowering) read(terms []*fn.Term, depth int) (ready int) {
	fn.Columns(terms, func(name string) {
		if w := l.results[name]; w != nil {
			w.lastRead, ready = max(w.lastRead, depth), max(ready, w.depth+1)
		}
	})
	return ready
}

func (l *lowering) add(t *fn.Term) *fn.Term {
	w := &lowered{call: t.Func, inputs: make([]string, len(t.Args)), depth: l.read(t.Args, 0)}
	for i, arg := range t.Args {
		w.inputs[i] = l.input(arg)
	}
	key := fmt.Sprint(t.Func.Name, w.inputs)
	for _, other := range l.alike[key] {
		if _, isWindow := t.Func.Across.(across); isWindow && reflect.DeepEqual(other.call.Across, t.Func.Across) && slices.Equal(other.inputs, w.inputs) {
			return other.result
		}
	}
	l.read(t.Args, w.depth)
	function, _, _ := strings.Cut(t.Func.Name, "[") // without its frame
	source := ""
	if len(w.inputs) > 0 {
		source = w.inputs[0]
	}
	w.result = fn.Column(dtype.Field{Name: l.names.unused(naming.Result(source, function)), Type: t.Type})
	if w.depth == len(l.levels) {
		l.levels = append(l.levels, nil)
	}
	l.names, l.levels[w.depth] = l.names.with(w.result.Name, w.result), append(l.levels[w.depth], w)
	l.results[w.result.Name], l.alike[key] = w, append(l.alike[key], w)
	return w.result
}

// input returns the name of the column with a term's values. A computed one is named after its source, for messages.
func (l *lowering) input(t *fn.Term) string {
	if t.IsColumn() {
		return t.Name
	}
	if l.inputs[t] == "" {
		l.inputs[t] = l.names.include(naming.Result(t.Source(), ""), t.Strong())
	}
	return l.inputs[t]
}

// steps returns base with a level's results, beside its own columns and the results that are still to be read.
func (l *lowering) steps(base plan.Node, carried columns, live, level []*lowered) plan.Node {
	for _, w := range live {
		carried = carried.with(w.result.Name, w.result)
	}
	computes := false
	for _, w := range level {
		for _, name := range w.inputs {
			if carried.index(name) < 0 {
				carried, computes = carried.with(name, l.names.term(l.names.index(name))), true
			}
		}
	}
	if computes || len(carried.names) < len(base.Schema().Fields) {
		base = carried.over(base)
	}
	var specs []plan.WindowSpec
	at := map[string]int{}
	for _, w := range level {
		a, isWindow := w.call.Across.(across)
		if !isWindow {
			base = w.call.Across.(search).join(base, w.inputs[0], w.result.Name, l.names.unused(w.result.Name+"key"))
			continue
		}
		spec := plan.WindowSpec{Partition: w.inputs[a.args : a.args+a.partition], Order: slices.Clone(a.order)}
		for i := range spec.Order {
			spec.Order[i].Column = w.inputs[a.args+a.partition+i]
		}
		key := fmt.Sprintf("%q%q", spec.Partition, spec.Order)
		if _, found := at[key]; !found {
			at[key], specs = len(specs), append(specs, spec)
		}
		call := window.Call{Func: a.Func, Args: w.inputs[:a.args], Result: dtype.Field{Name: w.result.Name, Type: w.result.Type}}
		specs[at[key]].Calls = append(specs[at[key]].Calls, call)
	}
	return plan.NewWindows(base, specs)
}
