package syntax

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestSplitHeedsQuotesAndComments(t *testing.T) {
	const script = "SELECT ';'; ; -- a; b\nSELECT \";\" /* ; /* ; */ ; */ ;\nSELECT 'open;"
	statements, rest := Split(script)
	var got []string
	for _, s := range append(statements, rest) {
		got = append(got, script[s.At:s.End])
	}
	if want := []string{"SELECT ';'", " -- a; b\nSELECT \";\"", "\nSELECT 'open;"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got, want := OneLine("SELECT a, -- b\n  'c  d'\n"), "SELECT a, 'c  d'"; got != want {
		t.Errorf("got %q", got)
	}
}

// FuzzParse checks that any text parses or has a mistake within it, that comments change nothing, and that any name can be quoted.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"WITH a(b) AS (VALUES (1, 'x''y')) SELECT DISTINCT a.*, -1.5e3::int FROM a LEFT JOIN 'f.csv' f USING (b) ORDER BY 1 DESC NULLS FIRST LIMIT $1",
		"SELECT CASE a WHEN 1 THEN b[0].c END, sum(DISTINCT a) FILTER (WHERE b) OVER (w ROWS 1 PRECEDING) FROM t GROUP BY CUBE (a, (b, c)) WINDOW w AS ()",
		"EXPLAIN ANALYZE (SELECT 1) UNION ALL SELECT a NOT IN ((SELECT 1)), b > ALL (SELECT :x), d + INTERVAL '1 day', trim(BOTH 'x' FROM `y`) /* z */;",
		"CREATE OR REPLACE VIEW v AS SELECT extract(year FROM DATE '2024-01-01'), a IS NOT DISTINCT FROM b, c NOT LIKE ? ESCAPE '!' -- d",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, err := Parse(text)
		if place, ok := errors.AsType[*Error](err); err != nil && (!ok || place.Line > strings.Count(text, "\n")+1 || place.Column > len(text)+1) {
			t.Fatal(err)
		}
		if _, again := Parse(OneLine(text)); err == nil && again != nil {
			t.Fatal(again)
		}
		name := strings.ToValidUTF8(text, "?")
		if s, err := Parse("SELECT 1 AS " + Quote(name)); err != nil || s.Query.Body.(*Select).Items[0].Alias.Text != name {
			t.Fatal(Quote(name), err)
		}
	})
}
