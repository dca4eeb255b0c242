// Package agg defines the aggregate functions, each in one place with its name, type rule
// and accumulator. Partial state is ordinary columns, so one merge serves goroutines and machines.
package agg

import (
	"fmt"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
)

// Func is a function of a group's rows. Missing values are skipped.
type Func struct {
	Name string
	// types returns the type to convert the argument to and that of the result. It is nil without an argument.
	types func(arg dtype.Type) (converted, result dtype.Type, ok bool)
	// New returns an accumulator of no groups, for a converted argument.
	New func(arg, result dtype.Type) Accumulator
	// Sized says that Result needs the groups' sizes.
	Sized bool
	// Ordered reports whether the answer for this type of argument depends on the order of rows.
	Ordered func(arg dtype.Type) bool
}

// Accumulator holds one function's state for all groups. In Add and Merge, row i belongs to group ids[i].
type Accumulator interface {
	// Grow makes room for this many groups.
	Grow(groups int)
	// Add takes values, or nil without an argument. Row i comes at position first+i, after all that Add has seen.
	Add(ids []uint32, values *column.Column, first int64)
	// Merge takes rows of what State returned, and may keep them.
	Merge(ids []uint32, state []column.Column)
	// State and Result return a row for each group, and end the accumulator.
	State() []column.Column
	Result(sizes []int64) (column.Column, error)
}

// Named returns the function of that name, or nil.
func Named(name string) *Func {
	for _, f := range []*Func{Size, Count, Sum, Mean, Std, Var, Min, Max, First, Last, Position} {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// Params are the constants of a call. A function that has any says what they mean.
type Params struct {
	Number float64
	Text   string
}

// Bind converts args in place to the types that f takes, and returns the type of the result.
func (f *Func) Bind(args []*fn.Term, _ Params) (_ dtype.Type, err error) {
	if f.types == nil {
		return dtype.Int64, nil
	}
	to, result, ok := f.types(args[0].Type)
	if !ok {
		return result, fmt.Errorf("%w: %s does not take %s (%s)", dtype.ErrType, f.Name, args[0], args[0].Type)
	}
	args[0], err = fn.Cast(args[0], to)
	return result, err
}

func always(dtype.Type) bool { return true }

func sameType(t dtype.Type) (_, _ dtype.Type, _ bool) { return t, t, true }

// words wraps state that is not a value of the user's, such as a float that may be NaN.
func words[T int64 | float64](state []T) column.Column { return column.Of(dtype.Int64, state, nil) }
