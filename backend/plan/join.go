package plan

import (
	"fmt"
	"slices"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
)

// Join pairs the rows of two inputs that have no column name in common. It has the columns of both.
// Left rows come in their order, each with its matches in theirs.
type Join struct {
	schema *dtype.Schema
	inputs [2]Node
	JoinSpec
	// Conditions read both inputs. A pair matches only if all are true.
	Conditions []*fn.Term
}

// JoinSpec says which rows match and which are kept.
type JoinSpec struct {
	Kind JoinKind
	// Keys must all be equal in a pair. Without keys, every pair is tried.
	Keys []JoinKey
	// IfLeftRepeats and IfRightRepeats, unless empty, are the error for a key that stands twice on that side.
	IfLeftRepeats, IfRightRepeats string
}

// JoinKey is a column of each input. They have the same type.
type JoinKey struct {
	Left, Right string
	// MissingMatches makes two missing values equal.
	MissingMatches bool
}

// JoinKind says what becomes of rows with and without a match.
type JoinKind uint8

// The kinds. A right join is a left join of swapped inputs.
const (
	// Inner has the pairs.
	Inner JoinKind = iota
	// Left also has each left row without a match, beside missing values.
	Left
	// Full then has each right row without a match.
	Full
	// Semi has the left rows with a match, once each, and no right column. Anti has the others.
	Semi
	Anti
)

// NewJoin returns the join of left and right.
func NewJoin(left, right Node, spec JoinSpec, conditions ...*fn.Term) *Join {
	schema := left.Schema()
	if spec.Kind != Semi && spec.Kind != Anti {
		schema = dtype.NewSchema(slices.Concat(schema.Fields, right.Schema().Fields)...)
	}
	return &Join{schema, [2]Node{left, right}, spec, conditions}
}

// Schema returns the left columns and then the right.
func (j *Join) Schema() *dtype.Schema { return j.schema }

// Inputs returns the left input and the right.
func (j *Join) Inputs() []Node { return j.inputs[:] }

// WithInputs returns j over other inputs.
func (j *Join) WithInputs(inputs ...Node) Node {
	return NewJoin(inputs[0], inputs[1], j.JoinSpec, j.Conditions...)
}

func (j *Join) String() string {
	return fmt.Sprintf("Join %s on [%s]", [...]string{"inner", "left", "full", "semi", "anti"}[j.Kind],
		list(j.Keys, func(k JoinKey) string { return fn.QuoteName(k.Left) + " = " + fn.QuoteName(k.Right) }))
}
