// Package database reads queries into frames and writes frames to tables, through database/sql:
//
//	sales, err := database.Read(ctx, db, "select * from sales where year = $1", opt.Params{2024})
//	err = database.Write(ctx, totals, db, database.PostgreSQL, "totals", opt.Replace)
//
// It links no driver. A write is one transaction, and its names and values never become SQL.
package database

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/loose"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// DB is a *sql.DB, *sql.Conn or *sql.Tx.
type DB interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

func checkDB(db DB) error {
	if v := reflect.ValueOf(db); db == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return errors.New("the database is nil")
	}
	return nil
}

// Read runs a query and returns all its rows. Each column has the type that the driver names, if its values fit that,
// and otherwise the type of its values.
func Read(ctx context.Context, db DB, query string, options ...opt.ForReadSQL) (all *frame.DataFrame, _ error) {
	err := read(ctx, db, query, column.MaxRows, options, func(df *frame.DataFrame) error {
		if all != nil {
			return fmt.Errorf("the answer has more than the limit of %d rows; use IterChunks", column.MaxRows)
		}
		all = df
		return nil
	})
	if err != nil {
		return nil, handle.Named("database: Read", err)
	}
	return all, nil
}

var errStopped = errors.New("stopped")

// IterChunks is [Read] for answers that need not fit in memory: it gives at least one frame, each of at most size rows.
// A column keeps its type from frame to frame if the values allow. An error ends the sequence; each loop runs the query.
func IterChunks(ctx context.Context, db DB, query string, size int, options ...opt.ForReadSQL) iter.Seq2[*frame.DataFrame, error] {
	return func(yield func(*frame.DataFrame, error) bool) {
		err := read(ctx, db, query, min(size, column.MaxRows), options, func(df *frame.DataFrame) error {
			if !yield(df, nil) {
				return errStopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(nil, handle.Named("database: IterChunks", err))
		}
	}
}

func read(ctx context.Context, db DB, query string, size int, options []opt.ForReadSQL, use func(*frame.DataFrame) error) error {
	if err := checkDB(db); err != nil {
		return err
	} else if size < 1 {
		return fmt.Errorf("the size is %d, and must be at least 1", size)
	}
	rows, err := db.QueryContext(ctx, query, option.Get[opt.Params](options)...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }() // if all rows were read, Err has told what this would
	columns, err := newColumns(rows, option.Get[opt.Types](options))
	if err != nil {
		return err
	}
	targets := make([]any, len(columns))
	for i := range columns {
		targets[i] = &columns[i]
	}
	for more, first := rows.Next(), 0; ; {
		n := 0
		for ; more && n < size; more, n = rows.Next(), n+1 {
			if err := rows.Scan(targets...); err != nil {
				return err
			}
		}
		if err := cmp.Or(rows.Err(), ctx.Err()); err != nil {
			return err
		}
		df, err := frameOf(columns, first, n, option.Get[opt.IndexCol](options))
		if err == nil {
			err = use(df)
		}
		if first += n; err != nil || !more {
			return err
		}
	}
}

func newColumns(rows *sql.Rows, declared opt.Types) ([]answer, error) {
	types, err := rows.ColumnTypes()
	if err != nil {
		return nil, err
	}
	columns, names, fields := make([]answer, len(types)), make([]string, len(types)), make([]dtype.Field, len(types))
	for i, t := range types {
		names[i] = t.Name()
	}
	loose.MakeUnique(names)
	for i, name := range names {
		columns[i], fields[i].Name = newAnswer(name, types[i]), name
	}
	schema := dtype.NewSchema(fields...)
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		t := declared[name]
		if _, err := schema.Lookup(name); err != nil {
			return nil, fmt.Errorf("opt.Types: %w", err)
		} else if err := t.Check(); err != nil {
			return nil, fmt.Errorf("the type of column %q: %w", name, err)
		} else if t == dtype.Null || t.IsCategory() || t.IsList() || t.IsStruct() {
			return nil, fmt.Errorf("the type of column %q: %w: a query gives no %s; convert the column afterwards", name, dtype.ErrType, t)
		}
		columns[schema.Index(name)].declare(t)
	}
	return columns, nil
}

func frameOf(columns []answer, first, n int, index []string) (_ *frame.DataFrame, err error) {
	t, fields := &column.Table{Columns: make([]column.Column, len(columns)), Len: n}, make([]dtype.Field, len(columns))
	for i := range columns {
		if t.Columns[i], err = columns[i].take(first); err != nil {
			return nil, fmt.Errorf("column %q: %w", columns[i].name, err)
		}
		fields[i] = dtype.Field{Name: columns[i].name, Type: t.Columns[i].Type}
	}
	t.Schema = dtype.NewSchema(fields...)
	df := (*frame.DataFrame)(handle.OfData(t))
	if len(index) > 0 {
		df = df.SetIndex(index...)
	}
	return df, df.Err()
}
