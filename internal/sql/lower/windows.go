package lower

import (
	"maps"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/naming"
	"github.com/quolldf/quoll/internal/sql/syntax"
	"github.com/quolldf/quoll/internal/window"
)

func isWindow(e *syntax.Expr) bool { return e.Clauses != nil && e.Over != nil }

var rankings = map[string]window.Func{
	"row_number": {Kind: window.RowNumber, N: 1}, "rank": {Kind: window.Rank}, "dense_rank": {Kind: window.DenseRank},
	"percent_rank": {Kind: window.PercentRank}, "cume_dist": {Kind: window.CumeDist},
}

// onlyWindows lists the functions that need OVER.
var onlyWindows = append(slices.Collect(maps.Keys(rankings)), "ntile", "lag", "lead", "first_value", "last_value", "nth_value")

// windowing is the calls that see the same rows in the same order.
type windowing struct {
	partition, keys []*fn.Term
	order           []syntax.SortKey
	calls           []window.Call
	args            [][]*fn.Term
}

// windows adds a step for each kind of window among some calls, and makes their terms known.
func (s *scope) windows(calls []*syntax.Expr, named []syntax.NamedWindow) {
	var all []*windowing
	s.clause = "another window function"
	if aliases := s.aliases; calls != nil {
		s.aliases = lacking(aliases, isWindow)
		defer func() { s.aliases = aliases }()
	}
	for _, e := range calls {
		over := s.resolveWindow(e.Over, named)
		w := &windowing{partition: s.exprs(over.Partition), keys: s.exprs(syntax.KeysOf(over.Order)), order: over.Order}
		if at := slices.IndexFunc(all, func(other *windowing) bool {
			return s.idsOf(w.partition) == s.idsOf(other.partition) && s.idsOf(w.keys) == s.idsOf(other.keys) && slices.EqualFunc(w.order, other.order, sameDirection)
		}); at >= 0 {
			w = all[at]
		} else {
			all = append(all, w)
		}
		s.known[e] = s.windowCall(e, s.frame(over, w.keys), func(f window.Func, args ...*fn.Term) *fn.Term {
			result, err := f.Bind(args)
			s.check(e.Span, err)
			field := s.newField("#"+e.Text, result)
			w.calls, w.args = append(w.calls, window.Call{Func: f, Result: field}), append(w.args, args)
			return fn.Column(field)
		})
	}
	for _, w := range all {
		node, fields := s.store(s.node, slices.Concat(w.partition, slices.Concat(w.args...), w.keys))
		names := namesOf(fields)
		spec := plan.WindowSpec{Partition: namesOf(without(fields[:len(w.partition)], nil)), Calls: w.calls}
		for i, at := 0, len(w.partition); i < len(w.calls); i++ {
			w.calls[i].Args, at = names[at:at+len(w.args[i]):at+len(w.args[i])], at+len(w.args[i])
		}
		node, spec.Order = s.sortKeys(node, fn.ColumnsOf(fields[len(fields)-len(w.keys):]), w.order)
		s.node = plan.NewWindow(node, spec)
	}
}

// resolveWindow adds what a window takes from an earlier entry of WINDOW.
func (s *scope) resolveWindow(w *syntax.Window, named []syntax.NamedWindow) syntax.Window {
	if !w.Base.Given() {
		return *w
	}
	at := slices.IndexFunc(named, func(n syntax.NamedWindow) bool { return alike(n.Text, w.Base.Text) })
	if at < 0 {
		s.fail(w.Base.Span, "WINDOW does not define this name")
	}
	base := s.resolveWindow(named[at].Window, named[:at])
	if w.Order != nil && base.Order != nil || (w.Order != nil || w.Frame != nil) && base.Frame != nil {
		s.fail(w.Base.Span, "this window has its order or frame already")
	}
	if w.Order != nil {
		base.Order = w.Order
	}
	if w.Frame != nil {
		base.Frame = w.Frame
	}
	return base
}

func (s *scope) frame(w syntax.Window, keys []*fn.Term) window.Frame {
	switch {
	case w.Frame != nil && w.Frame.Range && keys == nil && w.Frame.Start.Offset == nil && w.Frame.End.Offset == nil:
	case w.Frame != nil:
		return window.Frame{Start: s.bound(w.Frame, w.Frame.Start, keys), End: s.bound(w.Frame, w.Frame.End, keys)}
	case keys != nil:
		return window.Frame{End: window.Bound{Unit: window.ByPeers}}
	}
	return window.Frame{} // all rows are peers
}

func (s *scope) bound(f *syntax.Frame, b syntax.Bound, keys []*fn.Term) window.Bound {
	switch side := int64(b.Side); {
	case b.Offset == nil && side != 0:
		return window.Bound{}
	case b.Offset == nil && f.Range:
		return window.Bound{Unit: window.ByPeers}
	case b.Offset == nil:
		return window.Rows(0)
	case !f.Range:
		return window.Rows(side * s.count(b.Offset.Span, "the number of rows", s.constant(b.Offset, "a frame"), 0))
	case len(keys) != 1:
		s.fail(f.Span, "RANGE with an offset needs just one key in ORDER BY")
	}
	at, key, offset := b.Offset.Span, keys[0].Type, s.constant(b.Offset, "a frame")
	if key.IsFloat() {
		if distance := s.constantNumber(at, "the offset", offset); distance >= 0 {
			return window.Bound{Unit: window.ByDistance, Float: float64(b.Side) * distance}
		}
	}
	return window.Bound{Unit: window.ByDistance, Offset: int64(b.Side) * s.distance(at, key, offset)}
}

// distance returns a frame's offset in what its key stores.
func (s *scope) distance(at syntax.Span, key dtype.Type, offset *fn.Term) int64 {
	// The offset is so many steps of the key: amount × per / size.
	amount, per, size := offset, int64(1), int64(1)
	switch {
	case key.IsNumeric() && offset.Type.IsNumeric() && key.Scale() <= 18:
		for range key.Scale() {
			per *= 10
		}
	case key == dtype.Date && offset.Type.IsInteger():
	case key.IsTemporal() && isDuration(offset.Type):
		amount, per, size = fn.Converted(offset.Strong(), dtype.Int64), key.Unit().PerSecond(), offset.Type.Unit().PerSecond()
		if key == dtype.Date {
			size *= column.SecondsPerDay
		}
	default:
		s.fail(at, "%w: a key of type %s takes no offset of type %s", dtype.ErrType, key, offset.Type)
	}
	scaled := call(fn.Mul, fn.Converted(amount.Strong(), dtype.Decimal(28, 9)), integer(per))
	steps := fn.Converted(call(fn.FloorDiv, scaled, integer(size)), dtype.Int64)
	if rest := call(fn.Ne, call(fn.Mod, scaled, integer(size)), integer(0)); isConstant(rest) && rest.Value.Bits().Get(0) {
		s.refuse(at, "an offset that is finer than its key of type "+key.String())
	}
	return s.count(at, "the offset", steps, 0)
}

func (s *scope) windowCall(e *syntax.Expr, frame window.Frame, add func(window.Func, ...*fn.Term) *fn.Term) *fn.Term {
	if e.Order != nil && !aggregates[e.Text].percentile {
		s.refuse(e.Span, "ORDER BY among the arguments of a window function")
	}
	if _, ok := aggregates[e.Text]; ok && e.Text != "first" && e.Text != "last" {
		return s.reduce(e, func(f *agg.Func, params agg.Params, distinct bool, args []*fn.Term) *fn.Term {
			if distinct {
				s.refuse(e.Span, "DISTINCT in a window function other than count")
			}
			frame := frame
			frame.MinPeriods, params.MinCount = params.MinCount, 0
			return add(window.Framed(f, params, frame), strong(args)...)
		})
	}
	if !slices.Contains(onlyWindows, e.Text) && e.Text != "first" && e.Text != "last" {
		s.fail(e.Span, "%s is no window function or aggregate%s", e.Text, naming.Suggest(e.Text, slices.AppendSeq(slices.Clone(onlyWindows), maps.Keys(aggregates))))
	} else if e.Distinct || e.Filter != nil {
		s.fail(e.Span, "%s takes no DISTINCT or FILTER", e.Text)
	}
	args, pick := s.exprs(e.Args), window.Func{Kind: window.Pick, N: 1, Frame: frame, SkipMissing: e.IgnoreNulls}
	switch e.Text {
	case "ntile":
		s.checkArity(e, e.Text, 1, 1)
		return add(window.Func{Kind: window.NTile, N: s.count(e.Span, "the number of tiles", args[0], 1)})
	case "lag", "lead":
		return s.shifted(e, args, add)
	case "first", "first_value":
		s.checkArity(e, e.Text, 1, 1)
	case "last", "last_value":
		s.checkArity(e, e.Text, 1, 1)
		pick.N = -1
	case "nth_value":
		s.checkArity(e, e.Text, 2, 2)
		pick.N = s.count(e.Span, "the position", args[1], 1)
	default:
		s.checkArity(e, e.Text, 0, 0)
		return add(rankings[e.Text])
	}
	return add(pick, args[0].Strong())
}

func (s *scope) shifted(e *syntax.Expr, args []*fn.Term, add func(window.Func, ...*fn.Term) *fn.Term) *fn.Term {
	s.checkArity(e, e.Text, 1, 3)
	back := int64(1)
	if len(args) > 1 {
		back, args = min(max(s.wholeNumber(e.Span, "the offset", args[1]), -1<<60), 1<<60), slices.Delete(args, 1, 2)
	}
	if e.Text == "lead" {
		back = -back
	}
	f := window.Shift(back)
	if e.IgnoreNulls && back > 0 {
		f = window.Func{Kind: window.Pick, SkipMissing: true, N: -back, Frame: window.Frame{End: window.Rows(-1)}}
	} else if e.IgnoreNulls && back < 0 {
		f = window.Func{Kind: window.Pick, SkipMissing: true, N: -back, Frame: window.Frame{Start: window.Rows(1)}}
	}
	return add(f, s.unified(e.Span, e.Text, args)...)
}
