package heading

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
)

// FooterRows is how many of the last rows may hold the totals, since notes follow them.
const FooterRows = 6

var totalLabels = []string{
	"total", "totals", "grand total", "sum", "total général", "total general", "totale", "totaal", "totalt",
	"summe", "gesamt", "gesamtergebnis", "insgesamt", "suma", "итого", "合计", "总计", "合計", "総計", "합계",
}

// IsTotalLabel reports whether a cell is what people write at the start of a row of totals.
func IsTotalLabel(cell []byte) bool {
	const longest = 20
	cell = bytes.Trim(cell, " \t\":*")
	return len(cell) <= longest && slices.ContainsFunc(totalLabels, func(label string) bool { return strings.EqualFold(label, string(cell)) })
}

// CheckTotals refuses a labelled row that holds the sum of the rows above it, in any column. Kept, it would double every sum,
// and dropped, it might be missed. The tables are the rows in order, and footer is the opt.SkipFooter that leaves the row out.
func CheckTotals(ctx context.Context, tables iter.Seq2[*column.Table, error], row, footer int) error {
	const leastAbove = 2
	if row < leastAbove {
		return nil
	}
	sums := map[int]float64{}
	for t, err := range tables {
		if err != nil {
			return err
		}
		for i := range t.Columns {
			values := floats(&t.Columns[i])
			for _, v := range values[:min(row, len(values))] {
				sums[i] += v
			}
			if row < len(values) && isSum(values[row], sums[i]) {
				return fmt.Errorf("a row of totals, with the sum of column %q; leave it out with opt.SkipFooter(%d), or keep it with opt.SkipFooter(0)", t.Schema.Fields[i].Name, footer)
			}
		}
		if row -= t.Len; row < 0 {
			break
		}
	}
	return ctx.Err()
}

// isSum allows for values that were rounded after they had been added up.
func isSum(total, sum float64) bool { return math.Abs(total-sum) < 1e-3*math.Abs(total) }

// floats returns the values of the types that readers infer for numbers, with 0 for a missing one.
func floats(c *column.Column) (values []float64) {
	switch c.Type {
	case dtype.Float64:
		return column.Values[float64](c)
	case dtype.Int64:
		for _, v := range column.Values[int64](c) {
			values = append(values, float64(v))
		}
	}
	return values
}
