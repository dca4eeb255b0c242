package database_test

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"github.com/quolldf/quoll/database"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

// server is an empty database.
type server struct {
	*testing.T
	db      *sql.DB
	dialect database.Dialect
	schema  string
}

func (s server) check(err error) {
	if s.Helper(); err != nil {
		s.Fatal(err)
	}
}

func (s server) run(statement string) {
	s.Helper()
	_, err := s.db.ExecContext(context.Background(), statement)
	s.check(err)
}

func sqlite(t *testing.T) server {
	db, err := sql.Open("sqlite", filepath.Join(t.TempDir(), "test.db")+"?_pragma=busy_timeout(10000)")
	s := server{t, db, database.SQLite, "main"}
	s.check(err)
	t.Cleanup(func() { s.check(db.Close()) })
	return s
}

func postgres(t *testing.T) server {
	address := os.Getenv("QUOLL_TEST_POSTGRES")
	if address == "" {
		t.Skip("needs a server: set QUOLL_TEST_POSTGRES to its URL, as .ci/run does")
	}
	s := server{T: t, dialect: database.PostgreSQL, schema: "test_" + strings.ToLower(rand.Text())}
	config, err := pgx.ParseConfig(address)
	s.check(err)
	config.RuntimeParams["search_path"], config.RuntimeParams["timezone"] = s.schema, "America/New_York"
	s.db = stdlib.OpenDB(*config)
	s.run("create schema " + s.schema)
	t.Cleanup(func() {
		s.run("drop schema " + s.schema + " cascade")
		s.check(s.db.Close())
	})
	return s
}

func each(t *testing.T, test func(server)) {
	t.Run("SQLite", func(t *testing.T) { test(sqlite(t)) })
	t.Run("PostgreSQL", func(t *testing.T) { test(postgres(t)) })
}

func (s server) frame(text string, options ...opt.ForReadCSV) *frame.DataFrame {
	s.Helper()
	df, err := frame.ReadCSV(s.Context(), "in.csv", append(options, frame.FromReader(strings.NewReader(text)))...)
	s.check(err)
	return df
}

func (s server) write(text string, options ...opt.ForWriteSQL) error {
	return database.Write(s.Context(), s.frame(text), s.db, s.dialect, "t", options...)
}

// shown spells the columns' types, and then the frame as CSV.
func (s server) shown(df *frame.DataFrame) string {
	s.Helper()
	var out strings.Builder
	for _, f := range df.Schema().Fields {
		fmt.Fprint(&out, f.Type, " ")
	}
	s.check(df.WriteCSV(s.Context(), &out))
	return strings.ReplaceAll(strings.TrimSuffix(out.String(), "\n"), "\n", "|")
}

func (s server) gives(query, want string, options ...opt.ForReadSQL) {
	s.Helper()
	df, err := database.Read(s.Context(), s.db, query, options...)
	s.check(err)
	if got := s.shown(df); got != want {
		s.Errorf("%s\n got %q\nwant %q", query, got, want)
	}
}

func (s server) refuses(err error, want string) {
	if s.Helper(); err == nil || !strings.Contains(err.Error(), want) {
		s.Errorf("got %v, want %s", err, want)
	}
}

func counting(n int) string {
	var text strings.Builder
	text.WriteString("k,v\n")
	for i := range n {
		fmt.Fprintf(&text, "%d,%d\n", i, i)
	}
	return text.String()
}

func TestAppendReplaceAndUpsert(t *testing.T) {
	each(t, func(s server) {
		s.check(s.write("k,v\n1,a"))
		if err := s.write("k,v\n2,b"); !errors.Is(err, fs.ErrExist) {
			s.Error(err)
		}
		s.check(s.write("v,k\nb,2.0", opt.Append, opt.Schema(s.schema)))
		s.gives("select * from t order by k", "int64 string k,v|1,a|2,b")
		s.check(s.write("k,w\n1,1.5\n2,2.5", opt.Replace, opt.UpsertOn{"k"}))
		s.check(s.write("k,w\n2,7\n3,8\n3,9\n1,", opt.UpsertOn{"k"}))
		s.check(s.write("k\n3\n4", opt.UpsertOn{"k"}))
		s.gives("select k, w from t order by k", "int64 float64 k,w|1,|2,7.0|3,9.0|4,")
		s.check(s.write("k\n5", opt.Replace, opt.WithIndex(true)))
		s.gives("select * from t", "int64 int64 index,k|0,5")
		s.check(s.write(counting(2500), opt.Replace))
		s.gives("select count(*) as n, max(v) as m from t where k = v", "int64 int64 n,m|2500,2499")
	})
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	each(t, func(s server) {
		s.run("create table t (k bigint primary key, v bigint check (v < 2400))")
		s.check(s.write("k,v\n-1,1", opt.Append))
		s.refuses(s.write(counting(2500), opt.Append), "rows 2001 to 2500")
		s.refuses(s.write(counting(2500)+",1", opt.Replace, opt.UpsertOn{"k"}), `row 2501, column "k": a key cannot be missing`)
		s.refuses(s.write("k,other\n1,1", opt.Append), "other")

		ctx, cancel := context.WithCancel(s.Context())
		late := s.frame(counting(2500)).Assign("v", expr.Apply(expr.Col("v"), func(v int64) int64 { cancel(); return v }))
		if err := database.Write(ctx, late, s.db, s.dialect, "t", opt.Replace); !errors.Is(err, context.Canceled) {
			s.Error(err)
		}
		s.gives("select * from t", "int64 int64 k,v|-1,1")

		tx, err := s.db.BeginTx(s.Context(), nil)
		s.check(err)
		s.check(database.Write(s.Context(), s.frame("k,v\n-2,2"), tx, s.dialect, "t", opt.Append))
		s.refuses(database.Write(s.Context(), s.frame(counting(2500)), tx, s.dialect, "t", opt.Append), "rows 2001")
		s.check(tx.Commit())
		s.gives("select * from t order by v", "int64 int64 k,v|-1,1|-2,2")
	})
}

func TestNamesAndValuesStayText(t *testing.T) {
	each(t, func(s server) {
		s.run("create table kept (a int)")
		df := s.frame(`"a"" int); drop table kept; --",$1 ? é` + "\n'); drop table kept; --,\\")
		for range 2 {
			s.check(database.Write(s.Context(), df, s.db, s.dialect, `x"; drop table kept; --.y`, opt.UpsertOn(df.Columns()[:1])))
		}
		s.gives(`select * from "x""; drop table kept; --.y"`, s.shown(df))
		s.gives("select * from kept", "int64 a")
	})
}

func TestMistakesAreNamed(t *testing.T) {
	s := sqlite(t)
	df := s.frame("a\n1")
	s.refuses(database.Write(t.Context(), nil, s.db, s.dialect, "t"), "nil")
	s.refuses(database.Write(t.Context(), df, (*sql.DB)(nil), s.dialect, "t"), "nil")
	s.refuses(database.Write(t.Context(), df, s.db, 0, "t"), "dialect")
	s.refuses(database.Write(t.Context(), df, s.db, database.PostgreSQL, strings.Repeat("x", 64)), "63 bytes")
	s.refuses(s.write("a\n1", opt.UpsertOn{"b"}), `"b"`)
	for _, err := range database.IterChunks(t.Context(), s.db, "select 1", 0) {
		s.refuses(err, "at least 1")
	}
}
