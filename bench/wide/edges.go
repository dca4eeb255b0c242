package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/quolldf/quoll/bench/internal/race"
	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/format/ipc"
	"github.com/quolldf/quoll/format/xlsx"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/series"
	"github.com/quolldf/quoll/sql"
)

type record struct {
	ID int64 `quoll:"id"`
	K  int64 `quoll:"k"`
	N  int64 `quoll:"n"`
}

// goRows cross between frames and the language's own values, which for the peers are Python's.
func goRows(in *input) []*row {
	var records []record
	read := func(ctx context.Context) (err error) {
		records, err = convert.ToStructs[record](ctx, in.t)
		return err
	}
	build := func(ctx context.Context) (*frame.DataFrame, error) { return convert.FromStructs(records).Compute(ctx) }
	out := work("structs-out", func(ctx context.Context) (*frame.DataFrame, error) { return nil, read(ctx) }, `t.select("id", "k", "n").to_dicts()`, ``, `t[["id", "k", "n"]].to_dict("records")`)
	out.after = build
	back := work("structs-in", build, `rows = t.select("id", "k", "n").rows(); pl.DataFrame(rows, ["id", "k", "n"], orient="row")`, ``,
		`rows = list(zip(t.id, t.k, t.n)); pd.DataFrame(rows, columns=["id", "k", "n"])`)
	back.before = read
	var shown bool
	printing := work("print", func(context.Context) (*frame.DataFrame, error) {
		shown = strings.Contains(in.plain.String(), fmt.Sprint(int(*size)-1))
		return nil, nil
	}, `str(len(plain) - 1) in str(plain)`, ``, `str(len(plain) - 1) in str(plain)`)
	printing.after = func(context.Context) (*frame.DataFrame, error) {
		return series.Of("shown", []bool{shown}).ToFrame(), nil
	}
	return []*row{
		out.slowInPandas(), back.slowInPandas(), printing,
		in.column("function", expr.Apply(y, math.Erf), `c.y.map_elements(math.erf, pl.Float64)`, ``, `t.y.map(math.erf)`),
	}
}

func fileRows(in *input) (rows []*row) {
	formats := frame.Formats(ipc.Format, xlsx.Format)
	reading := func(extension string) race.Job {
		return func(ctx context.Context) (*frame.DataFrame, error) {
			return frame.Read(ctx, filepath.Join(in.folder, "plain."+extension), formats)
		}
	}
	for _, f := range []struct{ extension, polars, pandasRead, pandasWrite string }{
		{"csv", "csv", `read_csv("plain.csv", engine="pyarrow")`, `to_csv(out, index=False)`},
		{"jsonl", "ndjson", `read_json("plain.jsonl", lines=True, engine="pyarrow")`, `to_json(out, orient="records", lines=True)`},
		{"parquet", "parquet", `read_parquet("plain.parquet")`, `to_parquet(out)`},
		{"arrow", "ipc", `read_feather("plain.arrow")`, `to_feather(out, compression="uncompressed")`},
	} {
		var path string
		written := 0 // as for the peers, no old file is replaced
		write := work("write-"+f.extension, func(ctx context.Context) (*frame.DataFrame, error) {
			written++
			path = filepath.Join(in.out, fmt.Sprint("plain", written, ".", f.extension))
			return nil, in.plain.Write(ctx, path, formats)
		}, "plain.write_"+f.polars+"(out)", "FROM plain", "plain."+f.pandasWrite)
		write.Writes, write.after = f.extension, func(ctx context.Context) (*frame.DataFrame, error) { return frame.Read(ctx, path, formats) }
		read := work("read-"+f.extension, reading(f.extension), fmt.Sprintf(`pl.read_%s("plain.%s")`, f.polars, f.extension), "FROM 'plain."+f.extension+"'", "pd."+f.pandasRead)
		if f.extension == "arrow" {
			delete(read.Peers, "duckdb")
			delete(write.Peers, "duckdb")
		}
		write.pandasIsSlow = f.extension == "csv" || f.extension == "jsonl"
		rows = append(rows, read, write)
	}
	return append(rows, work("read-xlsx", reading("xlsx"), ``, ``, `pd.read_excel("plain.xlsx")`))
}

func sqlRows(in *input) []*row {
	var catalog sql.Catalog
	for name, table := range in.tables() {
		catalog.Register(name, *table)
	}
	query := func(name, text, polars string) *row {
		return work(name, func(ctx context.Context) (*frame.DataFrame, error) {
			return sql.Query(ctx, text, &catalog).Compute(ctx)
		}, polars, text, ``).anyOrder()
	}
	return []*row{
		query("sql-like", `SELECT city, count(*), avg(x) FROM t WHERE note LIKE '%#1%' GROUP BY city`,
			`t.lazy().filter(c.note.str.contains("#1", literal=True)).group_by("city").agg(pl.len(), c.x.mean()).collect()`),
		query("sql-join", `SELECT month(t.day), sum(y * s.size) FROM t JOIN sizes s USING (k) GROUP BY 1`,
			`t.lazy().join(sizes.lazy(), on="k").group_by(c.day.dt.month()).agg((c.y * c("size")).sum()).collect()`),
		query("sql-top-of-group", `SELECT k, x FROM (SELECT k, x, row_number() OVER (PARTITION BY k ORDER BY x DESC) AS r FROM t WHERE x IS NOT NULL) WHERE r <= 3`,
			`t.lazy().drop_nulls("x").group_by("k").agg(c.x.top_k(3)).explode("x").collect()`),
		in.command("command-csv", `SELECT city, sum(x) AS x FROM 'plain.csv' GROUP BY city`),
		in.command("command-parquet", `SELECT id, code FROM 'plain.parquet' WHERE x > 80`),
	}
}

// command makes a row that starts the program, which it builds first.
func (in *input) command(name, text string) *row {
	start := func(ctx context.Context, dir, program string, args ...string) error {
		cmd := exec.CommandContext(ctx, program, args...)
		cmd.Dir, cmd.Stderr = dir, os.Stderr
		return cmd.Run()
	}
	place := func(name string) string { return filepath.Join(in.out, name) }
	r := work(name, func(ctx context.Context) (*frame.DataFrame, error) {
		return nil, start(ctx, in.folder, place("quoll"), "sql", "--output", place("command.csv"), text)
	}, ``, text, ``)
	r.Command, r.Writes = true, "csv"
	r.before = func(ctx context.Context) error {
		return start(ctx, "..", "go", "build", "-o", place("quoll"), "./cmd/quoll")
	}
	r.after = func(ctx context.Context) (*frame.DataFrame, error) { return frame.Read(ctx, place("command.csv")) }
	return r
}
