package local

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/spill"
	"github.com/quolldf/quoll/internal/vec"
)

// buffer gathers tables until they are worth working on.
type buffer struct {
	schema *dtype.Schema
	tables []*column.Table
	rows   int
	bytes  float64
}

func (b *buffer) add(t *column.Table) {
	const columnBytes = 160 // of the struct, which counts in tables of few rows
	b.tables, b.rows = append(b.tables, trimmed(t)), b.rows+t.Len
	b.bytes += footprint(t) + columnBytes*float64(len(t.Columns))
}

func (b *buffer) exceeds(bytes float64) bool { return b.bytes > bytes && b.rows > fewestRows }

// empty returns the rows as one table, and forgets them.
func (b *buffer) empty(ctx context.Context) (*column.Table, error) {
	tables := b.tables
	*b = buffer{schema: b.schema}
	return vec.Concat(ctx, b.schema, tables)
}

// trimmed returns t without the dictionaries that are larger than its rows are.
func trimmed(t *column.Table) *column.Table {
	out := &column.Table{Schema: t.Schema, Columns: slices.Clone(t.Columns), Len: t.Len}
	for i := range out.Columns {
		if c := &out.Columns[i]; c.Dict != nil && c.Dict.Values.Len > c.Len {
			*c = vec.Plain(nil, c)
		}
	}
	return out
}

// batches yields the rows of n in tables of about so many bytes, and returns those that are left, which may be all.
func (e *execution) batches(n plan.Node, bytes float64, yield func(*column.Table) error) (rest *column.Table, _ error) {
	held := buffer{schema: n.Schema()}
	err := e.steps(n, func(t *column.Table) error {
		if held.add(t); !held.exceeds(bytes) {
			return nil
		}
		t, err := held.empty(e.ctx)
		if err != nil {
			return err
		}
		return yield(t)
	})
	if err != nil {
		return nil, err
	}
	return held.empty(e.ctx)
}

// eachBatch is batches that yields the rest too.
func (e *execution) eachBatch(n plan.Node, bytes float64, yield func(*column.Table) error) error {
	rest, err := e.batches(n, bytes, yield)
	if err != nil || rest.Len == 0 {
		return err
	}
	return yield(rest)
}

// store runs n and returns a leaf that can be read many times: a table while the pool has room, and else a scan.
// The caller releases it, even after an error.
func (e *execution) store(n plan.Node) (_ plan.Node, release func(), err error) {
	switch leaf := n.(type) {
	case *plan.Table:
		return n, func() {}, nil
	case *plan.Scan:
		if _, spilled := leaf.Source.(*spill.Source); spilled {
			return n, func() {}, nil
		}
	}
	var blocks []spill.Block
	held, file := buffer{schema: n.Schema()}, &spill.File{Dir: e.dir}
	reserved := 0.0
	reserve := func(bytes float64) { e.pool, reserved = e.pool+reserved-bytes, bytes }
	release = func() {
		reserve(0)
		file.Close()
	}
	returned := false
	defer func() {
		if !returned { // a panic
			release()
		}
	}()
	err = e.eachBatch(n, e.step/2, func(t *column.Table) error {
		if held.add(t); blocks == nil && !held.exceeds(e.pool+reserved) {
			reserve(held.bytes)
			return nil
		}
		for _, t := range held.tables {
			block, err := file.Write(t)
			if blocks = append(blocks, block); err != nil {
				return err
			}
		}
		held = buffer{schema: held.schema}
		reserve(0)
		return nil
	})
	if returned = true; err != nil || blocks != nil {
		return spill.Scan(n.Schema(), blocks), release, err
	}
	t, err := held.empty(e.ctx)
	if err != nil {
		return nil, release, err
	}
	return plan.NewTable(t), release, nil
}

// storing calls use with the stored rows of n.
func (e *execution) storing(n plan.Node, use func(rows plan.Node) error) error {
	rows, release, err := e.store(n)
	defer release()
	if err != nil {
		return err
	}
	return use(rows)
}

func rowsOf(stored plan.Node) int {
	rows, _ := plan.Rows(stored)
	return rows
}

// rowRange returns some rows of what has been stored.
func (e *execution) rowRange(stored plan.Node, lo, hi int) (*column.Table, error) {
	return e.run(plan.Optimize(plan.NewSlice(stored, lo, hi))[0])
}

// dealer writes rows into buckets on disk, in order. Dealers with one seed agree on the bucket of a key.
type dealer struct {
	file    spill.File
	schema  *dtype.Schema
	keys    []string
	hasher  keys.Hasher
	buckets [][]spill.Block
}

func (e *execution) newDealer(schema *dtype.Schema, names []string, seed uint64) *dealer {
	return &dealer{file: spill.File{Dir: e.dir}, schema: schema, keys: names, hasher: keys.Hasher{Seed: seed}, buckets: make([][]spill.Block, e.fan)}
}

func (d *dealer) add(ctx context.Context, t *column.Table) error {
	var hashed []column.Column
	for _, name := range d.keys {
		c := &t.Columns[d.schema.Index(name)]
		hashed = append(hashed, *c, column.OfBits(c.Len, vec.Present(nil, c), nil)) // or no seed would part a zero from a missing value
	}
	parts, err := vec.Split(ctx, t, d.hasher.Buckets(hashed, t.Len, len(d.buckets)), len(d.buckets))
	for i := 0; err == nil && i < len(parts); i++ {
		if parts[i].Len > 0 {
			var block spill.Block
			block, err = d.file.Write(parts[i])
			d.buckets[i] = append(d.buckets[i], block)
		}
	}
	return err
}

func (d *dealer) bucket(i int) plan.Node { return spill.Scan(d.schema, d.buckets[i]) }

// each calls do for the buckets that have rows.
func (d *dealer) each(do func(i int, rows plan.Node) error) (err error) {
	for i := 0; err == nil && i < len(d.buckets); i++ {
		if d.buckets[i] != nil {
			err = do(i, d.bucket(i))
		}
	}
	return err
}

func (e *execution) deal(n plan.Node, d *dealer) error {
	return e.eachBatch(n, e.piece, func(t *column.Table) error { return d.add(e.ctx, t) })
}

// byKeys runs a step over sets of its input's rows that have all the rows of their keys, in order.
// Where a set does not fit, it has only one key, and the step goes to large instead of take.
func (e *execution) byKeys(n plan.Node, names []string, take, large taker) error {
	d := e.newDealer(n.Inputs()[0].Schema(), names, rand.Uint64())
	defer d.file.Close()
	if err := e.deal(n.Inputs()[0], d); err != nil {
		return err
	}
	return d.each(func(_ int, rows plan.Node) error {
		step := n.WithInputs(rows)
		if rowsOf(rows) <= fewestRows || e.fits(step) {
			return take(step)
		}
		switch one, err := e.hasOneKey(rows, names); {
		case err != nil:
			return err
		case one:
			return large(step)
		}
		return e.byKeys(step, names, take, large)
	})
}

func (e *execution) hasOneKey(rows plan.Node, names []string) (bool, error) {
	another, seen := errors.New("another key"), buffer{schema: only(rows.Schema(), names...)}
	err := e.steps(fitted(rows, seen.schema), func(t *column.Table) error {
		seen.add(t)
		t, err := seen.empty(e.ctx)
		if err == nil {
			t, err = e.run(distinct(plan.NewTable(t), names...))
		}
		if err != nil {
			return err
		} else if seen.add(t); t.Len > 1 {
			return another
		}
		return nil
	})
	if errors.Is(err, another) {
		return false, nil
	}
	return err == nil, err
}

// only returns the named fields of schema, once each.
func only(schema *dtype.Schema, names ...string) *dtype.Schema {
	var positions []int
	for _, name := range names {
		if i := schema.Index(name); !slices.Contains(positions, i) {
			positions = append(positions, i)
		}
	}
	return schema.Select(positions)
}

func distinct(n plan.Node, names ...string) plan.Node {
	return plan.NewAggregate(n, only(n.Schema(), names...).Fields, nil, plan.Whole, 0)
}
