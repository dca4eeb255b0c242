package sql_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/sql"
)

func TestAMistakeHasItsPlaceAndToken(t *testing.T) {
	err := sql.Query(t.Context(), "SELECT 'é',\n  'é', prcie\nFROM sales", tables(t, local.Backend{})).Err()
	place, ok := errors.AsType[*sql.Error](err)
	if !ok || place.Line != 2 || place.Column != 8 || place.Token != "prcie" || !errors.Is(err, frame.ErrNoColumn) {
		t.Fatalf("got %#v", err)
	}
	if want := `sql: line 2, column 8, at "prcie": no such column "prcie"; did you mean "price"?`; err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	catalog := tables(t, local.Backend{})
	for statement, want := range map[string]string{
		"":                                          "at the end: expected SELECT",
		"SELEC 1":                                   `did you mean "SELECT"?`,
		"SELECT id FORM sales":                      `did you mean "FROM" for "FORM"?`,
		"SELECT id, FROM sales":                     `column 12, at "FROM": expected an expression`,
		"SELECT order FROM sales":                   "as a name, this keyword needs quotes",
		"SELECT 'open":                              "the quote is not closed",
		"SELECT 1 /* open":                          "the comment is not closed",
		"SELECT 1L":                                 "this is not a number",
		"SELECT 1; SELECT 2":                        "one statement",
		"SELECT 1 < 2 < 3":                          "comparisons do not chain",
		"SELECT * FROM sale":                        `no such table "sale"; did you mean "sales"?`,
		"SELECT * FROM sales.csv":                   "a file's path needs single quotes",
		"SELECT * FROM sales JOIN shops":            "expected ON or USING",
		"SELECT * FROM sales, sales":                `two tables are called "sales"`,
		"SELECT shop FROM sales, shops":             "it may be sales.shop or shops.shop",
		"SELECT x.id FROM sales s":                  `no table or struct column is called "x" (have s)`,
		"SELECT zzz FROM shops":                     `no such column "zzz" (have shop, region, target)`,
		"SELECT lengh(item) FROM sales":             `did you mean "length"?`,
		"SELECT CAST(1 AS INTGER)":                  `did you mean "integer"?`,
		"SELECT EXTRACT(yer FROM day) FROM sales":   `did you mean "year"?`,
		"SELECT upper(item, 1) FROM sales":          "upper takes 1 argument, not 2",
		"SELECT upper(id) FROM sales":               "upper needs text, not int64",
		"SELECT sum(item) FROM sales":               "sum needs a number, not string",
		"SELECT item + item FROM sales":             "+ does not take string and string",
		"SELECT 1 FROM sales WHERE id":              "a condition must be boolean",
		"SELECT 1 FROM sales WHERE day = 'soon'":    `date cannot be compared with the text "soon"`,
		"SELECT DATE '2024-02-30'":                  "does not spell a value of type date",
		"SELECT CAST(day AS INT) FROM sales":        "date cannot be cast to int32",
		"SELECT 1 UNION SELECT 'a'":                 "mixes int64 and string",
		"SELECT 1 UNION SELECT 1, 2":                "UNION has 1 columns at first, and then 2",
		"SELECT (SELECT 1, 2)":                      "the subquery has 2 columns, but must have 1",
		"SELECT id, count(*) FROM sales":            "column sales.id must be in GROUP BY",
		"SELECT * FROM shops GROUP BY shop":         "column shops.region must be in GROUP BY",
		"SELECT 1 FROM sales WHERE sum(id) > 1":     "an aggregate cannot stand in WHERE",
		"SELECT sum(max(id)) FROM sales":            "an aggregate cannot stand in another aggregate",
		"SELECT sum(qyt) AS qyt FROM sales":         `did you mean "qty"?`,
		"SELECT lag(qyt) OVER () AS qyt FROM sales": `did you mean "qty"?`,
		`SELECT 1 FROM sales WHERE item = "nut"`:    "double quotes make a name",
		"SELECT rank() FROM sales":                  "rank needs OVER",
		"SELECT id FROM sales ORDER BY 2":           "the select list has no entry 2",
		"SELECT id FROM sales LIMIT -1":             "LIMIT must be at least 0",
		"SELECT :n":                                 `sql.Arg("n", value)`,
		"SELECT ?":                                  "has 1 positional parameters, but sql.Args gives 0",

		"SELECT day + 1 month FROM sales":                                  "needs INTERVAL before it",
		"SELECT day + INTERVAL 1 DAY -2 HOURS FROM sales":                  "needs INTERVAL before it",
		"SELECT id FROM sales ORDER BY 'id' DESC":                          "a constant orders nothing",
		"SELECT id FROM sales ORDER BY :key":                               "a constant orders nothing",
		"SELECT x FROM (SELECT 1 x, 2 x) t":                                "two columns are called t.x",
		"SELECT 1 FROM sales JOIN shops USING (shop, shop)":                "USING has this name twice",
		"SELECT 1 FROM sales WINDOW w AS (), W AS (ORDER BY id)":           "WINDOW has this name twice",
		"SELECT DISTINCT item FROM sales ORDER BY id":                      "must be in the select list",
		"SELECT 1 FROM sales WHERE rank() OVER () = 1":                     "a window function cannot stand in WHERE",
		"SELECT sum(id) OVER (ROWS 1 FOLLOWING) FROM sales":                "the frame starts after it ends",
		"SELECT sum(id) OVER (ORDER BY kg RANGE -1 PRECEDING) FROM sales":  "must be at least 0",
		"SELECT (SELECT max(id) FROM shops WHERE id = region) FROM nobody": `no such column "id"`,
	} {
		if err := sql.Query(t.Context(), statement, catalog).Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", statement, err, want)
		}
	}
}

func TestWhatIsNotSupportedIsRefusedByName(t *testing.T) {
	catalog := tables(t, local.Backend{})
	for statement, name := range map[string]string{
		"INSERT INTO sales VALUES (1)":                                            "INSERT",
		"CREATE TABLE t AS SELECT 1":                                              "CREATE TABLE",
		"WITH RECURSIVE r AS (SELECT 1) SELECT * FROM r":                          "WITH RECURSIVE",
		"SELECT TOP 5 id FROM sales":                                              "TOP",
		"SELECT DISTINCT ON (shop) id FROM sales":                                 "DISTINCT ON",
		"SELECT qty ISNULL FROM sales":                                            "ISNULL",
		"SELECT id INTO t FROM sales":                                             "SELECT INTO",
		"SELECT rand()":                                                           "rand",
		"SELECT 1 | 2":                                                            "the operator |",
		"SELECT x'ff'":                                                            "a text literal with a prefix",
		"SELECT INTERVAL '1' MONTH":                                               "an interval of months",
		"SELECT INTERVAL '1 2' DAY TO HOUR":                                       "an interval with TO",
		"SELECT * FROM sales ASOF JOIN shops ON qty > target":                     "ASOF JOIN",
		"SELECT * FROM sales RIGHT SEMI JOIN shops ON TRUE":                       "RIGHT SEMI JOIN",
		"SELECT * FROM sales TABLESAMPLE (5 PERCENT)":                             "TABLESAMPLE",
		"SELECT * FROM sales PIVOT (sum(qty) FOR shop IN ('north'))":              "PIVOT",
		"SELECT * FROM sales LATERAL VIEW explode(item) t":                        "LATERAL VIEW",
		"SELECT * FROM sales PARTITION (p)":                                       "PARTITION",
		"SELECT * FROM sales ANY JOIN shops USING (shop)":                         "ANY JOIN",
		"SELECT * FROM sales OUTER JOIN shops USING (shop)":                       "OUTER JOIN without",
		"SELECT * FROM sales CROSS APPLY (SELECT 1)":                              "APPLY",
		"SELECT * FROM sales VERSION AS OF 3":                                     "VERSION AS OF",
		"SELECT * FROM sales USING SAMPLE 2":                                      "USING SAMPLE",
		"SELECT * FROM unnest(array(1)) WITH ORDINALITY":                          "WITH ORDINALITY",
		"SELECT * FROM sales LIMIT 1, 2":                                          "LIMIT with two numbers",
		"SELECT sum(qty) IGNORE NULLS FROM sales":                                 "IGNORE NULLS",
		"CREATE VIEW IF NOT EXISTS v AS SELECT 1":                                 "IF NOT EXISTS",
		"EXPLAIN FORMATTED SELECT 1":                                              "EXPLAIN FORMATTED",
		"SELECT * FROM sales SORT BY id":                                          "SORT BY",
		"SELECT * FROM read_csv('a.csv')":                                         "the table function read_csv",
		"SELECT * FROM shops UNION BY NAME SELECT * FROM shops":                   "by name",
		"SELECT id FROM sales ORDER BY item COLLATE de":                           "COLLATE",
		"SELECT id FROM sales FETCH FIRST 1 ROW WITH TIES":                        "WITH TIES",
		"SELECT id FROM sales WHERE item NOT SIMILAR TO 'a'":                      "SIMILAR TO",
		"SELECT sum(id) OVER (ORDER BY id GROUPS 1 PRECEDING) FROM sales":         "a GROUPS frame",
		"SELECT sum(id) OVER (ROWS 1 PRECEDING EXCLUDE TIES) FROM sales":          "EXCLUDE",
		"SELECT (SELECT max(id) FROM shops) FROM sales":                           "an aggregate of only the outer query's columns",
		"SELECT 1 FROM sales LEFT JOIN shops ON qty IN (SELECT target + 1)":       "a subquery that reads both sides",
		"SELECT string_agg(item ORDER BY id), first(id ORDER BY item) FROM sales": "a second order",
	} {
		if err := sql.Query(t.Context(), statement, catalog).Err(); !errors.Is(err, sql.ErrUnsupported) || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v, want a refusal of %s", statement, err, name)
		}
	}
}

func TestNestingPastTheLimitIsRefused(t *testing.T) {
	const far = 300_000
	for statement, want := range map[string]string{
		"SELECT " + strings.Repeat("(", far):                                       "nests more than 200 deep",
		"SELECT " + strings.Repeat("NOT ", far):                                    "nests more than 200 deep",
		"SELECT " + strings.Repeat("- ", far):                                      "nests more than 200 deep",
		"SELECT " + strings.Repeat("INTERVAL ", far):                               "",
		"SELECT 1 FROM " + strings.Repeat("(", far):                                "nests more than 200 deep",
		strings.Repeat("SELECT * FROM (", far):                                     "nests more than 200 deep",
		"SELECT 1 GROUP BY " + strings.Repeat("GROUPING SETS (", far):              "nests more than 200 deep",
		"SELECT 1" + strings.Repeat(" + 1", far):                                   "more than 10000 operations",
		"SELECT 1" + strings.Repeat(" UNION SELECT 1", far):                        "more than 10000 operations",
		"SELECT 1 FROM a" + strings.Repeat(", a", far):                             "more than 1000 tables",
		"SELECT 1 FROM a GROUP BY CUBE (a" + strings.Repeat(", a", 40) + ")":       "more than 4096 grouping sets",
		"SELECT 1 FROM a GROUP BY ROLLUP (a)" + strings.Repeat(", ROLLUP (a)", 40): "more than 4096 grouping sets",
	} {
		if err := sql.Query(t.Context(), statement).Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %s", statement, err, want)
		}
	}
}
