package expr

import (
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn/times"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// Grouper is the label of the bin of time that holds each row: by a column or index level, or by the index if key is empty.
// It is a key for GroupByExpr. Alone there it is the same as Resample; beside other keys, only bins with rows appear.
func Grouper(key, freq string, options ...opt.ForGrouper) Expr {
	time := Col(key)
	if key == "" {
		time = Index()
	}
	sides, closed, label := []string{"", times.Left, times.Right}, option.Get[opt.Closed](options), option.Get[opt.Edge](options)
	if closed > opt.ClosedRight || label > opt.LabelRight {
		return time.refused("a bin of time is closed and labelled on one side, the left or the right")
	}
	return Expr(ast.Grouper(ast.Expr(time), times.Binning{
		Freq: freq, Closed: sides[closed], Label: sides[label],
		Origin: string(option.Get[opt.Origin](options)), Offset: string(option.Get[opt.Offset](options)),
	}, nil))
}
