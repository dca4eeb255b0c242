package frame

import (
	"context"
	"fmt"
	"html"
	"io"
	"os"
	"strings"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/display"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// String returns a local frame in memory as pandas prints it, which runs its work.
// For a scan or a remote frame it runs nothing and returns the schema; see [DataFrame.Show].
func (df *DataFrame) String() string {
	return describe(df.handle(), "DataFrame", func(labels, data *column.Table) string { return display.Frame(labels, data, display.Width(os.Stdout)) })
}

// String is like [DataFrame.String].
func (s *Series) String() string { return describe(s.handle(), "Series", display.Series) }

func describe(h *handle.Frame, kind string, draw func(labels, data *column.Table) string) string {
	if err := h.Err(); err != nil {
		return "error: " + err.Error()
	}
	if !h.InMemory() {
		return display.Summary(kind, h.ExportSchema(), h.Backend().Name())
	}
	labels, data, err := h.CollectLabelled(context.Background())
	if err != nil {
		return "error: " + err.Error()
	}
	return draw(labels, data)
}

func output[Option any](options []Option) io.Writer {
	if to := option.Get[opt.Output](options); to.Writer != nil {
		return to.Writer
	}
	return os.Stdout
}

// Show runs enough of the work to print the first rows in a grid, as Spark does. Named index levels come first.
func (df *DataFrame) Show(ctx context.Context, options ...opt.ForShow) error {
	rows, width := min(max(int(option.Or(options, opt.Rows(20))), 0), plan.End-1), max(int(option.Or(options, opt.Truncate(20))), 0)
	t, err := df.handle().Step("frame: Show", func(h *handle.Frame) error { return h.Slice(0, rows+1) }).CollectExport(ctx)
	if err == nil {
		_, err = io.WriteString(output(options), display.Grid(t, rows, width, int(option.Or(options, opt.Width(display.Width(output(options)))))))
	}
	return handle.Named("frame: Show", err)
}

// Show is [DataFrame.Show].
func (s *Series) Show(ctx context.Context, options ...opt.ForShow) error {
	return s.ToFrame().Show(ctx, options...)
}

// HTML runs enough of the work to return the first rows as a table of escaped text, or else the error.
// In a GoNB notebook, gonbui.DisplayHTML(df.HTML(ctx)) shows it.
func (df *DataFrame) HTML(ctx context.Context, options ...opt.ForHTML) string {
	var b strings.Builder
	limit := min(max(int(option.Or(options, opt.Rows(20))), 0), plan.End-1)
	n := 0
	first, err := df.Head(limit + 1).Compute(ctx)
	if err == nil {
		n, err = first.Len(ctx)
	}
	if err == nil {
		err = first.Head(limit).WriteHTML(ctx, &b, opt.WithIndex(true))
	}
	if err != nil {
		return "<pre>" + html.EscapeString(err.Error()) + "</pre>\n"
	} else if n > limit {
		fmt.Fprintf(&b, "<p>only showing top %d rows</p>\n", limit)
	}
	return b.String()
}

// HTML is [DataFrame.HTML].
func (s *Series) HTML(ctx context.Context, options ...opt.ForHTML) string {
	return s.ToFrame().HTML(ctx, options...)
}

// PrintSchema prints the named index levels and the columns with their types, as Spark does.
func (df *DataFrame) PrintSchema(options ...opt.ForPrint) error {
	err := df.Err()
	if err == nil {
		_, err = io.WriteString(output(options), display.Tree(df.handle().ExportSchema()))
	}
	return handle.Named("frame: PrintSchema", err)
}
