package handle

import (
	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/internal/eval"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/vec"
)

// Leading returns the first present value of a function of one column as a literal, if that is in the first rows of
// a table in memory. Otherwise it returns nil, and the caller needs the aggregate First.
func (s rowScope) Leading(t *fn.Term) *fn.Term {
	const mostRows = 256
	base := s.frame.rows()
	table, ok := base.(*plan.Table)
	if !ok || table.Data.Len == 0 || len(s.partition)+len(s.order) > 0 || !t.Args[0].IsColumn() || base.Schema().Index(t.Args[0].Name) < 0 {
		return nil
	}
	e := eval.New(eval.Compile(table.Schema(), []*fn.Term{t}))
	defer e.Close()
	e.Start(table.Data, 0, min(table.Data.Len, mostRows), 0)
	values, err := e.Value(0, nil)
	for i := 0; err == nil && i < values.Len; i++ {
		if values.Has(i) {
			first := values.Slice(i, i+1)
			first = vec.Plain(nil, &first)
			return fn.Literal(vec.Clone(&first))
		}
	}
	return nil
}
