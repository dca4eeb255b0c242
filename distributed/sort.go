package distributed

import (
	"bytes"
	"context"
	"slices"
	"strconv"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

// samplesPerRange makes the ranges even to within a tenth or so.
const samplesPerRange = 256

// ties says whether rows with equal keys may go to several workers.
type ties bool

const splitTies, keepTies ties = true, false

// sort gives each piece one range of keys. Rows arrive in their order, so it is stable.
func (q *query) sort(n *plan.Sort, pieces []piece, ties ties) ([]piece, error) {
	if n.Limit != plan.End {
		pieces = each(pieces, n)
	}
	pieces, err := q.byRanges(n.Schema(), n.Keys, pieces, ties)
	if err != nil {
		return nil, err
	}
	if pieces = each(pieces, n); n.Limit == plan.End || len(pieces) == 1 {
		return pieces, nil
	}
	return q.slice(plan.NewSlice(n, 0, n.Limit), pieces)
}

// byRanges returns pieces of about one size, each with the rows of the next range of keys in their old order.
func (q *query) byRanges(schema *dtype.Schema, order []plan.SortKey, pieces []piece, ties ties) ([]piece, error) {
	parts, err := q.store(pieces)
	if err != nil {
		return nil, err
	}
	if size := parts.size(); q.few(size) || q.buckets(size.Bytes) == 1 {
		return q.together(schema, parts), nil
	}
	parts = parts.slice(0, plan.End)
	bounds, by, err := q.bounds(schema, order, parts, ties)
	if err != nil {
		return nil, err
	}
	if pieces = q.cluster.piecesOf(schema, parts); len(by) > len(order) {
		pieces = withPositions(pieces, by[len(order)].Column)
	}
	return q.ranges(schema, pieces, by, bounds)
}

// ranges returns a piece with the columns of schema for the rows before the first bound, and for those from each on.
func (q *query) ranges(schema *dtype.Schema, pieces []piece, by []plan.SortKey, bounds *column.Table) ([]piece, error) {
	bucket, err := rangeOf(pieces[0].node.Schema(), by, bounds)
	if err != nil {
		return nil, err
	}
	d, err := q.byNumber(schema, pieces, bucket, bounds.Len+1)
	if err != nil {
		return nil, err
	}
	return q.received(d, 1), nil
}

// bounds returns the keys at which the ranges after the first begin, from a sample of the parts, none of which is empty.
// Where that would cut through a hot key, and ties may be split, the rows' positions are a last key.
func (q *query) bounds(schema *dtype.Schema, order []plan.SortKey, parts partList, ties ties) (*column.Table, []plan.SortKey, error) {
	columns, by, fields := make([]int, len(order)), make([]keys.Sort, len(order)), make([]dtype.Field, len(order))
	for i, key := range order {
		columns[i], by[i] = schema.Index(key.Column), keys.Sort{Column: i, Descending: key.Descending, MissingFirst: key.MissingFirst}
		fields[i] = dtype.Field{Name: strconv.Itoa(i), Type: schema.Fields[columns[i]].Type}
	}
	count := q.buckets(parts.size().Bytes)
	stride := par.Pieces(parts.size().Rows, samplesPerRange*count)
	samples := make([]*column.Table, len(parts))
	err := q.all(len(parts), func(ctx context.Context, i int) (err error) {
		samples[i], err = q.fetch(ctx, parts[i], par.Pieces(parts[i].Rows, stride), columns)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	sample, err := vec.Concat(q.ctx, dtype.NewSchema(fields...), samples)
	if err != nil {
		return nil, nil, err
	}
	sorted, err := keys.Order(q.ctx, sample, by)
	if err != nil {
		return nil, nil, err
	}
	cuts, hot := make([]uint32, count-1), false
	for i := range cuts {
		at, near := (i+1)*sample.Len/count, max(sample.Len/count/16, 1)
		cuts[i] = sorted[at]
		hot = hot || at >= near && !slices.ContainsFunc(sample.Columns, func(c column.Column) bool {
			a, b := int(sorted[at]), int(sorted[at-near])
			return c.Has(a) != c.Has(b) || c.Has(a) && !bytes.Equal(vec.AppendPacked(nil, &c, a), vec.AppendPacked(nil, &c, b))
		})
	}
	if hot && ties == splitTies {
		var positions []int64
		for i, p := range parts {
			for _, row := range evenlySpaced(p.Rows, samples[i].Len) {
				positions = append(positions, piecePosition(i)+int64(row))
			}
		}
		order = append(slices.Clip(order), plan.SortKey{Column: schema.Unused("#tie")})
		sample = &column.Table{
			Schema:  dtype.NewSchema(append(fields, dtype.Field{Name: "position", Type: dtype.Int64})...),
			Columns: append(slices.Clip(sample.Columns), column.Of(dtype.Int64, positions, nil)), Len: sample.Len,
		}
	}
	bounds, err := vec.TakeTable(q.ctx, sample, cuts)
	return bounds, order, err
}

// rangeOf returns the term for each row's range.
func rangeOf(schema *dtype.Schema, by []plan.SortKey, bounds *column.Table) (_ *fn.Term, err error) {
	apply := func(f *fn.Func, args ...*fn.Term) (t *fn.Term) {
		if err == nil {
			t, err = fn.Apply(f, args...)
		}
		return t
	}
	number := func(i int) *fn.Term { return fn.Literal(column.Of(dtype.Uint32, []uint32{uint32(i)}, nil)) }
	bucket, values := number(0), make([]*fn.Term, len(by))
	for i, key := range by {
		values[i] = fn.Ordinal(fn.Column(schema.Fields[schema.Index(key.Column)]))
	}
	for row := range bounds.Len {
		reached := fn.Literal(column.OfBits(1, column.Bitmap{1}, nil)) // by a row that ties on all keys
		for i, key := range slices.Backward(by) {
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
	return bucket, err
}
