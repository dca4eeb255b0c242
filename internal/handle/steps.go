package handle

import (
	"errors"
	"fmt"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
)

// The methods in this file change their receiver, so they are for the copy that Step makes.

// Select keeps the named columns, in that order.
func (f *Frame) Select(names []string) error {
	var picked columns
	for _, name := range names {
		i, err := f.find(name)
		if err != nil {
			return err
		}
		if picked.index(name) >= 0 {
			return repeated(name)
		}
		picked = picked.with(name, f.columns.term(i))
	}
	f.columns = picked
	return nil
}

// Assign replaces or adds a column.
func (f *Frame) Assign(name string, e ast.Expr) error {
	return f.put(f.columns, name, e)
}

// Become replaces all columns with one.
func (f *Frame) Become(name string, e ast.Expr) error {
	return f.put(columns{}, name, e)
}

func (f *Frame) put(among columns, name string, e ast.Expr) error {
	term, err := f.Bind(e)
	if err == nil {
		f.columns = among.with(name, term.Strong())
		f.dropReplaced()
	}
	return err
}

// Filter keeps the rows where a condition is true.
func (f *Frame) Filter(e ast.Expr) error {
	condition, err := f.Bind(e)
	if err == nil {
		condition, err = fn.Condition(condition)
	}
	if err == nil {
		conditions := []*fn.Term{condition}
		f.settle(conditions)
		f.keepLabels()
		f.changeRows(plan.NewFilter(f.base, conditions...))
	}
	return err
}

// Slice keeps rows start to stop, which count from the end if negative.
func (f *Frame) Slice(start, stop int) error {
	if f.settle(nil); start != 0 {
		f.keepLabels()
	}
	f.changeRows(plan.NewSlice(f.base, start, stop))
	return nil
}

// Sort orders the rows by keys.
func (f *Frame) Sort(by []ast.Expr) error {
	if len(by) == 0 {
		return errors.New("name at least one key to sort by")
	}
	terms, keys, err := rowScope{frame: f}.bindSortKeys(by)
	if err != nil {
		return err
	}
	f.settle(terms)
	f.keepLabels()
	for i, term := range terms {
		if keys[i].Column = term.Name; !term.IsColumn() {
			keys[i].Column = f.computeInBase(by[i].Name(), term)
		}
	}
	f.changeRows(plan.NewSort(f.base, keys, plan.End))
	return nil
}

// computeInBase adds a term to the base's columns, and returns its name there. Other columns are still computed last.
func (f *Frame) computeInBase(name string, term *fn.Term) string {
	schema := f.base.Schema()
	name = schema.Unused(name)
	f.extend(reading(schema.Names(), schema.Fields).with(name, term.Strong()).over(f.base))
	if i := slices.Index(f.columns.terms(), term); i >= 0 {
		f.columns = f.columns.with(f.columns.names[i], fn.Column(dtype.Field{Name: name, Type: term.Type}))
	}
	return name
}

// Drop removes the named columns.
func (f *Frame) Drop(names []string) error {
	dropped := make([]bool, len(f.columns.names))
	for _, name := range names {
		i, err := f.find(name)
		if err != nil {
			return err
		}
		dropped[i] = true
	}
	var rest columns
	for i, name := range f.columns.names {
		if !dropped[i] {
			rest = rest.with(name, f.columns.term(i))
		}
	}
	f.columns = rest
	return nil
}

// Has reports whether there is a column of that name.
func (f *Frame) Has(name string) bool { return f.columns.index(name) >= 0 }

// Name gives the columns these names, which it keeps.
func (f *Frame) Name(names []string) error {
	if len(names) != len(f.columns.names) {
		return fmt.Errorf("there are %d names for %d columns", len(names), len(f.columns.names))
	}
	f.columns = newColumns(names, f.columns.terms())
	return f.columns.schema().CheckNames()
}

// Project replaces all columns with one for each expression.
func (f *Frame) Project(all []ast.Expr) error {
	terms, err := rowScope{frame: f}.bindAll(all)
	if err != nil {
		return err
	}
	var made columns
	for i, e := range all {
		if made.index(e.Name()) >= 0 {
			return repeated(e.Name())
		}
		made = made.with(e.Name(), terms[i].Strong())
	}
	f.columns = made
	return nil
}

// First returns the name and type of the first column, which is a Series' only one.
func (f *Frame) First() dtype.Field {
	if f.Err() != nil {
		return dtype.Field{}
	}
	return dtype.Field{Name: f.columns.names[0], Type: f.columns.term(0).Type}
}

// Repartition spreads f's rows over n partitions, if its backend has any.
func (f *Frame) Repartition(n int) error {
	const most = 1 << 16
	if n < 1 || n > most {
		return fmt.Errorf("%d partitions are not between 1 and %d", n, most)
	}
	if !f.inProcess() {
		f.rebase(plan.NewRepartition(f.Plan(), n))
	}
	return nil
}
