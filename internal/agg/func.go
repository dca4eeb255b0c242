// Package agg defines the aggregate functions, each in one place with its name, type rule
// and accumulator. Partial state is ordinary columns, so one merge serves goroutines and machines.
//
// Quantiles and distinct counts order the values by group, a cache's worth at a time. Each group then takes a selection without
// branches, or a bitmap or hash table of its own; a large one is first narrowed by a sample, or dealt by hash.
package agg

import (
	"context"
	"fmt"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
)

// Func is a function of a group's rows. Missing values are skipped, unless it says otherwise.
type Func struct {
	Name string
	// Ordered reports whether the answer for this type of argument depends on the order of rows.
	Ordered func(arg dtype.Type) bool

	// types and second are the rules of the arguments, and nil for one that is not taken. The first gives the result's type.
	types, second typeRule
	// rule, if set, stands in for types. It also checks the constants.
	rule  func(Params) (typeRule, error)
	start func(Call) Accumulator
	// sized says that Result needs the groups' sizes, and seesMissing that KeepMissing has a meaning of its own here.
	sized, seesMissing bool
}

// typeRule returns the type to convert an argument to and that of the result.
type typeRule func(arg dtype.Type) (converted, result dtype.Type, ok bool)

// Params are the constants of a call. A function that reads Number or Text says what they mean.
type Params struct {
	Number float64
	Text   string
	// MinCount makes the answer missing for a group with fewer present values. SQL's sum has 1.
	MinCount int64
	// KeepMissing makes the answer missing for a group with a missing value, unless the function says otherwise.
	KeepMissing bool
	Custom      *Custom `msgpack:"-"`
}

// DDOF returns the constants of a variance that divides by the count less ddof. The zero Params has 1.
func DDOF(ddof int) Params { return Params{Number: float64(ddof) - 1} }

// DDOF returns what [DDOF] was given.
func (p Params) DDOF() float64 { return p.Number + 1 }

// Go returns the user's function among the constants, or nil.
func (p Params) Go() *fn.GoFunc {
	if p.Custom == nil {
		return nil
	}
	return p.Custom.Go
}

// Call is what an accumulator knows of its use.
type Call struct {
	Params
	Args   []dtype.Type // as converted
	Result dtype.Type
}

// Accumulator holds one function's state for all groups. In Add and Merge, row i belongs to group ids[i].
type Accumulator interface {
	// Grow makes room for this many groups.
	Grow(groups int)
	// Add takes the arguments' values. Row i comes at position first+i, after all that Add has seen.
	Add(ids []uint32, args []*column.Column, first int64)
	// Merge takes rows of what State returned, and may keep them.
	Merge(ids []uint32, state []column.Column)
	// State and Result return a row for each group, and end the accumulator.
	State() []column.Column
	Result(ctx context.Context, sizes []int64) (column.Column, error)
}

// Sharer is an accumulator that can answer further calls on the same arguments.
type Sharer interface {
	// Also returns an accumulator without state, whose Result must come after this one's.
	Also(Call) Accumulator
}

// Funcs returns all aggregates.
func Funcs() []*Func {
	return []*Func{
		Size, Count, Sum, Prod, Mean, Std, Var, Sem, Skew, Kurt, Corr, Cov, Min, Max, MinBy, MaxBy, Any, All,
		First, Last, Position, Join, List, Unique, NUnique, Mode, Top, Bytes, Median, Quantile, Go,
	}
}

// Named returns the function of that name, or nil.
func Named(name string) *Func {
	for _, f := range Funcs() {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// Bind converts args in place to the types that f takes, and returns the type of the result.
func (f *Func) Bind(args []*fn.Term, p Params) (result dtype.Type, err error) {
	rules := []typeRule{f.types, f.second}
	if f.rule != nil {
		if rules[0], err = f.rule(p); err != nil {
			return result, err
		}
	}
	for len(rules) > 0 && rules[len(rules)-1] == nil {
		rules = rules[:len(rules)-1]
	}
	if len(args) != len(rules) {
		return result, fmt.Errorf("%s takes %d arguments, not %d", f.Name, len(rules), len(args))
	}
	result = dtype.Int64
	for i := len(rules) - 1; i >= 0 && err == nil; i-- {
		to, answer, ok := rules[i](args[i].Type)
		if result = answer; !ok {
			return result, fmt.Errorf("%w: %s does not take %s (%s)", dtype.ErrType, f.Name, args[i], args[i].Type)
		}
		args[i], err = fn.Cast(args[i], to)
	}
	if err == nil && p.Custom != nil {
		return p.Custom.Result(args)
	}
	return result, err
}

// New returns an accumulator of no groups.
func (f *Func) New(c Call) Accumulator {
	if f.witnessed(c.Params) {
		return &witness{Accumulator: f.start(c)}
	} else if !f.guarded(c.Params) {
		return f.start(c)
	}
	return &guard{Accumulator: f.start(c), minCount: c.MinCount, complete: c.KeepMissing && !f.seesMissing}
}

func (f *Func) guarded(p Params) bool { return p.MinCount > 0 || p.KeepMissing && !f.seesMissing }

// SeesMissing reports whether Params.KeepMissing has a meaning of its own for f.
func (f *Func) SeesMissing() bool { return f.seesMissing }

// Sized reports whether Result needs the groups' sizes.
func (f *Func) Sized(p Params) bool { return f.sized || f.guarded(p) && !f.witnessed(p) }

// Shares reports whether the accumulator is a [Sharer].
func (f *Func) Shares(p Params) bool { return f == Quantile && !f.guarded(p) }

func always(dtype.Type) bool { return true }

func sameType(t dtype.Type) (_, _ dtype.Type, _ bool) { return t, t, true }
