package local

import (
	"context"
	"errors"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/eval"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/join"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// probe joins the batches of a pipeline, its left side, with an indexed table, its right.
type probe struct {
	input  *pipeline
	built  *column.Table
	index  *join.Index
	kind   plan.JoinKind
	keys   []int // columns of the input
	output layout
	rows   int // of a batch of pairs
	// whole gives up on a step with more than most bytes.
	step plan.Node
	most float64

	conditions *eval.Program
	terms      int
	tested     layout // what the conditions read

	pick join.Picker // of an as-of join, by the input's column on
	on   int
}

// layout says where some columns of a join come from. One that neither side has is the mark.
type layout struct {
	schema      *dtype.Schema
	left, right []int // -1 for a column from elsewhere
}

func newLayout(schema, left, right *dtype.Schema) layout {
	l := layout{schema, make([]int, len(schema.Fields)), make([]int, len(schema.Fields))}
	for i, f := range schema.Fields {
		l.left[i], l.right[i] = left.Index(f.Name), right.Index(f.Name)
	}
	return l
}

func (e *execution) newProbe(input *pipeline, built *column.Table, spec plan.JoinSpec, conditions []*fn.Term, schema *dtype.Schema) (j *probe, err error) {
	j = &probe{input: input, built: built, kind: spec.Kind, rows: e.batchRows, terms: len(conditions)}
	if j.index, err = e.index(built, spec.Keys, input.origin()); err != nil {
		return nil, err
	}
	if j.index.Repeats && spec.IfRightRepeats != "" {
		return nil, errors.New(spec.IfRightRepeats)
	}
	for _, key := range spec.Keys {
		j.keys = append(j.keys, input.schema.Index(key.Left))
	}
	if j.output = newLayout(schema, input.schema, built.Schema); j.terms > 0 {
		both := dtype.NewSchema(append(readBy(conditions, input.schema).Fields, readBy(conditions, built.Schema).Fields...)...)
		j.conditions, j.tested = eval.Compile(both, conditions), newLayout(both, input.schema, built.Schema)
	}
	if j.kind == plan.AsOf {
		j.on = input.schema.Index(spec.AsOf.Left)
		j.pick, err = j.index.NewPicker(e.ctx, &built.Columns[built.Schema.Index(spec.AsOf.Right)], spec.AsOf.Search)
		return j, err
	}
	if j.index.Repeats && (j.kind.HasRight() || j.terms > 0) {
		err = j.index.Group(e.ctx, nil)
	}
	if input.table != nil && j.index.Most > pieceBatches {
		input.piece = j.pieceRows(input.piece)
	}
	return j, err
}

// pieceRows makes pieces smaller as their rows have more pairs, so that a few rows still keep all cores busy.
func (j *probe) pieceRows(usual int) int {
	if j.pick != nil {
		return usual
	}
	return max(usual/j.index.Most, min(usual, j.input.total/256), 1)
}

// pairs reports whether one input row may give several rows.
func (j *probe) pairs() bool { return j.index.Repeats && j.kind.HasRight() && j.pick == nil }

// expands reports whether this probe or an earlier one pairs.
func (j *probe) expands() bool { return j.pairs() || j.input.probe != nil && j.input.probe.expands() }

// matched is rows of a join, as rows of a batch and of the built table.
type matched struct {
	n     int
	left  []uint32      // if nil, those of keep
	keep  column.Bitmap // if nil too, all
	right []uint32      // with join.None in a lone row
	lone  bool          // whether there may be such rows
}

// prober is one goroutine's part in a probe.
type prober struct {
	*probe
	ctx       context.Context
	columns   []*column.Column // of the batch at hand
	keyValues []*column.Column
	evaluator *eval.Evaluator
	// Scratch for the pairs that are tested, and for those that are passed on.
	testing, passing *mem.Arena
}

func (j *probe) probers(ctx context.Context, workers int) (_ []prober, done func()) {
	all := make([]prober, workers)
	for i := range all {
		all[i] = prober{probe: j, ctx: ctx, keyValues: make([]*column.Column, len(j.keys)), passing: mem.NewArena()}
		if j.conditions != nil {
			all[i].evaluator, all[i].testing = eval.New(j.conditions), mem.NewArena()
		}
	}
	return all, func() {
		for _, w := range all {
			if w.passing.Free(); w.evaluator != nil {
				w.evaluator.Close()
				w.testing.Free()
			}
		}
	}
}

// each calls do with the joined rows of each input batch of some pieces, in one table or several.
func (j *probe) each(ctx context.Context, workers, from, to int, do func(b *batch, t *column.Table) error) error {
	probers, done := j.probers(ctx, workers)
	defer done()
	j.input.ctx = ctx
	return j.input.eachKept(from, to, func(b *batch, columns []*column.Column) error {
		w := &probers[b.worker]
		return w.match(b.Arena, columns, b.Len, func(m matched) error {
			w.passing.Reset()
			return do(b, w.table(w.passing, j.output, m))
		})
	})
}

func (w *prober) leaders(a *mem.Arena, columns []*column.Column, n int) []uint32 {
	w.columns = columns
	for i, key := range w.keys {
		w.keyValues[i] = columns[key]
	}
	return w.index.Leaders(a, w.keyValues, n)
}

// match yields the join's rows for a batch of n rows, unless there are none.
func (w *prober) match(a *mem.Arena, columns []*column.Column, n int, yield func(matched) error) (err error) {
	matches := w.leaders(a, columns, n)
	var test join.Test
	if w.conditions != nil {
		test = w.test
	}
	if w.pick != nil {
		w.pick(a, matches, columns[w.on])
	}
	switch {
	case w.pairs():
		lone := w.kind != plan.Inner
		return w.index.Pairs(a, matches, w.rows, lone, test, func(left, right []uint32) error {
			return errors.Join(w.ctx.Err(), yield(matched{n: len(left), left: left, right: right, lone: lone}))
		})
	case test == nil:
	case w.index.Repeats && w.pick == nil:
		matches, err = w.index.Any(a, matches, w.rows, test)
	default:
		err = join.Confirm(a, matches, test)
	}
	if err != nil {
		return err
	}
	if m := w.singly(a, matches); m.n > 0 {
		return yield(m)
	}
	return nil
}

// singly returns the join's rows for a batch whose rows have at most one match.
func (w *prober) singly(a *mem.Arena, matches []uint32) matched {
	found := vec.Found(a, matches)
	all, count := len(matches), found.Count()
	switch {
	case w.kind == plan.Anti:
		return matched{n: all - count, keep: vec.Not(a, found, all)}
	case w.kind != plan.Inner && w.kind != plan.Semi || count == all:
		return matched{n: all, right: matches, lone: count < all}
	case w.kind == plan.Semi:
		return matched{n: count, keep: found}
	}
	right := mem.Take[uint32](a, count)
	simd.Compress(right, matches, found)
	return matched{n: count, keep: found, right: right}
}

func (w *prober) test(left, right []uint32) (column.Bitmap, error) {
	if err := w.ctx.Err(); err != nil || len(left) == 0 {
		return nil, err
	}
	w.testing.Reset()
	w.evaluator.Start(w.table(w.testing, w.tested, matched{n: len(left), left: left, right: right}), 0, len(left), 0)
	keep, _, err := passing(w.evaluator, 0, w.terms)
	return keep, err
}

// table returns some columns of matched rows of the batch at hand.
func (w *prober) table(a *mem.Arena, l layout, m matched) *column.Table {
	t := &column.Table{Schema: l.schema, Columns: make([]column.Column, len(l.left)), Len: m.n}
	for i := range t.Columns {
		switch left, right := l.left[i], l.right[i]; {
		case left >= 0 && m.left != nil:
			t.Columns[i] = vec.Take(a, w.columns[left], m.left)
		case left >= 0 && m.keep != nil:
			t.Columns[i] = vec.Keep(a, w.columns[left], m.keep, m.n)
		case left >= 0:
			t.Columns[i] = *w.columns[left]
		case right < 0:
			t.Columns[i] = column.OfBits(m.n, vec.Found(a, m.right), nil)
		case m.lone:
			t.Columns[i] = vec.TakeOrMissing(a, &w.built.Columns[right], m.right)
		default:
			t.Columns[i] = vec.Take(a, &w.built.Columns[right], m.right)
		}
	}
	return t
}
