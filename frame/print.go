package frame

import (
	"context"
	"io"
	"os"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/display"
	"github.com/quolldf/quoll/internal/handle"
)

// String returns a local frame in memory as pandas prints it, which runs its work.
// For a scan or a remote frame it runs nothing and returns the schema; see [DataFrame.Show].
func (df *DataFrame) String() string { return describe(df.handle(), "DataFrame", display.Frame) }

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

// ShowOption is an option of [DataFrame.Show].
type ShowOption interface{ applyToShow(*showing) }

// OutputOption is an option of every call that prints.
type OutputOption interface {
	ShowOption
	anyOutput()
}

type showing struct {
	rows, width int
	to          io.Writer
}

func showingWith[Option ShowOption](options []Option) showing {
	s := showing{rows: 20, width: 20, to: os.Stdout}
	handle.Apply(options, func(o Option) { o.applyToShow(&s) })
	return s
}

// Rows is the most rows that Show prints: 20 by default.
type Rows int

func (o Rows) applyToShow(s *showing) { s.rows = min(max(int(o), 0), plan.End-1) }

// Truncate is the width to which Show cuts cells: 20 by default, and 0 for none.
type Truncate int

func (o Truncate) applyToShow(s *showing) { s.width = max(int(o), 0) }

// To prints to w instead of standard output.
func To(w io.Writer) OutputOption { return to{w} }

type to struct{ w io.Writer }

func (to) anyOutput() {}

func (o to) applyToShow(s *showing) {
	if o.w != nil {
		s.to = o.w
	}
}

// Show runs enough of the work to print the first rows in a grid, as Spark does. Named index levels come first.
func (df *DataFrame) Show(ctx context.Context, options ...ShowOption) error {
	s := showingWith(options)
	t, err := df.handle().Step("frame: Show", func(h *handle.Frame) error { return h.Slice(0, s.rows+1) }).CollectExport(ctx)
	if err == nil {
		_, err = io.WriteString(s.to, display.Grid(t, s.rows, s.width))
	}
	return handle.Named("frame: Show", err)
}

// Show is [DataFrame.Show].
func (s *Series) Show(ctx context.Context, options ...ShowOption) error {
	return s.ToFrame().Show(ctx, options...)
}

// PrintSchema prints the named index levels and the columns with their types, as Spark does.
func (df *DataFrame) PrintSchema(options ...OutputOption) error {
	err := df.Err()
	if err == nil {
		_, err = io.WriteString(showingWith(options).to, display.Tree(df.handle().ExportSchema()))
	}
	return handle.Named("frame: PrintSchema", err)
}
