package plan

import (
	"bytes"
	"slices"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
)

// operands returns what a run of Ands or of Ors joins, once each and in order.
func operands(op *fn.Func, terms ...*fn.Term) (all []*fn.Term) {
	seen := map[*fn.Term]bool{}
	var walk func(terms []*fn.Term)
	walk = func(terms []*fn.Term) {
		for _, t := range terms {
			if seen[t] {
				continue
			}
			if seen[t] = true; t.Func == op {
				walk(t.Args)
			} else {
				all = append(all, t)
			}
		}
	}
	walk(terms)
	return all
}

// joined is the opposite of operands, for at least one term.
func joined(op *fn.Func, terms []*fn.Term) *fn.Term {
	all := terms[0]
	for _, t := range terms[1:] {
		all = &fn.Term{Type: dtype.Bool, Func: op, Args: []*fn.Term{all, t}}
	}
	return all
}

// conjuncts returns conditions in the smallest parts that must all be true. What all branches of an Or demand is such a part.
func conjuncts(conditions []*fn.Term) (parts []*fn.Term) {
	for _, t := range operands(fn.And, conditions...) {
		if t.Func == fn.Or {
			parts = append(parts, factored(t)...)
		} else if !isTrue(t) {
			parts = append(parts, t)
		}
	}
	return parts
}

func branchesOf(or *fn.Term) (all [][]*fn.Term) {
	for _, branch := range operands(fn.Or, or) {
		all = append(all, operands(fn.And, branch))
	}
	return all
}

func factored(or *fn.Term) (common []*fn.Term) {
	all := branchesOf(or)
	for _, t := range all[0] {
		if !slices.ContainsFunc(all[1:], func(branch []*fn.Term) bool { return !hasTerm(branch, t) }) && !fn.CanFail(t) {
			common = append(common, t)
		}
	}
	if common == nil {
		return []*fn.Term{or}
	}
	var rest []*fn.Term
	for _, branch := range all {
		if branch = slices.DeleteFunc(branch, func(t *fn.Term) bool { return hasTerm(common, t) }); len(branch) == 0 {
			return common
		}
		rest = append(rest, joined(fn.And, branch))
	}
	return append(common, joined(fn.Or, rest))
}

// implied returns a condition on the columns of s alone that is true wherever an Or is, or nil.
func implied(or *fn.Term, s *dtype.Schema) *fn.Term {
	var weaker []*fn.Term
	for _, branch := range branchesOf(or) {
		if branch = slices.DeleteFunc(branch, func(t *fn.Term) bool { return !readsOnly(t, s) || fn.CanFail(t) }); len(branch) == 0 {
			return nil
		}
		weaker = append(weaker, joined(fn.And, branch))
	}
	return joined(fn.Or, weaker)
}

func hasTerm(terms []*fn.Term, t *fn.Term) bool {
	return slices.ContainsFunc(terms, func(other *fn.Term) bool { return sameTerm(t, other) })
}

// sameTerm reports whether x and y are spelled alike. It gives up on large terms, whose walk could take exponential time.
func sameTerm(x, y *fn.Term) bool {
	patience := 200
	var same func(x, y *fn.Term) bool
	same = func(x, y *fn.Term) bool {
		switch patience--; {
		case x == y:
			return true
		case patience < 0 || x.Type != y.Type || x.Func != y.Func || x.Name != y.Name || (x.Value == nil) != (y.Value == nil):
			return false
		case x.Value == nil:
			return slices.EqualFunc(x.Args, y.Args, same)
		case x.Type.IsNested() || !x.Value.Has(0) || !y.Value.Has(0):
			return false
		case x.Type.IsText():
			return bytes.Equal(x.Value.Bytes(0), y.Value.Bytes(0))
		}
		return bytes.Equal(x.Value.Data, y.Value.Data)
	}
	return same(x, y)
}

// readsOnly reports whether s has every column that t reads.
func readsOnly(t *fn.Term, s *dtype.Schema) bool {
	only := true
	fn.Columns([]*fn.Term{t}, func(name string) { only = only && s.Index(name) >= 0 })
	return only
}

// needsRow reports whether a condition cannot be true while all columns of s are missing.
func needsRow(t *fn.Term, s *dtype.Schema) bool {
	var missing func(t *fn.Term, depth int) bool
	missing = func(t *fn.Term, depth int) bool {
		if depth > 0 && (fn.KeepsOrder(t) || t.Func == fn.Add || t.Func == fn.Sub || t.Func == fn.Mul || t.Func == fn.Div) {
			return slices.ContainsFunc(t.Args, func(arg *fn.Term) bool { return missing(arg, depth-1) })
		}
		return t.IsColumn() && s.Index(t.Name) >= 0
	}
	switch t.Func {
	case fn.Eq, fn.Lt, fn.Le, fn.Gt, fn.Ge, fn.NotNA:
		return slices.ContainsFunc(t.Args, func(arg *fn.Term) bool { return missing(arg, 6) })
	}
	return missing(t, 0)
}
