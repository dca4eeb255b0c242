package handle

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/calendar"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/rows"
	"github.com/quolldf/quoll/internal/fn/times"
	"github.com/quolldf/quoll/internal/join"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// Upsample returns the rows of a resampled view at the closed edge of each bin.
func (v View) Upsample(call string, options []opt.ForAsFreq) *Frame {
	return v.Frame.Step(call, func(next *Frame) error {
		if v.resampling == nil {
			return errors.New("the groups do not come from Resample")
		}
		edges, others := *v.resampling, v.Keys[:len(v.Keys)-1]
		bins, _ := edges.Bins(edges.time.Type) // Resample has checked them
		if edges.Label = times.Left; bins.ClosedRight {
			edges.Label = times.Right
		}
		for i := 0; !v.KeepMissing && i < len(others); i++ {
			if err := next.Filter(ast.Call(fn.NotNA, others[i])); err != nil {
				return err
			}
		}
		time := ast.Bound(v.Keys[len(others)].Name(), edges.time)
		return next.atTimes(v.Names(), append(slices.Clip(others), time), edges.labels, false, options)
	})
}

// AsFreq leaves the rows at each time of a frequency, from the first label to the last.
func (f *Frame) AsFreq(freq string, options []opt.ForAsFreq) error {
	step, err := calendar.ParseStep(freq)
	if err = cmp.Or(err, f.CheckTimeIndex()); err != nil {
		return err
	}
	list := func(first, last ast.Expr) ast.Expr {
		if step.Length == 0 {
			first, last = ast.Call(times.TzLocalize, first, ast.Literal("")), ast.Call(times.TzLocalize, last, ast.Literal(""))
		}
		return ast.Call(times.Range, first, last, ast.Literal(freq))
	}
	return f.atTimes(f.columns.names, []ast.Expr{f.Labels()[0].Alias(f.LevelNames()[0])}, list, step.Length == 0, options)
}

// CheckTimeIndex reports whether the index is one level of dates or timestamps.
func (f *Frame) CheckTimeIndex() error {
	if f.Depth() > 1 {
		return fmt.Errorf("the index has %d levels, and must have one of times", f.Depth())
	} else if f.labels == nil {
		return CheckTimes(dtype.Int64)
	}
	return CheckTimes(f.labels[0].term.Type)
}

const repeatedTime = "two rows have the same time; aggregate them with Resample, or drop one"

// atTimes leaves some columns, with a row for each time that list gives each group. The last key is the rows' own time.
// If the list has wall times, they are read in the zone of that key.
func (f *Frame) atTimes(names []string, keys []ast.Expr, list func(first, last ast.Expr) ast.Expr, walls bool, options []opt.ForAsFreq) error {
	method, at := option.Get[opt.Direction](options), len(keys)-1
	if _, known := searches[method]; !known && method != 0 {
		return errors.New("the method is opt.Forward, opt.Backward or opt.Nearest")
	} else if method != 0 {
		alone := expr.Expr(ast.Size().Over(ast.Over{Partition: keys})).Eq(1).Or(expr.Expr(keys[at]).IsNA())
		if err := f.Filter(ast.Call(rows.Require, ast.Expr(alone), ast.Literal(repeatedTime+":"), keys[at])); err != nil {
			return err
		}
	}
	terms, err := rowScope{frame: f}.bindAll(slices.Concat(keys, ast.Columns(names)))
	if err != nil {
		return err
	}
	own := f.planOf(numbered("#own", terms))
	ownTime := own.Schema().Fields[at]
	wanted, err := timesOfGroups(own, own.Schema().Fields[:at+1], ownTime.Name, ownTime.Name, list)
	if err != nil {
		return err
	}
	labels := fn.ColumnsOf(wanted.Schema().Fields)
	if walls {
		labels[at], _ = fn.Apply(times.TzLocalize, labels[at], times.Text(ownTime.Type.Zone())) // they have no zone, and that is one
	}
	terms[at] = fn.Converted(terms[at], labels[at].Type)
	wanted, own = numbered("#wanted", labels).over(wanted), f.planOf(numbered("#own", terms))
	left, right := wanted.Schema().Fields, own.Schema().Fields
	spec := plan.JoinSpec{Kind: plan.Left, IfRightRepeats: repeatedTime}
	if method != 0 {
		spec = plan.JoinSpec{Kind: plan.AsOf, AsOf: plan.AsOfKey{Search: join.Search{Direction: searches[method]}}}
	}
	joined := joinOn(wanted, wanted.Schema().Names(), own, spec)
	if method == 0 {
		joined.Keys[at].MissingMatches = false
	}
	f.changeRows(joined)
	f.columns, f.labels, f.windowed = reading(names, right[at+1:]), make([]label, len(keys)), false
	for i, key := range keys {
		f.labels[i] = label{key.Name(), key.Name() != "", fn.Column(left[i])}
	}
	return f.fillUnmatched(fn.Column(right[at]), options)
}

// searches says where each method of filling looks.
var searches = map[opt.Direction]join.Direction{opt.Forward: plan.Backward, opt.Backward: plan.Forward, opt.Nearest: plan.NearestOrLater}

// fillUnmatched gives the fill value to the rows that took no row's values, or took them from beyond the limit.
func (f *Frame) fillUnmatched(takenFrom *fn.Term, options []opt.ForAsFreq) error {
	fill, filled := option.Find[opt.Fill](options)
	limit, limited := option.Find[opt.Limit](options)
	if limited && (limit < 1 || option.Get[opt.Direction](options) == 0) {
		return fmt.Errorf("the limit is %d; it must be at least 1, and needs a method such as opt.Forward", limit)
	} else if !filled && !limited {
		return nil
	}
	labels, source := f.Labels(), expr.Expr(ast.Bound("", takenFrom))
	time, matched := expr.Expr(labels[len(labels)-1]), source.NotNA()
	if limited {
		later, earlier := time.Gt(source), time.Lt(source)
		distance := expr.When(later).Then(expr.CumCount()).Otherwise(expr.CumCount(opt.Ascending(false)))
		run := ast.Over{Partition: append(labels[:len(labels)-1], ast.Expr(source), ast.Expr(later), ast.Expr(earlier))}
		matched = matched.And(expr.Expr(ast.Expr(distance).Over(run)).Lt(int(limit)))
	}
	condition, err := f.Bind(ast.Expr(matched))
	if err != nil {
		return err
	}
	all := ast.Columns(f.columns.names)
	for i, e := range all {
		all[i] = ast.Call(fn.When, ast.Bound("", condition), e, ast.Expr(expr.Lit(fill.Value))).Alias(e.Name())
	}
	return f.Project(all)
}

func numbered(prefix string, terms []*fn.Term) columns {
	names := make([]string, len(terms))
	for i := range names {
		names[i] = prefix + strconv.Itoa(i)
	}
	return newColumns(names, terms)
}
