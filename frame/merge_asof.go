package frame

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// MergeAsOf gives each row of df the last row of right whose key is not greater, or else missing values:
//
//	trades.MergeAsOf(quotes, opt.On{"time"}, opt.By{"ticker"}, opt.Tolerance(2*time.Millisecond))
//
// The one key is a number or a time. Both frames must be sorted by it, and it must never be missing.
func (df *DataFrame) MergeAsOf(right *DataFrame, options ...opt.ForMergeAsOf) *DataFrame {
	return df.step("frame: MergeAsOf", func(h *handle.Frame) error { return mergeAsOf(h, right.handle(), options) })
}

func mergeAsOf(left, right *handle.Frame, options []opt.ForMergeAsOf) error {
	on, err := mergeKeys(left, right, options, false)
	if err != nil {
		return err
	}
	if len(on) != 1 {
		return fmt.Errorf("it takes one key to search by, not %d; name keys that must be equal with opt.By", len(on))
	}
	by, leftBy, rightBy := option.Get[opt.By](options), option.Get[opt.LeftBy](options), option.Get[opt.RightBy](options)
	if by != nil && (leftBy != nil || rightBy != nil) {
		return errors.New("give opt.By, or opt.LeftBy and opt.RightBy, but not both")
	}
	m := handle.Merging{Suffixes: option.Or(options, defaultSuffixes)}
	m.Keys, err = handle.PairKeys(handle.NamedKeys(slices.Concat([]string(by), leftBy)), handle.NamedKeys(slices.Concat([]string(by), rightBy)))
	if err != nil {
		return fmt.Errorf("opt.LeftBy and opt.RightBy: %w", err)
	}
	m.Keys, m.Kind, m.AsOf.Sorted = append(m.Keys, on[0]), plan.AsOf, true
	m.AsOf.Strict = !bool(option.Or(options, opt.AllowExactMatches(true)))
	switch option.Get[opt.Direction](options) {
	case 0, opt.Backward:
	case opt.Forward:
		m.AsOf.Direction = plan.Forward
	case opt.Nearest:
		m.AsOf.Direction = plan.Nearest
	default:
		return errors.New("the direction must be opt.Backward, opt.Forward or opt.Nearest")
	}
	var types [2]dtype.Type
	for i, side := range []handle.Frame{*left, *right} {
		key, err := side.Bind(on[0][i].Expr())
		if err != nil {
			return err
		}
		if types[i] = key.Type; !key.Type.IsInteger() && !key.Type.IsFloat() && !key.Type.IsTemporal() {
			return fmt.Errorf("%w: key %q is %s, but must be an integer, a float or a time", dtype.ErrType, on[0][i].Name, key.Type)
		}
	}
	if t, meet := fn.Common(types[0], types[1]); meet {
		if err := setTolerance(&m.AsOf, option.Get[opt.Distance](options).Value, t); err != nil {
			return err
		}
	}
	return left.Merge(right, m)
}

// setTolerance limits a search among keys of type t, unless the tolerance is nil.
func setTolerance(key *plan.AsOfKey, tolerance any, t dtype.Type) error {
	length, isLength := tolerance.(time.Duration)
	switch v := reflect.ValueOf(tolerance); {
	case tolerance == nil:
		return nil
	case isLength != t.IsTemporal(), !v.CanInt() && !v.CanUint() && (!v.CanFloat() || !t.IsFloat()):
		return fmt.Errorf("%w: the tolerance %v (%T) does not suit keys of type %s", dtype.ErrType, tolerance, tolerance, t)
	default:
		if key.FloatTolerance = v.Convert(reflect.TypeFor[float64]()).Float(); !(key.FloatTolerance >= 0) {
			return fmt.Errorf("the tolerance must not be negative, but is %v", tolerance)
		}
		key.Limited, key.Tolerance = true, v.Convert(reflect.TypeFor[uint64]()).Uint()
	}
	if t == dtype.Date {
		key.Tolerance = uint64(length / (24 * time.Hour))
	} else if isLength {
		key.Tolerance = uint64(length) / uint64(int64(time.Second)/t.Unit().PerSecond())
	}
	return nil
}
