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
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/join"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/text"
)

// lopsided is how many times as large as the left input the right must be, for the left keys to thin it out first.
const lopsided = 2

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
// exact, or rows follow that depend on all the others.
func (p *pipeline) startJoin(e *execution, n *plan.Join, schema *dtype.Schema, numbered bool) error {
	j, err := e.startProbe(n, schema)
	if err != nil {
		return err
	}
	j.step, j.most = n, e.most
	p.probe, p.total = j, int(min(float64(j.input.total)*float64(j.index.Most), math.MaxInt64/2))
	if numbered || n.Kind == plan.Full {
		return p.joinWhole()
	}
	if p.unnumbered = j.pairs() && !n.Unordered; !p.unnumbered {
		p.first = j.input.first
	}
	return nil
}

// joinWhole turns the pipeline's probe into a table.
func (p *pipeline) joinWhole() (err error) {
	defer p.steps.source.Time(0).Time(0)
	if p.table, err = p.probe.whole(p.ctx); err == nil {
		p.steps.source.Count(p.table.Len)
		p.probe, p.total = nil, p.table.Len
	}
	return err
}

// origin is how many rows the pipeline's first table or scan has.
func (p *pipeline) origin() int {
	if p.probe != nil {
		return p.probe.input.origin()
	}
	return p.total
}

// side is an input of a join.
type side struct {
	plan.Node
	rows *column.Table // once it has been held
}

// hold runs a side, so that its size is known and its rows can be read twice.
func (e *execution) hold(s *side) (err error) {
	if t, held := s.Node.(*plan.Table); held {
		s.rows = t.Data
	} else if s.rows, err = e.run(s.Node); err == nil {
		if s.Node = plan.NewTable(s.rows); s.rows.Len > e.batchRows {
			e.sizes = plan.Estimator{} // which would keep the sides of earlier joins in memory
		}
	}
	return err
}

// restrict spares a side the work on rows whose keys the other, which is held, lacks.
func (e *execution) restrict(s *side, other side, keys []plan.JoinKey, all bool) {
	if s.rows == nil {
		s.Node = e.sizes.Restrict(s.Node, keys, other.Node.(*plan.Table), all)
	}
}

// startProbe runs and indexes one input: the right, or the smaller where that changes nothing.
func (e *execution) startProbe(n *plan.Join, schema *dtype.Schema) (*probe, error) {
	left, right, spec := side{Node: n.Inputs()[0]}, side{Node: n.Inputs()[1]}, n.JoinSpec
	err := e.check(&left, &right, spec)
	switch {
	case err != nil || spec.IfRightRepeats != "" || spec.Kind == plan.Full:
	case spec.Kind == plan.Inner && spec.Unordered:
		// Running the side that seems smaller may show that it is not.
		for margin := 1.0; err == nil && (right.rows == nil || margin*e.sizes.Rows(left.Node) < e.sizes.Rows(right.Node)); margin = lopsided {
			if e.sizes.Rows(left.Node) < e.sizes.Rows(right.Node) {
				left, right, spec.Keys = right, left, spec.Swapped()
			}
			err = e.hold(&right)
		}
	case len(spec.Keys) > 0 && e.sizes.Rows(right.Node) > max(float64(e.batchRows), lopsided*e.sizes.Rows(left.Node)):
		if err = e.hold(&left); err == nil {
			e.restrict(&right, left, spec.Swapped(), true)
		}
	}
	if err == nil {
		err = e.hold(&right)
	}
	if err != nil {
		return nil, err
	}
	if spec.Kind == plan.Inner || spec.Kind == plan.Semi {
		e.restrict(&left, right, spec.Keys, false)
	}
	input, err := e.pipeline(left.Node, nil)
	if err != nil {
		return nil, err
	}
	return e.newProbe(input, right.rows, spec, n.Conditions, schema)
}

// check looks for the mistakes in its inputs that a join is asked to find, but for repeats on the right, which its index shows.
func (e *execution) check(left, right *side, spec plan.JoinSpec) error {
	if spec.AsOf.Sorted {
		return cmp.Or(e.checkSorted(left, "left", spec.AsOf.Left), e.checkSorted(right, "right", spec.AsOf.Right))
	}
	if spec.IfLeftRepeats == "" {
		return nil
	}
	if err := e.hold(left); err != nil {
		return err
	}
	index, err := e.index(left.rows, spec.Swapped(), 0)
	if err == nil && index.Repeats {
		return errors.New(spec.IfLeftRepeats)
	}
	return err
}

func (e *execution) checkSorted(s *side, which, name string) error {
	if err := e.hold(s); err != nil {
		return err
	}
	c := &s.rows.Columns[s.Schema().Index(name)]
	if missing := c.Missing(); missing > 0 {
		return missingAsOfKeys(which, missing)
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

func missingAsOfKeys(which string, missing int) error {
	return fmt.Errorf("the %s keys of an as-of merge must be present, but %d are missing; use DropNA first", which, missing)
}

// index indexes a table by the right columns of the keys.
func (e *execution) index(t *column.Table, keys []plan.JoinKey, searches int) (*join.Index, error) {
	columns, missingMatches := make([]int, len(keys)), make([]bool, len(keys))
	for i, key := range keys {
		columns[i], missingMatches[i] = t.Schema.Index(key.Right), key.MissingMatches
	}
	return join.NewIndex(e.ctx, t.Select(columns), missingMatches, searches)
}
