package handle

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
)

// Merging is a [Joining] by the names of keys, and how its columns are named.
type Merging struct {
	Joining
	Keys     []MergeKey
	Suffixes [2]string
	// Indicator, unless empty, names a last column that says which sides have the row.
	Indicator string
	// Unmatched keeps only the rows that one side lacks.
	Unmatched bool
}

// MergeKey is a key of the left frame and one of the right.
type MergeKey [2]KeyName

// KeyName is a column or level by its name or, if ByIndex, a level by its position.
type KeyName struct {
	Name    string
	Level   int
	ByIndex bool
}

// NamedKeys returns the keys with these names.
func NamedKeys(names []string) (keys []KeyName) {
	for _, name := range names {
		keys = append(keys, KeyName{Name: name})
	}
	return keys
}

// IndexKeys returns f's levels as keys.
func (f *Frame) IndexKeys() (keys []KeyName) {
	for i, name := range f.LevelNames() {
		keys = append(keys, KeyName{name, i, true})
	}
	return keys
}

// Expr returns the key's values.
func (k KeyName) Expr() ast.Expr {
	if k.ByIndex {
		return ast.Label(k.Level)
	}
	return ast.Column(k.Name)
}

// Merge joins f with right, and gives it the columns and labels that pandas would.
func (f *Frame) Merge(right *Frame, m Merging) error {
	for _, key := range m.Keys {
		for side, frame := range []*Frame{f, right} {
			if k := key[side]; !k.ByIndex && frame.columns.index(k.Name) >= 0 && frame.level(k.Name) >= 0 {
				return fmt.Errorf("key %q is ambiguous: it is both a column and an index level", k.Name)
			}
		}
		m.Left, m.Right = append(m.Left, key[0].Expr()), append(m.Right, key[1].Expr())
	}
	j, err := Join(f, right, m.Joining)
	if err != nil {
		return err
	}
	if *f = *j.Left; j.Right == nil {
		return nil
	}
	// Where the left has every row, its keys keep their type.
	if m.Kind != plan.Full && !m.Swapped {
		j.Keys = j.LeftKeys
	}
	if f.columns, err = m.columnsOf(j); err != nil {
		return err
	}
	f.labels = m.labelsOf(j)
	m.fillKeys(f, j)
	if m.Indicator != "" {
		if err := f.indicate(m.Indicator, j); err != nil {
			return err
		}
	}
	if !m.Unmatched {
		return nil
	}
	other := j.HasRight
	if m.Swapped {
		other = j.HasLeft
	}
	return f.Filter(ast.Call(fn.IsNA, ast.Bound("", other)))
}

// columnsOf returns the left columns and the right, but for keys of one name. Names that both have get suffixes.
func (m Merging) columnsOf(j *Joined) (all columns, _ error) {
	var right columns
	for i, name := range j.Right.columns.names {
		if !slices.Contains(m.Keys, MergeKey{{Name: name}, {Name: name}}) {
			right = right.with(name, j.Right.columns.term(i))
		}
	}
	sides := [...]columns{j.Left.columns, right}
	for side, c := range sides {
		for i, name := range c.names {
			if sides[1-side].index(name) >= 0 {
				if m.Suffixes[0] == m.Suffixes[1] {
					return all, fmt.Errorf("both frames have a column %q; give suffixes that differ", name)
				}
				name += m.Suffixes[side]
			}
			if all.index(name) >= 0 {
				return all, fmt.Errorf("%w; give other suffixes", repeated(name))
			}
			all = all.with(name, c.term(i))
		}
	}
	return all, nil
}

func (m Merging) labelsOf(j *Joined) (labels []label) {
	if len(m.Keys) == 0 {
		return nil
	}
	switch last := m.Keys[len(m.Keys)-1]; {
	case m.Kind == plan.AsOf && (last[0].ByIndex || last[1].ByIndex), last[1].ByIndex && !last[0].ByIndex:
		return slices.Clone(j.Left.labels)
	case last[0].ByIndex && last[1].ByIndex:
		return m.levelsOf(j)
	case last[0].ByIndex:
		return slices.Clone(j.Right.labels)
	}
	for i, key := range m.Keys {
		if name := key[0].Name; key[0] == key[1] && j.Left.level(name) >= 0 && j.Right.level(name) >= 0 {
			labels = append(labels, label{name, true, j.Keys[i]})
		}
	}
	return labels
}

// levelsOf returns the labels of a join of two indexes: those of one, and then the other's that are no keys.
func (m Merging) levelsOf(j *Joined) []label {
	sides, first := [...]*Frame{j.Left, j.Right}, 0
	if l, r := j.Left.Depth(), j.Right.Depth(); l == 1 && r > 1 || m.Swapped && (l == 1) == (r == 1) {
		first = 1
	}
	labels := slices.Clone(sides[first].labels)
	for i, key := range m.Keys {
		labels[key[first].Level].term = j.Keys[i]
	}
	for level, l := range sides[1-first].labels {
		if !slices.ContainsFunc(m.Keys, func(key MergeKey) bool { return key[1-first].Level == level }) {
			labels = append(labels, l)
		}
	}
	return labels
}

// fillKeys gives a key that goes by one name the values of whichever side has the row.
func (m Merging) fillKeys(f *Frame, j *Joined) {
	for i, key := range m.Keys {
		named := key[0]
		if named.ByIndex {
			named = key[1]
		}
		if named.ByIndex || !key[1].ByIndex && key[1] != named {
			continue
		}
		if level := f.level(named.Name); f.columns.index(named.Name) >= 0 {
			f.columns = f.columns.with(named.Name, j.Keys[i])
		} else if level >= 0 {
			f.labels[level].term = j.Keys[i]
		} else {
			at := min(i, len(f.columns.names))
			f.columns = newColumns(slices.Insert(slices.Clone(f.columns.names), at, named.Name), slices.Insert(slices.Clone(f.columns.terms()), at, j.Keys[i]))
		}
	}
}

var indicatorType = dtype.Category("left_only", "right_only", "both")

func (f *Frame) indicate(name string, j *Joined) error {
	if f.columns.index(name) >= 0 {
		return fmt.Errorf("the indicator cannot be called %q, as a column is", name)
	}
	category := func(code int32) ast.Expr {
		return ast.Bound("", fn.Literal(column.Of(indicatorType, []int32{code}, nil)))
	}
	withRight := ast.Call(fn.When, ast.Bound("", j.HasLeft), category(2), category(1))
	return f.Assign(name, ast.Call(fn.When, ast.Bound("", j.HasRight), withRight, category(0)))
}

// PairKeys returns the keys of both frames side by side.
func PairKeys(left, right []KeyName) ([]MergeKey, error) {
	if len(left) != len(right) {
		return nil, fmt.Errorf("the left frame has %d keys (%s) and the right has %d (%s)", len(left), describeKeys(left), len(right), describeKeys(right))
	}
	keys := make([]MergeKey, len(left))
	for i := range keys {
		keys[i] = MergeKey{left[i], right[i]}
	}
	return keys, nil
}

// SharedLevels returns the keys that join two indexes: all levels if they are single or named alike, or else those of one name.
func SharedLevels(left, right *Frame) (keys []MergeKey, _ error) {
	if left.Depth()+right.Depth() == 2 || slices.Equal(left.LevelNames(), right.LevelNames()) {
		return PairKeys(left.IndexKeys(), right.IndexKeys())
	}
	for _, l := range left.IndexKeys() {
		for _, r := range right.IndexKeys() {
			if l.Name == r.Name && l.Name != "" {
				keys = append(keys, MergeKey{l, r})
			}
		}
	}
	if keys == nil {
		return nil, errors.New("the two indexes have no level name in common")
	}
	return keys, nil
}

func describeKeys(keys []KeyName) string {
	names := make([]string, len(keys))
	for i, key := range keys {
		if names[i] = strconv.Quote(key.Name); key.ByIndex && key.Name == "" {
			names[i] = "its index"
		}
	}
	return strings.Join(names, ", ")
}
