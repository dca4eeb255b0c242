package frame

import (
	"errors"
	"slices"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// Index returns the row labels as a Series with those labels. Several levels give structs; [DataFrame.IndexFrame] gives columns.
func (df *DataFrame) Index() *Series {
	return (*Series)(df.step("frame: Index", func(h *handle.Frame) error {
		if h.Depth() > 1 {
			return h.Become("index", ast.WholeLabel())
		}
		return h.Project(h.Labels())
	}))
}

// Index is [DataFrame.Index].
func (s *Series) Index() *Series { return s.ToFrame().Index() }

// IndexFrame returns a column for each level of the row labels.
func (df *DataFrame) IndexFrame() *DataFrame { return df.Select().ResetIndex() }

// SetIndex makes columns the row labels, one level each, in place of the old labels.
func (df *DataFrame) SetIndex(names ...string) *DataFrame {
	return df.step("frame: SetIndex", func(h *handle.Frame) error { return h.SetIndex(names, false) })
}

// AppendIndex makes columns further levels of the row labels.
func (df *DataFrame) AppendIndex(names ...string) *DataFrame {
	return df.step("frame: AppendIndex", func(h *handle.Frame) error { return h.SetIndex(names, true) })
}

// SetIndexBy makes expressions the row labels, and keeps all columns. It is pandas' df.index = ..., and set_index(drop=False).
func (df *DataFrame) SetIndexBy(keys ...expr.Expr) *DataFrame {
	return df.step("frame: SetIndexBy", func(h *handle.Frame) error { return h.SetLabels(handle.Exprs(keys)) })
}

// SetIndexBy is [DataFrame.SetIndexBy].
func (s *Series) SetIndexBy(keys ...expr.Expr) *Series {
	return (*Series)(s.ToFrame().SetIndexBy(keys...))
}

// VerifyIntegrity returns df, whose work then fails if two rows have the same labels.
func (df *DataFrame) VerifyIntegrity() *DataFrame {
	return df.step("frame: VerifyIntegrity", func(h *handle.Frame) error {
		if h.DistinctLabels() {
			return nil
		}
		return h.Filter(handle.Require(occurrence(h.Labels(), true).Eq(0), "frame: VerifyIntegrity: two rows have the label", h.Labels()...))
	})
}

// ResetIndex numbers the rows from zero. The old labels become the first columns, unless given opt.Drop(true).
// Labels without a name become the column "index". With opt.Level the other levels stay.
func (df *DataFrame) ResetIndex(options ...opt.ForResetIndex) *DataFrame {
	return df.step("frame: ResetIndex", func(h *handle.Frame) error {
		levels, err := chosenLevels(h, options, h.OtherLevels(nil))
		if names, ok := option.Find[opt.Names](options); ok && err == nil {
			err = h.NameLevels(names)
		}
		if err != nil {
			return err
		}
		return h.ResetLevels(levels, bool(option.Get[opt.Drop](options)))
	})
}

// ResetIndex is [DataFrame.ResetIndex]: it returns a frame of the labels and the values, which opt.Name names.
func (s *Series) ResetIndex(options ...opt.ForResetIndex) *DataFrame {
	return s.Rename(string(option.Or(options, opt.Name(s.Name())))).ToFrame().ResetIndex(options...)
}

// chosenLevels returns the positions of the levels that opt.Level names, or else fallback.
func chosenLevels[Option any](h *handle.Frame, options []Option, fallback []int) ([]int, error) {
	if names, ok := option.Find[opt.Level](options); ok {
		return h.FindLevels(names)
	}
	return fallback, nil
}

// RenameAxis names each level of the row labels. An empty name leaves a level without one.
func (df *DataFrame) RenameAxis(names ...string) *DataFrame {
	return df.step("frame: RenameAxis", func(h *handle.Frame) error { return h.NameLevels(names) })
}

// RenameAxis is [DataFrame.RenameAxis].
func (s *Series) RenameAxis(names ...string) *Series {
	return (*Series)(s.ToFrame().RenameAxis(names...))
}

// DropLevel removes levels of the row labels. One without a name goes by level_0, level_1 and so on.
// If none is left, the rows are numbered from zero.
func (df *DataFrame) DropLevel(names ...string) *DataFrame {
	return df.step("frame: DropLevel", func(h *handle.Frame) error {
		levels, err := h.FindLevels(names)
		h.KeepLevels(h.OtherLevels(levels))
		return err
	})
}

// DropLevel is [DataFrame.DropLevel].
func (s *Series) DropLevel(names ...string) *Series {
	return (*Series)(s.ToFrame().DropLevel(names...))
}

// ReorderLevels puts all levels of the row labels in this order.
func (df *DataFrame) ReorderLevels(names ...string) *DataFrame {
	return df.step("frame: ReorderLevels", func(h *handle.Frame) error {
		levels, err := h.FindLevels(names)
		if err == nil && len(levels) != h.Depth() {
			return errors.New("name every level")
		}
		h.KeepLevels(levels)
		return err
	})
}

// ReorderLevels is [DataFrame.ReorderLevels].
func (s *Series) ReorderLevels(names ...string) *Series {
	return (*Series)(s.ToFrame().ReorderLevels(names...))
}

// SortIndex sorts the rows by their labels, those of opt.Level first. Given opt.AlongColumns it sorts the columns by name.
func (df *DataFrame) SortIndex(options ...opt.ForSortIndex) *DataFrame {
	rising := bool(option.Or(options, opt.Ascending(true)))
	if option.Get[opt.Axis](options) == opt.AlongColumns {
		names := slices.Sorted(slices.Values(df.Columns()))
		if !rising {
			slices.Reverse(names)
		}
		return df.Select(names...)
	}
	return renumbered(options, df.step("frame: SortIndex", func(h *handle.Frame) error {
		first, err := chosenLevels(h, options, nil)
		if err != nil || h.Numbered() && rising {
			return err
		}
		var keys []ast.Expr
		for _, level := range append(first, h.OtherLevels(first)...) {
			keys = append(keys, directed(ast.Label(level), rising))
		}
		return h.Sort(keys)
	}))
}

// SortIndex is [DataFrame.SortIndex].
func (s *Series) SortIndex(options ...opt.ForSortIndex) *Series {
	return (*Series)(s.ToFrame().SortIndex(options...))
}

func directed(key ast.Expr, rising bool) ast.Expr {
	if rising {
		return key
	}
	return key.Descending()
}

// renumbered heeds opt.IgnoreIndex.
func renumbered[Option any](options []Option, df *DataFrame) *DataFrame {
	if option.Get[opt.IgnoreIndex](options) {
		return df.ResetIndex(opt.Drop(true))
	}
	return df
}

// ByPosition returns s as an expression that pairs with a frame's rows in order, whatever the labels, as pandas' s.values does.
// The frame must have as many rows.
func (s *Series) ByPosition() expr.Expr { return expr.Expr(s.handle().Positional(false)) }

// IndexFrame is [DataFrame.IndexFrame].
func (s *Series) IndexFrame() *DataFrame { return s.ToFrame().IndexFrame() }

// IndexNames is [DataFrame.IndexNames].
func (s *Series) IndexNames() []string { return s.ToFrame().IndexNames() }
