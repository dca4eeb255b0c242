package plan

import (
	"context"
	"fmt"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
)

// Batches has, in order, the rows that a function makes of each batch of its input. The engine decides where batches end.
type Batches struct {
	unary
	Func BatchFunc
	// Singly says that each row is much work, and so a batch by itself.
	Singly bool
}

// BatchFunc is the work of [Batches]. Goroutines may share it.
type BatchFunc interface {
	fmt.Stringer
	Schema() *dtype.Schema
	// Run keeps none of batch. Positions rise with the order of the batches that run together.
	Run(ctx context.Context, position int64, batch *column.Table) (*column.Table, error)
}

// NewBatches returns the step that calls f.
func NewBatches(input Node, f BatchFunc, singly bool) *Batches {
	return &Batches{over(input, f.Schema()), f, singly}
}

// WithInputs returns b over another input.
func (b *Batches) WithInputs(inputs ...Node) Node { return NewBatches(inputs[0], b.Func, b.Singly) }

func (b *Batches) String() string { return b.Func.String() }
