package handle

import (
	"context"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/internal/meter"
)

// Analyze runs f and returns the report of its steps.
func (f *Frame) Analyze(ctx context.Context) (_ string, err error) {
	if err := f.Err(); err != nil {
		return "", err
	}
	metered, m := meter.New(ctx)
	if f.isLocal() {
		_, err = f.backend.Compute(metered, f.Plan())
	} else {
		_, err = stepwise{ctx, f.backend, map[plan.Node]plan.Node{}}.run(plan.Optimize(f.Plan())[0], m.Current())
	}
	if err != nil {
		return "", err
	}
	return m.Report(), nil
}

// stepwise has a remote backend, which cannot report to a meter, compute one step at a time.
type stepwise struct {
	ctx     context.Context
	backend backend.Backend
	shared  map[plan.Node]plan.Node
}

func (s stepwise) run(n plan.Node, above *meter.Step) (leaf plan.Node, err error) {
	step := above.Input(n, false)
	defer step.Time(0).Time(0)
	inputs := make([]plan.Node, len(n.Inputs()))
	for i := 0; s.shared[n] == nil && i < len(inputs); i++ {
		if inputs[i], err = s.run(n.Inputs()[i], step); err != nil {
			return nil, err
		}
	}
	if _, ok := n.(*plan.Shared); !ok {
		if inputs, err = s.backend.Compute(s.ctx, n.WithInputs(inputs...)); err != nil {
			return nil, err
		}
		leaf = inputs[0]
	} else if leaf = s.shared[n]; leaf == nil {
		leaf, s.shared[n] = inputs[0], inputs[0]
	}
	rows, _ := plan.Rows(leaf)
	step.Count(rows)
	return leaf, nil
}
