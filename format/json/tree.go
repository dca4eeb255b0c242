package json

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format/internal/cells"
)

const (
	// maxPaths is the most keys and list elements, at all depths together.
	maxPaths = 100_000
	// maxFields is the most fields of a struct. An object with more keys is a lookup table, and stays JSON text.
	maxFields = 1000
)

// kinds is the set of values met at a path. Sets join in any order to the same type.
type kinds uint16

const (
	sawInteger  kinds = 1 << iota
	sawNegative       // integer
	sawUnsigned       // an integer that only uint64 holds
	sawHuge           // an integer beyond 64 bits
	sawFloat
	sawBool
	sawString
	sawArray
	sawObject
	sawTooManyKeys
	sawNumber = sawInteger | sawNegative | sawUnsigned | sawHuge | sawFloat
)

// tree is the paths that one parser has met.
type tree struct {
	root node
	// sink stands for all that is only checked.
	sink  node
	nodes []*node
	spare [][]entry // for new nodes
	// wanted, unless nil, says which columns to look inside.
	wanted func(name string) bool
	// base orders the chunk's positions among those of all chunks.
	base int64
}

// node is a path from a row to some of its values.
type node struct {
	entries         []entry // in this chunk
	saw             kinds
	escaped, opaque bool
	next, first     link // to the following key, and to the first within
	firstAt         int64
	fields          map[string]*node
	element         *node
	dictionary      cells.Dictionary
}

// entry is a value, which lies within entry owner of the node above.
type entry struct{ start, end, owner uint32 }

// link predicts the text from the end of one member, or from the brace, to the next value.
type link struct {
	words, masks [2]uint64
	lead         []byte
	to           *node
}

func (l *link) matches(data []byte) bool {
	differs := (binary.LittleEndian.Uint64(data)^l.words[0])&l.masks[0] | (binary.LittleEndian.Uint64(data[8:])^l.words[1])&l.masks[1]
	return differs == 0 && l.to != nil && (len(l.lead) <= 16 || bytes.HasPrefix(data, l.lead))
}

// set takes a lead that has room after it.
func (l *link) set(to *node, lead []byte) {
	l.to, l.lead = to, append(l.lead[:0], lead...)
	for i := range l.words {
		l.words[i], l.masks[i] = binary.LittleEndian.Uint64(lead[:16][8*i:]), 1<<(8*max(len(lead)-8*i, 0))-1
	}
}

func (t *tree) reset() {
	t.sink.opaque, t.sink.element = true, &t.sink
	for _, n := range t.nodes {
		n.entries, n.escaped = n.entries[:0], false
	}
}

func (t *tree) newNode(at int) *node {
	n := &node{firstAt: t.base + int64(at)}
	if last := len(t.spare) - 1; last >= 0 {
		n.entries, t.spare = t.spare[last], t.spare[:last]
	}
	t.nodes = append(t.nodes, n)
	return n
}

// field returns the node for a key of n, or the sink if n has too many.
func (t *tree) field(n *node, name []byte, at int) *node {
	if f := n.fields[string(name)]; f != nil {
		return f
	}
	if n == &t.sink || len(t.nodes) > maxPaths {
		return &t.sink
	} else if n != &t.root && len(n.fields) == maxFields {
		n.saw, n.opaque = n.saw|sawTooManyKeys, true
		return &t.sink
	}
	if n.fields == nil {
		n.fields = map[string]*node{}
	}
	f := t.newNode(at)
	f.opaque = n == &t.root && t.wanted != nil && !t.wanted(string(name))
	n.fields[string(name)] = f
	return f
}

// shape is what all parsers together have met at a path.
type shape struct {
	saw     kinds
	firstAt int64
	fields  map[string]*shape
	element *shape
}

// merge adds what a node has met, and returns how many paths are new and whether anything is.
func (s *shape) merge(n *node) (paths int, changed bool) {
	changed = s.saw|n.saw != s.saw || n.firstAt < s.firstAt
	s.saw, s.firstAt = s.saw|n.saw, min(s.firstAt, n.firstAt)
	below := func(s *shape, n *node) *shape {
		if s == nil {
			s, paths, changed = &shape{firstAt: n.firstAt}, paths+1, true
		}
		more, different := s.merge(n)
		paths, changed = paths+more, changed || different
		return s
	}
	if s.fields == nil && n.fields != nil {
		s.fields = map[string]*shape{}
	}
	for name, f := range n.fields {
		s.fields[name] = below(s.fields[name], f)
	}
	if n.element != nil {
		s.element = below(s.element, n.element)
	}
	return paths, changed
}

// names returns the keys in the order in which the files first have them.
func (s *shape) names() []string {
	return slices.SortedFunc(maps.Keys(s.fields), func(a, b string) int {
		return cmp.Or(cmp.Compare(s.fields[a].firstAt, s.fields[b].firstAt), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})
}

// typ returns the type that holds all values, or the given one if all are null. Values of mixed kinds are text.
func (s *shape) typ(ofNulls dtype.Type) dtype.Type {
	switch saw := s.saw; {
	case saw == 0:
		return ofNulls
	case saw == sawBool:
		return dtype.Bool
	case saw == sawArray && s.element != nil:
		return dtype.List(s.element.typ(dtype.String))
	case saw == sawObject && len(s.fields) > 0 && len(s.fields) <= maxFields:
		var fields []dtype.Field
		for _, name := range s.names() {
			fields = append(fields, dtype.Field{Name: name, Type: s.fields[name].typ(dtype.String)})
		}
		return dtype.Struct(fields...)
	case saw&^sawNumber != 0:
	case saw&sawFloat != 0:
		return dtype.Float64
	case saw == sawInteger|sawUnsigned:
		return dtype.Uint64
	case saw&(sawUnsigned|sawHuge) == 0:
		return dtype.Int64
	}
	return dtype.String
}

// leaves returns how many cells a value of a type takes at least.
func leaves(t dtype.Type) int64 {
	n := int64(1)
	for _, f := range t.Fields() {
		n += leaves(f.Type)
	}
	return n
}
