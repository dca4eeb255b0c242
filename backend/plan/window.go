package plan

import (
	"fmt"
	"slices"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/naming"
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
	// Orders, if set, has an order for each call instead.
	Orders [][]SortKey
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

// fewWindows is the most steps that are worth the optimizer's view of each. Each carries all columns, so many take quadratic time.
const fewWindows = 8

// NewWindows returns the steps for specs that do not read one another's results.
func NewWindows(input Node, specs []WindowSpec) Node {
	for len(specs) > 0 {
		spec, rest := specs[0], specs[1:]
		if len(specs) > fewWindows {
			spec, rest = WindowSpec{Partition: spec.Partition}, nil
			for _, other := range specs {
				if !slices.Equal(other.Partition, spec.Partition) {
					rest = append(rest, other)
					continue
				}
				spec.Calls = append(spec.Calls, other.Calls...)
				spec.Orders = append(spec.Orders, slices.Repeat([][]SortKey{other.Order}, len(other.Calls))...)
			}
		}
		input, specs = NewWindow(input, spec), rest
	}
	return input
}

// ByOrder returns the calls in runs that have one order each.
func (w WindowSpec) ByOrder() (runs []WindowSpec) {
	if w.Orders == nil {
		return []WindowSpec{w}
	}
	for i, order := range w.Orders {
		if i == 0 || !slices.Equal(order, w.Orders[i-1]) {
			runs = append(runs, WindowSpec{Partition: w.Partition, Order: order})
		}
		runs[len(runs)-1].Calls = append(runs[len(runs)-1].Calls, w.Calls[i])
	}
	return runs
}

// WithInputs returns w over another input.
func (w *Window) WithInputs(inputs ...Node) Node { return NewWindow(inputs[0], w.WindowSpec) }

func (w *Window) String() string { return "Window " + list(w.ByOrder(), WindowSpec.describe) }

func (w WindowSpec) describe() string {
	return fmt.Sprintf("[%s] by [%s] in order [%s]", list(w.Calls, func(c window.Call) string {
		return fmt.Sprintf("%s = %s(%s)", naming.Quote(c.Result.Name), c.Func, list(c.Args, naming.Quote))
	}), list(w.Partition, naming.Quote), list(w.Order, SortKey.String))
}
