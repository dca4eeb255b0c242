package agg

import (
	"context"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/gofunc"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

var (
	// List is all of a group's values in the order of its rows, the missing ones included.
	List = &Func{Name: "List", Ordered: always, types: listTypes, start: func(c Call) Accumulator { return &list{typ: c.Args[0]} }}
	// Go is what Params.Custom makes of each group's List.
	Go = &Func{
		Name: "Aggregate", Ordered: always, types: listTypes,
		start: func(c Call) Accumulator { return &list{typ: c.Args[0], custom: c.Custom, result: c.Result} },
	}
)

// Custom is a user's own aggregate.
type Custom struct {
	Go     *fn.GoFunc
	Result func(args []*fn.Term) (dtype.Type, error)
	// Run returns an answer for each list. An empty one may be of no group, so it must give a missing answer.
	Run func(ctx context.Context, lists *column.Column, result dtype.Type) (column.Column, error)
}

// NewCustom returns the aggregate that calls f.
func NewCustom[T, R any](f func([]T) R) *Custom {
	return &Custom{gofunc.Identify(f), gofunc.ResultType[R], gofunc.OfLists(f)}
}

func listTypes(t dtype.Type) (_, _ dtype.Type, ok bool) {
	return t, dtype.List(t), dtype.List(t).Check() == nil
}

// list keeps each value with its group and position, since parts of a group merge in any order.
type list struct {
	typ, result  dtype.Type
	custom       *Custom
	groups, held int
	owners       []uint32
	values       []column.Column
	// Each of values has its positions, or else the first of them if it came through Add.
	positions [][]int64
	firsts    []int64
}

func (l *list) Grow(groups int) { l.groups = groups }

func (l *list) Held() int { return l.held }

func (l *list) Add(ids []uint32, args []*column.Column, first int64) {
	l.held += len(ids)
	l.owners = appendAll(l.owners, ids)
	l.values, l.positions, l.firsts = append(l.values, vec.Clone(args[0])), append(l.positions, nil), append(l.firsts, first)
}

// appendAll is append, which for long slices copies less.
func appendAll[T any](all, more []T) []T {
	if n := len(all) + len(more); n > cap(all) {
		all = append(mem.Make[T](max(n, 2*cap(all)))[:0], all...)
	}
	return append(all, more...)
}

func (l *list) Merge(ids []uint32, state []column.Column) {
	l.owners = appendOwners(l.owners, ids, &state[0])
	l.values, l.positions = append(l.values, state[0].Elements()), append(l.positions, column.Values[int64](new(state[1].Elements())))
	l.firsts = append(l.firsts, 0)
}

func (l *list) allPositions() column.Column {
	all := mem.Make[int64](len(l.owners))
	for i, rest := 0, all; i < len(l.values); i, rest = i+1, rest[l.values[i].Len:] {
		if copy(rest, l.positions[i]) == 0 {
			mem.Iota(rest[:l.values[i].Len], l.firsts[i])
		}
	}
	return words(all)
}

func (l *list) State() []column.Column {
	return gathered(l.owners, l.groups, concat(l.typ, l.values), l.allPositions())
}

func (l *list) Result(ctx context.Context, _ []int64) (out column.Column, err error) {
	if values := concat(l.typ, l.values); l.held == values.Len { // nothing has been merged
		out = gathered(l.owners, l.groups, values)[0]
	} else {
		out, err = listsInOrder(ctx, l.owners, l.groups, values, l.allPositions())
	}
	if err != nil || l.custom == nil {
		return out, err
	}
	return l.custom.Run(ctx, &out, l.result)
}

// listsInOrder returns each group's values in order of position.
func listsInOrder(ctx context.Context, owners []uint32, groups int, values, positions column.Column) (column.Column, error) {
	if slices.IsSorted(column.Values[int64](&positions)) {
		return gathered(owners, groups, values)[0], nil
	}
	by := &column.Table{Columns: []column.Column{column.Of(dtype.Uint32, owners, nil), positions}, Len: len(owners)}
	rows, err := keys.Order(ctx, by, []keys.Sort{{Column: 0}, {Column: 1}})
	if err != nil {
		return column.Column{}, err
	}
	t, err := vec.TakeTable(ctx, &column.Table{Schema: dtype.NewSchema(dtype.Field{Type: values.Type}), Columns: []column.Column{values}, Len: values.Len}, rows)
	if err != nil {
		return column.Column{}, err
	}
	return column.OfLists(offsetsOf(owners, groups), t.Columns[0], nil), nil
}
