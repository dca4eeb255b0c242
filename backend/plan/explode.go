package plan

import (
	"slices"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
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
	return "Explode " + list(x.Columns, func(f dtype.Field) string { return fn.QuoteName(f.Name) })
}
