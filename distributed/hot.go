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
)

// hotShare returns the size beyond which one key is worth splitting: half of a bucket's fair share.
func (d dealt) hotShare(total int) int { return total / (2 * d.count()) }

// skewed reports whether some bucket has so much more than its share of many that a key in it may be hot.
func (q *query) skewed(d dealt, measure func(wire.Size) int, many int) bool {
	total := measure(d.all().size())
	for bucket := range d.count() {
		if size := measure(d.span(bucket, bucket+1).size()); size > many && size > 3*d.hotShare(total) {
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

func (h hot) one(i int) hot { return hot{h.keys.Slice(i, i+1)} }

// own returns the keys by which to sift the rows that the hot keys came from.
func (h hot) own() (keys []plan.JoinKey) {
	for _, name := range h.keys.Schema.Names() {
		keys = append(keys, plan.JoinKey{Left: name, Right: name, MissingMatches: true})
	}
	return keys
}

// sift keeps the rows with a hot key, or with kind Anti the others. The right of each key names a column of the hot ones.
func (h hot) sift(pieces []piece, kind plan.JoinKind, keys []plan.JoinKey) []piece {
	fields, keys := slices.Clone(h.keys.Schema.Fields), slices.Clone(keys)
	for i := range fields {
		fields[i].Name = pieces[0].node.Schema().Unused(fmt.Sprint("#hot", i))
	}
	for i, key := range keys {
		keys[i].Right = fields[h.keys.Schema.Index(key.Right)].Name
	}
	table := plan.NewTable(&column.Table{Schema: dtype.NewSchema(fields...), Columns: h.keys.Columns, Len: h.keys.Len})
	pieces = slices.Clone(pieces)
	for i, p := range pieces {
		pieces[i].node = plan.NewJoin(p.node, table, plan.JoinSpec{Kind: kind, Keys: keys})
	}
	return pieces
}
