package local

import (
	"math"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/spill"
)

// weight is the size of a plan, if no filter drops a row and no group has two. What joins and explosions add is found as they run.
type weight struct {
	rows float64
	// A row takes fixed bytes, and text more for its values of no fixed width.
	fixed, text float64
	// largest is the bytes of the largest table that running the plan makes on the way.
	largest float64
}

func (w weight) row() float64   { return w.fixed + w.text }
func (w weight) bytes() float64 { return w.rows * w.row() }

const (
	// rowBytes stands for the keys, hashes and positions that work on a row takes.
	rowBytes = 16
	// unknown is the rows of a step that must run in pieces.
	unknown = 1e18
)

func fixedBytes(schema *dtype.Schema) (bytes float64, varies bool) {
	for _, f := range schema.Fields {
		if spill.Varies(f.Type) {
			bytes, varies = bytes+4, true
		} else {
			bytes += float64(max(f.Type.Width(), 1))
		}
	}
	return bytes + rowBytes, varies
}

func (e *execution) weigh(n plan.Node) (w weight) {
	fixed, varies := fixedBytes(n.Schema())
	switch n := n.(type) {
	case *plan.Table:
		if w.rows = float64(n.Data.Len); varies && w.rows > 0 {
			w.text = max(sizeOf(n.Data, spill.Size)/w.rows-fixed+rowBytes, 0)
		}
	case *plan.Scan:
		w = weighScan(n, varies)
	case *produced:
		w = weight{rows: unknown, largest: unknown}
	case *plan.Shared:
		w = e.weighShared(n)
	default:
		w = e.weighStep(n, fixed)
	}
	if w.fixed = fixed; !varies {
		w.text = 0
	}
	return w
}

func weighScan(n *plan.Scan, varies bool) (w weight) {
	rows, _ := plan.Rows(n)
	if w.rows = float64(rows); !varies || rows == 0 {
		return w
	}
	var cols []int
	for i, col := range n.Columns {
		if spill.Varies(n.Schema().Fields[i].Type) {
			cols = append(cols, col)
		}
	}
	for _, part := range n.Parts {
		w.text += float64(plan.Weigh(n.Source, part, cols)) / w.rows
	}
	return w
}

func (e *execution) weighShared(n *plan.Shared) weight {
	w, known := e.weights[n]
	if !known {
		w = e.weigh(n.Input())
		if w.largest = max(w.largest, w.bytes()); e.weights == nil {
			e.weights = map[*plan.Shared]weight{}
		}
		e.weights[n] = w
	}
	if e.tight {
		w.largest = unknown // so that the pool answers for its rows
	}
	return w
}

func (e *execution) weighStep(n plan.Node, fixed float64) (w weight) {
	_, stacks := n.(*plan.Union)
	for _, input := range n.Inputs() {
		in := e.weigh(input)
		if w.largest = max(w.largest, in.largest); holdsInput(n, input) {
			w.largest = max(w.largest, in.bytes())
		}
		if stacks {
			w.rows, w.text = w.rows+in.rows, max(w.text, in.text)
		} else {
			w.rows, w.text = max(w.rows, in.rows), w.text+in.text
		}
	}
	made := w.rows
	switch n := n.(type) {
	case *plan.Project, *plan.Filter, *plan.RowNumber:
		return w
	case *plan.Slice:
		lo, hi := n.Bounds(int(min(w.rows, math.MaxInt/2)))
		w.rows, made = float64(hi-lo), 0
	case *plan.Sort:
		w.rows, made = min(w.rows, float64(n.Limit)), min(w.rows, 8*float64(n.Limit))
	case *plan.Aggregate:
		if fixed += 8 * float64(len(n.Aggregates)); len(n.Keys) == 0 {
			w.largest, w.rows, made = max(w.largest, made*(fixed+w.text)), 1, 0
		}
	}
	w.largest = max(w.largest, made*(fixed+w.text))
	return w
}

// holdsInput reports whether n has an input made into a table, beyond what its own rows account for.
func holdsInput(n, input plan.Node) bool {
	switch input.(type) {
	case *plan.Table:
		return false
	case *plan.Scan:
		if level := fusing(n); level == projects || level == filters {
			return false
		}
	}
	switch n.(type) {
	case *plan.Sort, *plan.Aggregate:
		return false
	}
	return fusing(n) == apart || fusing(input) <= fusing(n)
}

// The steps of a pipeline, from the top.
const (
	apart = iota
	projects
	filters
	numbers
)

func fusing(n plan.Node) int {
	switch n.(type) {
	case *plan.Project:
		return projects
	case *plan.Filter:
		return filters
	case *plan.RowNumber:
		return numbers
	}
	return apart
}

// belowPipeline returns what the pipeline at the top of n reads.
func belowPipeline(n plan.Node) plan.Node {
	for level := apart; fusing(n) > level; n = n.Inputs()[0] {
		level = fusing(n)
	}
	return n
}

// fits reports whether n is small enough to be a piece.
func (e *execution) fits(n plan.Node) bool {
	if rows, known := plan.Rows(n); known && rows <= fewestRows {
		return true
	}
	w := e.weigh(n)
	return max(w.largest, w.bytes()) <= e.piece
}

func sizeOf(t *column.Table, size func(*column.Column) int64) (bytes float64) {
	for i := range t.Columns {
		bytes += float64(size(&t.Columns[i]))
	}
	return bytes
}

// footprint is what a table counts for as part of a piece.
func footprint(t *column.Table) float64 {
	return sizeOf(t, spill.SpelledSize) + rowBytes*float64(t.Len)
}

func meanBytes(c *column.Column) float64 { return float64(spill.Size(c)) / float64(max(c.Len, 1)) }
