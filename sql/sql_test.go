package sql_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/series"
	"github.com/quolldf/quoll/sql"
)

func ExampleQuery() {
	fruit := frame.New(
		series.Of("name", []string{"apple", "pear", "plum", "apple", "banana", "pear"}),
		series.Of("count", []int64{5, 8, 3, 7, 2, 1}),
	)
	fmt.Println(sql.Query(context.Background(), "SELECT name, sum(count) AS count FROM fruit WHERE count > ? GROUP BY name ORDER BY count",
		sql.Table("fruit", fruit), sql.Args(2)))
	// Output:
	//     name  count
	// 0   plum      3
	// 1   pear      8
	// 2  apple     12
}

func TestSQLAndFrameCallsMix(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		totals := backendtest.CSV(t, b, "k,v\nb,1\na,2\nb,3\n").GroupBy("k").Sum()
		df := sql.Query(t.Context(), "SELECT k, v * 10 AS v FROM totals ORDER BY v DESC", sql.Table("totals", totals))
		backendtest.Equal(t, df.Filter(expr.Col("v").Gt(0)).Assign("w", expr.Col("v").CumSum()), "k,v,w\nb,40,40\na,20,60\n")
	})
}

func TestColumnsAreNamedAsWritten(t *testing.T) {
	df := sql.Query(t.Context(), `SELECT ID, s.shop, p.shop, 1 AS shop_1, qty  + 1, 2 AS "a ""b""", 3 AS `+"`from`"+` FROM sales s, shops p`, tables(t, local.Backend{}))
	if want := []string{"id", "shop", "shop_2", "shop_1", "qty  + 1", `a "b"`, "from"}; !slices.Equal(df.Columns(), want) {
		t.Errorf("got %q, %v", df.Columns(), df.Err())
	}
}

func TestAnExactNameWinsOverAnotherCase(t *testing.T) {
	table := sql.Table("t", frame.FromRows([]string{"ab", "AB", "#value", "ÉTÉ"}, [][]any{{1, 2, 3, 4}}))
	check(t, `SELECT ab, AB, sum(ab + AB), max("#value"), min(été) FROM t GROUP BY 1, 2`, "1,2,3,3,4", table)
	if err := sql.Query(t.Context(), "SELECT Ab FROM t", table).Err(); err == nil || !strings.Contains(err.Error(), "ambiguous") {
		t.Errorf("got %v", err)
	}
}

func TestCategoriesAreTextThatKeepsItsOrder(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		df := backendtest.CSV(t, b, "size,tree\nlow,oak\nhigh,elm\nmid,oak\n")
		table := sql.Table("t", df.Assign("size", expr.Col("size").AsType(dtype.OrderedCategory("low", "mid", "high"))).
			Assign("tree", expr.Col("tree").AsType(dtype.Category("oak", "elm"))))
		check(t, "SELECT size, upper(tree), tree < 'f', tree = 'yew', coalesce(tree, 'none') FROM t WHERE size > 'low' ORDER BY size", "mid,OAK,False,False,oak\nhigh,ELM,True,False,elm", table)
		check(t, "SELECT max(size), min(tree), count(DISTINCT tree) FROM t WHERE tree LIKE '%' AND tree IN (SELECT 'oak' UNION SELECT tree FROM t)", "high,elm,2", table)
		check(t, "SELECT tree, rank() OVER (ORDER BY tree), min_by(size, tree) OVER () FROM t ORDER BY tree", "elm,1,high\noak,2,high\noak,2,high", table)
		check(t, "SELECT size, size <= ALL (SELECT size FROM t), size < ANY (SELECT size FROM t), 'high' >= ALL (SELECT size FROM t) FROM t",
			"low,True,True,True\nmid,False,True,True\nhigh,False,False,True", table)
		check(t, "SELECT size FROM t WHERE lower(size) <= ALL (SELECT size FROM t) OR size = 'huge'", "high", table)
		if err := sql.Query(t.Context(), "SELECT 1 FROM t WHERE size > 'medium'", table).Err(); err == nil || !strings.Contains(err.Error(), "medium") {
			t.Errorf("got %v", err)
		}
	})
}

func TestParametersAreValues(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		catalog := tables(t, b)
		check(t, "SELECT id, ? FROM sales WHERE item = ? OR price = ? LIMIT ?", "2,' OR 1=1 --", catalog, sql.Args("' OR 1=1 --", "nut' OR 'a' = 'a", 0.1, 5))
		check(t, "SELECT id FROM sales WHERE id IN ($2) AND id NOT IN ($3) AND day < $1", "1\n3", catalog, sql.Args(time.Date(2024, 2, 1, 0, 0, 0, 0, time.UTC), []int{1, 2, 3}, []int{}))
		check(t, "SELECT id FROM sales WHERE qty = :n OR id = $N OR shop = :none", "1\n4\n5", catalog, sql.Arg("n", 4), sql.Arg("none", nil))
	})
}

func TestViewsLastInTheirCatalog(t *testing.T) {
	var catalog sql.Catalog
	catalog.Register("Base", frame.New(series.Of("n", []int64{1, 2})))
	for _, step := range []struct{ statement, mistake string }{
		{"CREATE TEMP VIEW twice(m) AS SELECT n * 2 FROM base", ""},
		{"CREATE VIEW TWICE AS SELECT 1", "the name is taken"},
		{"CREATE OR REPLACE VIEW twice AS SELECT m + ? AS m FROM twice", "sql.Args"},
		{"CREATE OR REPLACE VIEW twice AS SELECT m + 1 AS m FROM twice", ""},
		{"DROP VIEW bse", `did you mean "Base"?`},
		{"DROP VIEW IF EXISTS bse", ""},
		{"DROP VIEW base;", ""},
	} {
		if err := sql.Query(t.Context(), step.statement, &catalog).Err(); (err == nil) != (step.mistake == "") || err != nil && !strings.Contains(err.Error(), step.mistake) {
			t.Errorf("%s: got %v", step.statement, err)
		}
	}
	check(t, "SELECT * FROM twice", "3\n5", &catalog)
	check(t, "SHOW TABLES", "twice", &catalog)
	check(t, "DESCRIBE twice", "m,int64", &catalog)
	check(t, "SELECT * FROM twice", "7", &catalog, sql.Table("twice", frame.New(series.Of("m", []int64{7}))))
}

func TestFilesAreReadUnlessForbidden(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{"a.csv": "n,day\n1,2024-01-31\n", "b.csv": "n,day\n2,2023-02-01\n"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(folder)
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		check(t, "SELECT a.n, year(every.day) FROM 'a.csv' JOIN '*.csv' every ON a.n < every.n", "1,2023", sql.On(b))
		check(t, "SELECT * FROM 'b.csv' JOIN t USING (n)", "2,2023-02-01", sql.Table("t", backendtest.CSV(t, b, "n\n2\n")))
	})
	for _, statement := range []string{"SELECT * FROM 'a.csv'", "DESCRIBE 'a.csv'", "EXPLAIN SELECT (SELECT 1 FROM 'missing.csv')", "CREATE VIEW v AS SELECT * FROM 'a.csv'"} {
		if err := sql.Query(t.Context(), statement, new(sql.Catalog), sql.NoFiles()).Err(); !errors.Is(err, sql.ErrNoFiles) {
			t.Errorf("%s: got %v", statement, err)
		}
	}
	only := sql.OpenWith(func(ctx context.Context, path string) (*frame.DataFrame, error) { return frame.Read(ctx, "b.csv") })
	check(t, "SELECT n FROM 'a.csv'", "2", only)
}

func TestBadOptionsAreErrors(t *testing.T) {
	one := frame.New(series.Of("n", []int64{1}))
	for want, options := range map[string][]sql.ForQuery{
		"the frame is nil":      {sql.Table("t", nil)},
		`no such column "m"`:    {sql.Table("t", one.Select("m"))},
		"the catalog is nil":    {(*sql.Catalog)(nil), nil},
		"the backend is nil":    {sql.On(nil)},
		"two tables are called": {sql.Table("t", one), sql.Table("T", one)},
		"on another backend":    {sql.Table("t", one), sql.On(local.Backend{Threads: 1})},
		"gives 1 values":        {sql.Table("t", one), sql.Args(1)},
	} {
		if err := sql.Query(t.Context(), "SELECT * FROM t", options...).Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func planOf(t *testing.T, statement string, options ...sql.ForQuery) string {
	t.Helper()
	lines, err := series.Values[string](t.Context(), sql.Query(t.Context(), statement, options...).Col("plan"))
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(lines, "\n")
}

// The file has a row group for 0 and 5, one for 10 and 15, and one for 20 and 25.
func TestFiltersSkipPartsOfFiles(t *testing.T) {
	for condition, parts := range map[string]int{"n = 15": 1, "n BETWEEN 6 AND 12": 1, "NOT n < 20": 1, "n IN (0, 25)": 2, "NOT (n > 5 AND n < 20)": 2, "n IS NULL": 0} {
		if plan := planOf(t, "EXPLAIN SELECT n FROM 'testdata/parts.parquet' WHERE "+condition); !strings.Contains(plan, fmt.Sprint(parts, " of 3 parts")) {
			t.Errorf("%s:\n%s", condition, plan)
		}
	}
}

func TestJoinsFindTheirKeys(t *testing.T) {
	catalog := tables(t, local.Backend{})
	for _, from := range []string{
		"sales a JOIN sales b ON a.kg < b.kg AND a.id + 1 = b.id",
		"sales a, sales b WHERE a.kg < b.kg AND a.id + 1 = b.id",
		"sales a LEFT JOIN sales b ON a.item <> b.item AND a.shop IS NOT DISTINCT FROM b.shop",
		"sales a WHERE EXISTS (SELECT 1 FROM sales b WHERE a.kg < b.kg AND b.day = a.day + 1)",
		"sales a WHERE qty > (SELECT count(*) FROM sales b WHERE upper(b.shop) = upper(a.shop))",
	} {
		if plan := planOf(t, "EXPLAIN SELECT a.id, a.kg FROM "+from, catalog); !strings.Contains(plan, "Join") || strings.Contains(plan, " on []") {
			t.Errorf("%s:\n%s", from, plan)
		}
	}
}

func TestExplainAnalyzeCountsEachStepsRows(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		plan := planOf(t, "EXPLAIN ANALYZE SELECT region, count(*) FROM sales JOIN shops USING (shop) WHERE id > 1 GROUP BY region ORDER BY region", tables(t, b))
		if engine, ok := b.(local.Backend); ok && engine.MemoryLimit > 0 {
			if !strings.Contains(plan, "in pieces under the memory limit") {
				t.Errorf("nothing tells of the limit in\n%s", plan)
			}
			return
		}
		for step, rows := range map[string]int{"Sort": 1, "Aggregate": 1, "Join": 3, "Filter id > 1": 6} {
			if !regexp.MustCompile(fmt.Sprintf(`(?m)^ +%d +\d+\.\d+ +%s`, rows, step)).MatchString(plan) {
				t.Errorf("no %s with %d rows in\n%s", step, rows, plan)
			}
		}
	})
}

func TestLongStatementsRun(t *testing.T) {
	catalog := tables(t, local.Backend{})
	each := func(n int, format, separator string) string {
		parts := make([]string, n)
		for i := range parts {
			parts[i] = fmt.Sprintf(format, i+1, i)
		}
		return strings.Join(parts, separator)
	}
	check(t, "SELECT count(*) FROM sales WHERE id IN ("+each(20_000, "%[1]d", ", ")+")", "7", catalog)
	check(t, "SELECT count(*) FROM sales WHERE "+each(3000, "qty = %[1]d", " OR "), "3", catalog)
	check(t, "SELECT max("+each(3000, "id + %[1]d", " + ")+") FROM sales", "4522500", catalog)
	check(t, "SELECT sum(col1) FROM (VALUES "+each(5000, "(%[1]d)", ", ")+")", "12502500")
	check(t, "SELECT sum(n) FROM ("+each(1000, "SELECT %[1]d AS n", " UNION ALL ")+")", "500500")
	// Each of these doubles the work of a walk that does not notice what is shared.
	check(t, "SELECT id AS a0, "+each(50, "a%[2]d + a%[2]d AS a%[1]d", ", ")+" FROM sales WHERE FALSE", "", catalog)
	check(t, "SELECT "+strings.Repeat("CASE ", 50)+"id"+strings.Repeat(" WHEN 1 THEN 1 WHEN 2 THEN 2 END", 50)+" FROM sales WHERE id = 2", "2", catalog)
	check(t, "WITH t0 AS (SELECT 1 AS n), "+each(40, "t%[1]d AS (SELECT n FROM t%[2]d UNION SELECT n FROM t%[2]d)", ", ")+" SELECT * FROM t40", "1")
}

// NOT IN reads its subquery three times, so the paths through this plan are too many to walk.
func TestDeeplyCorrelatedSubqueriesArePlannedOnce(t *testing.T) {
	condition := "TRUE"
	for range 25 {
		condition = "id NOT IN (SELECT id + 7 FROM sales WHERE qty < top.qty AND " + condition + ")"
	}
	check(t, "SELECT count(*) FROM sales top WHERE "+condition, "7", tables(t, local.Backend{}))
}
