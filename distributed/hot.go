package distributed

import (
	"fmt"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/group"
	"github.com/quolldf/quoll/internal/mem"
)

// hotShare returns the size beyond which one key is worth splitting: half of a worker's fair share, or what two tasks should read.
func (q *query) hotShare(d dealt, total int) int {
	return total / (2 * max(min(len(q.workers), d.count()), d.count()/4))
}

// skewed reports whether some bucket has so much more than its share of many that a key in it may be hot.
func (q *query) skewed(d dealt, measure func(wire.Size) int, many int) bool {
	total := measure(d.all().size())
	for bucket := range d.count() {
		if size := measure(d.span(bucket, bucket+1).size()); size > many && size > 3*q.hotShare(d, total) {
			return true
		}
	}
	return false
}

func inRows(s wire.Size) int { return s.Rows }

// hot is the keys that have too many rows for one worker to take alone.
type hot struct{ keys *column.Table }

// hotKeys counts the rows of each key, and returns those with more than so many.
func (q *query) hotKeys(pieces []piece, keys []string, rows int) (hot, error) {
	defer q.hold(pieces)()
	schema := pieces[0].node.Schema()
	fields := fieldsOf(schema, keys)
	size := counting(agg.Size, schema.Unused("#size"))
	n := plan.NewAggregate(pieces[0].node, fields, []group.Aggregate{size}, plan.Whole, 0)
	sizes, err := q.aggregate(n, pieces)
	if err != nil {
		return hot{}, err
	}
	large, err := fn.Apply(fn.Gt, fn.Column(size.Result), integer(max(rows, q.cluster.fewRows)))
	if err != nil {
		return hot{}, err
	}
	t, err := q.collect(selecting(each(sizes, plan.NewFilter(n, large)), dtype.NewSchema(fields...)))
	return hot{t}, err
}

func counting(f *agg.Func, name string, args ...dtype.Field) group.Aggregate {
	return group.Aggregate{Func: f, Args: args, Result: dtype.Field{Name: name, Type: dtype.Int64}}
}

func integer(n int) *fn.Term { return fn.Literal(column.Of(dtype.Int64, []int64{int64(n)}, nil)) }

// own returns the keys by which to sift the rows that the hot keys came from.
func (h hot) own() (keys []plan.JoinKey) {
	for _, name := range h.keys.Schema.Names() {
		keys = append(keys, plan.JoinKey{Left: name, Right: name, MissingMatches: true})
	}
	return keys
}

// sift keeps the rows with a hot key, or with kind Anti the others. The right of each key names a column of the hot ones.
func (h hot) sift(pieces []piece, kind plan.JoinKind, keys []plan.JoinKey) []piece {
	return h.joined(pieces, kind, keys, h.keys)
}

// joined joins each piece with a table that starts with the hot keys.
func (h hot) joined(pieces []piece, kind plan.JoinKind, keys []plan.JoinKey, t *column.Table) []piece {
	fields, keys := make([]dtype.Field, len(t.Columns)), slices.Clone(keys)
	for i := range fields {
		fields[i] = dtype.Field{Name: pieces[0].node.Schema().Unused(fmt.Sprint("#hot", i)), Type: t.Columns[i].Type}
	}
	for i, key := range keys {
		keys[i].Right = fields[h.keys.Schema.Index(key.Right)].Name
	}
	table := plan.NewTable(&column.Table{Schema: dtype.NewSchema(fields...), Columns: t.Columns, Len: t.Len})
	pieces = slices.Clone(pieces)
	for i, p := range pieces {
		pieces[i].node = plan.NewJoin(p.node, table, plan.JoinSpec{Kind: kind, Keys: keys})
	}
	return pieces
}

// setApart passes once over the pieces. It returns the rows of each hot key, shared among the workers, and then all others.
func (q *query) setApart(h hot, pieces []piece) (apart [][]piece, others []piece, _ error) {
	schema, n := pieces[0].node.Schema(), h.keys.Len
	numbers := column.Of(dtype.Uint32, mem.Iota(make([]uint32, n+1), 0), nil)
	pieces = h.joined(pieces, plan.Left, h.own(), &column.Table{Columns: append(slices.Clip(h.keys.Columns), numbers.Slice(0, n)), Len: n})
	fields := pieces[0].node.Schema().Fields
	bucket, err := fn.Apply(fn.FillNA, fn.Column(fields[len(fields)-1]), fn.Literal(numbers.Slice(n, n+1)))
	if err != nil {
		return nil, nil, err
	}
	d, err := q.byNumber(schema, pieces, bucket, n+1)
	if err != nil {
		return nil, nil, err
	}
	for i := range n {
		parts := d.span(i, i+1)
		apart = append(apart, q.evenly(schema, parts, q.buckets(parts.size().Bytes)))
	}
	return apart, q.cluster.piecesOf(schema, d.span(n, n+1)), nil
}
