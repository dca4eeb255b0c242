package handle

import (
	"context"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
)

// ComputeAll is [Frame.Compute] for frames on one backend, which share the work that they have in common.
func ComputeAll(ctx context.Context, frames []*Frame) ([]*Frame, error) {
	if len(frames) == 0 {
		return nil, ctx.Err()
	}
	plans := make([]plan.Node, len(frames))
	for i, f := range frames {
		if err := f.Err(); err != nil {
			return nil, err
		} else if err := frames[0].sameBackend(f); err != nil {
			return nil, err
		}
		plans[i] = f.Plan()
	}
	leaves, err := frames[0].backend.Compute(ctx, plans...)
	if err != nil {
		return nil, err
	}
	frames = slices.Clone(frames)
	for i, f := range frames {
		frames[i] = f.onLeaf(leaves[i], f.backend)
	}
	return frames, nil
}
