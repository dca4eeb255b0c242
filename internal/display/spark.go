package display

import (
	"fmt"
	"slices"
	"strings"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
)

// Grid draws up to limit rows as Spark's show does. Cells are cut to width and set right, or left if width is 0.
// Columns that would make a line longer than room are left out.
func Grid(t *column.Table, limit, width, room int) string {
	const narrowest = 3
	rows := min(t.Len, limit)
	width = min(width, max(room-len("|...||"), narrowest))
	var columns [][]string
	for i := range t.Columns {
		c := &t.Columns[i]
		cells := []string{escape(t.Schema.Fields[i].Name)}
		for row := range rows {
			switch {
			case !c.Has(row):
				cells = append(cells, "NULL")
			case c.Type == dtype.Bool:
				cells = append(cells, fmt.Sprint(c.Value(row)))
			default:
				cells = append(cells, plain(c, row))
			}
		}
		fill := terminal.FillRight
		if width > 0 {
			fill = terminal.FillLeft
			for row := 1; row < len(cells); row++ {
				cells[row] = terminal.Truncate(cells[row], width, "..."[:3*min(width/4, 1)])
			}
		}
		cells[0] = fill(cells[0], narrowest)
		columns = append(columns, aligned(cells, fill))
	}
	columns, hidden := fitted(columns, room-1, "...")
	rule := "+"
	for _, cells := range columns {
		rule += strings.Repeat("-", widest(cells[:1])) + "+"
	}
	var b strings.Builder
	for row, line := range sideBySide(slices.Insert(columns, 0, make([]string, rows+1)), "|") {
		if row == 0 {
			line = rule + "\n" + line + "|\n" + rule
		} else {
			line += "|"
		}
		b.WriteString(line + "\n")
	}
	b.WriteString(rule + "\n")
	if t.Len > limit && limit == 1 {
		b.WriteString("only showing top 1 row\n")
	} else if t.Len > limit {
		fmt.Fprintf(&b, "only showing top %d rows\n", limit)
	}
	if hidden > 0 {
		fmt.Fprintf(&b, "%d of %d columns do not fit\n", hidden, len(t.Columns))
	}
	return b.String()
}

// Tree draws a schema as Spark's printSchema does.
func Tree(s *dtype.Schema) string {
	var b strings.Builder
	b.WriteString("root\n")
	for _, f := range s.Fields {
		fmt.Fprintf(&b, " |-- %s: %s (nullable = true)\n", escape(f.Name), f.Type)
	}
	return b.String()
}

// Summary describes in one line a frame whose rows are not at hand.
func Summary(kind string, s *dtype.Schema, backend string) string {
	fields := make([]string, len(s.Fields))
	for i, f := range s.Fields {
		fields[i] = escape(f.Name) + ": " + f.Type.String()
	}
	return fmt.Sprintf("%s[%s] on %s; Show prints its rows", kind, strings.Join(fields, ", "), backend)
}
