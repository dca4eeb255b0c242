package local

import (
	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/meter"
	"github.com/quolldf/quoll/internal/spill"
)

// fused is a pipeline's steps on the meter. Each is nil if the pipeline lacks it or nothing watches.
type fused struct {
	// top is the highest step. Source is set only for a scan or a join, and lowest is what any other input goes below.
	top, filter, source, lowest *meter.Step
}

// scanned counts the rows of a scan. Those that come back from disk are no progress through the user's files.
func (f fused) scanned(source plan.Source, rows int) {
	if _, spilled := source.(*spill.Source); !spilled {
		f.source.Scanned(rows)
	}
}

// meterFused adds the steps that a pipeline makes of the top of n.
func (e *execution) meterFused(n plan.Node) fused {
	f := fused{lowest: e.meter.Current()}
	add := func(passes bool) *meter.Step {
		if f.lowest = f.lowest.Input(n, passes); f.top == nil {
			f.top = f.lowest
		}
		if inputs := n.Inputs(); len(inputs) > 0 {
			n = inputs[0]
		}
		return f.lowest
	}
	if e.meter == nil {
		return f
	}
	if _, ok := n.(*plan.Project); ok {
		add(true)
	}
	if _, ok := n.(*plan.Filter); ok {
		f.filter = add(false)
	}
	if _, ok := n.(*plan.RowNumber); ok {
		add(true)
	}
	switch n.(type) {
	case *plan.Scan, *plan.Join:
		f.source = add(false)
	}
	return f
}

// metered runs a step that is no part of a pipeline, and puts it on the meter.
func (e *execution) metered(n plan.Node, run func(plan.Node) (*column.Table, error)) (*column.Table, error) {
	switch n.(type) {
	case *plan.Scan, *plan.Project, *plan.Filter, *plan.RowNumber, *plan.Join:
		return run(n)
	}
	step := e.meter.Current().Input(n, false)
	defer step.Time(0).Time(0)
	t, err := run(n)
	if err == nil {
		step.Count(t.Len)
	}
	return t, err
}

// expect tells the meter how many rows the plans will read from files.
func (e *execution) expect(plans ...plan.Node) {
	if e.meter == nil {
		return
	}
	seen := map[*plan.Shared]bool{}
	var visit func(nodes []plan.Node)
	visit = func(nodes []plan.Node) {
		for _, n := range nodes {
			switch n := n.(type) {
			case *plan.Scan:
				rows, _ := plan.Rows(n)
				e.meter.ToRead.Add(int64(rows))
			case *plan.Shared:
				if seen[n] {
					continue
				}
				seen[n] = true
			}
			visit(n.Inputs())
		}
	}
	visit(plans)
}
