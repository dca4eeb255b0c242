package display

import (
	"fmt"
	"slices"
	"strings"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/vec"
)

// pandas' display options.
const (
	mostRows    = 60
	edgeRows    = 5
	mostColumns = 20
	widestCell  = 50
	mostListed  = 100
)

// shownRows returns the rows to draw of n: all, or the first and last few.
func shownRows(n int) (rows []uint32, cut bool) {
	for row := 0; row < n; row++ {
		if n > mostRows && row == edgeRows {
			row = n - edgeRows
		}
		rows = append(rows, uint32(row))
	}
	return rows, len(rows) < n
}

func shownCells(c *column.Column, rows []uint32) []string {
	shown := vec.Take(nil, c, rows)
	out := cells(&shown)
	for i, cell := range out {
		out[i] = terminal.Truncate(cell, widestCell, "...")
	}
	return out
}

// index returns the cells of each level. A label that repeats the row above, as do all before it, is left blank.
func index(labels *column.Table, rows []uint32) [][]string {
	if len(labels.Columns) == 0 {
		numbers := column.Of(dtype.Uint32, rows, nil)
		return [][]string{withoutMargin(cells(&numbers))}
	}
	levels := make([][]string, len(labels.Columns))
	for i := range levels {
		levels[i] = withoutMargin(shownCells(&labels.Columns[i], rows))
	}
	for row := len(rows) - 1; row > 0; row-- {
		for i := 0; i < len(levels)-1 && levels[i][row] == levels[i][row-1]; i++ {
			levels[i][row] = ""
		}
	}
	return levels
}

// withoutMargin drops the place for a sign if no cell uses it.
func withoutMargin(cells []string) []string {
	signed := slices.ContainsFunc(cells, func(cell string) bool { return cell[0] == '-' })
	for i, cell := range cells {
		if !signed {
			cells[i] = strings.TrimPrefix(cell, " ")
		} else if cell == "NaN" || cell == "inf" {
			cells[i] = " " + cell
		}
	}
	return cells
}

// levelNames returns the names of the levels, or nil if they have none.
func levelNames(labels *column.Table) []string {
	names := labels.Schema.Names()
	if strings.Join(names, "") == "" {
		return nil
	}
	for i, name := range names {
		names[i] = escape(name)
	}
	return names
}

func aligned(cells []string, fill func(string, int) string) []string {
	width := widest(cells)
	for i, cell := range cells {
		cells[i] = fill(cell, width)
	}
	return cells
}

func dots(width int) string {
	if width > 3 {
		return "..."
	}
	return ".."
}

// sideBySide joins columns of aligned cells into lines.
func sideBySide(columns [][]string, gap string) []string {
	lines := slices.Clone(columns[0])
	for _, cells := range columns[1:] {
		for i, cell := range cells {
			lines[i] += gap + cell
		}
	}
	return lines
}

// joinLevels sets the levels side by side under their names, if they have any.
func joinLevels(names []string, levels [][]string, gap string) (heading string, lines []string) {
	for i, level := range levels {
		levels[i] = append([]string{""}, level...)
		if names != nil {
			levels[i][0] = names[i]
		}
		aligned(levels[i], terminal.FillRight)
	}
	lines = sideBySide(levels, gap)
	return lines[0], lines[1:]
}

// Frame draws a DataFrame as pandas does. Labels without columns stand for row numbers.
func Frame(labels, data *column.Table, room int) string {
	if data.Len == 0 || len(data.Columns) == 0 {
		return emptyFrame(labels, data)
	}
	rows, cut := shownRows(data.Len)
	names, headings := levelNames(labels), 1
	if names != nil {
		headings++
	}
	draw := func(heading, name string, cells []string, fill func(string, int) string) []string {
		cells = append([]string{heading, name}[:headings], cells...)
		if cut {
			cells = slices.Insert(cells, headings+edgeRows, dots(widest(cells)))
		}
		return aligned(cells, fill)
	}
	name, margin := joinLevels(names, index(labels, rows), " ")
	columns := [][]string{draw("", name, margin, terminal.FillRight)}
	wide := len(data.Columns) > mostColumns
	for i := 0; i < len(data.Columns); i++ {
		if wide && i == mostColumns/2 {
			i = len(data.Columns) - mostColumns/2
			columns = append(columns, slices.Repeat([]string{" ..."}, len(columns[0])))
		}
		heading := escape(data.Schema.Fields[i].Name)
		if t := data.Columns[i].Type; t.IsInteger() || t.IsFloat() || t == dtype.Bool {
			heading = " " + heading
		}
		columns = append(columns, draw(heading, "", shownCells(&data.Columns[i], rows), terminal.FillLeft))
	}
	shown, hidden := fitted(columns[1:], room-widest(columns[0]), " ...")
	out := strings.Join(sideBySide(append(columns[:1:1], shown...), " "), "\n")
	if cut || wide || hidden > 0 {
		out += fmt.Sprintf("\n\n[%d rows x %d columns]", data.Len, len(data.Columns))
	}
	return out
}

func emptyFrame(labels, data *column.Table) string {
	listed := func(n int, item func(i int) string) string {
		var items []string
		for i := range min(n, mostListed) {
			items = append(items, item(i))
		}
		if n > mostListed {
			items = append(items, "...")
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	label := func(row int) string {
		levels := slices.Concat(index(labels, []uint32{uint32(row)})...)
		if len(levels) > 1 {
			return "(" + strings.Join(levels, ", ") + ")"
		}
		return levels[0]
	}
	name := func(i int) string { return escape(data.Schema.Fields[i].Name) }
	return "Empty DataFrame\nColumns: " + listed(len(data.Columns), name) + "\nIndex: " + listed(data.Len, label)
}

// categories lists a category's values, or the first and last few.
func categories(t dtype.Type) string {
	const most = 8
	values, between := t.Categories(), ", "
	n := len(values)
	if n > most {
		values = slices.Delete(values, most/2, n-most/2)
	}
	for i, value := range values {
		values[i] = "'" + escape(value) + "'"
	}
	if n > most {
		values = slices.Insert(values, most/2, "...")
	}
	if t.Ordered() {
		between = " < "
	}
	return fmt.Sprintf("Categories (%d, str): [%s]", n, strings.ReplaceAll(strings.Join(values, between), " < ... < ", " ... "))
}

// Series draws a table of one column as pandas draws a Series.
func Series(labels, data *column.Table) string {
	field := data.Schema.Fields[0]
	name, kind := "Name: "+escape(field.Name), "dtype: "+field.Type.String()
	if field.Type.IsCategory() {
		kind = "dtype: category\n" + categories(field.Type)
	}
	if data.Len == 0 {
		return "Series([], " + name + ", " + kind + ")"
	}
	rows, cut := shownRows(data.Len)
	levels, names := index(labels, rows), levelNames(labels)
	margin := levels[0] // one level's name has a line of its own, and does not widen it
	if len(levels) > 1 {
		names[0], margin = joinLevels(names, levels, "  ")
		names = names[:1]
	}
	values := aligned(shownCells(&data.Columns[0], rows), terminal.FillLeft)
	if cut {
		width := widest(values)
		// Python centres an odd remainder to the left only in an odd width.
		spare := max(width-len(dots(width)), 0)
		centred := terminal.FillRight(strings.Repeat(" ", spare/2+spare&width&1)+dots(width), width)
		margin, values = slices.Insert(margin, edgeRows, ""), slices.Insert(values, edgeRows, centred)
		name += fmt.Sprint(", Length: ", data.Len)
	}
	lines := sideBySide([][]string{aligned(margin, terminal.FillRight), values}, "   ")
	return strings.Join(slices.Concat(names, lines, []string{name + ", " + kind}), "\n")
}
