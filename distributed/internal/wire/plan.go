package wire

import (
	"cmp"
	"fmt"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/builtin"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/group"
	"github.com/quolldf/quoll/internal/vec"
)

// Plan is a plan as flat lists. Each node and term refers only to earlier ones, and the last node is the root.
type Plan struct {
	Nodes []node
	Terms []term
}

type nodeKind uint8

const (
	heldNode nodeKind = iota
	projectNode
	filterNode
	rowNumberNode
	sliceNode
	sortNode
	aggregateNode
	joinNode
	windowNode
	explodeNode
)

// node has the fields of all kinds; each kind uses a few.
type node struct {
	Kind        nodeKind
	Inputs      []int
	Fields      []dtype.Field
	Parts       Parts
	Names       []string
	Terms       []int
	First       int64
	Start, Stop int
	Keys        []plan.SortKey
	Aggregates  []aggregate
	Phase       plan.Phase
	Join        *plan.JoinSpec
	Window      *plan.WindowSpec
	Explode     *plan.ExplodeSpec
}

type aggregate struct {
	Func   string
	Args   []dtype.Field
	Params agg.Params
	Result dtype.Field
}

type term struct {
	Type             dtype.Type
	Name, Func       string
	Args             []int
	Literal, Missing bool
	Data             []byte
}

// Flatten returns a plan whose leaves are held as [Parts].
func Flatten(root plan.Node) (Plan, error) {
	f := flattener{calls: map[*fn.Term]int{}}
	_, err := f.node(root)
	return f.Plan, cmp.Or(err, f.refused)
}

func localOnly(call string) error {
	return fmt.Errorf("%s: a Go function runs only on the local backend; move the frame with convert.ToLocal", call)
}

type flattener struct {
	Plan
	calls   map[*fn.Term]int
	refused error
}

func (f *flattener) node(n plan.Node) (int, error) {
	var flat node
	switch n := n.(type) {
	case *plan.Held:
		flat = node{Kind: heldNode, Fields: n.Schema().Fields, Parts: n.Ref.(Parts)}
	case *plan.Project:
		flat = node{Kind: projectNode, Names: n.Schema().Names(), Terms: f.terms(n.Terms)}
	case *plan.Filter:
		flat = node{Kind: filterNode, Terms: f.terms(n.Conditions)}
	case *plan.RowNumber:
		flat = node{Kind: rowNumberNode, Names: []string{n.Name}, First: n.First}
	case *plan.Slice:
		flat = node{Kind: sliceNode, Start: n.Start, Stop: n.Stop}
	case *plan.Sort:
		flat = node{Kind: sortNode, Keys: n.Keys, Stop: n.Limit}
	case *plan.Aggregate:
		flat = node{Kind: aggregateNode, Fields: n.Keys, Phase: n.Phase, First: n.First}
		for _, a := range n.Aggregates {
			flat.Aggregates = append(flat.Aggregates, aggregate{a.Func.Name, a.Args, a.Params, a.Result})
		}
	case *plan.Join:
		flat = node{Kind: joinNode, Join: &n.JoinSpec, Terms: f.terms(n.Conditions)}
	case *plan.Window:
		flat = node{Kind: windowNode, Window: &n.WindowSpec}
		for _, c := range n.Calls {
			if c.Func.RunsGo() {
				return 0, localOnly(c.Func.Name())
			}
		}
	case *plan.Explode:
		flat = node{Kind: explodeNode, Explode: &n.ExplodeSpec}
	default:
		return 0, fmt.Errorf("this step cannot be sent to a worker: %s", n)
	}
	for _, input := range n.Inputs() {
		at, err := f.node(input)
		if err != nil {
			return 0, err
		}
		flat.Inputs = append(flat.Inputs, at)
	}
	f.Nodes = append(f.Nodes, flat)
	return len(f.Nodes) - 1, nil
}

func (f *flattener) terms(terms []*fn.Term) []int {
	positions := make([]int, len(terms))
	for i, t := range terms {
		at, done := f.calls[t]
		if !done {
			flat := term{Type: t.Type, Name: t.Name, Args: f.terms(t.Args), Literal: t.Value != nil}
			switch {
			case t.Func != nil:
				if flat.Func = t.Func.Name; builtin.Func(flat.Func) != t.Func {
					f.refused = localOnly(t.String())
				}
			case t.IsColumn():
			case !t.Value.Has(0):
				flat.Missing = true
			case t.Type.IsNested():
				flat.Data = vec.AppendPacked(nil, t.Value, 0)
			case t.Type.IsText():
				flat.Data = t.Value.Bytes(0)
			default:
				flat.Data = t.Value.Data
			}
			at, f.Terms = len(f.Terms), append(f.Terms, flat)
			f.calls[t] = at
		}
		positions[i] = at
	}
	return positions
}

// Build returns the plan with each leaf's rows from fetch. A malformed plan panics, which workers report as an error.
func (p Plan) Build(fetch func(*dtype.Schema, Parts) (*column.Table, error)) (plan.Node, error) {
	var terms []*fn.Term
	for _, flat := range p.Terms {
		t := &fn.Term{Type: flat.Type, Name: flat.Name, Args: pick(terms, flat.Args)}
		if flat.Literal {
			t = fn.Literal(flat.value())
		} else if t.Func = builtin.Func(flat.Func); t.Func == nil && flat.Func != "" {
			return nil, fmt.Errorf("this worker has no function %s", flat.Func)
		}
		terms = append(terms, t)
	}
	var nodes []plan.Node
	for _, flat := range p.Nodes {
		n, err := flat.build(pick(nodes, flat.Inputs), pick(terms, flat.Terms), fetch)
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

func (n node) build(inputs []plan.Node, terms []*fn.Term, fetch func(*dtype.Schema, Parts) (*column.Table, error)) (plan.Node, error) {
	switch n.Kind {
	case heldNode:
		t, err := fetch(dtype.NewSchema(n.Fields...), n.Parts)
		if err != nil {
			return nil, err
		}
		return plan.NewTable(t), nil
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
		return plan.NewWindow(inputs[0], *n.Window), nil
	case explodeNode:
		return plan.NewExplode(inputs[0], *n.Explode), nil
	case aggregateNode:
		aggregates := make([]group.Aggregate, len(n.Aggregates))
		for i, a := range n.Aggregates {
			if aggregates[i] = (group.Aggregate{Func: agg.Named(a.Func), Args: a.Args, Params: a.Params, Result: a.Result}); aggregates[i].Func == nil {
				return nil, fmt.Errorf("this worker has no aggregate %s", a.Func)
			}
		}
		return plan.NewAggregate(inputs[0], n.Fields, aggregates, n.Phase, n.First), nil
	}
	return nil, fmt.Errorf("this worker has no plan step of kind %d", n.Kind)
}
