package handle

import (
	"errors"
	"reflect"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/govalue"
	"github.com/quolldf/quoll/opt"
)

// OfValues returns the local Series of a Go slice or array. Its mistake names no call yet.
func OfValues(name string, values any) *Frame {
	list := reflect.ValueOf(values)
	if list.Kind() == reflect.Array {
		list = reflect.MakeSlice(reflect.SliceOf(list.Type().Elem()), list.Len(), list.Len())
		reflect.Copy(list, reflect.ValueOf(values))
	}
	c, err := govalue.FromSlice(list)
	if err != nil {
		return &Frame{err: err}
	}
	f, _ := OfTable([]string{name}, []column.Column{c}) // one name cannot repeat
	return f
}

// Take is [Frame.PickAt] where negative positions count from the end.
func (f *Frame) Take(wanted *Frame, position ast.Expr, absent string) error {
	target := *wanted
	at := expr.Expr(position).AsType(dtype.Int64)
	return f.PickAt(&target, ast.Expr(expr.When(at.Lt(0)).Then(at.Add(target.RowCount(f))).Otherwise(at)), absent)
}

// PickAt is [Frame.Pick] by position.
func (f *Frame) PickAt(wanted *Frame, position ast.Expr, absent string) error {
	return f.Pick(wanted, []ast.Expr{position}, []ast.Expr{ast.Position()}, absent)
}

// Pick leaves for each row of wanted the rows whose keys equal its values. The run fails, saying absent, if there is none.
func (f *Frame) Pick(wanted *Frame, values, keys []ast.Expr, absent string) error {
	out, width := *wanted, len(f.columns.names)
	carried := slices.Concat(ast.Columns(f.columns.names), f.LevelExprs(), []ast.Expr{ast.Literal(true)})
	found, err := out.Attach(Link{Kind: plan.Left, Ours: values, Theirs: keys}, f, carried...)
	if err != nil {
		return err
	}
	last := len(found) - 1
	err = errors.Join(
		out.Filter(Require(expr.Expr(found[last]), absent, ast.Columns(wanted.columns.names)...)),
		out.SetLabels(renamed(found[width:last], f.LevelNames())),
		out.Project(found[:width]),
	)
	*f = out
	return err
}

func renamed(all []ast.Expr, names []string) []ast.Expr {
	out := make([]ast.Expr, len(all))
	for i, e := range all {
		out[i] = e.Alias(names[i])
	}
	return out
}

// Reindex gives f the rows and labels of target. See frame.DataFrame.Reindex.
func (f *Frame) Reindex(target *Frame, levels []string, method opt.Direction, fill any) error {
	out, carried := *target, append(ast.Columns(f.columns.names), ast.Literal(true))
	var (
		found []ast.Expr
		err   error
	)
	if method == 0 {
		found, err = out.Lookup(f, carried, levels)
	} else {
		found, err = out.lookupNear(f, carried, method)
	}
	if err != nil {
		return err
	}
	found, present := found[:len(found)-1], expr.Expr(found[len(found)-1])
	for i := 0; fill != nil && i < len(found); i++ {
		found[i] = ast.Expr(FillWhere(expr.Expr(found[i]), present.IsNA(), fill))
	}
	*f = out
	return f.Project(found)
}

func (f *Frame) lookupNear(other *Frame, carried []ast.Expr, method opt.Direction) ([]ast.Expr, error) {
	link := Link{Kind: plan.AsOf, Ours: []ast.Expr{ast.Label(0)}, Theirs: []ast.Expr{ast.Label(0)}}
	direction, known := searches[method]
	if link.Search.Direction = direction; f.Depth() > 1 || other.Depth() > 1 {
		return nil, errors.New("only labels of one level have neighbours")
	} else if !known || method == opt.Nearest && other.LevelType(0).IsText() {
		return nil, errors.New("the direction must be opt.Forward, opt.Backward or, for numbers and times, opt.Nearest")
	}
	return f.Attach(link, other, carried...)
}

// ReorderLevel keeps the rows whose label in one level is among a Series' values, in their order within each run of the levels before it.
func (f *Frame) ReorderLevel(wanted *Frame, name string) error {
	levels, err := f.FindLevels([]string{name})
	if err != nil {
		return err
	}
	changed := expr.Lit(false)
	for level := range levels[0] {
		changed = changed.Or(expr.Level(level).Ne(expr.Level(level).Shift(1)))
	}
	link := Link{Kind: plan.Inner, Ours: []ast.Expr{ast.Label(levels[0])}, Theirs: []ast.Expr{ast.Column(wanted.First().Name)}}
	rank, err := f.Attach(link, wanted, ast.Position())
	if err != nil {
		return err
	}
	return f.Sort([]ast.Expr{ast.Expr(changed.CumSum()), rank[0]})
}
