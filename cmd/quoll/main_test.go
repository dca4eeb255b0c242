package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/distributed"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/sqltest"
	"github.com/quolldf/quoll/sql"
)

const sales = "item,qty,day\nbolt,4,2024-01-31\nnut,,2024-02-01\nbolt,1,2023-12-24\n"

// inFolder moves the test to a folder with sales.csv.
func inFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("sales.csv", []byte(sales), 0o600); err != nil {
		t.Fatal(err)
	}
}

func quoll(t *testing.T, stdin string, args ...string) (stdout, stderr string, status int) {
	var out, problems strings.Builder
	status = run(t.Context(), args, strings.NewReader(stdin), &out, &problems)
	return out.String(), problems.String(), status
}

func prints(t *testing.T, want, stdin string, args ...string) {
	t.Helper()
	if got, stderr, status := quoll(t, stdin, args...); got != want || stderr != "" || status != 0 {
		t.Errorf("%q: status %d, %s\ngot\n%swant\n%s", args, status, stderr, got, want)
	}
}

func fails(t *testing.T, want string, args ...string) {
	t.Helper()
	if stdout, stderr, status := quoll(t, "", args...); stdout != "" || !strings.Contains(stderr, want) || status != 1 {
		t.Errorf("%q: status %d, output %q\ngot  %swant %s", args, status, stdout, stderr, want)
	}
}

func TestEachFormatOfAResult(t *testing.T) {
	inFolder(t)
	const query = "SELECT item, sum(qty) AS qty FROM sales GROUP BY item ORDER BY item"
	prints(t, "+----+----+\n|item| qty|\n+----+----+\n|bolt|   5|\n| nut|NULL|\n+----+----+\n", "", "sql", "--table", "sales=sales.csv", query)
	prints(t, "+----+---+\n|item|qty|\n+----+---+\n|bolt|  5|\n+----+---+\nonly showing top 1 row\n", "", "sql", "-n1", "--table", "sales=sales.csv", query)
	prints(t, "item,qty\nbolt,5\nnut,\n", "", "sql", "--table", "sales=sales.csv", "--format", "csv", query)
	prints(t, `{"item":"bolt","qty":5}`+"\n"+`{"item":"nut","qty":null}`+"\n", "", "sql", "--table", "sales=sales.csv", "--format", "jsonl", query)
	if got, _, _ := quoll(t, "", "sql", "--table", "sales=sales.csv", "--format", "markdown", query); !regexp.MustCompile(`(?m)^\| *bolt *\| *5 *\|$`).MatchString(got) {
		t.Errorf("got\n%s", got)
	}
	if got, _, _ := quoll(t, "", "sql", "EXPLAIN SELECT qty FROM 'sales.csv' LIMIT 1"); !strings.Contains(got, "Slice [0:1]\n") || strings.Contains(got, "|") {
		t.Errorf("got\n%s", got)
	}
}

func TestStandardInputHoldsRowsOrStatements(t *testing.T) {
	inFolder(t)
	prints(t, "y\n2023\n", sales, "sql", "-f", "csv", "SELECT min(year(a.day)) AS y FROM '-' a JOIN '-' b USING (item)")
	prints(t, "qty\n4\n1\n", `{"item":"bolt"}`, "sql", "-f", "csv", "--from", "jsonl", "-t", "t=-", "SELECT qty FROM 'sales.csv' SEMI JOIN t USING (item) ORDER BY 1 DESC")
	prints(t, "n\n3\nm\n3\n", "CREATE VIEW v AS SELECT * FROM 'sales.csv';\n-- count;\nSELECT count(*) AS n FROM v; SELECT length('a;b') AS m", "sql", "-f", "csv")
}

func TestFlagsSettleHowTextIsRead(t *testing.T) {
	const text = "made today\nday:n\n01/02/2024:1,5\n03/02/2024:-\nthe end\n"
	flags := []string{"head", "-f", "csv", "--separator", ":", "--decimal", ",", "--skip-rows", "1", "--skip-footer", "1", "--na-values", "-,."}
	prints(t, "day,n\n2024-02-01,1.5\n2024-02-03,\n", text, append(flags, "--day-first")...)
	prints(t, "day,n\n2024-01-02,1.5\n2024-03-02,\n", text, append(flags, "--month-first")...)
	prints(t, "é\n1\n", "\xe9\n1\n", "head", "-f", "csv", "--encoding", "windows-1252")
	prints(t, "n\n2\n", "a\nb\n", "sql", "-f", "csv", "--no-header", "SELECT count(*) AS n FROM '-'")
}

func TestLookingAtAFile(t *testing.T) {
	inFolder(t)
	prints(t, "item,qty,day\nbolt,4,2024-01-31\n", "", "head", "-n", "1", "-f", "csv", "sales.csv")
	prints(t, "name,type\nitem,string\nqty,int64\nday,date\n", "", "schema", "-f", "csv", "sales.csv")
	if got, _, _ := quoll(t, "", "describe", "-f", "csv", "sales.csv"); !strings.Contains(got, "\nmean,,2.5,") || !strings.Contains(got, "\ntop,bolt,") {
		t.Errorf("got\n%s", got)
	}
}

func TestConvertingBetweenAnyTwoFormatsKeepsTheRows(t *testing.T) {
	inFolder(t)
	var both []string
	for _, f := range formats {
		if canRead(f) && canWrite(f) {
			both = append(both, f.Extensions[0])
		}
	}
	for _, from := range append(both, "csv.gz") {
		prints(t, "", "", "convert", "sales.csv", "first."+from)
		for _, to := range both {
			prints(t, "", "", "convert", "first."+from, "second."+to)
			prints(t, sales, "", "sql", "-f", "csv", "SELECT item, qty, CAST(day AS DATE) AS day FROM 'second."+to+"'")
		}
	}
	prints(t, sales, sales, "convert", "-", "-")
}

func TestAFailureLeavesTheOutputFileWhole(t *testing.T) {
	inFolder(t)
	prints(t, "", "", "sql", "--output", "out.csv", "SELECT 1 AS n")
	fails(t, `"bolt" does not spell`, "sql", "--output", "out.csv", "SELECT CAST(item AS INT) FROM 'sales.csv'")
	fails(t, "takes one result", "sql", "--output", "out.csv", "SELECT 2; SELECT 3")
	fails(t, "expected SELECT", "sql", "--output", "out.csv", "SELECT 2; SELEC 3")
	fails(t, "no statement has one", "sql", "--output", "out.csv", "CREATE VIEW v AS SELECT 2")
	prints(t, "n\n1\n", "", "convert", "out.csv", "-")
	prints(t, "", "n\n5\n", "sql", "--output", "out.csv", "CREATE VIEW v AS SELECT * FROM '-'; SELECT * FROM v; DROP VIEW v")
	prints(t, "n\n5\n", "", "convert", "out.csv", "-")
	prints(t, "", "", "sql", "--output", "sales.csv", "SELECT max(qty) AS qty FROM 'sales.csv'")
	prints(t, "qty\n4\n", "", "convert", "sales.csv", "-")
}

func TestMistakesGoToStandardError(t *testing.T) {
	inFolder(t)
	fails(t, "quoll: line 3, column 8, at \"qyt\": no such column \"qyt\"; did you mean \"qty\"?\n  SELECT qyt FROM v\n         ^\n",
		"sql", "CREATE VIEW v AS\nSELECT * FROM 'sales.csv';\nSELECT qyt FROM v")
	fails(t, "no such file", "sql", "SELECT * FROM 'sale.csv'")
	fails(t, "no statement", "sql", "-- nothing")
	fails(t, "put it in double quotes", "sql", "SELECT", "1")
	fails(t, "is not NAME=PATH", "sql", "--table", "sales.csv", "SELECT 1")
	fails(t, `--format "yaml" is no format`, "sql", "--format", "yaml", "SELECT 1")
	fails(t, "names no format to write", "convert", "sales.csv", "sales.doc")
	fails(t, "line 2, column 8", "sql", "-- SELECT zz\nSELECT zz")
	fails(t, "use LIMIT", "sql", "--rows", "1", "--format", "csv", "SELECT 1")
}

type closedPipe struct{}

func (closedPipe) Write([]byte) (int, error) { return 0, syscall.EPIPE }

func TestAClosedPipeIsQuiet(t *testing.T) {
	for _, format := range []string{"table", "csv", "jsonl", "markdown"} {
		var stderr strings.Builder
		if status := run(t.Context(), []string{"sql", "-f", format, "SELECT 1"}, nil, closedPipe{}, &stderr); status != 0 || stderr.Len() > 0 {
			t.Errorf("%s: status %d, %s", format, status, &stderr)
		}
	}
}

func TestAnInterruptEndsTheWaitForInput(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	stdin, feed := io.Pipe()
	defer feed.Close() //nolint:errcheck // it cannot fail
	go func() {
		_, _ = io.WriteString(feed, sales) // it returns once the command reads
		interrupt()
	}()
	var stdout, stderr strings.Builder
	if status := run(ctx, []string{"sql", "SELECT * FROM '-'"}, stdin, &stdout, &stderr); status != 130 || stdout.Len() > 0 || stderr.String() != "quoll: interrupted\n" {
		t.Errorf("status %d, %s%s", status, &stdout, &stderr)
	}
}

func TestLocalFilesRunOnACluster(t *testing.T) {
	inFolder(t)
	t.Setenv(distributed.KeyVariable, string(distributed.NewKey()))
	folder := t.TempDir()
	worker, err := distributed.StartWorker(t.Context(), distributed.Listen("127.0.0.1:0"), distributed.Data{folder})
	if err != nil {
		t.Fatal(err)
	}
	defer worker.Close() //nolint:errcheck // the test is over
	prints(t, "n\n5\n", "", "sql", "--cluster", worker.Addr(), "-f", "csv", "-t", "a=sales.csv", "SELECT count(*) AS n FROM a JOIN 'sales.csv' USING (item)")
	theirs := "cluster://" + folder + "/one.parquet"
	prints(t, "", "", "sql", "--cluster", worker.Addr(), "-o", theirs, "SELECT 1 AS n")
	prints(t, "n\n1\n", "", "sql", "--cluster", worker.Addr(), "-f", "csv", "SELECT n FROM '"+theirs+"'")
}

func TestLocalFilesRunOnSpark(t *testing.T) {
	backendtest.Spark(t)
	inFolder(t)
	prints(t, "n\n5\n", "", "sql", "--spark", os.Getenv(backendtest.SparkVariable), "-f", "csv", "-t", "a=sales.csv", "SELECT count(*) AS n FROM a JOIN 'sales.csv' USING (item)")
}

func TestCompletion(t *testing.T) {
	inFolder(t)
	c := &completer{catalog: new(sql.Catalog)}
	c.catalog.Register("sales", frame.FromRows([]string{"unit price", "qty"}, nil))
	for line, want := range map[string][]string{
		"SELE": {"SELECT"}, "select 'é', sqr": {"sqrt"}, "SELECT s.uni": {`"unit price"`}, "SELECT * FROM sal": {"sales"}, "SELECT * FROM './sa": {"./sales.csv'"},
	} {
		if _, got, tail := c.complete(line+" x", len([]rune(line))); !slices.Equal(got, want) || tail != " x" {
			t.Errorf("%s: got %q", line, got)
		}
	}
}

// The cases are small inputs for faults that other libraries have shipped.
func TestSharedCases(t *testing.T) {
	folders, _ := filepath.Glob("../../../shared/cases/*")
	if folders == nil {
		t.Skip("../shared/cases is absent")
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Chdir(folder)
			query, _ := os.ReadFile("query.sql")
			stdout, stderr, status := quoll(t, "", "sql", "--format", "csv", string(query))
			if pattern, err := os.ReadFile("expected-error.txt"); err == nil {
				if stdout != "" || status == 0 || !regexp.MustCompile("(?i)"+strings.TrimSpace(string(pattern))).MatchString(stderr) {
					t.Errorf("status %d, %s%s", status, stdout, stderr)
				}
				return
			}
			expected, _ := os.ReadFile("expected.csv")
			want, _ := sqltest.Parse(string(expected))
			if got, err := sqltest.Parse(stdout); err != nil || status != 0 || len(want) == 0 || !sqltest.Same(got, want, true) {
				t.Errorf("status %d, %s\ngot\n%swant\n%s", status, stderr, stdout, expected)
			}
		})
	}
}
