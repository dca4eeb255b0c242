package handle

import (
	"reflect"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/govalue"
)

// AsRecords returns the frame with a column for each field of a Go struct, in a type that it can be read from.
func (f *Frame) AsRecords(call string, t reflect.Type) *Frame {
	return f.Step(call, func(next *Frame) error {
		fields, sources, err := govalue.MatchAll(t, f.Schema(), f.NamedLevels())
		if err != nil {
			return err
		}
		all := make([]ast.Expr, len(fields))
		for i, field := range fields {
			all[i] = ast.Column(sources[i]).Readable(field.Type).Alias(field.Name)
		}
		return next.Project(all)
	})
}

// ColumnsPlan returns the plan of f's columns, without labels.
func (f *Frame) ColumnsPlan() plan.Node { return f.planOf(f.columns) }
