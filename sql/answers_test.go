package sql_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/internal/sqltest"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/sql"
)

func read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// tables returns the views of testdata/tables.sql, held by a backend.
func tables(t testing.TB, b backend.Backend) *sql.Catalog {
	t.Helper()
	catalog := new(sql.Catalog)
	statements, _ := sql.Split(read(t, "testdata/tables.sql"))
	for _, statement := range statements {
		if err := sql.Query(t.Context(), statement, catalog, sql.On(b)).Err(); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range catalog.Names() {
		view, _ := catalog.Lookup(name)
		held, err := view.Compute(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		catalog.Register(name, held)
	}
	return catalog
}

// recorded returns the cases that testdata/record.py has answered.
func recorded(t testing.TB) (cases []string) {
	paths, _ := filepath.Glob("testdata/*.sql")
	for _, path := range paths {
		if filepath.Base(path) != "tables.sql" {
			cases = append(cases, strings.Split(read(t, path), "\n\n")...)
		}
	}
	return cases
}

var endsInOrder = regexp.MustCompile(`ORDER BY[^()]*\z`)

// check compares a statement's rows with CSV text.
func check(t *testing.T, statement, rows string, options ...sql.ForQuery) {
	t.Helper()
	want, err := sqltest.Parse(rows)
	if err != nil {
		t.Fatal(err)
	}
	got, err := sqltest.Rows(t.Context(), sql.Query(t.Context(), statement, options...))
	if err != nil || !sqltest.Same(got, want, endsInOrder.MatchString(statement)) {
		t.Errorf("%s\n got %v, %v\nwant %v", statement, got, err, want)
	}
}

func TestAnswersAreDuckDBs(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		catalog := tables(t, b)
		for _, c := range recorded(t) {
			statement, rows, _ := strings.Cut(c, "\n--= ")
			check(t, statement, strings.ReplaceAll(rows, "\n--= ", "\n"), catalog, sql.On(b))
		}
	})
}

// The answers here follow from the standard or from Spark's manual, where DuckDB has others or none.
func TestAnswersThatDuckDBLacks(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		catalog := tables(t, b)
		for statement, rows := range map[string]string{
			"SELECT CAST(2.7e0 AS INT), CAST(-2.7 AS INT), concat('a', NULL), substr('abc', 0, 2), left('abc', -1)": "2,-2,NULL,ab,",
			"SELECT sqrt(-1), ln(0), bround(2.5), log(exp(2)), 7.5 DIV 2":                                           "NULL,NULL,2,2,3",
			"SELECT 1 IN (), NULL NOT IN (), 1 <=> NULL, NULL <=> NULL, `id` FROM sales WHERE id == 1":              "False,True,False,True,1",
			"SELECT rest, count(*) FROM (SELECT (id - 4) % 3 AS rest FROM sales) GROUP BY rest":                     "-2,1\n-1,1\n0,3\n1,1\n2,1",
			"SELECT id FROM sales s LEFT ANTI JOIN shops p ON s.shop <=> p.shop":                                    "7",
			"SELECT paid, count(*) FROM sales GROUP BY paid WITH ROLLUP":                                            "True,3\nFalse,2\nNULL,2\nNULL,7",
			"SELECT sum(price) FROM sales WHERE id = 6 UNION ALL SELECT round(sum(price), 0) FROM sales":            "-2.55\n12",
			"SELECT count(DISTINCT item, price), count(DISTINCT item, paid) FILTER (WHERE id > 1) FROM sales":       "3,3",
			"SELECT id, (shop, qty) IN (SELECT shop, target FROM shops WHERE region = 1) FROM sales":                "1,True\n2,False\n3,NULL\n4,NULL\n5,NULL\n6,NULL\n7,False",
			// A pair is known to differ once one of its parts does.
			"SELECT id FROM sales WHERE (shop, qty) NOT IN (SELECT shop, target FROM shops WHERE region = 1)": "2\n7",
			// Of north's 4 and -3, the one copy of its target goes.
			"SELECT qty FROM shops p, LATERAL (SELECT qty FROM sales s WHERE s.shop = p.shop EXCEPT ALL SELECT target) d WHERE shop = 'north'": "-3",
			"SELECT shop FROM shops p WHERE EXISTS (SELECT 1 FROM sales s WHERE s.shop = p.shop GROUP BY CUBE (qty) HAVING FALSE)":             "",
			// The subquery has two rows only for the rows that do not ask.
			"SELECT CASE WHEN region > 1 THEN (SELECT id FROM sales s WHERE s.shop = p.shop) ELSE 0 END FROM shops p": "0\n0\nNULL\nNULL",
			// Months come before days: 31 January, 29 February, 2 March; and twice as much, 31 March, 4 April.
			"SELECT INTERVAL '1 month 2 days' + day, day + INTERVAL 1 MONTH 2 DAYS * 2, id - qty days FROM sales WHERE id = 1": "2024-03-02,2024-04-04,-3",
			"DESCRIBE TABLE nobody": "shop,string\nregion,int64\ntarget,int64",
			"SELECT minute(day + INTERVAL (kg + 1.8) HOUR) FROM sales WHERE id = 1": "18",
			// Berlin's clocks go forward on the night of 31 March 2024, so that day has 23 hours.
			"SELECT hour(t + INTERVAL 1 DAY), hour(t + INTERVAL 24 HOURS) FROM (SELECT TIMESTAMP '2024-03-30 12:00:00' AT TIME ZONE 'Europe/Berlin' AS t)": "12,13",
		} {
			check(t, statement, rows, catalog, sql.On(b))
		}
	})
}

func TestMistakesInTheDataAreErrors(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		catalog := tables(t, b)
		for statement, want := range map[string]string{
			"SELECT (SELECT id FROM sales)":                                                              "line 1, column 8, at \"(SELECT id FROM sales)\": a subquery that stands for one value has more than one row",
			"SELECT (SELECT id FROM sales s WHERE s.shop = p.shop) FROM shops p":                         "more than one row",
			"SELECT CAST(item AS INT) FROM sales WHERE id = 1":                                           `CAST(item AS INT): "bolt" does not spell a value of type int32`,
			"SELECT id * 9223372036854775807 FROM sales":                                                 "overflows int64",
			"SELECT count(*) FROM (SELECT day + 9999999999 * id AS d FROM sales) WHERE d > '2024-01-01'": "day + 9999999999 * id: ",
			"SELECT make_date(2024, 13, id) FROM sales":                                                  "make_date(2024, 13, id): ",
			"SELECT item LIKE item || '!' ESCAPE '!' FROM sales":                                         "ends in its escape character",
		} {
			if _, err := sql.Query(t.Context(), statement, catalog, sql.On(b)).Compute(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %s", statement, err, want)
			}
		}
	})
}

// FuzzQuery checks that no text makes the parser, the lowering or the optimizer panic, and that each mistake has its place.
func FuzzQuery(f *testing.F) {
	for _, c := range recorded(f) {
		statement, _, _ := strings.Cut(c, "\n--= ")
		f.Add(statement)
	}
	catalog := tables(f, local.Backend{})
	f.Fuzz(func(t *testing.T, statement string) {
		if df := sql.Query(t.Context(), "EXPLAIN "+statement, catalog, sql.NoFiles()); df.Err() != nil &&
			!strings.HasPrefix(df.Err().Error(), "sql: line ") && !strings.Contains(df.Err().Error(), "sql.Args") && !strings.Contains(strings.ToUpper(statement), "ANALYZE") {
			t.Fatal(df.Err())
		}
	})
}
