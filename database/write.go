package database

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// Write runs the work and writes the rows, as they come, to a table that it creates if there is none. If there is one,
// it needs [opt.Append], [opt.Replace] or [opt.UpsertOn]. Named index levels are written first; row numbers are not.
// After an error or a cancelled context the database is unchanged. Given a *sql.Tx, Write leaves it open either way.
func Write(ctx context.Context, df *frame.DataFrame, db DB, dialect Dialect, table string, options ...opt.ForWriteSQL) error {
	return handle.Named("database: Write", write(ctx, df, db, dialect, table, options))
}

func write(ctx context.Context, df *frame.DataFrame, db DB, dialect Dialect, name string, options []opt.ForWriteSQL) error {
	withIndex, chosen := option.Find[opt.WithIndex](options)
	if chosen && !bool(withIndex) {
		df = df.ResetIndex(opt.Drop(true))
	}
	h := (*handle.Frame)(df)
	if err := cmp.Or(h.Err(), checkDB(db)); err != nil {
		return err
	}
	rows, schema := h.Export(), h.ExportSchema()
	if withIndex {
		rows, schema = h.ExportLabelled()
	}
	t, err := newTable(dialect, name, schema.Fields, options)
	if err != nil {
		return err
	}
	return transact(ctx, db, func(tx *sql.Tx) error {
		if err := t.prepare(ctx, tx, option.Get[opt.IfExists](options)); err != nil {
			return err
		}
		return t.insert(ctx, tx, h.Backend().Stream(ctx, rows))
	})
}

// transact keeps all that work does, or none.
func transact(ctx context.Context, db DB, work func(*sql.Tx) error) error {
	switch db := db.(type) {
	case *sql.Tx:
		if _, err := db.ExecContext(ctx, "SAVEPOINT quoll"); err != nil {
			return err
		}
		run := func(statement string) error {
			_, err := db.ExecContext(context.WithoutCancel(ctx), statement)
			return err
		}
		err := work(db)
		if err != nil {
			err = errors.Join(err, run("ROLLBACK TO SAVEPOINT quoll"))
		}
		return cmp.Or(err, run("RELEASE SAVEPOINT quoll"))
	case interface {
		BeginTx(context.Context, *sql.TxOptions) (*sql.Tx, error)
	}:
		tx, err := db.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback() }() // what is not committed is lost even if this fails
		if err = work(tx); err == nil {
			err = tx.Commit()
		}
		if err != nil {
			return cmp.Or(ctx.Err(), err) // an ended context makes the transaction say only that it is done
		}
		return nil
	}
	return fmt.Errorf("%T has no transactions; pass a *sql.DB, *sql.Conn or *sql.Tx", db)
}

type table struct {
	Dialect
	schema, name string
	fields       []dtype.Field
	keys         []int
}

func newTable(d Dialect, name string, fields []dtype.Field, options []opt.ForWriteSQL) (*table, error) {
	t := &table{Dialect: d, schema: string(option.Get[opt.Schema](options)), name: name, fields: slices.Clone(fields)}
	keys, upserts := option.Find[opt.UpsertOn](options)
	switch {
	case d != PostgreSQL && d != SQLite:
		return nil, fmt.Errorf("there is no dialect %d (have database.PostgreSQL, database.SQLite)", d)
	case option.Get[opt.IfExists](options) > opt.Replace:
		return nil, errors.New("opt.IfExists is neither opt.Append nor opt.Replace")
	case len(fields) == 0:
		return nil, errors.New("a table needs a column")
	case upserts && len(keys) == 0:
		return nil, errors.New("opt.UpsertOn names no column")
	}
	err := cmp.Or(d.checkName(name), d.checkName(cmp.Or(t.schema, name)))
	if t.fields[0].Name == "" {
		t.fields[0].Name = "index" // as pandas calls the row numbers
	}
	schema := dtype.NewSchema(t.fields...)
	for _, f := range t.fields {
		err = cmp.Or(err, d.checkName(f.Name))
	}
	for _, key := range keys {
		if _, err := schema.Lookup(key); err != nil {
			return nil, fmt.Errorf("opt.UpsertOn: %w", err)
		}
		t.keys = append(t.keys, schema.Index(key))
	}
	return t, cmp.Or(err, schema.CheckNames())
}

// String returns the table's name in SQL.
func (t *table) String() string {
	if t.schema == "" {
		return quoted(t.name)
	}
	return quoted(t.schema) + "." + quoted(t.name)
}

// list joins what part gives for each column.
func (t *table) list(part func(i int, name string) string) string {
	var parts []string
	for i, f := range t.fields {
		if s := part(i, quoted(f.Name)); s != "" {
			parts = append(parts, s)
		}
	}
	return strings.Join(parts, ", ")
}

func (t *table) keyList() string {
	var names []string
	for _, i := range t.keys {
		names = append(names, quoted(t.fields[i].Name))
	}
	return strings.Join(names, ", ")
}

// prepare asks before it creates, because CREATE TABLE IF NOT EXISTS needs a right that who only appends may lack.
func (t *table) prepare(ctx context.Context, tx *sql.Tx, ifExists opt.IfExists) error {
	query, arguments := "SELECT to_regclass($1) IS NOT NULL", []any{t.String()}
	if t.Dialect == SQLite {
		query, arguments = "SELECT count(*) > 0 FROM pragma_table_info(?, nullif(?, ''))", []any{t.name, t.schema}
	}
	var exists bool
	if err := tx.QueryRowContext(ctx, query, arguments...).Scan(&exists); err != nil {
		return fmt.Errorf("looking for table %s in %s: %w", t, t.either("PostgreSQL", "SQLite"), err)
	}
	switch {
	case !exists:
	case ifExists == opt.Replace:
		if _, err := tx.ExecContext(ctx, "DROP TABLE "+t.String()); err != nil {
			return err
		}
	case ifExists == opt.Append || t.keys != nil:
		return nil
	default:
		return existing{t}
	}
	columns := t.list(func(i int, name string) string { return name + " " + t.columnType(t.fields[i].Type) })
	if t.keys != nil {
		columns += ", PRIMARY KEY (" + t.keyList() + ")"
	}
	_, err := tx.ExecContext(ctx, "CREATE TABLE "+t.String()+" ("+columns+")")
	return err
}

// existing is the error for a table that is in the way. It matches [fs.ErrExist].
type existing struct{ table *table }

func (existing) Unwrap() error { return fs.ErrExist }

func (e existing) Error() string {
	return fmt.Sprintf("table %s exists; pass opt.Append, opt.Replace or opt.UpsertOn", e.table)
}
