package handle

import (
	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/plan"
)

// OfPlan returns the frame of a plan that was built from the exports of some frames, which are on that backend.
func OfPlan(n plan.Node, b backend.Backend, from []*Frame) *Frame {
	f := New(n, b)
	for _, source := range from {
		f.scans = f.scans || source.scans
	}
	return f
}
