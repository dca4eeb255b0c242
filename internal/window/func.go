// Package window computes values that depend on the other rows of a row's partition.
package window

import (
	"fmt"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/fn"
)

// Func is a window function with its constants, as plain data that can travel in a plan.
type Func struct {
	Name   string
	Params agg.Params
}

// Whole returns the function that gives every row an aggregate of its whole partition.
func Whole(f *agg.Func, p agg.Params) Func { return Func{Name: f.Name, Params: p} }

// Bind converts args in place to the types that f takes, and returns the type of the result.
func (f Func) Bind(args []*fn.Term) (dtype.Type, error) {
	if aggregate := agg.Named(f.Name); aggregate != nil {
		return aggregate.Bind(args, f.Params)
	}
	return dtype.Null, fmt.Errorf("there is no window function %s", f.Name)
}

func (f Func) String() string { return f.Name }

// Call is a function of some columns.
type Call struct {
	Func   Func
	Args   []string
	Result dtype.Field
}
