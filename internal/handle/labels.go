package handle

import (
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

// level returns the position of the level with that name, or -1.
func (f *Frame) level(name string) int {
	return slices.IndexFunc(f.labels, func(l label) bool { return l.named && l.name == name })
}
