// Package handle is what a DataFrame or Series holds: a plan, columns and labels over it, a backend and an error.
// The public types are defined from [Frame], so that the module's packages can convert one to look inside.
package handle

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/local"
)

// Frame is immutable. Its columns and labels are terms over base, which changes only when the rows do.
type Frame struct {
	base    plan.Node
	columns columns
	// labels is nil while the labels are the row numbers, which cost nothing until something reads them.
	labels  []label
	backend backend.Backend
	scans   bool // base reads a source
	// windowed says that terms may hold windows, which base lacks until settle.
	windowed bool
	// narrower lists earlier bases that have the same rows, and whose columns base has too.
	narrower *earlier
	// widening is set once Series have been added to a base that is a table.
	widening *widening
	err      error
}

type earlier struct {
	base, first plan.Node
	next        *earlier
	// position is set if the base after this one numbered the rows, and numbered if that or an earlier one did.
	position *fn.Term
	numbered bool
}

// extend moves f onto a base that only adds columns.
func (f *Frame) extend(base plan.Node) {
	if base != f.base {
		f.base, f.narrower = base, &earlier{base: f.base, first: f.rows(), next: f.narrower, numbered: f.narrower != nil && f.narrower.numbered}
	}
}

// rows identifies f's rows and their order.
func (f *Frame) rows() plan.Node {
	if f.narrower != nil {
		return f.narrower.first
	}
	return f.base
}

// changeRows moves f, which is settled, onto a base with other rows.
func (f *Frame) changeRows(base plan.Node) { f.base, f.narrower, f.widening = base, nil, nil }

// planOf returns the plan of columns over f's rows.
func (f *Frame) planOf(c columns) plan.Node {
	if !f.windowed {
		return c.over(f.base)
	}
	base, terms := Lower(f.base, c.terms())
	return plan.NewProject(base, c.names, terms)
}

// New returns the frame of a leaf's rows.
func New(leaf plan.Node, b backend.Backend) *Frame {
	_, scans := leaf.(*plan.Scan)
	return &Frame{base: leaf, columns: reading(leaf.Schema().Names(), leaf.Schema().Fields), backend: b, scans: scans}
}

// OfTable returns the local frame of named columns, which must be as many as the names.
func OfTable(names []string, data []column.Column) (*Frame, error) {
	t, fields := &column.Table{Columns: data}, make([]dtype.Field, len(data))
	for i := range data {
		fields[i], t.Len = dtype.Field{Name: names[i], Type: data[i].Type}, data[i].Len
	}
	t.Schema = dtype.NewSchema(fields...)
	return OfData(t), t.Schema.CheckNames()
}

// OfData returns the local frame of a table.
func OfData(t *column.Table) *Frame { return New(plan.NewTable(t), local.Backend{}) }

// Made returns f, or else a frame that holds err under the name of the user's call, such as "frame: New".
func Made(call string, f *Frame, err error) *Frame {
	if err == nil && f.Err() == nil {
		if translator, ok := f.backend.(backend.Translator); ok {
			err = translator.Check(f.Plan())
		}
	}
	if err != nil {
		return &Frame{err: Named(call, err)}
	}
	return f
}

// mistake is an error that already names the user's call.
type mistake struct{ error }

func (m mistake) Unwrap() error { return m.error }

// Named puts the name of the user's call before an error, unless it comes from an earlier call.
func Named(call string, err error) error {
	if err == nil || errors.As(err, new(mistake)) {
		return err
	}
	return mistake{fmt.Errorf("%s: %w", call, err)}
}

// Cause undoes [Named], for a call that another stands on.
func Cause(err error) error {
	if m, ok := errors.AsType[mistake](err); ok {
		return errors.Unwrap(m.error)
	}
	return err
}

// Err returns the first mistake in the chain of calls that made f.
func (f *Frame) Err() error {
	if f == nil || f.base == nil && f.err == nil {
		return errors.New("the frame is nil or was not made by a constructor")
	}
	return f.err
}

// Step returns a copy of f as change leaves it, or a frame that holds the first mistake.
func (f *Frame) Step(call string, change func(next *Frame) error) *Frame {
	if err := f.Err(); err != nil {
		return Made(call, nil, err)
	}
	next := *f
	return Made(call, &next, change(&next))
}

// Backend returns where f runs.
func (f *Frame) Backend() backend.Backend { return f.backend }

func (f *Frame) isLocal() bool {
	_, ok := f.backend.(local.Backend)
	return ok
}

// InMemory reports whether f is local and reads no file.
func (f *Frame) InMemory() bool { return f.isLocal() && !f.scans }

// Schema returns the columns' names and types. It has none after a mistake.
func (f *Frame) Schema() *dtype.Schema {
	if f.Err() != nil {
		return dtype.NewSchema()
	}
	return f.columns.schema()
}

// Levels returns the index levels that are worth writing: all but row numbers.
func (f *Frame) Levels() []dtype.Field {
	var fields []dtype.Field
	for i := 0; f.Err() == nil && i < len(f.labels); i++ {
		if l := f.labels[i]; !l.isNumbering() {
			fields = append(fields, dtype.Field{Name: f.levelName(i), Type: l.term.Type})
		}
	}
	return fields
}

// find returns the position of a column.
func (f *Frame) find(name string) (int, error) {
	if i := f.columns.index(name); i >= 0 {
		return i, nil
	}
	_, err := f.columns.schema().Lookup(name)
	if f.level(name) >= 0 {
		err = fmt.Errorf("%w; it is an index level, which ResetIndex turns into a column", err)
	}
	return -1, err
}

// outputs returns the columns and then the labels, under distinct names.
func (f *Frame) outputs() columns {
	all := f.columns
	for _, l := range f.labels {
		name := l.name
		if !l.named {
			name = "#row"
		}
		all = all.with(all.unused(name), l.term)
	}
	return all
}

// rebase moves f onto a node whose first fields are f's outputs.
func (f *Frame) rebase(base plan.Node) {
	f.changeRows(base)
	f.readFrom(fn.ColumnsOf(base.Schema().Fields[:len(f.columns.names)+len(f.labels)]))
}

// readFrom makes the first of some terms, which hold no window, f's outputs.
func (f *Frame) readFrom(terms []*fn.Term) {
	width := len(f.columns.names)
	f.windowed, f.columns, f.labels = false, newColumns(f.columns.names, terms[:width]), slices.Clone(f.labels)
	for i := range f.labels {
		f.labels[i].term = terms[width+i]
	}
}

// InProcess reports whether a backend computes tables in this process.
func InProcess(b backend.Backend) bool { return strings.HasPrefix(b.Name(), local.Backend{}.Name()) }

func (f *Frame) inProcess() bool { return InProcess(f.backend) }

// OfPlan returns the frame of a plan that was built from the exports of some frames, which are on that backend.
func OfPlan(n plan.Node, b backend.Backend, from []*Frame) *Frame {
	f := New(n, b)
	for _, source := range from {
		f.scans = f.scans || source.scans
	}
	return f
}
