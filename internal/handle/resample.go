package handle

import (
	"errors"
	"fmt"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/times"
	"github.com/quolldf/quoll/internal/group"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// resampling is the bins of time that are the last key of a grouping.
type resampling struct {
	times.Binning
	time *fn.Term // a column of the frame's base
}

// Resample returns the view with each group cut into bins of time.
func (v View) Resample(call, freq string, options []opt.ForResample) View {
	v.Frame = v.Frame.Step(call, func(next *Frame) (err error) {
		on, key := option.Get[opt.On](options), ""
		if len(on) == 1 {
			key = on[0]
		} else if len(on) > 1 || next.Depth() > 1 {
			return errors.New("name one column or index level with opt.On")
		}
		var ofBins []opt.ForGrouper
		for _, o := range options {
			if o, ok := o.(opt.ForGrouper); ok {
				ofBins = append(ofBins, o)
			}
		}
		v.Keys = append(slices.Clip(v.Keys), ast.Expr(expr.Grouper(key, freq, ofBins...)))
		if err := v.cutIntoBins(next, len(v.Keys)-1, true); err != nil {
			return err
		}
		return v.Check(next)
	})
	return v
}

// BindGroupers gives the keys that are Groupers or Series their full meaning. Like a step, it may change f.
func (g *Grouping) BindGroupers(f *Frame) (err error) {
	g.consumeOwnColumns(f)
	for i := 0; err == nil && i < len(g.Keys); i++ {
		err = g.cutIntoBins(f, i, len(g.Keys) == 1)
	}
	return err
}

// cutIntoBins orders f by the times of a key that is a Grouper. The optimizer drops that sort unless an aggregate sees it.
// Resampled bins lie by each group of the earlier keys, and appear even if they are empty.
func (g *Grouping) cutIntoBins(f *Frame, at int, resampled bool) error {
	time, binning := g.Keys[at].Binning()
	if binning == nil {
		return nil
	}
	term, err := f.Bind(time)
	if err != nil {
		return err
	}
	name := g.Keys[at].Name()
	if time.IsColumn() {
		g.consumed = append(slices.Clip(g.consumed), time.Name())
	} else if err = CheckTimes(term.Type); err != nil {
		return fmt.Errorf("%w, or name a column of times", err)
	} else if _, unaliased := g.Keys[at].Level(); unaliased {
		name = f.LevelNames()[0]
	}
	var partition []ast.Expr
	if resampled {
		partition = g.Keys[:at]
	}
	terms := []*fn.Term{term}
	if f.settle(terms); !terms[0].IsColumn() {
		terms[0] = fn.Column(dtype.Field{Name: f.computeInBase(time.Name(), terms[0]), Type: term.Type})
	}
	r, time := &resampling{*binning, terms[0]}, ast.Bound(name, terms[0])
	if terms[0], err = f.Bind(ast.Grouper(time, r.Binning, partition)); err != nil {
		return err
	}
	if f.settle(terms); resampled { // a window above the sort would keep it from being dropped
		g.resampling, g.Complete = r, r.withEmptyBins
	}
	g.Keys = slices.Clone(g.Keys)
	g.Keys[at] = ast.Bound(name, terms[0])
	return f.Sort([]ast.Expr{time})
}

// CheckTimes reports whether labels of this type are dates or timestamps.
func CheckTimes(t dtype.Type) error {
	if t == dtype.Date || t.Kind() == dtype.KindTimestamp || t == dtype.Null {
		return nil
	}
	return fmt.Errorf("%w: the row labels are %s; make them times with ToDatetime and SetIndex", dtype.ErrType, t)
}

// withEmptyBins returns all bins from the first to the last, in order. Those without rows get what the aggregates make of none.
func (r *resampling) withEmptyBins(groups *plan.Aggregate) (plan.Node, error) {
	schema, keys, at := groups.Schema(), groups.Keys, len(groups.Keys)-1
	first, last, list, match := keys[at].Name, keys[at].Name, r.labels, fn.ColumnsOf(keys)
	switch bins, _ := r.Bins(r.time.Type); { // cutIntoBins has checked them
	case bins.Length != 0: // their numbers are dense, so that neither grouping nor joining needs a hash table
		label := groups.Input().(*plan.Project).Terms[at]
		first = schema.Unused("#label")
		groups = regrouped(groups, binNumber(label, bins.Size()), label, first)
		last, match[at] = first, binNumber(match[at], bins.Size())
		list = func(first, last ast.Expr) ast.Expr { return ast.Call(times.Range, first, last, ast.Literal(r.Freq)) }
	case bins.LabelRight != bins.ClosedRight || bins.ClosedRight && !bins.ClosesRight(): // a label cannot stand for its bin's times
		first, last = schema.Unused("#first"), schema.Unused("#last")
		groups = regrouped(groups, groups.Input().(*plan.Project).Terms[at], r.time, first, last)
	}
	all, err := timesOfGroups(groups, keys, first, last, list)
	if err != nil {
		return nil, err
	}
	timed, _ := fn.Apply(fn.NotNA, fn.Column(keys[at])) // it takes any type
	return withEmptyGroups(groups, plan.NewFilter(all, timed), match, schema)
}

func binNumber(label *fn.Term, size int64) *fn.Term {
	number, _ := fn.Apply(fn.FloorDiv, fn.Converted(label, dtype.Int64), fn.Literal(column.Of(dtype.Int64, []int64{size}, nil))) // both are integers
	return number
}

// regrouped returns groups with another last key, and with the least of some times under a first name and the greatest under a second.
func regrouped(groups *plan.Aggregate, key, time *fn.Term, names ...string) *plan.Aggregate {
	input, keys, aggregates := groups.Input().(*plan.Project), slices.Clone(groups.Keys), slices.Clip(groups.Aggregates)
	inputs := newColumns(input.Schema().Names(), input.Terms)
	keys[len(keys)-1] = dtype.Field{Name: inputs.include("#bin", key), Type: key.Type}
	args := []dtype.Field{{Name: inputs.include("#time", time), Type: time.Type}}
	for i, name := range names {
		aggregates = append(aggregates, group.Aggregate{Func: []*agg.Func{agg.Min, agg.Max}[i], Args: args, Result: dtype.Field{Name: name, Type: time.Type}})
	}
	return plan.NewAggregate(inputs.over(input.Input()), keys, aggregates, plan.Whole, 0)
}

func (r resampling) labels(first, last ast.Expr) ast.Expr {
	return ast.Binned(times.BinLabels, r.Binning, first, last)
}

// timesOfGroups returns the keys, in order. The last is new: the times that list makes of the least first and the
// greatest last in each group of the others.
func timesOfGroups(rows plan.Node, keys []dtype.Field, first, last string, list func(first, last ast.Expr) ast.Expr) (plan.Node, error) {
	f, names := New(rows, nil), dtype.NewSchema(keys...).Names()
	others, time := names[:len(names)-1], names[len(names)-1]
	listed := list(ast.Column(first).Aggregate(agg.Min), ast.Column(last).Aggregate(agg.Max)).Alias(time)
	if err := f.Aggregate(Grouping{Keys: ast.Columns(others), KeepMissing: true}, append(ast.Columns(others), listed)); err != nil {
		return nil, err
	}
	lists := f.planOf(f.columns)
	return plan.NewExplode(lists, plan.ExplodeSpec{Columns: []dtype.Field{{Name: time, Type: lists.Schema().Fields[len(others)].Type.Element()}}}), nil
}
