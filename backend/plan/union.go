package plan

import (
	"slices"

	"github.com/quolldf/quoll/dtype"
)

// Union has the rows of its inputs, one input after another. They have the same names and types.
type Union struct{ inputs []Node }

// NewUnion returns the union of at least one input.
func NewUnion(inputs ...Node) *Union { return &Union{inputs} }

// Schema returns that of every input.
func (u *Union) Schema() *dtype.Schema { return u.inputs[0].Schema() }

// Inputs returns the inputs in order.
func (u *Union) Inputs() []Node { return u.inputs }

// WithInputs returns the union of other inputs.
func (*Union) WithInputs(inputs ...Node) Node { return NewUnion(inputs...) }

func (*Union) String() string { return "Union" }

func (u *Union) pruned(need needs, ordered bool) Node {
	return mapInputs(u, func(input Node) Node { return narrow(input, slices.Clone(need), ordered) })
}

func (u *Union) filtered(f *Filter) Node { return u.below(f) }

// below puts a row-by-row step under the union, where it fuses with each input.
func (u *Union) below(step Node) Node {
	return mapInputs(u, func(input Node) Node { return settle(step.WithInputs(input)) })
}

func projectBelowUnion(n Node) Node {
	if p, u, ok := match[*Project, *Union](n); ok {
		return u.below(p)
	}
	return nil
}
