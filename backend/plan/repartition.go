package plan

import "fmt"

// Repartition has its input's rows, which a backend with partitions holds in Count of about equal length.
type Repartition struct {
	unary
	Count int
}

// NewRepartition returns the step to at least one partition.
func NewRepartition(input Node, count int) *Repartition {
	return &Repartition{over(input, input.Schema()), count}
}

// WithInputs returns r over another input.
func (r *Repartition) WithInputs(inputs ...Node) Node { return NewRepartition(inputs[0], r.Count) }

func (r *Repartition) String() string { return fmt.Sprint("Repartition into ", r.Count) }

func (r *Repartition) pruned(need needs, ordered bool) Node {
	return onto(r, narrow(r.Input(), need, ordered))
}
