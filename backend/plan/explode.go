package plan

import (
	"slices"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/naming"
)

// Explode has a row for each element of some list columns, which are equally long in each row. Other columns repeat.
type Explode struct {
	unary
	ExplodeSpec
}

// ExplodeSpec says what an [Explode] takes apart.
type ExplodeSpec struct {
	// Columns has the lists' names, with the types of their elements.
	Columns []dtype.Field
	// KeepEmpty gives an empty or missing list one row with a missing value, instead of none.
	KeepEmpty bool
}

// NewExplode returns the step that takes lists apart.
func NewExplode(input Node, spec ExplodeSpec) *Explode {
	fields := slices.Clone(input.Schema().Fields)
	for _, f := range spec.Columns {
		fields[input.Schema().Index(f.Name)] = f
	}
	return &Explode{over(input, dtype.NewSchema(fields...)), spec}
}

// WithInputs returns x over another input.
func (x *Explode) WithInputs(inputs ...Node) Node { return NewExplode(inputs[0], x.ExplodeSpec) }

func (x *Explode) String() string {
	return "Explode " + list(x.Columns, func(f dtype.Field) string { return naming.Quote(f.Name) })
}

// pruned keeps one list even if none is read, since it decides how often the others repeat.
func (x *Explode) pruned(need needs, ordered bool) Node {
	spec := x.ExplodeSpec
	spec.Columns = slices.DeleteFunc(slices.Clone(x.Columns), func(f dtype.Field) bool { return !need[x.schema.Index(f.Name)] })
	if len(spec.Columns) == 0 {
		spec.Columns = x.Columns[:1]
		need.add(x.schema, x.Columns[0].Name)
	}
	return NewExplode(narrow(x.Input(), need, ordered), spec)
}

// filtered drops rows before they repeat. A condition that can fail moves only if it then sees no further rows.
func (x *Explode) filtered(f *Filter) Node {
	var above, below []*fn.Term
	for _, condition := range f.Conditions {
		stays := fn.CanFail(condition) && (above != nil || !x.KeepEmpty)
		fn.Columns([]*fn.Term{condition}, func(name string) {
			stays = stays || slices.ContainsFunc(x.Columns, func(f dtype.Field) bool { return f.Name == name })
		})
		if stays {
			above = append(above, condition)
		} else {
			below = append(below, condition)
		}
	}
	if below == nil {
		return nil
	}
	moved := x.WithInputs(settle(NewFilter(x.Input(), below...)))
	if above == nil {
		return moved
	}
	return NewFilter(moved, above...)
}
