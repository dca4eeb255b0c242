package wire

import (
	"fmt"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/builtin"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/group"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/internal/window"
)

// Build returns the plan with each leaf's rows from find. A malformed plan panics, which workers report as an error.
func (p Plan) Build(functions Functions, find func(*dtype.Schema, *Leaf) (plan.Node, error)) (plan.Node, error) {
	var terms []*fn.Term
	for _, flat := range p.Terms {
		t := &fn.Term{Type: flat.Type, Name: flat.Name, Spelling: flat.Spelling, Args: pick(terms, flat.Args)}
		if flat.Literal {
			t = fn.Literal(flat.value())
		} else if flat.Go != "" {
			var err error
			if t.Func, err = functions[flat.Go].Kernel(flat.Fields); err != nil {
				return nil, err
			}
		} else if t.Func = builtin.Func(flat.Func); t.Func == nil && flat.Func != "" {
			return nil, fmt.Errorf("this worker has no function %s", flat.Func)
		}
		terms = append(terms, t)
	}
	var nodes []plan.Node
	for _, flat := range p.Nodes {
		n, err := flat.build(pick(nodes, flat.Inputs), pick(terms, flat.Terms), functions, find)
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, n)
	}
	return nodes[len(nodes)-1], nil
}

func pick[T any](all []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, at := range positions {
		picked[i] = all[at]
	}
	return picked
}

func (t term) value() column.Column {
	switch {
	case t.Missing:
		return vec.Missing(nil, t.Type, 1)
	case t.Type.IsNested():
		packed := vec.OfTexts(dtype.Binary, [][]byte{t.Data}, nil)
		return vec.Unpack(t.Type, &packed)
	case t.Type.IsText():
		return vec.OfTexts(t.Type, [][]byte{t.Data}, nil)
	}
	c := vec.Clone(&column.Column{Type: t.Type, Len: 1, Data: t.Data}) // which aligns it
	c.Bounds = vec.Measure(&c)
	return c
}

func (n node) build(inputs []plan.Node, terms []*fn.Term, functions Functions, find func(*dtype.Schema, *Leaf) (plan.Node, error)) (plan.Node, error) {
	switch n.Kind {
	case leafNode:
		return find(dtype.NewSchema(n.Fields...), n.Leaf)
	case projectNode:
		return plan.NewProject(inputs[0], n.Names, terms), nil
	case filterNode:
		return plan.NewFilter(inputs[0], terms...), nil
	case rowNumberNode:
		return plan.NewRowNumber(inputs[0], n.Names[0], n.First), nil
	case sliceNode:
		return plan.NewSlice(inputs[0], n.Start, n.Stop), nil
	case sortNode:
		return plan.NewSort(inputs[0], n.Keys, n.Stop), nil
	case joinNode:
		return plan.NewJoin(inputs[0], inputs[1], *n.Join, terms...), nil
	case windowNode:
		for i, name := range n.Go {
			if f := &n.Window.Calls[i].Func; f.Kind == window.Applied {
				f.Apply = functions[name].Value.(func([]float64) float64)
			} else {
				f.Params.Custom = functions[name].Aggregate
			}
		}
		return plan.NewWindow(inputs[0], *n.Window), nil
	case explodeNode:
		return plan.NewExplode(inputs[0], *n.Explode), nil
	case bagNode:
		return n.Bag.build(inputs[0], functions)
	case aggregateNode:
		aggregates := make([]group.Aggregate, len(n.Aggregates))
		for i, a := range n.Aggregates {
			a.Params.Custom = functions[n.Go[i]].Aggregate
			if aggregates[i] = (group.Aggregate{Func: agg.Named(a.Func), Args: a.Args, Params: a.Params, Result: a.Result}); aggregates[i].Func == nil {
				return nil, fmt.Errorf("this worker has no aggregate %s", a.Func)
			}
		}
		return plan.NewAggregate(inputs[0], n.Fields, aggregates, n.Phase, n.First), nil
	}
	return nil, fmt.Errorf("this worker has no plan step of kind %d", n.Kind)
}
