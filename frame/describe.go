package frame

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/naming"
	"github.com/quolldf/quoll/opt"
)

// Describe returns the count, mean, deviation, extremes and quartiles of the numbers and times. Without such columns, or
// given opt.IncludeText, it gives for the others the count, the number of distinct values, the most frequent and its count.
// A column of numbers gives floats. Any other gives text, since its answers have several types.
func (df *DataFrame) Describe(options ...opt.ForDescribe) *DataFrame {
	return df.step("frame: Describe", func(h *handle.Frame) error {
		summaries, err := handle.Summaries(h.Schema().Fields, options)
		if err != nil {
			return err
		}
		return h.Describe(summaries)
	})
}

// Describe is [DataFrame.Describe].
func (s *Series) Describe(options ...opt.ForDescribe) *Series {
	return (*Series)(s.ToFrame().Describe(append(slices.Clip(options), opt.IncludeAll)...))
}

// MemoryUsage returns the bytes of the labels, called "Index", and of each column. It counts values as pandas holds them,
// which is the same on every backend. Repeated text, booleans and row numbers take less here.
func (df *DataFrame) MemoryUsage() *Series {
	return (*Series)(df.step("frame: MemoryUsage", func(h *handle.Frame) error {
		grid := handle.Grid{Labels: append([]string{"Index"}, df.Columns()...)}
		grid.Add("bytes", sizes(h)...)
		return h.AggregateGrid(handle.Grouping{}, grid)
	}))
}

func sizes(h *handle.Frame) []ast.Expr {
	labels := expr.Lit(0)
	for level := 0; !h.Numbered() && level < h.Depth(); level++ {
		labels = labels.Add(expr.Expr(ast.Label(level).Aggregate(agg.Bytes)))
	}
	all := []ast.Expr{ast.Expr(labels)}
	for _, name := range h.Schema().Names() {
		all = append(all, ast.Column(name).Aggregate(agg.Bytes))
	}
	return all
}

// Info runs the work and prints the number of rows, each column's present values and type, and the sum of [DataFrame.MemoryUsage].
func (df *DataFrame) Info(ctx context.Context, options ...opt.ForPrint) error {
	const call = "frame: Info"
	fields := df.Schema().Fields
	t, err := df.handle().Step(call, func(h *handle.Frame) error {
		outputs := []ast.Expr{ast.Size()}
		for _, f := range fields {
			outputs = append(outputs, ast.Column(f.Name).Aggregate(agg.Count))
		}
		outputs = append(outputs, sizes(h)...)
		for i := range outputs {
			outputs[i] = outputs[i].Alias(strconv.Itoa(i))
		}
		return h.Aggregate(handle.Grouping{}, outputs)
	}).Collect(ctx)
	if err != nil {
		return handle.Named(call, err)
	}
	number := func(i int) int64 { return column.Values[int64](&t.Columns[i])[0] }
	var report strings.Builder
	table, bytes := tabwriter.NewWriter(&report, 0, 0, 2, ' ', 0), int64(0)
	_, _ = fmt.Fprintf(table, "%d rows, %d columns\n#\tColumn\tPresent\tType\n", number(0), len(fields))
	for i, f := range fields {
		_, _ = fmt.Fprintf(table, "%d\t%s\t%d\t%s\n", i, naming.Quote(f.Name), number(1+i), f.Type)
	}
	for i := 1 + len(fields); i < len(t.Columns); i++ {
		bytes += number(i)
	}
	_ = table.Flush() // into memory
	_, err = io.WriteString(output(options), report.String()+"memory usage: "+spellBytes(bytes)+"\n")
	return handle.Named(call, err)
}

func spellBytes(n int64) string {
	size, units := float64(n), []string{"bytes", "KB", "MB", "GB", "TB", "PB", "EB"}
	for ; size >= 1024; size /= 1024 {
		units = units[1:]
	}
	return fmt.Sprintf("%.1f %s", size, units[0])
}
