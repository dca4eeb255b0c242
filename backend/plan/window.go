package plan

import (
	"fmt"
	"slices"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/window"
)

// Window adds a last column for each call. The rows and their order stay as they are.
type Window struct {
	unary
	WindowSpec
}

// WindowSpec says what a [Window] computes.
type WindowSpec struct {
	// Partition names the columns in which the rows that a call sees are equal, missing values included.
	Partition []string
	// Order is the order in which a call sees them. Rows that tie come in their own order.
	Order []SortKey
	Calls []window.Call
	// thinned says that the optimizer has already dropped the rows that cannot be among the first.
	thinned bool
}

// NewWindow returns the window step, whose results have names that input lacks.
func NewWindow(input Node, spec WindowSpec) *Window {
	fields := slices.Clip(input.Schema().Fields)
	for _, call := range spec.Calls {
		fields = append(fields, call.Field())
	}
	return &Window{over(input, dtype.NewSchema(fields...)), spec}
}

// WithInputs returns w over another input.
func (w *Window) WithInputs(inputs ...Node) Node { return NewWindow(inputs[0], w.WindowSpec) }

func (w *Window) String() string {
	return fmt.Sprintf("Window [%s] by [%s] in order [%s]", list(w.Calls, func(c window.Call) string {
		return fmt.Sprintf("%s = %s(%s)", fn.QuoteName(c.Result.Name), c.Func, list(c.Args, fn.QuoteName))
	}), list(w.Partition, fn.QuoteName), list(w.Order, SortKey.String))
}
