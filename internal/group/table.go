package group

import (
	"context"
	"fmt"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// states holds every aggregate's state for a number of groups.
type states struct {
	spec         *Spec
	groups       int
	sizes        []int64
	accumulators []agg.Accumulator
}

func newStates(spec *Spec) states {
	s := states{spec: spec, accumulators: make([]agg.Accumulator, len(spec.aggregates))}
	for i, a := range spec.aggregates {
		if keeper, ok := spec.sharing[i]; ok {
			s.accumulators[i] = s.accumulators[keeper].(agg.Sharer).Also(spec.calls[i])
		} else {
			s.accumulators[i] = a.Func.New(spec.calls[i])
		}
	}
	return s
}

func (s *states) grow(groups int) {
	if groups == s.groups {
		return
	}
	if s.groups = groups; s.spec.sized {
		s.sizes = mem.Extend(s.sizes, groups)
	}
	for _, a := range s.accumulators {
		a.Grow(groups)
	}
}

func (s *states) add(ids []uint32, args []*column.Column, first int64) {
	if s.spec.sized {
		agg.CountInto(s.sizes, ids)
	}
	for i, a := range s.accumulators {
		taken := len(s.spec.aggregates[i].Args)
		a.Add(ids, args[:taken], first)
		args = args[taken:]
	}
}

func (s *states) merge(ids []uint32, state []column.Column) {
	if s.spec.sized {
		simd.AddInto(s.sizes, ids, column.Values[int64](&state[0]))
		state = state[1:]
	}
	for i, width := range s.spec.stateWidths() {
		s.accumulators[i].Merge(ids, state)
		state = state[width:]
	}
}

// appendState appends the columns that merge takes.
func (s *states) appendState(columns []column.Column) []column.Column {
	if s.spec.sized {
		columns = append(columns, column.Of(dtype.Int64, s.sizes, nil))
	}
	for _, a := range s.accumulators {
		columns = append(columns, a.State()...)
	}
	return columns
}

func (s *states) appendAnswers(ctx context.Context, columns []column.Column) ([]column.Column, error) {
	for i, a := range s.accumulators {
		answers, err := a.Result(ctx, s.sizes)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.spec.aggregates[i].Shown(), err)
		}
		columns = append(columns, answers)
	}
	return columns, nil
}

// held returns the most values that one accumulator keeps.
func (s *states) held() (most int) {
	for _, a := range s.accumulators {
		most = max(most, agg.Held(a))
	}
	return most
}

// table holds one state for each distinct key.
type table struct {
	states
	index  *keys.Index
	rising *risingKeys
}

func newTable(spec *Spec, rows int) *table {
	// A direct index may have unused slots, but not many more than there are rows.
	const fewest, most = 1 << 10, 1 << 21
	return &table{states: newStates(spec), index: keys.NewIndex(spec.keys, min(max(rows, fewest), most))}
}

// assign returns the group of each of n keys.
func (t *table) assign(a *mem.Arena, keys []*column.Column, n int) []uint32 {
	if t.rising != nil {
		if ids := t.rising.assign(a, keys[0]); ids != nil {
			t.grow(len(t.rising.heads))
			return ids
		}
		old := t.state()
		t.states, t.rising = newStates(t.spec), nil
		t.mergeTable(old)
	}
	for !t.index.Prepare(a, keys) {
		if t.groups == 0 {
			t.index.Reset()
			break
		}
		old := t.state()
		t.states = newStates(t.spec)
		t.index.Reset()
		t.mergeTable(old)
	}
	ids := t.index.IDs(a, n)
	t.grow(t.index.Len())
	return ids
}

// mergeTable takes what another table's state returned.
func (t *table) mergeTable(partial *column.Table) {
	const batchRows = 4096
	a, keys := mem.NewArena(), make([]*column.Column, len(t.spec.keys))
	defer a.Free()
	for lo := 0; lo < partial.Len; lo += batchRows {
		batch := partial
		if partial.Len > batchRows {
			batch = partial.Slice(lo, min(lo+batchRows, partial.Len))
		}
		for i := range keys {
			keys[i] = &batch.Columns[i]
		}
		t.merge(t.assign(a, keys, batch.Len), batch.Columns[len(keys):])
		a.Reset()
	}
}

func (t *table) keys() (keys []column.Column, used column.Bitmap, n int) {
	if t.rising != nil {
		return []column.Column{t.rising.column()}, nil, t.groups
	}
	return t.index.Keys()
}

// state ends the table and returns its keys and partial states.
func (t *table) state() *column.Table {
	if t.groups == 0 {
		return vec.Empty(t.spec.Partial())
	}
	keys, used, n := t.keys()
	return t.inUse(&column.Table{Schema: t.spec.Partial(), Columns: t.appendState(keys), Len: n}, used)
}

// result ends the table and returns its keys and answers. Without keys there is always one group.
func (t *table) result(ctx context.Context) (*column.Table, error) {
	out := &column.Table{Schema: t.spec.Result, Len: 1}
	var used column.Bitmap
	switch {
	case len(t.spec.keys) == 0:
		t.grow(1)
	case t.groups == 0:
		return vec.Empty(t.spec.Result), nil
	default:
		out.Columns, used, out.Len = t.keys()
	}
	var err error
	if out.Columns, err = t.appendAnswers(ctx, out.Columns); err != nil {
		return nil, err
	}
	return t.inUse(out, used), nil
}

// inUse drops the states of unused slots.
func (t *table) inUse(out *column.Table, used column.Bitmap) *column.Table {
	for i := len(t.spec.keys); used != nil && i < len(out.Columns); i++ {
		out.Columns[i] = vec.Keep(nil, &out.Columns[i], used, out.Len)
	}
	return out
}
