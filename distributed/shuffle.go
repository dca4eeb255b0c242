package distributed

import (
	"context"
	"math/rand/v2"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/par"
)

// dealt is rows that wait in buckets on the workers that made them. Those that read a bucket fetch it straight from there.
type dealt struct {
	schema  *dtype.Schema
	outputs []*output
}

// buckets returns how many to deal so many bytes into: as many for each worker, and each small enough for a task.
func (q *query) buckets(bytes int) int {
	const most = 1024
	return len(q.workers) * min(max(par.Pieces(bytes/len(q.workers), q.taskBytes()), 1), par.Pieces(most, len(q.workers)))
}

// deal runs the pieces. A bucket's rows keep their order.
func (q *query) deal(schema *dtype.Schema, pieces []piece, split wire.Split) (dealt, error) {
	d := dealt{schema, make([]*output, len(pieces))}
	err := q.all(len(pieces), func(ctx context.Context, i int) (err error) {
		d.outputs[i], err = q.run(ctx, &task{node: pieces[i].node, split: split}, pieces[i].worker)
		return err
	})
	if err != nil {
		return d, err
	}
	q.release(pieces)
	return d, q.muster()
}

// hashing returns a way to deal out the pieces by some keys.
func (q *query) hashing(pieces ...piece) wire.Split {
	return wire.Split{Buckets: q.buckets(sizeOf(pieces...).Bytes), Seed: rand.Uint64()}
}

// byKeys deals each key's rows into the bucket that split gives it.
func (q *query) byKeys(pieces []piece, keys []string, split wire.Split) (dealt, error) {
	schema := pieces[0].node.Schema()
	for _, key := range keys {
		split.Keys = append(split.Keys, schema.Index(key))
	}
	return q.deal(schema, pieces, split)
}

// byNumber deals the columns of schema into so many buckets, by a term that gives each row's.
func (q *query) byNumber(schema *dtype.Schema, pieces []piece, bucket *fn.Term, buckets int) (dealt, error) {
	numbered := plan.NewProject(pieces[0].node, append(schema.Names(), schema.Unused("#bucket")), append(fn.ColumnsOf(schema.Fields), bucket))
	return q.deal(schema, each(pieces, numbered), wire.Split{Buckets: buckets})
}

func (d dealt) count() int { return len(d.outputs[0].sizes) }

// span returns the parts with buckets lo to hi.
func (d dealt) span(lo, hi int) (parts partList) {
	for _, o := range d.outputs {
		if p := o.bucket(lo, hi); p.Rows > 0 {
			parts = append(parts, p)
		}
	}
	return parts
}

func (d dealt) all() partList { return d.span(0, d.count()) }

// received returns pieces with all the rows of each bucket. Each has so many buckets, or as many as are left.
func (q *query) received(d dealt, buckets int) (pieces []piece) {
	for lo := 0; lo < d.count(); lo += buckets {
		pieces = append(pieces, piece{q.worker(len(pieces)), held(d.schema, d.span(lo, min(lo+buckets, d.count()))...)})
	}
	return pieces
}

// few reports whether one worker has done with so many rows before they could be spread.
func (q *query) few(size wire.Size) bool {
	return size.Rows <= q.cluster.fewRows && size.Bytes <= min(q.taskBytes(), 4<<20)
}

// stride returns how many buckets a task takes, now that it is known how large they have come out.
func (q *query) stride(sides ...dealt) int {
	var size wire.Size
	for _, d := range sides {
		all := d.all().size()
		size.Rows, size.Bytes = size.Rows+all.Rows, size.Bytes+all.Bytes
	}
	if q.few(size) {
		return sides[0].count()
	}
	return max(sides[0].count()/q.buckets(size.Bytes), 1)
}

// piecePosition is where the positions of piece i start. They only have to rise, so pieces need not be counted.
func piecePosition(i int) int64 { return int64(i) << 32 }

// withPositions adds a last column by which restore puts the rows back in order.
func withPositions(pieces []piece, name string) []piece {
	out := make([]piece, len(pieces))
	for i, p := range pieces {
		out[i] = piece{p.worker, plan.NewRowNumber(p.node, name, piecePosition(i))}
	}
	return out
}

// restore sorts the rows by some columns of positions, and leaves only the columns of schema.
func (q *query) restore(pieces []piece, schema *dtype.Schema, positions ...string) ([]piece, error) {
	pieces, err := q.sort(plan.NewSort(pieces[0].node, ascending(positions...), plan.End), pieces, splitTies)
	if err != nil {
		return nil, err
	}
	return selecting(pieces, schema), nil
}

func ascending(columns ...string) []plan.SortKey {
	keys := make([]plan.SortKey, len(columns))
	for i, name := range columns {
		keys[i].Column = name
	}
	return keys
}
