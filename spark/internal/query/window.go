package query

import (
	"errors"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/naming"
	"github.com/quolldf/quoll/internal/window"
	"github.com/quolldf/quoll/spark/internal/dialect"
)

func (c *compiler) window(n *plan.Window, ordered bool) relation {
	ordered = ordered || slices.ContainsFunc(n.Calls, func(call window.Call) bool { return call.Ordered(n.Input().Schema()) })
	r := c.relation(n.Input(), ordered)
	for _, spec := range n.ByOrder() {
		s := c.scope(r, spec.Partition, func(r relation) []key { return c.keys(r, spec.Order) })
		values := make([]string, len(spec.Calls))
		for i, call := range spec.Calls {
			values[i] = dialect.Typed(s.call(call, spec.Order), call.Result.Type)
		}
		r = s.done()
		for i, call := range spec.Calls {
			r = r.with(call.Result, values[i])
			r.risky = r.risky || call.Func.Kind < window.RowNumber
		}
	}
	return r
}

func (s *scope) call(call window.Call, order []plan.SortKey) string {
	f, args := call.Func, []output(nil)
	for _, name := range call.Args {
		args = append(args, s.output(name))
	}
	var along output
	if f.Frame.AlongLast {
		args, along = args[:len(args)-1], args[len(args)-1]
	} else if len(order) > 0 {
		along = s.output(order[0].Column)
	}
	for i := 0; f.FiniteOnly && i < len(args); i++ {
		if args[i].Type == dtype.Float64 {
			args[i].sql = dialect.Finite(args[i].sql)
		}
	}
	var out string
	if f.Params.MinCount = max(f.Params.MinCount, f.Frame.MinPeriods); f.Go() != nil || f.Kind == window.Applied {
		return s.RefuseGo()
	} else if f.Kind >= window.RowNumber {
		out = s.rank(f)
	} else {
		out = s.framed(f, args, along, call.Result.Type)
	}
	if f.KeepMissing && f.Kind != window.Interpolated {
		return sql("IF($1 IS NULL, NULL, $2)", args[0].sql, out)
	}
	return out
}

var soFar, fromHere = span{end: "0"}, span{start: "0"}

func (s *scope) framed(f window.Func, args []output, along output, result dtype.Type) string {
	switch f.Kind {
	case window.Decaying:
		return s.Decayed(s.frame(soFar), args[0].sql, dialect.Decay{
			Alpha: f.Decay.Alpha, Adjust: f.Decay.Adjust, IgnoreMissing: f.Decay.IgnoreMissing, Aggregate: f.Aggregate, MinCount: f.Params.MinCount,
		})
	case window.Interpolated:
		unlabelled := errors.New("the labels to interpolate over have missing values; fill or drop those first")
		filled := s.Interpolated(s.frame(soFar), s.frame(fromHere), args[0].sql, dialect.Number(args[1].sql, args[1].Type), f.KeepMissing)
		return sql("IF($1 IS NULL, $2, $3)", args[1].sql, s.Raise(unlabelled), filled)
	}
	rows := s.frame(s.span(f.Frame, along))
	if f.Kind == window.Aggregated {
		names := dialect.Join(args, ", ", func(_ int, arg output) string { return naming.Shown(arg.Name) })
		call := dialect.Reduction{Name: f.Aggregate, Label: f.Name() + "(" + names + ")", Params: f.Params, Result: result, Moving: !f.IsWhole()}
		if rows.whole() {
			call.Large = s.allRows()
		}
		for _, arg := range args {
			call.Args, call.Types = append(call.Args, arg.sql), append(call.Types, arg.Type)
		}
		return s.Reduce(rows, call)
	}
	var out string
	x := args[0].sql
	switch {
	case f.Kind == window.Weighted:
		out = s.Weighted(counted{rows}, x, sql("($1 + $2)", s.place(), f.Frame.Start.Offset), f.Weights, f.Aggregate == "Mean")
	case rows.unit == byRows && rows.start == rows.end && rows.start != "" && f.N == 1 && !f.SkipMissing && !rows.empty:
		out = rows.Of("lead", dialect.Tuple(x), rows.start)
	default:
		out = s.Nth(rows, x, f.N, f.SkipMissing)
	}
	if f.Params.MinCount > 0 {
		out = sql("IF($1 < $2, NULL, $3)", rows.Of("count", x), f.Params.MinCount, out)
	}
	switch {
	case f.Kind == window.Weighted:
		return out
	case len(args) > 1:
		return sql("IF($1 IS NULL, $2, $3)", out, args[1].sql, dialect.Field(out, 0))
	case f.Subtracts:
		return s.difference(args[0], dialect.Field(out, 0), result)
	}
	return dialect.Field(out, 0)
}

// counted is a frame whose positions have no gaps.
type counted struct{ *frame }

func (c counted) Position() string { return c.place() }

func (s *scope) difference(own output, other string, result dtype.Type) string {
	earlier := dtype.Field{Name: "shifted " + own.Name, Type: own.Type}
	t := &fn.Term{Type: result, Func: fn.Sub, Args: fn.ColumnsOf([]dtype.Field{own.Field, earlier})}
	values := map[string]string{own.Name: own.sql, earlier.Name: other}
	return s.Terms(dialect.Rows{Column: func(name string) string { return values[name] }}, []*fn.Term{t}, 1)[0]
}

func (s *scope) rank(f window.Func) string {
	if f.Kind == window.Contends || f.Kind == window.Leads {
		return "true"
	}
	peers := span{start: "0", end: "0", unit: byPeers}
	if len(s.by) == 0 {
		peers = span{}
	}
	before := func() string { return s.frame(peers).Of("min", s.place()) }
	through := func() string { return sql("($1 + 1)", s.frame(peers).Of("max", s.place())) }
	if len(s.partition) > 0 { // Spark's own needs only one sort
		before = func() string { return s.native("rank() OVER ($1) - 1L") }
		through = func() string { return s.native("count(1) OVER ($1)") }
	}
	switch f.Kind {
	case window.RowNumber:
		return sql("($1 + $2)", s.place(), f.N)
	case window.RowsLeft:
		return sql("($1 - 1 - $2 + $3)", s.size(), s.place(), f.N)
	case window.Rank:
		return sql("($1 + 1)", before())
	case window.MaxRank:
		return through()
	case window.AverageRank:
		return sql("(($1 + 1 + $2) / 2)", before(), through())
	case window.PercentRank:
		return sql("($1 / greatest($2 - 1, 1))", before(), s.size())
	case window.CumeDist:
		return sql("($1 / $2)", through(), s.size())
	case window.NTile:
		return sql("(1 + IF($1 < ($2 % $3) * (($2 div $3) + 1), $1 div (($2 div $3) + 1), ($1 - $2 % $3) div nullif($2 div $3, 0)))", s.place(), s.size(), f.N)
	case window.DenseRank:
		if !s.blocked() {
			return s.native("dense_rank() OVER ($1)")
		}
		leads := sql("IF($1 = $2, 1L, 0L)", before(), s.place())
		s.done()
		return s.frame(soFar).Of("sum", leads)
	}
	return s.Refuse("%s", f.Name())
}

// native adds one of Spark's functions of the window's own order.
func (s *scope) native(template string) string {
	s.arranged = false
	return s.add("rank", sql(template, s.clauses(nil, s.by)))
}
