package agg

import (
	"context"
	"math/rand/v2"
	"sync"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/keys"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

// cachedPairs is the most pairs that a tally looks up. It sets further ones aside, to be dealt by hash into parts that stay in cache.
const cachedPairs = 1 << 16

// pairs is rows of a group, a value and some marks.
type pairs struct {
	owners []uint32
	values column.Column
	marks  [][]int64
}

func (p pairs) table() *column.Table {
	t := &column.Table{Columns: []column.Column{column.Of(dtype.Uint32, p.owners, nil), p.values}, Len: len(p.owners)}
	for _, marks := range p.marks {
		t.Columns = append(t.Columns, words(marks))
	}
	fields := make([]dtype.Field, len(t.Columns))
	for i, c := range t.Columns {
		fields[i].Type = c.Type
	}
	t.Schema = dtype.NewSchema(fields...)
	return t
}

func pairsOf(t *column.Table) pairs {
	p := pairs{owners: column.Values[uint32](&t.Columns[0]), values: t.Columns[1]}
	for i := 2; i < len(t.Columns); i++ {
		p.marks = append(p.marks, column.Values[int64](&t.Columns[i]))
	}
	return p
}

// setAside keeps pairs that may repeat, without copying them.
func (t *tally) setAside(p pairs) {
	if len(p.owners) > 0 {
		t.aside = append(t.aside, p.table())
	}
}

// eachPart ends the tally and calls do, from several goroutines, for parts that together hold each pair once.
func (t *tally) eachPart(ctx context.Context, do func(pairs)) error {
	const partPairs, mostParts = 1 << 13, 256
	if t.aside == nil {
		do(t.indexed())
		return nil
	}
	t.setAside(t.indexed())
	chunks, rows := t.chunks()
	n, seed, alone := min(rows/partPairs+1, mostParts), rand.Uint64(), par.WithThreads(ctx, 1)
	dealt := make([][]*column.Table, len(chunks))
	err := par.Each(ctx, len(chunks), func(_, i int) (err error) {
		chunk, err := vec.Concat(alone, chunks[i][0].Schema, chunks[i])
		if err == nil {
			dealt[i], err = vec.Split(alone, chunk, (&keys.Hasher{Seed: seed}).Buckets(chunk.Columns[:2], chunk.Len, n), n)
		}
		return err
	})
	if err != nil {
		return err
	}
	return par.Each(ctx, n, func(_, part int) error {
		own := newTally(Call{Args: []dtype.Type{t.typ}}, t.kinds...)
		own.groups, own.index.Expected = t.groups, min(rows/n, cachedPairs)
		for _, parts := range dealt {
			own.putAll(pairsOf(parts[part]))
		}
		do(own.indexed())
		return nil
	})
}

// chunks returns what was set aside in runs of tables that are worth dealing at once, and the number of its rows.
func (t *tally) chunks() (chunks [][]*column.Table, rows int) {
	room := 0
	for _, aside := range t.aside {
		for lo := 0; lo < aside.Len; lo += cachedPairs {
			part := aside.Slice(lo, min(lo+cachedPairs, aside.Len))
			if part.Len > room {
				chunks, room = append(chunks, nil), cachedPairs
			}
			chunks[len(chunks)-1], room, rows = append(chunks[len(chunks)-1], part), room-part.Len, rows+part.Len
		}
	}
	return chunks, rows
}

// distinct ends the tally and returns each pair once.
func (t *tally) distinct(ctx context.Context) (pairs, error) {
	var (
		mu    sync.Mutex
		parts []*column.Table
	)
	err := t.eachPart(ctx, func(p pairs) {
		mu.Lock()
		defer mu.Unlock()
		parts = append(parts, p.table())
	})
	if err != nil {
		return pairs{}, err
	}
	all, err := vec.Concat(ctx, parts[0].Schema, parts)
	if err != nil {
		return pairs{}, err
	}
	return pairsOf(all), nil
}

// counts ends the tally and returns the number of each group's distinct values.
func (t *tally) counts(ctx context.Context) ([]int64, error) {
	var mu sync.Mutex
	counts := mem.Zeros[int64](nil, t.groups)
	return counts, t.eachPart(ctx, func(p pairs) {
		mu.Lock()
		defer mu.Unlock()
		t.countInto(counts, p)
	})
}

func (t *tally) countInto(counts []int64, p pairs) {
	if !t.keepMissing {
		p.owners = kept(nil, p.owners, p.values.Valid)
	}
	CountInto(counts, p.owners)
}
