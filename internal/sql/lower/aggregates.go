package lower

import (
	"cmp"
	"slices"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/nested"
	"github.com/quolldf/quoll/internal/group"
	"github.com/quolldf/quoll/internal/sql/syntax"
)

// reduction is a call of an aggregate, over a group or a window's frame.
type reduction struct {
	site
	syntax.Clauses
	// keep is the condition of FILTER, or nil.
	keep *fn.Term
	// compute returns an aggregate of the engine.
	compute func(f *agg.Func, params agg.Params, distinct bool, args []*fn.Term) *fn.Term
}

type aggregate struct {
	least, most int
	build       func(r *reduction) *fn.Term
	// percentile says that WITHIN GROUP gives an argument and not an order.
	percentile bool
}

var aggregates map[string]aggregate

// needsOne makes the answer for no values null.
var needsOne = agg.Params{MinCount: 1}

func init() { // since the table's functions lead back to it
	aggregates = byEachName(map[string]aggregate{
		"count": {least: 0, most: many, build: count},
		"count_if": {least: 1, most: 1, build: func(r *reduction) *fn.Term {
			return r.of(agg.Count, agg.Params{}, when(r.holds(r.asBoolean(r.Span, r.args[0]), true), boolean(true)))
		}},
		"approx_count_distinct": plain(agg.NUnique, agg.Params{}),
		"sum":                   numeric(agg.Sum, needsOne),
		"avg mean":              numeric(agg.Mean, agg.Params{}),
		"product":               floating(agg.Prod, needsOne),
		"min":                   extreme(agg.Min),
		"max":                   extreme(agg.Max),
		"min_by arg_min":        atExtreme(agg.MinBy),
		"max_by arg_max":        atExtreme(agg.MaxBy),
		"any_value":             plain(agg.First, agg.Params{}),
		"first":                 end(agg.First),
		"last":                  end(agg.Last),
		"mode":                  plain(agg.Mode, agg.Params{}),
		"bool_and every":        logical(agg.All),
		"bool_or any some":      logical(agg.Any),
		"stddev stddev_samp":    floating(agg.Std, agg.Params{}),
		"stddev_pop":            floating(agg.Std, agg.DDOF(0)),
		"variance var_samp":     floating(agg.Var, agg.Params{}),
		"var_pop":               floating(agg.Var, agg.DDOF(0)),
		"corr":                  paired(agg.Corr, agg.Params{}),
		"covar_samp":            paired(agg.Cov, agg.Params{}),
		"covar_pop":             paired(agg.Cov, agg.DDOF(0)),
		"median":                numeric(agg.Median, agg.Params{}),

		"percentile quantile_cont": {least: 2, most: 2, build: percentile},
		"percentile_cont":          {least: 1, most: 1, build: percentile, percentile: true},
		"string_agg listagg":       {least: 1, most: 2, build: joinTexts},
		"array_agg list":           {least: 1, most: 1, build: collect},
		"grouping grouping_id":     {},
	})
}

func isAggregate(e *syntax.Expr) bool {
	if e.Kind != syntax.Call || isWindow(e) {
		return false
	}
	_, ok := aggregates[e.Text]
	return ok
}

// aggregate adds a call to an aggregation of s's rows.
func (s *scope) aggregate(e *syntax.Expr, g *aggregation) *fn.Term {
	s.clause = "another aggregate"
	return s.reduce(e, func(f *agg.Func, params agg.Params, distinct bool, args []*fn.Term) *fn.Term {
		own, outer := false, false
		fn.Columns(args, func(name string) {
			own, outer = own || s.node.Schema().Index(name) >= 0, outer || s.node.Schema().Index(name) < 0
		})
		if outer && !own {
			s.refuse(e.Span, "in a subquery, an aggregate of only the outer query's columns")
		}
		return g.include(s.lowerer, e.Span, entry{group.Aggregate{Func: f, Params: params}, args, distinct})
	})
}

func (s *scope) reduce(e *syntax.Expr, compute func(*agg.Func, agg.Params, bool, []*fn.Term) *fn.Term) *fn.Term {
	a, r := aggregates[e.Text], &reduction{site: site{scope: s, Expr: e, name: e.Text}, compute: compute}
	if a.build == nil {
		s.fail(e.Span, "%s takes no OVER", e.Text)
	}
	if s.checkArity(e, e.Text, a.least, a.most); e.Clauses != nil {
		r.Clauses = *e.Clauses
	}
	if e.Text != "count" || len(e.Args) > 0 && (e.Args[0].Kind != syntax.Star || e.Args[0].Path != nil) {
		r.args = s.exprs(e.Args)
	}
	if r.Filter != nil {
		r.keep = s.condition(r.Filter, true)
	}
	return a.build(r)
}

// of returns an aggregate that skips the rows where its last argument is null, over the rows that the call's clauses leave.
func (r *reduction) of(f *agg.Func, params agg.Params, args ...*fn.Term) *fn.Term {
	if args = slices.Clone(args); r.keep != nil {
		args[len(args)-1] = when(r.keep, args[len(args)-1])
	}
	return r.compute(f, params, r.Distinct && f != agg.Min && f != agg.Max && f != agg.NUnique, args)
}

func count(r *reduction) *fn.Term {
	switch {
	case r.Distinct && len(r.args) == 0:
		r.fail(r.Span, "count(DISTINCT) needs a value")
	case len(r.args) > 1 && (!r.Distinct || r.Over != nil):
		r.fail(r.Span, "count takes several values only with DISTINCT and without OVER")
	case len(r.args) > 1: // the rows that have no null
		r.keep = call(fn.And, cmp.Or(r.keep, boolean(true)), call(fn.Not, anyNull(r.args)))
		row, err := nested.StructOf(distinctNames(make([]output, len(r.args))), r.args)
		r.check(r.Span, err)
		return r.of(agg.NUnique, agg.Params{}, row)
	case r.Distinct:
		return r.of(agg.NUnique, agg.Params{}, r.args[0])
	case len(r.args) > 0 && !isConstant(r.args[0]):
		return r.of(agg.Count, agg.Params{}, r.args[0])
	case r.keep != nil:
		return r.of(agg.Count, agg.Params{}, boolean(true))
	}
	return r.compute(agg.Size, agg.Params{}, false, nil)
}

func unary(f *agg.Func, params agg.Params, convert func(r *reduction) *fn.Term) aggregate {
	return aggregate{least: 1, most: 1, build: func(r *reduction) *fn.Term { return r.of(f, params, convert(r)) }}
}

func plain(f *agg.Func, params agg.Params) aggregate {
	return unary(f, params, func(r *reduction) *fn.Term { return r.args[0] })
}

func extreme(f *agg.Func) aggregate {
	return unary(f, agg.Params{}, func(r *reduction) *fn.Term { return ordered(r.args[0]) })
}

func atExtreme(f *agg.Func) aggregate {
	return aggregate{least: 2, most: 2, build: func(r *reduction) *fn.Term { return r.of(f, agg.Params{}, r.args[0], ordered(r.args[1])) }}
}

func numeric(f *agg.Func, params agg.Params) aggregate {
	return unary(f, params, func(r *reduction) *fn.Term {
		switch x := r.args[0]; {
		case x.Type == dtype.Float32:
			return r.float(0)
		case isDuration(x.Type), isPoint(x.Type) && f != agg.Sum, x.Type == dtype.Bool && f != agg.Median:
			return x
		}
		return r.number(0)
	})
}

func floating(f *agg.Func, params agg.Params) aggregate {
	return unary(f, params, func(r *reduction) *fn.Term { return r.float(0) })
}

func logical(f *agg.Func) aggregate {
	return unary(f, needsOne, func(r *reduction) *fn.Term { return r.asBoolean(r.Span, r.args[0]) })
}

func paired(f *agg.Func, params agg.Params) aggregate {
	return aggregate{least: 2, most: 2, build: func(r *reduction) *fn.Term { return r.of(f, params, r.float(0), r.float(1)) }}
}

// end is first or last, which take a null too unless told to ignore it.
func end(f *agg.Func) aggregate {
	return aggregate{least: 1, most: 1, build: func(r *reduction) *fn.Term {
		if !r.IgnoreNulls && (r.keep != nil || r.Distinct) {
			r.refuse(r.Span, r.name+" with FILTER or DISTINCT, but without IGNORE NULLS,")
		}
		return r.of(f, agg.Params{KeepMissing: !r.IgnoreNulls}, r.args[0])
	}}
}

func percentile(r *reduction) *fn.Term {
	share := r.constantNumber(r.Span, "the fraction", r.args[len(r.args)-1])
	if share < 0 || share > 1 {
		r.fail(r.Span, "the fraction must be from 0 to 1")
	}
	if len(r.args) == 1 {
		if !r.Within || len(r.Order) != 1 {
			r.fail(r.Span, "%s needs WITHIN GROUP (ORDER BY value)", r.name)
		}
		if r.args[0] = r.expr(r.Order[0].Expr); r.Order[0].Descending {
			share = 1 - share
		}
	}
	return numeric(agg.Quantile, agg.Params{Number: share, Text: agg.Linear}).build(r)
}

func joinTexts(r *reduction) *fn.Term {
	params := agg.Params{Text: ",", MinCount: 1}
	if len(r.args) > 1 {
		params.Text = r.constantText(r.Span, "the separator", r.args[1])
	}
	return r.of(agg.Join, params, r.spelled(0))
}

// collect keeps nulls, as the standard says, so it cannot leave rows out by making them null.
func collect(r *reduction) *fn.Term {
	f := agg.List
	if r.Distinct {
		f = agg.Unique
	}
	if r.keep != nil || r.IgnoreNulls {
		r.refuse(r.Span, r.name+" with FILTER or IGNORE NULLS")
	}
	some := call(fn.Gt, r.compute(agg.Size, agg.Params{}, false, nil), integer(0))
	return when(some, r.compute(f, agg.Params{}, false, r.args))
}
