package frame

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn/rows"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/window"
	"github.com/quolldf/quoll/opt"
)

// mostRepeats is the greatest opt.Frac of a sample with replacement.
const mostRepeats = 1000

// Sample returns opt.N rows drawn at random, or the share opt.Frac of them, or else one. Each row is drawn at most
// once, unless given opt.WithReplacement(true). One opt.Seed draws the same rows on every backend, though not those of pandas.
func (df *DataFrame) Sample(options ...opt.ForSample) *DataFrame {
	const call = "frame: Sample"
	n, counted := option.Find[opt.N](options)
	frac, shared := option.Find[opt.Frac](options)
	if !counted {
		n = 1
	}
	again := bool(option.Get[opt.WithReplacement](options))
	seed := ast.Literal(int64(option.Or(options, opt.Seed(rand.Int64()))))
	return renumbered(options, df.step(call, func(h *handle.Frame) error {
		switch {
		case counted && shared:
			return errors.New("give opt.N or opt.Frac, not both")
		case n < 0 || n > column.MaxRows || !(frac >= 0 && frac <= mostRepeats):
			return fmt.Errorf("opt.N must be from 0 to %d, and opt.Frac from 0 to %d", column.MaxRows, mostRepeats)
		case !again && frac > 1:
			return errors.New("a share above 1 needs opt.WithReplacement(true)")
		}
		draws := h.Near(handle.OfData(&column.Table{Schema: dtype.NewSchema(), Len: int(n)}))
		if shared {
			draws, _ = handle.Below(slices.Repeat([]*handle.Frame{h}, max(1, int(math.Ceil(float64(frac))))), nil, true) // no columns to differ
			if err := draws.Filter(ast.Expr(expr.Position().Lt(draws.RowCount(h).Mul(float64(frac)).Round(0)))); err != nil {
				return err
			}
		}
		count := draws.RowCount(h)
		drawn := ast.Call(rows.Shuffled, ast.Position(), ast.Expr(count), seed)
		if again {
			drawn = ast.Expr(expr.Expr(ast.Call(rows.Random, ast.Position(), seed)).Mul(count).AsType(dtype.Int64))
		}
		if err := draws.Become("position", drawn); err != nil {
			return err
		}
		return h.PickAt(draws, ast.Column("position"), call+": there are too few rows to draw from without opt.WithReplacement(true), only")
	}))
}

// NLargest returns the n rows that are greatest in these columns, greatest first. Of rows that tie, the earlier come first.
func (df *DataFrame) NLargest(n int, names ...string) *DataFrame {
	return df.extremes("frame: NLargest", n, names, false, opt.KeepFirst)
}

// NSmallest is [DataFrame.NLargest] for the least.
func (df *DataFrame) NSmallest(n int, names ...string) *DataFrame {
	return df.extremes("frame: NSmallest", n, names, true, opt.KeepFirst)
}

// NLargest returns the n greatest values, greatest first. opt.KeepLast prefers the later of two that tie, and opt.KeepAll keeps both.
func (s *Series) NLargest(n int, options ...opt.ForNLargest) *Series {
	return (*Series)(s.ToFrame().extremes("frame: NLargest", n, []string{s.Name()}, false, option.Get[opt.Keep](options)))
}

// NSmallest is [Series.NLargest] for the least.
func (s *Series) NSmallest(n int, options ...opt.ForNLargest) *Series {
	return (*Series)(s.ToFrame().extremes("frame: NSmallest", n, []string{s.Name()}, true, option.Get[opt.Keep](options)))
}

func (df *DataFrame) extremes(call string, n int, names []string, rising bool, keep opt.Keep) *DataFrame {
	return df.step(call, func(h *handle.Frame) error {
		keys := ast.Columns(names)
		for i := range keys {
			keys[i] = directed(keys[i], rising)
		}
		switch keep {
		case opt.KeepNone:
			return errors.New("keep must be opt.KeepFirst, KeepLast or KeepAll")
		case opt.KeepAll:
			rank := expr.Expr(ast.Window(window.Func{Kind: window.Rank}).Over(ast.Over{Order: keys}))
			return cmp.Or(h.Filter(ast.Expr(rank.Le(n))), h.Sort(keys))
		case opt.KeepLast:
			keys = append(keys, ast.Position().Descending())
		}
		return cmp.Or(h.Sort(keys), h.Slice(0, max(n, 0)))
	})
}
