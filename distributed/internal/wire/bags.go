package wire

import (
	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/internal/bagjob"
)

type bag struct {
	Job    bagjob.Flat
	Singly bool
}

// JobOf returns the work of a step. Only bags make such steps.
func JobOf(n *plan.Batches) *bagjob.Job { return n.Func.(*bagjob.Job) }

// ForBags returns the functions as bags call them.
func (all Functions) ForBags() bagjob.Registry {
	registry := bagjob.Registry{}
	for name, f := range all {
		registry[name] = f.Bag
	}
	return registry
}

func bagCalls(n *plan.Batches) (calls []GoCall) {
	for _, f := range JobOf(n).Functions() {
		calls = append(calls, GoCall{GoFunc: f.Go, Label: f.String()})
	}
	return calls
}

func (b *bag) build(input plan.Node, functions Functions) (plan.Node, error) {
	job, err := b.Job.Build(functions.ForBags())
	if err != nil {
		return nil, err
	}
	return plan.NewBatches(input, job, b.Singly), nil
}
