package handle

import (
	"strconv"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
)

// ExportLabelled is [Frame.Export] and [Frame.ExportSchema] with every level, even row numbers. A level without a name has an empty one.
func (f *Frame) ExportLabelled() (plan.Node, *dtype.Schema) {
	all := *f
	levels := all.levels()
	all.labels = nil
	var fields []dtype.Field
	for i, l := range levels {
		fields = append(fields, dtype.Field{Name: l.name, Type: l.term.Type})
		all.labels = append(all.labels, label{"level_" + strconv.Itoa(i), true, l.term})
	}
	return all.Export(), dtype.NewSchema(append(fields, f.Schema().Fields...)...)
}
