package frame

import (
	"errors"
	"fmt"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

var defaultSuffixes = opt.Suffixes{"_x", "_y"}

// Merge pairs the rows of df and right whose keys are equal, which by default are the columns that both have:
//
//	sales.Merge(shops, opt.On{"shop"}, opt.Left)
//
// Keys are columns or index levels, and missing ones match each other. Rows come in the order of df, or
// of right for opt.Right, or of the keys for opt.Outer. They are numbered anew, unless labels are the keys.
func (df *DataFrame) Merge(right *DataFrame, options ...opt.ForMerge) *DataFrame {
	return df.step("frame: Merge", func(h *handle.Frame) error { return merge(h, right.handle(), options) })
}

// Join is [DataFrame.Merge] on the labels of other, and on the labels of df or its columns opt.On. The default is opt.Left.
func (df *DataFrame) Join(other *DataFrame, options ...opt.ForJoin) *DataFrame {
	how, on := option.Or(options, opt.Left), option.Get[opt.On](options)
	all := []opt.ForMerge{
		how, opt.LeftOn(on), opt.LeftIndex(on == nil && how != opt.Cross), opt.RightIndex(how != opt.Cross),
		option.Get[opt.Sort](options), option.Get[opt.Validate](options),
		opt.Suffixes{string(option.Get[opt.LSuffix](options)), string(option.Get[opt.RSuffix](options))},
	}
	return df.step("frame: Join", func(h *handle.Frame) error { return merge(h, other.handle(), all) })
}

var joinKinds = [...]plan.JoinKind{
	opt.Inner: plan.Inner, opt.Left: plan.Left, opt.Right: plan.Left, opt.Outer: plan.Full, opt.Cross: plan.Inner,
	opt.LeftAnti: plan.Left, opt.RightAnti: plan.Left, opt.Semi: plan.Semi, opt.Anti: plan.Anti,
}

func merge(left, right *handle.Frame, options []opt.ForMerge) (err error) {
	how, validate := option.Get[opt.How](options), option.Get[opt.Validate](options)
	if int(how) >= len(joinKinds) || validate > opt.OneToOne {
		return errors.New("the value of opt.How or opt.Validate is none of its constants")
	}
	m := handle.Merging{Suffixes: option.Or(options, defaultSuffixes), Unmatched: how == opt.LeftAnti || how == opt.RightAnti}
	m.Kind, m.Swapped = joinKinds[how], how == opt.Right || how == opt.RightAnti
	m.Sorted = bool(option.Get[opt.Sort](options)) || how == opt.Outer
	if m.Keys, err = mergeKeys(left, right, options, how == opt.Cross); err != nil {
		return err
	}
	if name, named := option.Find[opt.Name](options); bool(option.Or(options, opt.Indicator(named))) {
		if m.Indicator = string(name); name == "" {
			m.Indicator = "_merge"
		}
		if !m.Kind.HasRight() {
			return errors.New("opt.Semi and opt.Anti add no column, so they take no indicator")
		}
	}
	const repeats = "a key stands twice in the %s frame, so the merge is not %s"
	relation := [...]string{opt.OneToMany: "one to many", opt.ManyToOne: "many to one", opt.OneToOne: "one to one"}[validate]
	if validate == opt.OneToMany || validate == opt.OneToOne {
		m.IfLeftRepeats = fmt.Sprintf(repeats, "left", relation)
	}
	if validate == opt.ManyToOne || validate == opt.OneToOne {
		m.IfRightRepeats = fmt.Sprintf(repeats, "right", relation)
	}
	if m.Swapped {
		m.IfLeftRepeats, m.IfRightRepeats = m.IfRightRepeats, m.IfLeftRepeats
	}
	return left.Merge(right, m)
}

// mergeKeys reads the options that name keys.
func mergeKeys[Option any](left, right *handle.Frame, options []Option, cross bool) ([]handle.MergeKey, error) {
	on, leftOn, rightOn := option.Get[opt.On](options), option.Get[opt.LeftOn](options), option.Get[opt.RightOn](options)
	leftIndex, rightIndex := bool(option.Get[opt.LeftIndex](options)), bool(option.Get[opt.RightIndex](options))
	hasLeft, hasRight := leftOn != nil || leftIndex, rightOn != nil || rightIndex
	switch {
	case right.Err() != nil:
		return nil, right.Err()
	case cross && (on != nil || hasLeft || hasRight):
		return nil, errors.New("opt.Cross pairs all rows, so it takes no keys")
	case cross:
		return nil, nil
	case on != nil && (hasLeft || hasRight), leftOn != nil && leftIndex, rightOn != nil && rightIndex:
		return nil, errors.New("name each frame's keys once: with opt.On, or with opt.LeftOn or LeftIndex and opt.RightOn or RightIndex")
	case hasLeft && !hasRight:
		return nil, errors.New("name the right frame's keys too, with opt.RightOn or opt.RightIndex")
	case hasRight && !hasLeft:
		return nil, errors.New("name the left frame's keys too, with opt.LeftOn or opt.LeftIndex")
	case leftIndex && rightIndex:
		return handle.SharedLevels(left, right)
	case on == nil && !hasLeft:
		theirs := right.Schema()
		if on = slices.DeleteFunc(left.Schema().Names(), func(name string) bool { return theirs.Index(name) < 0 }); len(on) == 0 {
			return nil, errors.New("the frames have no column in common; name the keys with opt.LeftOn and opt.RightOn")
		}
	}
	leftKeys, rightKeys := handle.NamedKeys(slices.Concat([]string(on), leftOn)), handle.NamedKeys(slices.Concat([]string(on), rightOn))
	if leftIndex {
		leftKeys = left.IndexKeys()
	} else if rightIndex {
		rightKeys = right.IndexKeys()
	}
	if len(leftKeys)+len(rightKeys) == 0 {
		return nil, errors.New("name at least one key, or use opt.Cross")
	}
	return handle.PairKeys(leftKeys, rightKeys)
}
