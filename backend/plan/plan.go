// Package plan describes work on tables as immutable data, and rewrites it to do less.
// Plans know columns only by name and type; row labels are columns like any other.
// The front end has checked names and types, so building a node cannot fail.
//
// [Optimize] prunes unread columns and unobserved sorts, and applies the rules, which have a file each. Inner joins whose order
// nothing observes are rebuilt, smallest estimated result first. Only conditions that cannot fail move below a join that drops rows.
// Work that is reached or spelled twice runs once.
package plan

import (
	"fmt"
	"strings"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/naming"
)

// Node is one step of a plan. Its rows have an order, unless its kind says otherwise.
type Node interface {
	Schema() *dtype.Schema
	Inputs() []Node
	// WithInputs returns the same step over other inputs, which have the columns that it reads.
	WithInputs(inputs ...Node) Node
	// String describes this step alone, in one line.
	String() string
}

type leaf struct{ schema *dtype.Schema }

// Schema returns the columns of the rows.
func (l *leaf) Schema() *dtype.Schema { return l.schema }

// Inputs returns none.
func (l *leaf) Inputs() []Node { return nil }

type unary struct {
	schema *dtype.Schema
	input  [1]Node
}

func over(input Node, schema *dtype.Schema) unary { return unary{schema, [1]Node{input}} }

// Schema returns the columns that the step gives.
func (u *unary) Schema() *dtype.Schema { return u.schema }

// Inputs returns the only input.
func (u *unary) Inputs() []Node { return u.input[:] }

// Input returns the node's only input.
func (u *unary) Input() Node { return u.input[0] }

// Format returns a plan as text: one step a line, above its inputs.
func Format(n Node) string {
	const deepest = 40 // indenting further would make long plans quadratic
	var (
		b      strings.Builder
		write  func(n Node, depth int)
		shared = map[*Shared]int{}
	)
	write = func(n Node, depth int) {
		line := strings.Repeat("  ", min(depth, deepest)) + n.String()
		if s, ok := n.(*Shared); ok {
			if number, seen := shared[s]; seen {
				fmt.Fprintf(&b, "%s %d, as above\n", line, number)
				return
			}
			shared[s] = len(shared) + 1
			line += fmt.Sprint(" ", shared[s])
		}
		b.WriteString(line + "\n")
		for _, input := range n.Inputs() {
			write(input, depth+1)
		}
	}
	write(n, 0)
	return naming.Plain(b.String())
}

// list describes each item, separated by commas.
func list[T any](items []T, describe func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = describe(item)
	}
	return strings.Join(texts, ", ")
}

// Rows returns how many rows n has, if that is known without running it.
func Rows(n Node) (int, bool) {
	switch n := n.(type) {
	case *Table:
		return n.Data.Len, true
	case *Held:
		return n.Len, true
	case *Scan:
		rows, all := 0, n.Source.Parts()
		for _, part := range n.Parts {
			rows += all[part]
		}
		return rows, true
	case *Project, *RowNumber, *Window, *Repartition:
		return Rows(n.Inputs()[0])
	}
	return 0, false
}

// Terms returns what a step computes row by row. Steps of other kinds only name their input's columns.
func Terms(n Node) []*fn.Term {
	switch n := n.(type) {
	case *Project:
		return n.Terms
	case *Filter:
		return n.Conditions
	case *Join:
		return n.Conditions
	}
	return nil
}
