// Package convert moves frames between backends, and makes them from Go structs.
// No data crosses between backends except by these calls:
//
//	spread, err := convert.ToDistributed(ctx, sales, cluster)
//	result, err := convert.ToLocal(ctx, spread.GroupBy("shop").Sum())
package convert

import (
	"context"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/handle"
)

// Data is a frame or one of its columns.
type Data interface {
	*frame.DataFrame | *frame.Series
}

// ToDistributed runs data's work where it is and moves the rows to a backend, with their order and labels.
func ToDistributed[D Data](ctx context.Context, data D, to backend.Backend) (D, error) {
	h, err := (*handle.Frame)(data).MoveTo(ctx, to)
	return D(h), handle.Named("convert: ToDistributed", err)
}

// ToLocal runs data's work where it is and brings the rows into this process, with their order and labels.
func ToLocal[D Data](ctx context.Context, data D) (D, error) {
	h, err := (*handle.Frame)(data).ToLocal(ctx)
	return D(h), handle.Named("convert: ToLocal", err)
}
