package syntax

import (
	"maps"
	"slices"
	"strings"
)

func set(words string) map[string]bool {
	all := map[string]bool{}
	for w := range strings.FieldsSeq(words) {
		all[w] = true
	}
	return all
}

// reserved words name nothing unless they are quoted, or follow AS or a dot.
var reserved = set(`ALL AND AS BETWEEN CASE CROSS DISTINCT ELSE EXCEPT FALSE FROM GROUP HAVING IN INTERSECT INTO IS JOIN LIKE LIMIT
	NOT NULL ON OR ORDER SELECT THEN TRUE UNION USING WHEN WHERE WITH`)

// notAliases may name a column, but are an alias only after AS, since they could also go on with the statement.
var notAliases = set(`ANTI ASC ASOF AT CLUSTER COLLATE DESC DISTRIBUTE DIV END ESCAPE FETCH FILTER FOR FULL GLOB ILIKE INNER ISNULL LATERAL
	LEFT MINUS NATURAL NOTNULL NULLS OFFSET OUTER OVER PIVOT POSITIONAL QUALIFY REGEXP RIGHT RLIKE SEMI SIMILAR SORT TABLESAMPLE UNPIVOT WINDOW`)

// unsupported has the name of what one token or two start, where the grammar has no place for them.
var unsupported = map[string]string{
	"ALTER": "ALTER", "COPY": "COPY", "DELETE": "DELETE", "INSERT": "INSERT", "MERGE": "MERGE", "SET": "SET", "TRUNCATE": "TRUNCATE",
	"UPDATE": "UPDATE", "USE": "USE", "BEGIN": "a transaction", "COMMIT": "a transaction", "ROLLBACK": "a transaction",
	"ASOF": "ASOF JOIN", "POSITIONAL": "POSITIONAL JOIN", "CLUSTER": "CLUSTER BY", "DISTRIBUTE": "DISTRIBUTE BY", "SORT": "SORT BY",
	"COLLATE": "COLLATE", "GLOB": "GLOB", "SIMILAR": "SIMILAR TO", "INTO": "SELECT INTO", "FOR": "a FOR clause",
	"ISNULL": "ISNULL as an operator", "NOTNULL": "NOTNULL as an operator", "LATERAL": "LATERAL VIEW", "PIVOT": "PIVOT", "UNPIVOT": "UNPIVOT",
	"TABLESAMPLE": "TABLESAMPLE", "GROUPS": "a GROUPS frame", "EXCLUDE": "EXCLUDE in a frame", "TIES": "WITH TIES", "PERCENT": "a limit in PERCENT",
	"&": "the operator &", "|": "the operator |", "^": "the operator ^", "~": "the operator ~", "<<": "the operator <<", ">>": "the operator >>",
	"//": "the operator // (use DIV)", "**": "the operator ** (use pow)", "&&": "the operator && (use AND)", "!": "the operator ! (use NOT)",
	"->": "a lambda or JSON arrow", "->>": "a JSON arrow", "=>": "a named argument", "[": "a list literal", "{": "a struct literal",
	"PARTITION (": "PARTITION after a table", "MATCH_RECOGNIZE (": "MATCH_RECOGNIZE", "VERSION AS": "VERSION AS OF", "TIMESTAMP AS": "TIMESTAMP AS OF",
	"USING SAMPLE": "USING SAMPLE", "WITH ORDINALITY": "WITH ORDINALITY", "WITH (": "a table hint", "ANY JOIN": "ANY JOIN",
	"OUTER APPLY": "APPLY (use LATERAL)", "APPLY (": "APPLY (use LATERAL)", "OUTER JOIN": "OUTER JOIN without LEFT, RIGHT or FULL",
	"GROUPING SETS": "GROUPING SETS after keys without a comma", "IGNORE NULLS": "IGNORE NULLS on this function",
}

// units maps each spelling of an interval's unit to its singular in lower case.
var units = func() map[string]string {
	all := map[string]string{}
	for unit := range set("year quarter month week day hour minute second millisecond microsecond") {
		all[strings.ToUpper(unit)], all[strings.ToUpper(unit)+"S"] = unit, unit
	}
	return all
}()

// Keywords returns the words to suggest and complete, sorted.
func Keywords() []string {
	all := set(`ANALYZE ANTI ASC BY CAST CREATE CUBE CURRENT DESC DESCRIBE DROP END EXISTS EXPLAIN FILTER FOLLOWING FULL ILIKE INNER INTERVAL
		LATERAL LEFT NATURAL NULLS OFFSET OUTER OVER PARTITION PRECEDING QUALIFY RANGE RIGHT ROLLUP ROWS SEMI SHOW TABLES UNBOUNDED VALUES VIEW WINDOW`)
	maps.Copy(all, reserved)
	return slices.Sorted(maps.Keys(all))
}

// Quote returns a name as a statement must spell it.
func Quote(name string) string {
	if t := scan(name, 0); t.kind == word && t.Span == (Span{0, len(name)}) && !reserved[t.text] {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}
