package frame

import (
	"errors"
	"fmt"
	"slices"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// Concat returns the rows of frames one after another, or given opt.AlongColumns their columns side by side, aligned by label.
// What one frame lacks is missing there, or given opt.Inner left out. Labels come in order of appearance, but times that differ are sorted.
func Concat(frames []*DataFrame, options ...opt.ForConcat) *DataFrame {
	h, err := concat(frames, options)
	out := asFrame(handle.Made("frame: Concat", h, err))
	if names, ok := option.Find[opt.Names](options); ok {
		out = out.step("frame: Concat", func(h *handle.Frame) error {
			return h.NameLevels(append(slices.Clip(names), h.LevelNames()[min(len(names), h.Depth()):]...))
		})
	}
	if option.Get[opt.VerifyIntegrity](options) {
		out = out.VerifyIntegrity()
	}
	return out
}

// ConcatSeries is [Concat] for the rows of Series. The result has the first one's name. [New] puts Series side by side.
func ConcatSeries(all []*Series, options ...opt.ForConcat) *Series {
	if option.Get[opt.Axis](options) == opt.AlongColumns {
		return asSeries(handle.Made("frame: ConcatSeries", nil, errors.New("columns side by side are a frame; use New, or Concat after ToFrame")))
	}
	frames := make([]*DataFrame, len(all))
	for i, s := range all {
		frames[i] = s.Rename(all[0].Name()).ToFrame()
	}
	return (*Series)(Concat(frames, options...))
}

func concat(frames []*DataFrame, options []opt.ForConcat) (*handle.Frame, error) {
	keys, keyed := option.Find[opt.Keys](options)
	beside, numbered := option.Get[opt.Axis](options) == opt.AlongColumns, bool(option.Get[opt.IgnoreIndex](options))
	how, sorted := option.Or(options, opt.Outer), bool(option.Get[opt.Sort](options))
	switch {
	case len(frames) == 0:
		return nil, errors.New("there are no frames")
	case keyed && len(keys) != len(frames):
		return nil, fmt.Errorf("there are %d keys for %d frames", len(keys), len(frames))
	case how != opt.Outer && how != opt.Inner:
		return nil, errors.New("the join must be opt.Outer or opt.Inner")
	}
	all, width := make([]*handle.Frame, len(frames)), 0
	for i, df := range frames {
		switch {
		case beside && numbered:
			df = df.RenameFunc(func(string) string { width++; return fmt.Sprint(width - 1) })
		case beside && keyed:
			df = df.AddPrefix(fmt.Sprint(keys[i], "_"))
		case keyed:
			df = df.step("frame: Concat", func(h *handle.Frame) error {
				return h.SetLabels(append([]ast.Expr{ast.Expr(expr.Lit(keys[i]).As(""))}, h.LevelExprs()...))
			})
		}
		if all[i] = df.handle(); df.Err() != nil {
			return nil, df.Err()
		}
	}
	if beside {
		_, chosen := option.Find[opt.Sort](options)
		inTime := !chosen && how == opt.Outer && !slices.ContainsFunc(all, func(h *handle.Frame) bool { return h.CheckTimeIndex() != nil })
		h, err := handle.Beside(all, handle.Alignment{Inner: how == opt.Inner, Unsorted: !inTime, Distinct: true})
		if err == nil && sorted {
			err = h.Sort(h.Labels())
		}
		return h, err
	}
	var names []string
	having := map[string]int{}
	for _, df := range frames {
		for _, name := range df.Columns() {
			if having[name]++; having[name] == 1 {
				names = append(names, name)
			}
		}
	}
	if how == opt.Inner {
		names = slices.DeleteFunc(names, func(name string) bool { return having[name] < len(frames) })
	}
	if sorted {
		slices.Sort(names)
	}
	return handle.Below(all, names, numbered)
}
