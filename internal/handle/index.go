package handle

import (
	"errors"
	"fmt"
	"slices"

	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
)

// The methods in this file change the labels, so they are for the copy that Step makes.

// KeepLevels leaves these levels, in this order. With none, the rows are numbered.
func (f *Frame) KeepLevels(levels []int) {
	var kept []label
	for _, i := range levels {
		kept = append(kept, f.levels()[i])
	}
	f.labels = kept
}

// NameLevels gives each level a name, or none if that is empty.
func (f *Frame) NameLevels(names []string) error {
	if len(names) != f.Depth() {
		return fmt.Errorf("%d names for an index of %d levels", len(names), f.Depth())
	}
	f.labels = slices.Clone(f.levels())
	for i, name := range names {
		f.labels[i].name, f.labels[i].named = name, name != ""
	}
	return f.checkLevels()
}

func (f *Frame) checkLevels() error {
	for i, l := range f.labels {
		if l.named && slices.ContainsFunc(f.labels[:i], func(other label) bool { return other.named && other.name == l.name }) {
			return fmt.Errorf("two index levels are called %q", l.name)
		}
	}
	return nil
}

// ChangeLevel replaces the labels of a level by what change makes of them. The level keeps its name.
func (f *Frame) ChangeLevel(level int, change func(ast.Expr) ast.Expr) error {
	term, err := f.Bind(change(f.Labels()[level]))
	if err == nil {
		f.labels = slices.Clone(f.levels())
		f.labels[level].term = term.Strong()
	}
	return err
}

// SetLabels makes expressions the levels. One that is named after a level without a name has none either.
func (f *Frame) SetLabels(keys []ast.Expr) error {
	if len(keys) == 0 {
		return errors.New("name at least one key")
	}
	labels := make([]label, len(keys))
	for i, key := range keys {
		term, err := f.Bind(key)
		if err != nil {
			return err
		}
		labels[i] = f.labelOf(key)
		labels[i].term = term.Strong()
	}
	f.labels = labels
	return f.checkLevels()
}

// labelOf returns a level with the name that a key gives it, once the key is bound.
func (f *Frame) labelOf(key ast.Expr) label {
	if level, ok := key.Level(); ok {
		return f.levels()[(level+f.Depth())%f.Depth()]
	}
	return label{name: key.Name(), named: key.Name() != ""}
}

// SetIndex turns columns into the labels, or into further levels of them.
func (f *Frame) SetIndex(names []string, appended bool) error {
	if len(names) == 0 {
		return errors.New("name at least one column")
	}
	keys := *f
	if err := keys.Select(names); err != nil {
		return err
	}
	var labels []label
	if appended {
		labels = slices.Clone(f.levels())
	}
	for i, name := range names {
		labels = append(labels, label{name, true, keys.columns.term(i)})
	}
	f.labels = labels
	return errors.Join(f.checkLevels(), f.Drop(names))
}

// ResetIndex numbers the rows from zero. Unless dropped, the labels become the first columns.
func (f *Frame) ResetIndex(drop bool) error { return f.ResetLevels(f.OtherLevels(nil), drop) }

// ResetLevels is ResetIndex for some of the levels.
func (f *Frame) ResetLevels(levels []int, drop bool) error {
	if !drop {
		width := len(levels) + len(f.columns.names)
		names, terms := make([]string, 0, width), make([]*fn.Term, 0, width)
		for i, l := range f.levels() {
			if name := f.levelName(i); !slices.Contains(levels, i) {
				continue
			} else if f.columns.index(name) >= 0 || slices.Contains(names, name) {
				return fmt.Errorf("the labels cannot become column %q, which already exists", name)
			}
			names, terms = append(names, f.levelName(i)), append(terms, l.term)
		}
		f.columns = newColumns(append(names, f.columns.names...), append(terms, f.columns.terms()...))
	}
	if f.KeepLevels(f.OtherLevels(levels)); len(f.base.Schema().Fields) > 2*len(f.columns.names)+searchedColumns {
		f.rebase(f.Plan()) // so that a long chain does not drag along all its earlier numberings
	}
	return nil
}
