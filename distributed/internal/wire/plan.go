package wire

import (
	"fmt"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/vec"
)

// Plan is a plan as flat lists. Each node and term refers only to earlier ones, and the last node is the root.
type Plan struct {
	Nodes []node
	Terms []term
}

type nodeKind uint8

const (
	leafNode nodeKind = iota
	projectNode
	filterNode
	rowNumberNode
	sliceNode
	sortNode
	aggregateNode
	joinNode
	windowNode
	explodeNode
	bagNode
)

// node has the fields of all kinds; each kind uses a few.
type node struct {
	Kind        nodeKind
	Inputs      []int
	Fields      []dtype.Field
	Leaf        *Leaf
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
	Bag         *bag
	// Go has, for each of a window's calls or of the aggregates, the name of its Go function, if any.
	Go []string
}

type aggregate struct {
	Func   string
	Args   []dtype.Field
	Params agg.Params
	Result dtype.Field
}

type term struct {
	Type             dtype.Type
	Name, Func, Go   string
	Fields           []string
	Args             []int
	Literal, Missing bool
	Data             []byte
	Spelling         string
}

// Leaf is rows that a worker finds by itself: those of Parts, one after another, or else some of a source that it has attached.
type Leaf struct {
	Parts           []Part
	Source          Key
	Columns, Chunks []int
	Position        string
	// Bytes is the size of the parts, or a guess of the source's rows.
	Bytes int
}

// Bytes returns the size of the rows that p reads.
func (p Plan) Bytes() (bytes int) {
	for _, n := range p.Nodes {
		if n.Leaf != nil {
			bytes += n.Leaf.Bytes
		}
	}
	return bytes
}

// Flatten returns a plan for a worker, cut short at each step for which leaf returns one.
func Flatten(root plan.Node, names Names, leaf func(plan.Node) (*Leaf, error)) (Plan, error) {
	f := flattener{names: names, leaf: leaf, calls: map[*fn.Term]int{}}
	_, err := f.node(root)
	return f.Plan, err
}

type flattener struct {
	Plan
	names Names
	leaf  func(plan.Node) (*Leaf, error)
	calls map[*fn.Term]int
}

func (f *flattener) node(n plan.Node) (int, error) {
	if leaf, err := f.leaf(n); leaf != nil || err != nil {
		f.Nodes = append(f.Nodes, node{Kind: leafNode, Fields: n.Schema().Fields, Leaf: leaf})
		return len(f.Nodes) - 1, err
	}
	var flat node
	switch n := n.(type) {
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
			flat.Go = append(flat.Go, f.names.Of(a.Params.Go()))
		}
	case *plan.Join:
		flat = node{Kind: joinNode, Join: &n.JoinSpec, Terms: f.terms(n.Conditions)}
	case *plan.Window:
		flat = node{Kind: windowNode, Window: &n.WindowSpec}
		for _, c := range n.Calls {
			flat.Go = append(flat.Go, f.names.Of(c.Func.Go()))
		}
	case *plan.Explode:
		flat = node{Kind: explodeNode, Explode: &n.ExplodeSpec}
	case *plan.Batches:
		flat = node{Kind: bagNode, Bag: &bag{JobOf(n).Flatten(f.names.Of), n.Singly}}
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
			flat := term{Type: t.Type, Name: t.Name, Spelling: t.Spelling, Args: f.terms(t.Args), Literal: t.Value != nil}
			switch {
			case t.Func != nil && t.Func.Go != nil:
				flat.Go, flat.Fields = f.names.Of(t.Func.Go), t.Func.Go.Fields
			case t.Func != nil:
				flat.Func = t.Func.Name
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
