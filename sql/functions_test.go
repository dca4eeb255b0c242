package sql_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/sql"
)

var trials = flag.Int("trials", 30, "random calls of each function and operator")

// Whatever its arguments, a call is refused at its place, fails on a value, or gives a column of the type that it promised.
func TestAnyArgumentsAreSafe(t *testing.T) {
	wide := sql.Query(t.Context(), `SELECT *, CAST(qty AS TINYINT) AS small, CAST(id AS UBIGINT) AS big, CAST(kg AS FLOAT) AS single, CAST(item AS BINARY) AS bytes,
		day + INTERVAL 1 HOUR AS at, CAST(day AS TIMESTAMPTZ) AS instant, INTERVAL (qty) HOUR AS span, array(id, qty) AS list, named_struct('a', qty) AS box,
		NULL AS nothing FROM sales`, tables(t, local.Backend{}))
	wide, err := wide.Assign("kind", expr.Col("shop").AsType(dtype.Category("south", "north", "east"))).Compute(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	values := append(wide.Columns(), "NULL", "0", "-1", "2", "9223372036854775807", "-9223372036854775808", "0.5", "1e300", "''", "'day'", "'2024-01-31'", "'(%'",
		"TRUE", "DATE '2024-01-31'", "INTERVAL 1 MONTH", "INTERVAL 1 DAY", "(id, qty)", "CAST(NULL AS INT)", "CAST(NULL AS TEXT)", "id", "item", "day", "qty")
	forms := []string{
		"-@", "NOT @", "@ IS TRUE", "@ IN (@, @)", "@ IN (@, 1, 2, 3, 4, 5, 6, 7, 8)", "@ BETWEEN @ AND @", "CASE @ WHEN @ THEN @ ELSE @ END", "(@)[@]", "(@).a", "INTERVAL (@) DAY",
		"@ NOT IN (SELECT @ FROM t)", "@ < ALL (SELECT @ FROM t)", "(SELECT @ FROM t u WHERE @ = t.@ LIMIT 1)", "(SELECT @ FROM t UNION SELECT @ FROM t ORDER BY 1 LIMIT 1)",
		"count(*) OVER (PARTITION BY @ ORDER BY @ RANGE @ PRECEDING)", "(SELECT count(*) FROM t GROUP BY ROLLUP (@, @) LIMIT 1)", "(VALUES (@), (@) LIMIT 1)",
	}
	for operator := range strings.FieldsSeq("+ - * / % DIV || = < <=> AND LIKE ILIKE RLIKE") {
		forms = append(forms, "@ "+operator+" @", "(@) "+operator+" (@)", "@ "+operator+" @ + @")
	}
	for to := range strings.FieldsSeq("BOOLEAN INT DOUBLE DECIMAL(4,1) TEXT BINARY DATE TIMESTAMP TIMESTAMPTZ INTERVAL") {
		forms = append(forms, "CAST(@ AS "+to+")", "TRY_CAST(@ AS "+to+")")
	}
	for _, name := range sql.Functions() {
		forms = append(forms, name+"(@)", name+"(@, @)", name+"(@, @, @)", name+"(DISTINCT @)", name+"(@) OVER (ORDER BY @)", name+"(@, @) OVER ()")
	}
	random := rand.New(rand.NewPCG(1, 1))
	for _, form := range forms {
		for range *trials {
			call := form
			for strings.Contains(call, "@") {
				call = strings.Replace(call, "@", values[random.IntN(len(values))], 1)
			}
			problem := func() (problem error) {
				defer func() {
					if cause := recover(); cause != nil {
						problem = fmt.Errorf("panic: %v", cause)
					}
				}()
				df := sql.Query(t.Context(), "SELECT "+call+" FROM t", sql.Table("t", wide))
				if df.Err() != nil {
					if _, placed := errors.AsType[*sql.Error](df.Err()); placed {
						return nil
					}
					return df.Err()
				}
				if done, err := df.Compute(t.Context()); err != nil && strings.Contains(err.Error(), "panic") || err != nil && strings.Contains(err.Error(), "broken") {
					return err
				} else if err == nil && done.Schema().Fields[0] != df.Schema().Fields[0] {
					return fmt.Errorf("got %v", done.Schema().Fields)
				}
				return nil
			}()
			if problem != nil {
				t.Errorf("%s: %.200v", call, problem)
				break
			}
		}
	}
}
