package handle

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/nested"
)

// label is one level of the index.
type label struct {
	name  string
	named bool
	term  *fn.Term
}

// isNumbering reports whether the level holds only what once were row numbers, which writers leave out.
func (l label) isNumbering() bool { return !l.named && l.term.Type.IsInteger() }

// position returns the term that counts f's rows from zero.
func (f *Frame) position() *fn.Term {
	for e := f.narrower; e != nil && e.numbered; e = e.next {
		if e.position != nil {
			return e.position
		}
	}
	field := dtype.Field{Name: f.base.Schema().Unused("#row"), Type: dtype.Int64}
	f.extend(plan.NewRowNumber(f.base, field.Name, 0))
	f.narrower.position, f.narrower.numbered = fn.Column(field), true
	return f.narrower.position
}

// Position returns the expression that counts f's rows from zero. Like a step, it may change f.
func (f *Frame) Position() ast.Expr { return ast.Bound("position", f.position()) }

// Position is for [ast.Position].
func (s rowScope) Position() *fn.Term { return s.frame.position() }

// NamedLevels returns the levels that an expression can read by name.
func (f *Frame) NamedLevels() *dtype.Schema {
	var fields []dtype.Field
	for _, l := range f.labels {
		if l.named {
			fields = append(fields, dtype.Field{Name: l.name, Type: l.term.Type})
		}
	}
	return dtype.NewSchema(fields...)
}

// Schemas returns all that an expression can read by name.
func (s rowScope) Schemas() (columns, levels *dtype.Schema) {
	return s.frame.Schema(), s.frame.NamedLevels()
}

// levels returns the labels, with a term even for row numbers.
func (f *Frame) levels() []label {
	if f.labels == nil {
		return []label{{term: f.position()}}
	}
	return f.labels
}

// keepLabels makes row numbers real, before the rows change. Terms over the old base stay valid.
func (f *Frame) keepLabels() { f.labels = f.levels() }

// Numbered reports whether the labels are the rows' numbers.
func (f *Frame) Numbered() bool { return f.labels == nil }

// Depth returns the number of levels.
func (f *Frame) Depth() int { return max(len(f.labels), 1) }

// Label returns the term of a level, counted from the end if negative.
func (s rowScope) Label(level int) (*fn.Term, error) {
	depth := s.frame.Depth()
	if level < -depth || level >= depth {
		return nil, fmt.Errorf("there is no level %d in an index of %d", level, depth)
	}
	level = (level + depth) % depth
	if s.explaining {
		return standIn(s.frame.levelName(level), s.frame.levels()[level].term), nil
	}
	return s.frame.levels()[level].term, nil
}

// WholeLabel is for [ast.WholeLabel].
func (s rowScope) WholeLabel() (*fn.Term, error) {
	terms, err := s.bindAll(s.frame.Labels())
	if err != nil || len(terms) == 1 {
		return terms[0], err
	}
	return nested.StructOf(s.frame.exportedNames(), terms)
}

// Labels returns an expression for each level, under the name that ResetIndex would give it. Like a step, it may change f.
func (f *Frame) Labels() []ast.Expr {
	all := make([]ast.Expr, f.Depth())
	for i, l := range f.levels() {
		all[i] = ast.Bound(f.levelName(i), l.term)
	}
	return all
}

// levelName returns a level's name, or else the one that pandas gives it as a column.
func (f *Frame) levelName(i int) string {
	switch {
	case f.labels != nil && f.labels[i].named:
		return f.labels[i].name
	case f.Depth() == 1 && f.columns.index("index") < 0:
		return "index"
	}
	return "level_" + strconv.Itoa(i)
}

// LevelNames returns the name of each level, which is empty for one without.
func (f *Frame) LevelNames() []string {
	if f.Err() != nil {
		return nil
	}
	names := make([]string, f.Depth())
	for i, l := range f.labels {
		names[i] = l.name
	}
	return names
}

func (f *Frame) exportedNames() []string {
	all := make([]string, f.Depth())
	for i := range all {
		all[i] = f.levelName(i)
	}
	return all
}

// LevelExprs returns an expression for each level that [Frame.SetLabels] gives its old name, or none.
func (f *Frame) LevelExprs() []ast.Expr {
	all := make([]ast.Expr, f.Depth())
	for i := range all {
		all[i] = ast.Label(i)
	}
	return all
}

// LevelType returns the type of a level's labels.
func (f *Frame) LevelType(level int) dtype.Type {
	if f.labels == nil {
		return dtype.Int64
	}
	return f.labels[level].term.Type
}

// FindLevels returns the positions of levels. One without a name goes by that of levelName.
func (f *Frame) FindLevels(names []string) ([]int, error) {
	all := f.exportedNames()
	found := make([]int, len(names))
	for i, name := range names {
		if found[i] = slices.Index(all, name); found[i] < 0 {
			return nil, fmt.Errorf("no such index level %q (have %s)", name, strings.Join(all, ", "))
		} else if slices.Contains(found[:i], found[i]) {
			return nil, fmt.Errorf("level %q is named twice", name)
		}
	}
	return found, nil
}

// OtherLevels returns the positions of all levels but these.
func (f *Frame) OtherLevels(levels []int) (others []int) {
	for i := range f.Depth() {
		if !slices.Contains(levels, i) {
			others = append(others, i)
		}
	}
	return others
}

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
