package ast

import (
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/times"
)

// Grouper returns the label of the bin that holds each time. The bins may depend on the first or last time of a partition.
func Grouper(time Expr, b times.Binning, partition []Expr) Expr {
	e := Computed(func(s Scope, args []*fn.Term) (*fn.Term, error) {
		bins, err := b.Bins(args[0].Type)
		if err != nil {
			return nil, err
		}
		t, extreme := Bound("", args[0]), agg.Min
		if bins.FromEnd() {
			extreme = agg.Max
		}
		if bins.Anchored() {
			return Binned(times.Bin, b, t, t).Bind(s)
		}
		return Binned(times.Bin, b, t, t.Aggregate(extreme).Over(Over{Partition: partition})).Bind(s)
	}, time)
	e.node.binning = &b
	return e
}

// Binned returns the call of a function that takes two times and a binning.
func Binned(f *fn.Func, b times.Binning, x, y Expr) Expr {
	return Computed(func(_ Scope, args []*fn.Term) (*fn.Term, error) { return fn.Apply(f, append(args, b.Args()...)...) }, x, y)
}

// Binning returns the arguments of e if it is a [Grouper], under any name. Otherwise b is nil.
func (e Expr) Binning() (time Expr, b *times.Binning) {
	for e.is(alias) {
		e = e.node.args[0]
	}
	if e.node == nil || e.node.binning == nil {
		return Expr{}, nil
	}
	return e.node.args[0], e.node.binning
}
