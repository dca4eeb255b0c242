package handle

import (
	"fmt"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/window"
)

// across describes a term that depends on other rows. Its arguments are the function's, the partition's and the order's.
// It stays a term while the frame keeps its rows, so that a Series with one still lines up with its frame for free.
type across struct {
	window.Func
	args, partition int
	order           []plan.SortKey
}

// Window returns the term for a window function over the scope's partitions.
func (s rowScope) Window(f window.Func, args []*fn.Term) (*fn.Term, error) {
	result, err := f.Bind(args)
	if err != nil {
		return nil, err
	}
	s.frame.windowed = true
	call := &fn.Func{Name: f.String(), Across: across{f, len(args), len(s.partition), s.directions}}
	return &fn.Term{Type: result, Func: call, Args: slices.Concat(args, s.partition, s.order)}, nil
}

// settle moves the windows in f's columns and labels, and in terms, into the base. It must come before the rows change.
// It changes terms in place.
func (f *Frame) settle(terms []*fn.Term) {
	if !f.windowed {
		return
	}
	all := slices.Concat(terms, f.columns.terms())
	for _, l := range f.labels {
		all = append(all, l.term)
	}
	base, all := Lower(f.base, all)
	f.extend(base)
	all = all[copy(terms, all):]
	f.columns, f.labels, f.windowed = newColumns(f.columns.names, all[:len(f.columns.names)]), slices.Clone(f.labels), false
	for i := range f.labels {
		f.labels[i].term = all[len(f.columns.names)+i]
	}
}

// Lower returns base with a column for each window in terms, and the terms that read those columns instead.
func Lower(base plan.Node, terms []*fn.Term) (plan.Node, []*fn.Term) {
	l := lowering{base: base, all: reading(base.Schema().Names(), base.Schema().Fields), inputs: map[*fn.Term]string{}, ready: map[string]bool{}}
	terms = fn.Rewrite(terms, func(t *fn.Term) *fn.Term {
		if t.Func == nil || t.Func.Across == nil {
			return t
		}
		if s, ok := t.Func.Across.(search); ok {
			return l.join(s, t)
		}
		return l.add(t.Func.Across.(across), t)
	})
	l.flush()
	return l.base, terms
}

// lowering gathers windows that do not read one another, so that those over the same rows share one step.
type lowering struct {
	base    plan.Node
	all     columns // of base, then the inputs and results of the pending steps
	inputs  map[*fn.Term]string
	pending []plan.WindowSpec
	ready   map[string]bool // false for the result of a pending step
}

func (l *lowering) add(a across, t *fn.Term) *fn.Term {
	fn.Columns(t.Args, func(name string) {
		if ready, isResult := l.ready[name]; isResult && !ready {
			l.flush()
		}
	})
	names := make([]string, len(t.Args))
	for i, arg := range t.Args {
		if names[i] = arg.Name; !arg.IsColumn() {
			if l.inputs[arg] == "" {
				l.inputs[arg] = l.all.include("#input", arg.Strong())
			}
			names[i] = l.inputs[arg]
		}
	}
	spec := plan.WindowSpec{Partition: names[a.args : a.args+a.partition], Order: slices.Clone(a.order)}
	for i := range spec.Order {
		spec.Order[i].Column = names[a.args+a.partition+i]
	}
	at := slices.IndexFunc(l.pending, func(p plan.WindowSpec) bool {
		return slices.Equal(p.Partition, spec.Partition) && slices.Equal(p.Order, spec.Order)
	})
	if at < 0 {
		at, l.pending = len(l.pending), append(l.pending, spec)
	}
	result := dtype.Field{Name: l.all.unused(fmt.Sprint("#window", len(l.all.names))), Type: t.Type}
	l.pending[at].Calls = append(l.pending[at].Calls, window.Call{Func: a.Func, Args: names[:a.args], Result: result})
	l.all, l.ready[result.Name] = l.all.with(result.Name, fn.Column(result)), false
	return fn.Column(result)
}

func (l *lowering) flush() {
	var inputs columns
	for i, name := range l.all.names {
		if ready, isResult := l.ready[name]; ready || !isResult {
			inputs = inputs.with(name, l.all.term(i))
		} else {
			l.ready[name] = true
		}
	}
	if len(inputs.names) > len(l.base.Schema().Fields) {
		l.base = inputs.over(l.base)
	}
	for _, spec := range l.pending {
		l.base = plan.NewWindow(l.base, spec)
	}
	l.all, l.pending = reading(l.base.Schema().Names(), l.base.Schema().Fields), nil
}
