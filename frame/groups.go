package frame

import (
	"errors"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/groupby"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
)

// Groups is a frame seen as groups of rows.
type Groups = groupby.Grouped[*DataFrame, *DataFrame, *Series]

// GroupBy returns the groups of rows that are equal in these columns or index levels.
func (df *DataFrame) GroupBy(keys ...string) Groups {
	return df.grouped("frame: GroupBy", handle.Grouping{Keys: ast.Columns(keys)})
}

// GroupByExpr is [DataFrame.GroupBy] for keys that are computed, such as the year of a date.
func (df *DataFrame) GroupByExpr(keys ...expr.Expr) Groups {
	return df.grouped("frame: GroupByExpr", handle.Grouping{Keys: handle.Exprs(keys)})
}

func (df *DataFrame) grouped(call string, g handle.Grouping) Groups {
	binned := df.handle().Step(call, g.BindGroupers)
	view := handle.View{Grouping: g, Frame: binned.Step(call, g.Check)}
	return Groups(handle.NewGrouped(view, asFrame, asFrame, asSeries))
}

// SeriesGroups is a Series seen as groups of rows.
type SeriesGroups = groupby.Grouped[*Series, *DataFrame, *Series]

// GroupBy returns the groups of rows that are equal in these index levels.
func (s *Series) GroupBy(levels ...string) SeriesGroups {
	return s.ToFrame().GroupBy(levels...).Col(s.Name())
}

// GroupByExpr is [Series.GroupBy] for keys such as another Series' Expr, or expr.Level(0).
func (s *Series) GroupByExpr(keys ...expr.Expr) SeriesGroups {
	return s.ToFrame().GroupByExpr(keys...).Col(s.Name())
}

// Agg returns one row with a column for each aggregate over all rows.
func (df *DataFrame) Agg(aggregates ...expr.Expr) *DataFrame {
	return df.step("frame: Agg", func(h *handle.Frame) error {
		if len(aggregates) == 0 {
			return errors.New("name at least one aggregate")
		}
		return h.Aggregate(handle.Grouping{}, handle.Exprs(aggregates))
	})
}
