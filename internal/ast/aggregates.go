package ast

import (
	"fmt"

	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/opt"
)

// Aggregation returns the aggregate that e ends with, or nil.
func (e Expr) Aggregation() *agg.Func {
	if !e.is(aggregate) {
		return nil
	}
	return e.node.agg
}

// With returns the aggregate that e ends with under some options.
func (e Expr) With(options []opt.ForAggregate) Expr {
	switch {
	case len(options) == 0 || e.is(mistake):
		return e
	case e.is(alias):
		return e.node.args[0].With(options).Alias(e.Name())
	case !e.is(aggregate):
		return Mistake(fmt.Errorf("%q has With, which belongs right after an aggregate such as Sum", e.Name()))
	}
	n := *e.node
	for _, o := range options {
		if o != nil && !setParam(&n.params, n.agg, o) {
			return Mistake(fmt.Errorf("%T means nothing to %s here", o, n.agg.Name))
		}
	}
	return Expr{&n}
}

func setParam(p *agg.Params, f *agg.Func, o opt.ForAggregate) (applies bool) {
	countsValues, skips := f == agg.NUnique || f == agg.Mode, f != agg.Size && f != agg.Count
	switch o := o.(type) {
	case opt.SkipNA:
		p.KeepMissing = !bool(o)
		return skips && !countsValues
	case opt.DropNA:
		p.KeepMissing = !bool(o)
		return countsValues
	case opt.MinCount:
		p.MinCount = int64(o)
		return skips
	case opt.MinPeriods:
		p.MinCount = int64(o)
		return f == agg.Corr || f == agg.Cov
	case opt.DDOF:
		p.Number = agg.DDOF(int(o)).Number
		return f == agg.Std || f == agg.Var || f == agg.Sem || f == agg.Cov
	case opt.Interpolation:
		if p.Text = string(o); o == opt.QuantileLinear {
			p.Text = agg.Linear
		}
		return f == agg.Quantile
	}
	return false
}
