package handle

import (
	"fmt"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
)

// search describes a term that looks its argument up in other rows. Like a window it stays a term until the rows change, and then becomes a join.
type search struct {
	name string
	// table has the keys, and then the values unless it only matters whether a key is there.
	table plan.Node
}

func (s search) String() string { return s.name }

// Among returns whether key is one of the values over the rows of a frame.
func (s rowScope) Among(key, values *fn.Term, rows ast.Rows) (*fn.Term, error) {
	other, ok := rows.(*Frame)
	if !ok {
		other = s.frame
	}
	return s.search("IsIn", key, other, dtype.Bool, values)
}

// LookUp returns the value of the row of a frame whose label is key.
func (s rowScope) LookUp(key, values *fn.Term, rows ast.Rows) (*fn.Term, error) {
	other := *rows.(*Frame)
	if other.Depth() > 1 {
		return nil, fmt.Errorf("the Series of Map needs one level of labels, and has %d", other.Depth())
	}
	labels, _ := rowScope{frame: &other, explaining: s.explaining}.Label(0) // there is always one
	return s.search("Map", key, &other, values.Type, labels, values)
}

func (s rowScope) search(name string, key *fn.Term, other *Frame, result dtype.Type, table ...*fn.Term) (*fn.Term, error) {
	if err := s.frame.sameBackend(other); err != nil {
		return nil, err
	}
	t, ok := keyType(key.Type, table[0].Type)
	if !ok {
		return nil, fmt.Errorf("%w: %s cannot find %s (%s) among %s (%s); convert one with AsType", dtype.ErrType, name, key, key.Type, table[0], table[0].Type)
	}
	table[0] = fn.Converted(table[0].Strong(), t)
	call := &fn.Func{Name: name, Across: search{name, other.planOf(newColumns([]string{"key", "value"}[:len(table)], table))}}
	s.frame.windowed, s.frame.scans = true, s.frame.scans || other.scans
	return &fn.Term{Type: result, Func: call, Args: []*fn.Term{fn.Converted(key.Strong(), t)}}, nil
}

// join adds the search's result for a key to base. The table's own keys come under another name.
func (s search) join(base plan.Node, key, result, among string) plan.Node {
	fields := s.table.Schema().Fields
	spec := plan.JoinSpec{Kind: plan.Mark, Mark: result}
	if len(fields) > 1 {
		spec.Kind, spec.Mark, spec.IfRightRepeats = plan.Left, "", "the Series of Map has a label twice"
	}
	return joinOn(base, []string{key}, reading([]string{among, result}[:len(fields)], fields).over(s.table), spec)
}
