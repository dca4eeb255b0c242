package frame

import (
	"context"
	"errors"

	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/opt"
)

// AsCategory turns columns into categories of their own values, in sorted order. It runs the frame to find those.
// Values that are not text are named by their text. To give the categories yourself, use AsType with a dtype.Category.
func (df *DataFrame) AsCategory(ctx context.Context, names ...string) (*DataFrame, error) {
	out := df.step("frame: AsCategory", func(h *handle.Frame) (err error) {
		if len(names) == 0 {
			return errors.New("name at least one column")
		}
		for i := 0; err == nil && i < len(names); i++ {
			err = h.AsCategory(ctx, names[i])
		}
		return err
	})
	return out, out.Err()
}

// retyped is a step that runs s to find its new type. The result still lines up with the frame that s came from.
func (s *Series) retyped(call string, change func(h *handle.Frame) error) (*Series, error) {
	out := asSeries(s.handle().Step(call, change))
	return out, out.Err()
}

// AsCategory is [DataFrame.AsCategory].
func (s *Series) AsCategory(ctx context.Context) (*Series, error) {
	return s.retyped("frame: AsCategory", func(h *handle.Frame) error { return h.AsCategory(ctx, s.Name()) })
}

// RemoveUnusedCategories leaves only the categories that some row has.
func (s *Series) RemoveUnusedCategories(ctx context.Context) (*Series, error) {
	return s.retyped("frame: RemoveUnusedCategories", func(h *handle.Frame) error { return h.RemoveUnusedCategories(ctx, s.Name()) })
}

// Cut puts the values in equally wide bins between their least and greatest. For edges of your own, see [expr.Expr.Cut].
func (s *Series) Cut(ctx context.Context, bins int, options ...opt.ForCut) (*Series, error) {
	return s.retyped("frame: Cut", func(h *handle.Frame) error { return h.CutEvenly(ctx, s.Name(), bins, options) })
}

// QCut puts the values in bins that each hold an equal share of them.
func (s *Series) QCut(ctx context.Context, bins int, options ...opt.ForQCut) (*Series, error) {
	return s.retyped("frame: QCut", func(h *handle.Frame) error {
		shares, err := handle.EqualShares(bins)
		if err != nil {
			return err
		}
		return h.CutAtQuantiles(ctx, s.Name(), shares, options)
	})
}

// QCutAt puts the values in the bins between quantiles, such as 0, 0.1, 0.9 and 1.
func (s *Series) QCutAt(ctx context.Context, quantiles []float64, options ...opt.ForQCut) (*Series, error) {
	return s.retyped("frame: QCutAt", func(h *handle.Frame) error { return h.CutAtQuantiles(ctx, s.Name(), quantiles, options) })
}
