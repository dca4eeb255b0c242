package plan

import (
	"fmt"
	"slices"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/join"
	"github.com/quolldf/quoll/internal/naming"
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
	// Keys with a missing value that matches nothing do not count.
	IfLeftRepeats, IfRightRepeats string
	// Mark names the last column of a join of that kind.
	Mark string
	// AsOf picks the match in a join of that kind.
	AsOf AsOfKey
	// Unordered lets the rows come in any order. The optimizer sets it where nothing observes their order.
	Unordered bool
}

// AsOfKey is a column of each input, of one type: integer, float, temporal or, without distances, text.
// Unless it says so, neither need be sorted, and a missing value matches nothing.
type AsOfKey struct {
	Left, Right string
	join.Search
}

// The directions of an [AsOfKey]. Among equal right values, Backward takes the last row and Forward the first.
// Nearest takes the nearer of those two and the backward one in a tie, where NearestOrLater takes the forward one.
const (
	Backward       = join.Backward
	Forward        = join.Forward
	Nearest        = join.Nearest
	NearestOrLater = join.NearestOrLater
)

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
	// Mark has the left rows, and a boolean column that says whether each has a match. It is never missing.
	Mark
	// AsOf is a left join with at most one match for each row: of those with equal keys, the one that its [AsOfKey] picks.
	// Conditions apply to that pair alone.
	AsOf
)

// HasRight reports whether the join has the right input's columns.
func (k JoinKind) HasRight() bool { return k != Semi && k != Anti && k != Mark }

// NewJoin returns the join of left and right.
func NewJoin(left, right Node, spec JoinSpec, conditions ...*fn.Term) *Join {
	schema := left.Schema()
	if spec.Kind.HasRight() {
		schema = dtype.NewSchema(slices.Concat(schema.Fields, right.Schema().Fields)...)
	} else if spec.Kind == Mark {
		schema = dtype.NewSchema(append(slices.Clip(schema.Fields), dtype.Field{Name: spec.Mark, Type: dtype.Bool})...)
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

// checks reports whether the join looks for mistakes in the rows of its left or right input, which must therefore all reach it.
func (s JoinSpec) checks() (left, right bool) {
	return s.IfLeftRepeats != "" || s.AsOf.Sorted, s.IfRightRepeats != "" || s.AsOf.Sorted
}

// Swapped returns the keys for the inputs the other way round.
func (s JoinSpec) Swapped() []JoinKey {
	keys := slices.Clone(s.Keys)
	for i, key := range keys {
		keys[i].Left, keys[i].Right = key.Right, key.Left
	}
	return keys
}

// KeyNames returns the key columns of each input.
func (s JoinSpec) KeyNames() (left, right []string) {
	for _, key := range s.Keys {
		left, right = append(left, key.Left), append(right, key.Right)
	}
	return left, right
}

func (j *Join) String() string {
	text := fmt.Sprintf("Join %s on [%s]", [...]string{"inner", "left", "full", "semi", "anti", "mark", "as of"}[j.Kind],
		list(j.Keys, func(k JoinKey) string { return naming.Quote(k.Left) + " = " + naming.Quote(k.Right) }))
	if j.Kind == AsOf {
		text += fmt.Sprintf(" from %s %s to %s", naming.Quote(j.AsOf.Left), j.AsOf.Direction, naming.Quote(j.AsOf.Right))
	}
	if len(j.Conditions) > 0 {
		text += " where " + list(j.Conditions, (*fn.Term).Exact)
	}
	if j.Unordered {
		text += ", in any order"
	}
	return text
}
