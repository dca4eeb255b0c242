package join_test

import (
	"math"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/internal/fn"
)

// row holds Go values by column name. A missing value is absent.
type row = map[string]any

// relation is a plan, and the rows that nested loops find for it.
type relation struct {
	plan.Node
	rows []row
}

// condition is a term, and the same test on a row.
type condition struct {
	term  *fn.Term
	holds func(get func(name string) any) bool
}

func termsOf(conditions []condition) (terms []*fn.Term) {
	for _, c := range conditions {
		terms = append(terms, c.term)
	}
	return terms
}

func allHold(conditions []condition, l, r row) bool {
	get := func(name string) any {
		if v, ok := l[name]; ok {
			return v
		}
		return r[name]
	}
	return !slices.ContainsFunc(conditions, func(c condition) bool { return !c.holds(get) })
}

func filtered(r relation, conditions ...condition) relation {
	rows := slices.DeleteFunc(slices.Clone(r.rows), func(r row) bool { return !allHold(conditions, r, nil) })
	return relation{plan.NewFilter(r.Node, termsOf(conditions)...), rows}
}

func beside(rows ...row) row {
	all := row{}
	for _, r := range rows {
		for name, v := range r {
			all[name] = v
		}
	}
	return all
}

func joined(left, right relation, spec plan.JoinSpec, conditions ...condition) relation {
	out, paired := relation{Node: plan.NewJoin(left.Node, right.Node, spec, termsOf(conditions)...)}, make([]bool, len(right.rows))
	rightKeys := make([][]any, len(right.rows))
	for i, r := range right.rows {
		for _, key := range spec.Keys {
			rightKeys[i] = append(rightKeys[i], r[key.Right])
		}
	}
	for _, l := range left.rows {
		var matches []int
		keys, usable := make([]any, len(spec.Keys)), true
		for k, key := range spec.Keys {
			keys[k] = l[key.Left]
			usable = usable && (keys[k] != nil || key.MissingMatches)
		}
		for i := range right.rows {
			if usable && slices.Equal(keys, rightKeys[i]) {
				matches = append(matches, i)
			}
		}
		if spec.Kind == plan.AsOf {
			matches = picked(l, right.rows, matches, spec.AsOf)
		}
		matches = slices.DeleteFunc(matches, func(i int) bool { return !allHold(conditions, l, right.rows[i]) })
		switch found := len(matches) > 0; {
		case spec.Kind == plan.Mark:
			out.rows = append(out.rows, beside(l, row{spec.Mark: found}))
		case found && spec.Kind.HasRight():
			for _, i := range matches {
				out.rows, paired[i] = append(out.rows, beside(l, right.rows[i])), true
			}
		case found == (spec.Kind == plan.Semi) && spec.Kind != plan.Inner:
			out.rows = append(out.rows, l)
		}
	}
	for i, r := range right.rows {
		if spec.Kind == plan.Full && !paired[i] {
			out.rows = append(out.rows, r)
		}
	}
	return out
}

// picked returns the one of some right rows that an as-of key takes, if any.
func picked(l row, right []row, among []int, key plan.AsOfKey) []int {
	var before, after []int
	behind, ahead := int64(math.MaxInt64), int64(math.MaxInt64)
	for _, i := range among {
		from, ok := l[key.Left].(int64)
		to, alsoOK := right[i][key.Right].(int64)
		gap := max(from-to, to-from)
		if !ok || !alsoOK || gap == 0 && key.Strict || key.Limited && uint64(gap) > key.Tolerance {
			continue
		}
		if to <= from && gap <= behind && key.Direction != plan.Forward {
			before, behind = []int{i}, gap
		}
		if to >= from && gap < ahead && key.Direction != plan.Backward {
			after, ahead = []int{i}, gap
		}
	}
	if ahead < behind || ahead == behind && key.Direction == plan.NearestOrLater {
		return after
	}
	return before
}
