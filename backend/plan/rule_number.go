package plan

import (
	"slices"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
)

// numberBelowProject lets filters pass the projection. It neither adds nor drops rows, so the numbers are the same.
func numberBelowProject(n Node) Node {
	r, p, ok := match[*RowNumber, *Project](n)
	if !ok {
		return nil
	}
	name := p.Input().Schema().Unused(r.Name)
	number := fn.Column(dtype.Field{Name: name, Type: dtype.Int64})
	return &Project{over(settle(NewRowNumber(p.Input(), name, r.First)), r.schema), append(slices.Clip(p.Terms), number)}
}

// numberInScan has a scan of all parts number its own rows, so that they keep their numbers when parts are skipped.
func numberInScan(n Node) Node {
	r, s, ok := match[*RowNumber, *Scan](n)
	if !ok || r.First != 0 || s.Position != "" || len(s.Parts) < len(s.Source.Parts()) {
		return nil
	}
	return newScan(s.Source, s.Columns, s.Parts, r.Name)
}
