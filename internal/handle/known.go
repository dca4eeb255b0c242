package handle

import (
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/vec"
)

// This file has what is known of a frame's values without running it. It only ever saves work.

// inMemory returns the column that a term reads as it is, if f's rows are a table's.
func (f *Frame) inMemory(term *fn.Term) *column.Column {
	if t, ok := f.rows().(*plan.Table); ok && term.IsColumn() && t.Schema().Index(term.Name) >= 0 {
		return &t.Data.Columns[t.Schema().Index(term.Name)]
	}
	return nil
}

// RisingLabels reports whether the labels of the first level are known never to fall.
func (f *Frame) RisingLabels() bool {
	if f.labels == nil {
		return true
	}
	term := f.labels[0].term
	switch c := f.inMemory(term); {
	case c != nil && c.Valid == nil && c.Type.Storage() == dtype.Int64:
		return slices.IsSorted(column.Values[int64](c))
	case c != nil && c.Valid == nil && c.Type == dtype.Float64:
		return slices.IsSorted(column.Values[float64](c))
	}
	for n := f.base; term.IsColumn(); n = n.Inputs()[0] {
		switch step := n.(type) {
		case *plan.Filter, *plan.Slice:
		case *plan.RowNumber:
			if step.Name == term.Name {
				return true
			}
		case *plan.Sort:
			return step.Keys[0].Column == term.Name && !step.Keys[0].Descending
		default:
			return false
		}
	}
	return false
}

// DistinctLabels reports whether it is known that no two rows have the same labels.
func (f *Frame) DistinctLabels() bool {
	var names []string
	for _, l := range f.labels {
		if l.term.IsColumn() {
			names = append(names, l.term.Name)
		}
	}
	return f.labels == nil || distinct(f.base, names)
}

// distinctIntegers looks only at integers that are close together, which takes less than a join would.
func distinctIntegers(c *column.Column) bool {
	span := uint64(c.Bounds.Max) - uint64(c.Bounds.Min)
	if c.Type.Storage() != dtype.Int64 || c.Valid != nil || !c.Bounds.Known || span > 64*uint64(c.Len) {
		return false
	}
	seen := vec.NoBits(nil, int(span)+1)
	for _, v := range column.Values[int64](c) {
		if seen.Get(int(v - c.Bounds.Min)) {
			return false
		}
		seen.Set(int(v - c.Bounds.Min))
	}
	return true
}

func distinct(n plan.Node, names []string) bool {
	for {
		switch step := n.(type) {
		case *plan.Filter, *plan.Sort, *plan.Slice, *plan.Window:
		case *plan.RowNumber:
			if slices.Contains(names, step.Name) {
				return true
			}
		case *plan.Project:
			var sources []string
			for _, name := range names {
				if i := step.Schema().Index(name); i >= 0 && step.Terms[i].IsColumn() {
					sources = append(sources, step.Terms[i].Name)
				}
			}
			names = sources
		case *plan.Table:
			return slices.ContainsFunc(names, func(name string) bool {
				return step.Schema().Index(name) >= 0 && distinctIntegers(&step.Data.Columns[step.Schema().Index(name)])
			})
		case *plan.Aggregate:
			return !slices.ContainsFunc(step.Keys, func(key dtype.Field) bool { return !slices.Contains(names, key.Name) })
		default:
			return false
		}
		n = n.Inputs()[0]
	}
}

// IsComplete reports whether a column is known to have no missing value.
func (f *Frame) IsComplete(name string) bool {
	term, err := f.Column(name)
	return err == nil && f.knownComplete(term)
}

func (f *Frame) knownComplete(term *fn.Term) bool {
	c := f.inMemory(term)
	return c != nil && c.Missing() == 0
}
