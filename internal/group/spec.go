// Package group aggregates rows by key on many goroutines.
//
// Each goroutine fills a table of its own. One that outgrows the cache is dealt by hash
// into partitions, which are later merged one at a time and so stay in cache too.
//
// If the first rows of a table show that its keys hardly repeat, all rows are grouped at once instead: by sorting if the groups are
// wanted in order, and else by hash. A batch whose one key comes in long runs looks up and sums each run as a whole. While the first
// key rises, tables stay small and are merged a range of keys at a time.
package group

import (
	"strconv"
	"strings"
	"sync"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/naming"
)

// Aggregate is one function to compute for each group.
type Aggregate struct {
	Func   *agg.Func
	Args   []dtype.Field
	Params agg.Params
	Result dtype.Field
}

// Label returns the call as it stands in a printed plan. Calls with other arguments have other labels.
func (a Aggregate) Label() string { return a.spelled(naming.Quote) }

// Shown returns the call as it stands in a message.
func (a Aggregate) Shown() string { return a.spelled(naming.Shown) }

func (a Aggregate) spelled(spell func(name string) string) string {
	names := make([]string, len(a.Args))
	for i, arg := range a.Args {
		names[i] = spell(arg.Name)
	}
	return a.Func.Name + "(" + strings.Join(names, ", ") + ")"
}

// Ordered reports whether the answer depends on the order of rows.
func (a Aggregate) Ordered() bool { return a.Func.Ordered != nil && a.Func.Ordered(a.argType()) }

func (a Aggregate) call() agg.Call {
	c := agg.Call{Params: a.Params, Result: a.Result.Type}
	for _, arg := range a.Args {
		c.Args = append(c.Args, arg.Type)
	}
	return c
}

func (a Aggregate) argType() dtype.Type {
	if len(a.Args) == 0 {
		return dtype.Null
	}
	return a.Args[0].Type
}

// Spec says what to group by and compute.
type Spec struct {
	// Result has the keys and then the aggregates.
	Result *dtype.Schema

	keys       []dtype.Field
	aggregates []Aggregate
	calls      []agg.Call
	// sharing has, for each aggregate that reads the state of an earlier one, the position of that.
	sharing map[int]int
	sized   bool

	once    sync.Once
	partial *dtype.Schema
	widths  []int
}

// NewSpec returns the spec for keys and aggregates, which it keeps.
func NewSpec(keys []dtype.Field, aggregates []Aggregate) *Spec {
	s := &Spec{keys: keys, aggregates: aggregates, sharing: map[int]int{}}
	fields := append(make([]dtype.Field, 0, len(keys)+len(aggregates)), keys...)
	keepers := map[string]int{}
	for i, a := range aggregates {
		fields, s.calls = append(fields, a.Result), append(s.calls, a.call())
		s.sized = s.sized || a.Func.Sized(a.Params)
		if !a.Func.Shares(a.Params) {
			continue
		}
		if keeper, ok := keepers[a.Label()]; ok {
			s.sharing[i] = keeper
		} else {
			keepers[a.Label()] = i
		}
	}
	s.Result = dtype.NewSchema(fields...)
	return s
}

// Partial returns the schema of partial results: the keys and then the aggregates' states.
func (s *Spec) Partial() *dtype.Schema {
	s.once.Do(func() {
		empty, keys := newStates(s), dtype.NewSchema(s.keys...)
		fields := append([]dtype.Field(nil), s.keys...)
		for i, c := range empty.appendState(nil) {
			fields = append(fields, dtype.Field{Name: keys.Unused("#state" + strconv.Itoa(i)), Type: c.Type})
		}
		for _, a := range empty.accumulators {
			s.widths = append(s.widths, len(a.State()))
		}
		s.partial = dtype.NewSchema(fields...)
	})
	return s.partial
}

// stateWidths returns how many columns each aggregate has in a partial result.
func (s *Spec) stateWidths() []int {
	s.Partial()
	return s.widths
}
