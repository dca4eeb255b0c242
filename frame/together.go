package frame

import (
	"context"

	"github.com/quolldf/quoll/internal/handle"
)

// Compute is [DataFrame.Compute] for several frames, or several Series, of one backend. Work that they have in
// common runs once, and a scan that they share is read in one pass, whose columns are kept until all are done.
func Compute[D *DataFrame | *Series](ctx context.Context, all ...D) ([]D, error) {
	handles := make([]*handle.Frame, len(all))
	for i, d := range all {
		handles[i] = (*handle.Frame)(d)
	}
	handles, err := handle.ComputeAll(ctx, handles)
	if err != nil {
		return nil, handle.Named("frame: Compute", err)
	}
	results := make([]D, len(all))
	for i, h := range handles {
		results[i] = D(h)
	}
	return results, nil
}
