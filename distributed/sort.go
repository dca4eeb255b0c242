package distributed

import (
	"context"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

const (
	// samplesPerWorker makes the ranges even to within a tenth or so.
	samplesPerWorker = 256
)

// sort gives each worker one range of keys. Equal keys share a range and arrive in order, so the sort is stable.
func (q *query) sort(n *plan.Sort, pieces []piece) ([]piece, error) {
	if n.Limit != plan.End {
		pieces = each(pieces, n)
	}
	if n.Limit <= fewRows || len(q.workers) == 1 {
		leaders, err := q.exchange(n.Schema(), pieces, wire.Split{})
		return each(leaders, n), err
	}
	parts, err := q.store(pieces)
	if err != nil {
		return nil, err
	}
	bounds, err := q.bounds(n, parts)
	if err != nil {
		return nil, err
	}
	ranged, err := withRanges(n, bounds)
	if err != nil {
		return nil, err
	}
	ranges, err := q.exchange(n.Schema(), each(piecesOf(n.Schema(), parts), ranged), wire.Split{Buckets: bounds.Len + 1})
	if err != nil || n.Limit == plan.End {
		return each(ranges, n), err
	}
	return q.slice(plan.NewSlice(n, 0, n.Limit), each(ranges, n))
}

// bounds returns the keys at which the ranges after the first begin, from a sample of the parts.
func (q *query) bounds(n *plan.Sort, parts wire.Parts) (*column.Table, error) {
	columns, by := make([]int, len(n.Keys)), make([]keys.Sort, len(n.Keys))
	for i, key := range n.Keys {
		columns[i], by[i] = n.Schema().Index(key.Column), keys.Sort{Column: i, Descending: key.Descending, MissingFirst: key.MissingFirst}
	}
	parts = slices.DeleteFunc(slices.Clone(parts), func(part wire.Part) bool { return part.Rows == 0 })
	stride := par.Pieces(parts.Rows(), samplesPerWorker*len(q.workers))
	samples := make([]*column.Table, len(parts))
	err := q.all(len(parts), func(ctx context.Context, i int) (err error) {
		parts[i].Sample, parts[i].Columns = par.Pieces(parts[i].Rows, stride), columns
		samples[i], err = q.cluster.peers.get(ctx, parts[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	sample, err := vec.Concat(q.ctx, n.Schema().Select(columns), samples)
	if err != nil || sample.Len == 0 {
		return sample, err
	}
	order, err := keys.Order(q.ctx, sample, by)
	if err != nil {
		return nil, err
	}
	cuts := make([]uint32, len(q.workers)-1)
	for i := range cuts {
		cuts[i] = order[(i+1)*sample.Len/len(q.workers)]
	}
	return vec.TakeTable(q.ctx, sample, cuts)
}

// withRanges returns the projection that adds each row's range as a last column.
func withRanges(n *plan.Sort, bounds *column.Table) (_ plan.Node, err error) {
	apply := func(f *fn.Func, args ...*fn.Term) (t *fn.Term) {
		if err == nil {
			t, err = fn.Apply(f, args...)
		}
		return t
	}
	number := func(i int) *fn.Term { return fn.Literal(column.Of(dtype.Uint32, []uint32{uint32(i)}, nil)) }
	bucket, values := number(0), fn.ColumnsOf(bounds.Schema.Fields)
	for i, value := range values {
		values[i] = fn.Ordinal(value)
	}
	for row := range bounds.Len {
		reached := fn.Literal(column.OfBits(1, column.Bitmap{1}, nil)) // by a row that ties on all keys
		for i, key := range slices.Backward(n.Keys) {
			value, bound := values[i], fn.Ordinal(fn.Literal(bounds.Columns[i].Slice(row, row+1)))
			later := fn.Gt
			if key.Descending {
				later = fn.Lt
			}
			after, tied := apply(later, value, bound), apply(fn.Eq, value, bound)
			switch present := bound.Value.Has(0); {
			case present && !key.MissingFirst:
				after = apply(fn.Or, after, apply(fn.IsNA, value))
			case !present && key.MissingFirst:
				after, tied = apply(fn.NotNA, value), apply(fn.IsNA, value)
			case !present:
				tied = apply(fn.IsNA, value)
			}
			reached = apply(fn.Or, after, apply(fn.And, tied, reached))
		}
		bucket = apply(fn.When, reached, number(row+1), bucket)
	}
	if err != nil {
		return nil, err
	}
	var terms []*fn.Term
	for _, f := range n.Schema().Fields {
		terms = append(terms, fn.Column(f))
	}
	return plan.NewProject(n.Input(), append(n.Schema().Names(), n.Schema().Unused("#range")), append(terms, bucket)), nil
}
