package local

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/eval"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/join"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/text"
)

// lopsided is how many times as large as the left input the right must be, for the left keys to thin it out first.
const lopsided = 4

func (e *execution) join(n *plan.Join) (*column.Table, error) {
	p, err := e.pipeline(n, nil)
	if err != nil {
		return nil, err
	}
	return p.collect()
}

// readBy returns the fields of schema that the terms read.
func readBy(terms []*fn.Term, schema *dtype.Schema) *dtype.Schema {
	var read []int
	fn.Columns(terms, func(name string) {
		if i := schema.Index(name); i >= 0 {
			read = append(read, i)
		}
	})
	slices.Sort(read)
	return schema.Select(slices.Compact(read))
}

// startJoin makes some columns of a join the pipeline's source. They stream, unless positions must be
// exact, or could not rise because one row becomes several, or rows follow that depend on all the others.
func (p *pipeline) startJoin(e *execution, n *plan.Join, schema *dtype.Schema, numbered bool) error {
	j, err := e.startProbe(n, schema)
	if err != nil {
		return err
	}
	p.probe, p.total = j, int(min(float64(j.input.total)*float64(j.index.Most), math.MaxInt64/2))
	if numbered || n.Kind == plan.Full || j.pairs() && !n.Unordered {
		return p.joinWhole()
	}
	p.first = j.input.first
	return nil
}

// joinWhole turns the pipeline's probe into a table.
func (p *pipeline) joinWhole() (err error) {
	if p.table, err = p.probe.whole(p.ctx); err == nil {
		p.probe, p.total = nil, p.table.Len
	}
	return err
}

// likely guesses how many rows the pipeline gives.
func (p *pipeline) likely() float64 {
	rows := float64(p.total)
	if p.probe != nil {
		rows = p.probe.input.likely() * p.probe.share
	}
	if p.filters() {
		rows /= 2
	}
	return rows
}

// origin is how many rows the pipeline's first table or scan has.
func (p *pipeline) origin() int {
	if p.probe != nil {
		return p.probe.input.origin()
	}
	return p.total
}

// over returns the pipeline of all columns of a table or a probe.
func (e *execution) over(schema *dtype.Schema, t *column.Table, j *probe, total int) *pipeline {
	p := &pipeline{ctx: e.ctx, schema: schema, program: eval.Compile(schema, fn.ColumnsOf(schema.Fields)), table: t, probe: j, total: total}
	p.size(len(schema.Fields), e.batchRows)
	return p
}

// side is an input of a join.
type side struct {
	*pipeline
	whole  *column.Table // once it has been held
	source int           // its rows before any filter or join
}

func (e *execution) side(n plan.Node) (side, error) {
	p, err := e.pipeline(n, nil)
	if err != nil {
		return side{}, err
	}
	return side{pipeline: p, source: p.origin()}, nil
}

// hold runs a side, so that its size is known and its rows can be read twice.
func (e *execution) hold(s *side) (err error) {
	if s.whole == nil {
		if s.whole, err = s.collect(); err == nil {
			s.pipeline = e.over(s.schema, s.whole, nil, s.whole.Len)
		}
	}
	return err
}

// startProbe runs and indexes one input: the right, or the smaller where that changes nothing.
func (e *execution) startProbe(n *plan.Join, schema *dtype.Schema) (*probe, error) {
	left, err := e.side(n.Inputs()[0])
	if err != nil {
		return nil, err
	}
	right, err := e.side(n.Inputs()[1])
	if err != nil {
		return nil, err
	}
	spec := n.JoinSpec
	if spec.IfLeftRepeats != "" {
		if err := e.checkLeft(&left, spec); err != nil {
			return nil, err
		}
	}
	if spec.AsOf.Sorted {
		if err := cmp.Or(e.checkSorted(&left, "left", spec.AsOf.Left), e.checkSorted(&right, "right", spec.AsOf.Right)); err != nil {
			return nil, err
		}
	}
	switch {
	case spec.IfRightRepeats != "" || spec.Kind == plan.Full:
	case spec.Kind == plan.Inner && spec.Unordered:
		// Running the side that seems smaller may show that it is not.
		for err == nil && (right.whole == nil || left.likely() < right.likely()) {
			if left.likely() < right.likely() {
				left, right, spec.Keys = right, left, spec.Swapped()
			}
			err = e.hold(&right)
		}
	case len(spec.Keys) > 0 && right.total > e.batchRows && left.likely()*lopsided < right.likely():
		err = e.thin(&left, &right, spec)
	}
	if err == nil {
		err = e.hold(&right)
	}
	if err != nil {
		return nil, err
	}
	return e.newProbe(left.pipeline, right, spec, n.Conditions, schema)
}

func (e *execution) checkLeft(left *side, spec plan.JoinSpec) error {
	if err := e.hold(left); err != nil {
		return err
	}
	index, err := e.index(left.whole, spec.Swapped(), 0)
	if err == nil && index.Repeats {
		return errors.New(spec.IfLeftRepeats)
	}
	return err
}

func (e *execution) checkSorted(s *side, which, name string) error {
	if err := e.hold(s); err != nil {
		return err
	}
	c := &s.whole.Columns[s.schema.Index(name)]
	if missing := c.Missing(); missing > 0 {
		return fmt.Errorf("the %s keys of an as-of merge must be present, but %d are missing; use DropNA first", which, missing)
	}
	return par.Ranges(e.ctx, max(c.Len-1, 0), pieceBatches*e.batchRows, func(_, lo, hi int) error {
		earlier, later := c.Slice(lo, hi), c.Slice(lo+1, hi+1)
		falls := fn.Gt.Run(&fn.Call{Type: dtype.Bool, Len: hi - lo, Args: []*column.Column{&earlier, &later}})
		for i := range falls.Bits().Ones() {
			return fmt.Errorf("the %s keys of an as-of merge must be sorted, but %s follows %s; use SortValues first",
				which, text.Literal(&later, i), text.Literal(&earlier, i))
		}
		return nil
	})
}

// thin drops the right rows whose key no left row has, as they stream past.
func (e *execution) thin(left, right *side, spec plan.JoinSpec) error {
	if err := e.hold(left); err != nil || left.likely()*lopsided >= right.likely() {
		return err
	}
	j, err := e.newProbe(right.pipeline, *left, plan.JoinSpec{Kind: plan.Semi, Keys: spec.Swapped()}, nil, right.schema)
	if err == nil {
		right.pipeline, right.source = e.over(right.schema, nil, j, right.total), left.whole.Len
	}
	return err
}

// index indexes a table by the right columns of the keys.
func (e *execution) index(t *column.Table, keys []plan.JoinKey, searches int) (*join.Index, error) {
	columns, missingMatches := make([]int, len(keys)), make([]bool, len(keys))
	for i, key := range keys {
		columns[i], missingMatches[i] = t.Schema.Index(key.Right), key.MissingMatches
	}
	return join.NewIndex(e.ctx, t.Select(columns), missingMatches, searches)
}
