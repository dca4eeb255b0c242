package local

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/group"
	"github.com/quolldf/quoll/internal/vec"
)

// indexBytes is what a join's index takes for each row.
const indexBytes = 32

// joinInPieces streams the left input past the right if that stays in memory, and else deals both out by key.
func (e *execution) joinInPieces(n *plan.Join, take taker) error {
	left, right, spec := n.Inputs()[0], n.Inputs()[1], n.JoinSpec
	checksLeft, estimate := spec.IfLeftRepeats != "" || spec.AsOf.Sorted, new(plan.Estimator)
	free := !checksLeft && spec.IfRightRepeats == "" && spec.Kind != plan.Full
	_, rightIsHeld := right.(*plan.Table)
	switch leftRows, rightRows := estimate.Rows(left), estimate.Rows(right); {
	case free && spec.Kind == plan.Inner && spec.Unordered && leftRows < rightRows:
		spec.Keys = spec.Swapped()
		return e.pieces(fitted(plan.NewJoin(right, left, spec, n.Conditions...), n.Schema()), take)
	case free && len(spec.Keys) > 0 && !rightIsHeld && rightRows > lopsided*leftRows && e.weigh(left).bytes() <= e.pool/2:
		return e.storing(left, func(left plan.Node) error {
			if t, held := left.(*plan.Table); held {
				right = estimate.Restrict(right, spec.Swapped(), t, true)
			}
			return e.storing(right, func(right plan.Node) error { return e.joinStored(joinOf(n, left, right), n == e.wanted, take) })
		})
	}
	return e.storing(right, func(right plan.Node) error {
		if !checksLeft && spec.Kind != plan.Full {
			return e.joinStored(joinOf(n, left, right), n == e.wanted, take)
		}
		return e.storing(left, func(left plan.Node) error {
			if err := e.checkInPieces(left, right, spec); err != nil {
				return err
			}
			spec.IfLeftRepeats, spec.AsOf.Sorted = "", false
			if spec.Kind != plan.Full {
				return e.joinStored(plan.NewJoin(left, right, spec, n.Conditions...), n == e.wanted, take)
			}
			spec.Kind = plan.Left
			rest := plan.NewJoin(right, left, plan.JoinSpec{Kind: plan.Anti, Keys: spec.Swapped(), Unordered: spec.Unordered}, n.Conditions...)
			if err := e.joinStored(plan.NewJoin(left, right, spec, n.Conditions...), n == e.wanted, take); err != nil {
				return err
			}
			return e.pieces(fitted(rest, n.Schema()), take)
		})
	})
}

func joinOf(n *plan.Join, left, right plan.Node) *plan.Join {
	return plan.NewJoin(left, right, n.JoinSpec, n.Conditions...)
}

// unusedIn returns a name that no column of a join or of its inputs has.
func unusedIn(n *plan.Join, name string) string {
	return dtype.NewSchema(slices.Concat(n.Schema().Fields, n.Inputs()[1].Schema().Fields)...).Unused(name)
}

// joinStored runs a join that is not full, whose right input is stored and whose left needs no check.
func (e *execution) joinStored(n *plan.Join, isResult bool, take taker) error {
	left, right, spec := n.Inputs()[0], n.Inputs()[1], n.JoinSpec
	index := indexBytes * float64(rowsOf(right))
	if t, held := right.(*plan.Table); held && (index <= e.pool || t.Data.Len <= fewestRows) {
		if spec.Kind == plan.Inner || spec.Kind == plan.Semi {
			left = new(plan.Estimator).Restrict(left, spec.Keys, t, false)
		}
		e.pool -= index
		defer func() { e.pool += index }()
		return e.probeInPieces(joinOf(n, left, right), t.Data, take)
	}
	if err := e.checkRepeats(right, spec.Keys, spec.IfRightRepeats); err != nil {
		return err
	}
	spec.IfRightRepeats = ""
	if n = plan.NewJoin(left, right, spec, n.Conditions...); spec.Unordered {
		return e.joinByKeys(n, take)
	}
	position := unusedIn(n, "#position")
	numbered := joinOf(n, plan.NewRowNumber(left, position, 0), right)
	var joined plan.Node = &produced{numbered.Schema(), func(take taker) error { return e.joinByKeys(numbered, take) }}
	if isResult {
		joined = e.asResult(joined)
	}
	return e.pieces(inOrderOf(joined, position, n.Schema()), take)
}

// probeInPieces joins the left input of n with a table, which it indexes once.
func (e *execution) probeInPieces(n *plan.Join, built *column.Table, take taker) error {
	left := n.Inputs()[0]
	input, err := e.pipeline(plan.NewTable(vec.Empty(left.Schema())), nil)
	if err != nil {
		return err
	}
	input.total = int(min(e.weigh(left).rows, math.MaxInt32)) // which decides what index pays
	indexed, err := e.newProbe(input, built, n.JoinSpec, n.Conditions, n.Schema())
	if err != nil {
		return err
	}
	return e.expand(n, func(t *column.Table) (_ *column.Table, err error) {
		j := *indexed
		if j.input, err = e.pipeline(plan.NewTable(t), nil); err != nil {
			return nil, err
		}
		j.step, j.most = n, e.most
		return j.whole(e.ctx)
	}, take)
}

// joinByKeys gives the left rows in any order, each with its matches in theirs. The right input is stored.
func (e *execution) joinByKeys(n *plan.Join, take taker) error {
	if len(n.Keys) == 0 {
		return e.joinSkewed(n, take)
	}
	left, right, seed := n.Inputs()[0], n.Inputs()[1], rand.Uint64()
	leftKeys, rightKeys := n.KeyNames()
	lefts, rights := e.newDealer(left.Schema(), leftKeys, seed), e.newDealer(right.Schema(), rightKeys, seed)
	defer lefts.file.Close()
	defer rights.file.Close()
	if err := e.deal(matchable(right, n.Keys), rights); err != nil {
		return err
	} else if err := e.deal(left, lefts); err != nil {
		return err
	}
	return lefts.each(func(i int, rows plan.Node) error {
		part := joinOf(n, rows, rights.bucket(i))
		if bucket := part.Inputs()[1]; !e.fits(bucket) && rowsOf(bucket) > rowsOf(right)/2 {
			return e.joinSkewed(part, take)
		}
		return e.joinBucket(part, take)
	})
}

// joinBucket is joinByKeys for a right input that may fit in a piece.
func (e *execution) joinBucket(n *plan.Join, take taker) error {
	if !e.fits(n.Inputs()[1]) {
		return e.joinByKeys(n, take)
	}
	built, err := e.run(n.Inputs()[1])
	if err != nil {
		return err
	}
	return e.probeInPieces(n, built, take)
}

// matchable drops the rows that have a missing value which matches nothing in the right columns of the keys.
func matchable(n plan.Node, keys []plan.JoinKey) plan.Node {
	var names []string
	for _, key := range keys {
		if !key.MissingMatches {
			names = append(names, key.Right)
		}
	}
	return present(n, names...)
}

// checkInPieces is check for stored inputs.
func (e *execution) checkInPieces(left, right plan.Node, spec plan.JoinSpec) error {
	if spec.AsOf.Sorted {
		return cmp.Or(e.checkSortedInPieces(left, "left", spec.AsOf.Left), e.checkSortedInPieces(right, "right", spec.AsOf.Right))
	}
	return e.checkRepeats(left, spec.Swapped(), spec.IfLeftRepeats)
}

func (e *execution) checkSortedInPieces(rows plan.Node, which, name string) error {
	held := buffer{schema: only(rows.Schema(), name)}
	values := fitted(rows, held.schema)
	all, err := answer(present(values, name), sizes(held.schema), e.collect)
	if err != nil {
		return err
	} else if missing := rowsOf(rows) - int(column.Values[int64](&all)[0]); missing > 0 {
		return missingAsOfKeys(which, missing)
	}
	return e.steps(values, func(t *column.Table) error {
		held.add(t)
		t, err := held.empty(e.ctx)
		if err != nil {
			return err
		}
		held.add(t.Slice(t.Len-1, t.Len))
		return e.checkSorted(&side{Node: plan.NewTable(t)}, which, name)
	})
}

// checkRepeats fails with a message, unless that is empty, if the right columns of the keys repeat.
func (e *execution) checkRepeats(rows plan.Node, keys []plan.JoinKey, message string) error {
	if message == "" {
		return nil
	}
	_, names := plan.JoinSpec{Keys: keys}.KeyNames()
	schema := only(rows.Schema(), names...)
	counts := plan.NewAggregate(matchable(rows, keys), schema.Fields, []group.Aggregate{sizes(schema)}, plan.Whole, 0)
	return e.tables(counts, func(t *column.Table) error {
		if vec.Measure(&t.Columns[len(schema.Fields)]).Max > 1 {
			return errors.New(message)
		}
		return nil
	})
}
