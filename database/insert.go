package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/vec"
)

// A statement carries whole rows, until it has this many values or bytes of text.
const (
	batchValues = 2000
	batchBytes  = 4 << 20
)

func (t *table) statement(rows int) string {
	var b strings.Builder
	fmt.Fprintf(&b, "INSERT INTO %s (%s) VALUES ", t, t.list(func(_ int, name string) string { return name }))
	for row := range rows {
		if row > 0 {
			b.WriteString(", ")
		}
		b.WriteString("(" + t.list(func(i int, _ string) string { return t.placeholder(row*len(t.fields) + i + 1) }) + ")")
	}
	if t.keys == nil {
		return b.String()
	}
	action := "NOTHING"
	if updates := t.list(func(i int, name string) string {
		if slices.Contains(t.keys, i) {
			return ""
		}
		return name + " = excluded." + name
	}); updates != "" {
		action = "UPDATE SET " + updates
	}
	return b.String() + " ON CONFLICT (" + t.keyList() + ") DO " + action
}

// batch is the rows of the next statement.
type batch struct {
	*table
	tx *sql.Tx
	// prepared takes this many rows. Unlike one that a driver caches, it cannot have the types of a table that was since replaced.
	prepared *sql.Stmt
	takes    int

	most   int
	values []any
	bytes  int
	sent   int
	// seen holds the rows' keys. PostgreSQL refuses a statement that would change one row twice.
	seen map[string]bool
	key  []byte
}

func (t *table) insert(ctx context.Context, tx *sql.Tx, tables iter.Seq2[*column.Table, error]) error {
	b := batch{table: t, tx: tx, most: max(1, batchValues/len(t.fields)), seen: map[string]bool{}}
	defer b.release()
	for rows, err := range tables {
		if err == nil {
			err = b.add(ctx, rows)
		}
		if err != nil {
			return err
		}
	}
	return b.send(ctx)
}

func (b *batch) rows() int { return len(b.values) / len(b.fields) }

func (b *batch) add(ctx context.Context, t *column.Table) error {
	arguments := make([]argument, len(t.Columns))
	for i := range arguments {
		arguments[i] = b.arguments(&t.Columns[i])
	}
	for row := range t.Len {
		b.key = b.key[:0]
		for _, i := range b.keys {
			if !t.Columns[i].Has(row) {
				return b.misfit(i, errors.New("a key cannot be missing"))
			}
			b.key = vec.AppendPacked(b.key, &t.Columns[i], row)
		}
		if b.rows() == b.most || b.bytes > batchBytes || b.seen[string(b.key)] {
			if err := b.send(ctx); err != nil {
				return err
			}
		}
		if b.keys != nil {
			b.seen[string(b.key)] = true
		}
		for i, argument := range arguments {
			var value any
			if t.Columns[i].Has(row) {
				var err error
				if value, err = argument(row); err != nil {
					return b.misfit(i, err)
				} else if t.Columns[i].Type.IsText() {
					b.bytes += len(t.Columns[i].Bytes(row))
				}
			}
			b.values = append(b.values, value)
		}
	}
	return nil
}

func (b *batch) misfit(col int, cause error) error {
	return fmt.Errorf("row %d, column %q: %w", b.sent+b.rows()+1, b.fields[col].Name, cause)
}

func (b *batch) send(ctx context.Context) (err error) {
	n := b.rows()
	if n == 0 {
		return nil
	} else if n != b.takes {
		b.release()
		if b.prepared, err = b.tx.PrepareContext(ctx, b.statement(n)); err != nil {
			return err
		}
		b.takes = n
	}
	_, err = b.prepared.ExecContext(ctx, b.values...)
	if err != nil {
		return fmt.Errorf("rows %d to %d: %w", b.sent+1, b.sent+n, err)
	}
	b.values, b.bytes, b.sent = b.values[:0], 0, b.sent+n
	clear(b.seen)
	return nil
}

func (b *batch) release() {
	if b.prepared != nil {
		_ = b.prepared.Close() // it holds nothing of the rows
	}
}
