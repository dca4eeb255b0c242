package handle

import (
	"slices"
	"sync"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/naming"
)

// columns is an immutable list of named terms. A wide list shares memory and an index with
// the list that it was extended from, so that adding columns one by one takes linear time.
type columns struct {
	names   []string
	written []*fn.Term // the terms, but for edits
	edits   *edit
	lineage *lineage
}

// edit replaces a term of a wide list, so that replacing columns one by one does not copy the list each time.
type edit struct {
	at, count int
	term      *fn.Term
	earlier   *edit
}

// mostEdits bounds the search for one term.
const mostEdits = 256

func (c columns) term(i int) *fn.Term {
	for e := c.edits; e != nil; e = e.earlier {
		if e.at == i {
			return e.term
		}
	}
	return c.written[i]
}

// terms returns all terms, which the caller must not change.
func (c columns) terms() []*fn.Term {
	if c.edits == nil {
		return c.written
	}
	all := columns{written: c.written, edits: c.edits.earlier}.terms()
	if c.edits.earlier == nil {
		all = slices.Clone(all)
	}
	all[c.edits.at] = c.edits.term
	return all
}

// lineage is shared by lists whose names are prefixes of one another.
type lineage struct {
	mu    sync.Mutex
	index map[string]int // of the longest
}

// searchedColumns is the most columns for which searching and copying beat a lineage.
const searchedColumns = 24

// newColumns keeps its arguments. The names must be distinct.
func newColumns(names []string, terms []*fn.Term) columns {
	c := columns{names: slices.Clip(names), written: slices.Clip(terms)}
	if len(names) > searchedColumns {
		c.lineage = &lineage{index: make(map[string]int, len(names))}
		for i, name := range names {
			c.lineage.index[name] = i
		}
	}
	return c
}

// reading returns columns with these names that read these fields.
func reading(names []string, fields []dtype.Field) columns {
	return newColumns(names, fn.ColumnsOf(fields[:len(names)]))
}

// index returns the position of a name, or -1.
func (c columns) index(name string) int {
	if c.lineage == nil {
		return slices.Index(c.names, name)
	}
	c.lineage.mu.Lock()
	defer c.lineage.mu.Unlock()
	if i, ok := c.lineage.index[name]; ok && i < len(c.names) {
		return i
	}
	return -1
}

// with returns the list with a column replaced, or else added at the end.
func (c columns) with(name string, term *fn.Term) columns {
	if i := c.index(name); i >= 0 {
		e := &edit{at: i, term: term, earlier: c.edits}
		if e.earlier != nil {
			e.count = e.earlier.count + 1
		}
		if c.edits = e; c.lineage == nil || e.count == mostEdits {
			c.written, c.edits = c.terms(), nil
		}
		return c
	}
	if l := c.lineage; l != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		if len(l.index) == len(c.names) { // nobody has used the room after them
			l.index[name] = len(c.names)
			return columns{append(c.names, name), append(c.written, term), c.edits, l}
		}
	}
	return newColumns(append(slices.Clip(c.names), name), append(slices.Clip(c.terms()), term))
}

// unused returns name if no column has it, and else name with a number.
func (c columns) unused(name string) string {
	for stem, n := name, len(c.names); c.index(name) >= 0; n++ {
		name = naming.Numbered(stem, n)
	}
	return name
}

// include adds a term under a name like the one given, unless it is there already, and returns that name.
func (c *columns) include(name string, term *fn.Term) string {
	if i := c.index(name); i < 0 || c.term(i) != term {
		name = c.unused(name)
		*c = c.with(name, term)
	}
	return name
}

func (c columns) schema() *dtype.Schema {
	fields := make([]dtype.Field, len(c.names))
	for i, term := range c.terms() {
		fields[i] = dtype.Field{Name: c.names[i], Type: term.Type}
	}
	return dtype.NewSchema(fields...)
}

func (c columns) over(input plan.Node) plan.Node { return plan.NewProject(input, c.names, c.terms()) }
