package plan

import (
	"cmp"
	"slices"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/vec"
)

// Restrict is for an engine that has run one side of a join. It returns the other side, n, without some of the rows
// whose keys that table lacks: those that are cheap to find and spare work below the join, or all of them if told to.
func (e *Estimator) Restrict(n Node, keys []JoinKey, held *Table, all bool) Node {
	const deepest = 24
	if held.picked { // this join is a restriction itself, and stands where it should
		return n
	}
	r := restriction{e, &Table{held.leaf, held.Data, true}}
	if len(keys) > 1 && len(keys) <= deepest {
		// One key is much quicker to look up than several, and may drop most rows by itself.
		best := []JoinKey{slices.MinFunc(keys, func(x, y JoinKey) int { return cmp.Compare(r.share(n, []JoinKey{x}), r.share(n, []JoinKey{y})) })}
		if r.share(n, best) < 0.25 {
			keys, all = best, true
		}
	}
	return r.into(n, keys, all, deepest)
}

type restriction struct {
	*Estimator
	rows *Table
}

// share guesses what part of n's rows the keys keep.
func (r restriction) share(n Node, keys []JoinKey) float64 {
	return float64(r.rows.Data.Len) / r.domain(n, r.rows, keys)
}

// into restricts n by keys. If work above is at stake, it does so here unless it can further down.
func (r restriction) into(n Node, keys []JoinKey, atStake bool, depth int) Node {
	if len(keys) == 0 || depth == 0 {
		return n
	}
	below, done := r.below(n, keys, atStake, depth-1)
	if done || !atStake || r.share(n, keys) > 0.6 {
		return below
	}
	return NewJoin(below, r.rows, JoinSpec{Kind: Semi, Keys: keys})
}

// below restricts n's inputs, and reports whether that has left nothing to do above them.
func (r restriction) below(n Node, keys []JoinKey, atStake bool, depth int) (_ Node, done bool) {
	switch n := n.(type) {
	case *Scan:
		return r.skip(n, keys), false
	case *Filter:
		if slices.ContainsFunc(n.Conditions, fn.CanFail) {
			return n, false // it may be there to find mistakes
		}
		input, done := r.below(n.Input(), keys, atStake, depth)
		return onto(n, input), done
	case *Project:
		passed := renamed(keys, func(name string) string { return n.Terms[n.schema.Index(name)].Name })
		if len(passed) > 0 {
			input, done := r.below(n.Input(), passed, atStake && len(passed) == len(keys), depth)
			return onto(n, input), done && len(passed) == len(keys)
		}
	case *Aggregate:
		passed := among(keys, dtype.NewSchema(n.Keys...))
		return onto(n, r.into(n.Input(), passed, true, depth)), len(passed) == len(keys)
	case *Join:
		return r.join(n, keys, atStake, depth)
	}
	return n, false
}

// join restricts the input that a join indexes, and the one that streams if these keys drop more of it than the join does.
func (r restriction) join(j *Join, keys []JoinKey, atStake bool, depth int) (_ Node, done bool) {
	if left, right := j.checks(); left || right || j.Kind == Full {
		return j, false
	}
	left, right := j.inputs[0], j.inputs[1]
	onLeft, onRight := among(keys, left.Schema()), []JoinKey(nil)
	if j.Kind == Inner {
		onLeft, onRight = across(keys, left.Schema(), j.Keys), across(keys, right.Schema(), j.Swapped())
	}
	small, large, onSmall, onLarge := &right, &left, onRight, onLeft
	if r.Rows(left) < r.Rows(right) {
		small, large, onSmall, onLarge = &left, &right, onLeft, onRight
	}
	if done = len(onSmall) == len(keys); !done && len(onLarge) > 0 {
		atStake = atStake || 2*r.share(*large, onLarge) < r.Rows(j)/r.Rows(*large)
		*large, done = r.into(*large, onLarge, atStake, depth), atStake && len(onLarge) == len(keys)
	}
	*small = r.into(*small, onSmall, true, depth)
	return j.WithInputs(left, right), done
}

// renamed gives the keys other left columns, and drops those that get none.
func renamed(keys []JoinKey, rename func(string) string) (kept []JoinKey) {
	for _, key := range keys {
		if key.Left = rename(key.Left); key.Left != "" {
			kept = append(kept, key)
		}
	}
	return kept
}

func among(keys []JoinKey, s *dtype.Schema) []JoinKey { return across(keys, s, nil) }

// across returns the keys that s has, as they are or as the left of an equal pair.
func across(keys []JoinKey, s *dtype.Schema, equal []JoinKey) []JoinKey {
	return renamed(keys, func(name string) string {
		if s.Index(name) >= 0 {
			return name
		}
		if at := slices.IndexFunc(equal, func(key JoinKey) bool { return key.Right == name }); at >= 0 {
			return equal[at].Left
		}
		return ""
	})
}

// skip leaves out the parts of a scan whose range of an integer or time key holds none of the table's values.
func (r restriction) skip(s *Scan, keys []JoinKey) *Scan {
	for _, key := range keys {
		at, c := s.schema.Index(key.Left), &r.rows.Data.Columns[r.rows.schema.Index(key.Right)]
		if len(s.Parts) < 2 || at == len(s.Columns) || key.MissingMatches && c.Missing() > 0 {
			continue
		}
		bounds := vec.Measure(c)
		if !bounds.Known {
			continue
		}
		var few []int64
		if c.Len <= 1<<12 {
			few = slices.Sorted(slices.Values(vec.Int64s(nil, c)))
		}
		s = s.withParts(slices.DeleteFunc(slices.Clone(s.Parts), func(part int) bool {
			ends := s.Source.Summary(part, s.Columns[at]).Range
			if ends.Len == 0 {
				return false
			}
			held := vec.Measure(&ends)
			first, _ := slices.BinarySearch(few, held.Min)
			return held.Known && (held.Max < bounds.Min || held.Min > bounds.Max || first < len(few) && few[first] > held.Max)
		}))
	}
	return s
}
