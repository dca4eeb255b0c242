package handle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/nested"
	"github.com/quolldf/quoll/internal/fn/rows"
	"github.com/quolldf/quoll/internal/text"
)

// The most that a reshape makes, so that a wrong choice of keys is an error and not the end of memory.
const (
	MaxColumns = 100_000
	maxCells   = 1 << 31
)

// Stack leaves a row for each value, row after row, in one column of that name. A last level of labels has the old columns' names.
func (f *Frame) Stack(name string) error {
	terms, names := slices.Clone(f.columns.terms()), f.columns.names
	if len(names) == 0 {
		return cmp.Or(f.Slice(0, 0), f.Become(name, ast.Literal(math.NaN())), f.SetLabels(append(f.LevelExprs(), ast.Literal("").Alias(""))))
	}
	if err := cmp.Or(f.CheckCommonType(names), unify(terms)); err != nil {
		return err
	}
	values, err := fn.Apply(nested.ListOf, terms...)
	if err != nil {
		return err
	}
	labels, _ := f.Bind(ast.Literal(names)) // texts make a list
	f.columns = newColumns([]string{"values", "names"}, []*fn.Term{values, labels.Strong()})
	if err := f.Explode(f.columns.names, false); err != nil {
		return err
	}
	f.labels = append(slices.Clip(f.labels), label{term: f.columns.term(1)})
	return f.Become(name, ast.Column("values"))
}

// Widening says how [Frame.Unstack] makes columns.
type Widening struct {
	// Levels have the labels that name the new columns.
	Levels []int
	// Bare leaves the name of the only old column out of the new names.
	Bare bool
	// Unsorted leaves rows and columns in order of appearance.
	Unsorted bool
	// Fill, unless nil, is for the cells that no row gives.
	Fill any
}

// Unstack runs f and returns it with a column for each old column and distinct label of some levels, and a row for each of the others'.
func (f *Frame) Unstack(ctx context.Context, how Widening) (*Frame, error) {
	out, err := f.Compute(ctx)
	if err != nil {
		return nil, err
	}
	by, others := pickLevels(out.Labels(), how.Levels), out.OtherLevels(how.Levels)
	if len(others) == 0 {
		return nil, errors.New("no level would be left to label the rows; for one row use ToFrame and Transpose")
	}
	keys, names, err := out.Distinct(ctx, by, how.Unsorted, MaxColumns/max(len(f.columns.names), 1))
	if err != nil {
		return nil, err
	}
	levelNames := pickLevels(out.LevelNames(), others)
	if err := out.spread(keys, by, pickLevels(out.Labels(), others), how.Unsorted, ""); err != nil {
		return nil, err
	}
	if out, err = out.Compute(ctx); err != nil {
		return nil, err
	}
	if rows, _ := plan.Rows(out.base); int64(rows)*int64(keys.Len*len(f.columns.names)) > maxCells {
		return nil, fmt.Errorf("%d rows of %d columns are more than the %d cells that a reshape makes", rows, keys.Len*len(f.columns.names), int64(maxCells))
	}
	cells := cells(len(f.columns.names), keys.Len, how.Fill)
	for i := range cells {
		name := names[i%keys.Len]
		if !how.Bare {
			name = f.columns.names[i/keys.Len] + "_" + name
		}
		cells[i] = cells[i].Alias(name)
	}
	if err := cmp.Or(out.Project(cells), out.NameLevels(levelNames)); err != nil {
		return nil, err
	}
	return out.Compute(ctx)
}

func pickLevels[T any](all []T, levels []int) (picked []T) {
	for _, level := range levels {
		picked = append(picked, all[level])
	}
	return picked
}

// groupMissingFirst aggregates in the order in which pandas reshapes.
func (f *Frame) groupMissingFirst(keys, outputs []ast.Expr, unsorted bool) error {
	return f.Aggregate(Grouping{Keys: keys, KeepMissing: true, Unsorted: unsorted, MissingFirst: true}, outputs)
}

// Distinct runs f and returns at most limit distinct rows of some keys, and the name that each would give a column.
func (f *Frame) Distinct(ctx context.Context, by []ast.Expr, unsorted bool, limit int) (*column.Table, []string, error) {
	distinct := *f
	if err := cmp.Or(distinct.groupMissingFirst(by, nil, unsorted), distinct.ResetIndex(false), distinct.Slice(0, limit+1)); err != nil {
		return nil, nil, err
	}
	keys, err := distinct.Collect(ctx)
	if err != nil {
		return nil, nil, err
	} else if keys.Len > limit {
		return nil, nil, fmt.Errorf("%s has so many values that there would be more than %d columns", strings.Join(keys.Schema.Names(), " with "), MaxColumns)
	}
	names := make([]string, keys.Len)
	for i := range keys.Columns {
		spell := text.Of(&keys.Columns[i])
		for row := range names {
			if i > 0 {
				names[row] += "_"
			}
			if keys.Columns[i].Has(row) {
				names[row] += string(spell(nil, row))
			} else {
				names[row] += "nan"
			}
		}
	}
	return keys, names, nil
}

// spread leaves a row for each index, with lists of its rows' places in keys and of each column's values.
// A row that is not among the keys is an error that says unknown, or is dropped if that is empty.
func (f *Frame) spread(keys *column.Table, by, index []ast.Expr, unsorted bool, unknown string) error {
	link := Link{Kind: plan.Left, Ours: by, Theirs: ast.Columns(keys.Schema.Names()), Single: true}
	found, err := f.Attach(link, f.Near(OfData(keys)), ast.Position())
	if err != nil {
		return err
	}
	code := expr.Expr(found[0])
	known := ast.Expr(code.NotNA())
	if unknown != "" {
		known = Require(code.NotNA(), unknown, by...)
	}
	lists := []ast.Expr{ast.Expr(code.ToList().As("codes"))}
	for i, name := range f.columns.names {
		lists = append(lists, ast.Expr(expr.Col(name).ToList().As(strconv.Itoa(i))))
	}
	return cmp.Or(f.Filter(known), f.groupMissingFirst(index, lists, unsorted))
}

// cells returns the expression over what spread leaves for each old column and then each key.
func cells(columns, keys int, fill any) (all []ast.Expr) {
	slots := ast.Call(rows.Slots, ast.Column("codes"), ast.Literal(keys))
	for col := range columns {
		for key := range keys {
			cell := ast.Call(rows.Slotted, ast.Column(strconv.Itoa(col)), slots, ast.Literal(key))
			if fill != nil {
				absent := expr.Expr(ast.Call(rows.Slotted, ast.Column("codes"), slots, ast.Literal(key))).IsNA()
				cell = ast.Expr(FillWhere(expr.Expr(cell), absent, fill))
			}
			all = append(all, cell)
		}
	}
	return all
}

// ByColumn returns the value that a Series has under each of some columns' names, as an expression over f's rows.
// If strict, any other label is an error.
func (f *Frame) ByColumn(s *Frame, names []string, strict bool) ([]ast.Expr, error) {
	if err := f.sameBackend(s); err != nil {
		return nil, err
	}
	if t := s.LevelType(0); s.Depth() > 1 || t != dtype.String && !t.IsCategory() {
		return nil, fmt.Errorf("%w: the Series' labels (%s) are not names of columns; give opt.AlongRows to match them with the rows'", dtype.ErrType, t)
	}
	row, unknown := *s, ""
	if strict {
		unknown = "the Series has a label that names no column (give opt.AlongRows to match its labels with the rows'):"
	}
	if err := row.spread(OfValues("name", names).base.(*plan.Table).Data, row.Labels(), nil, false, unknown); err != nil {
		return nil, err
	}
	return f.Broadcast(&row, cells(1, len(names), nil)...)
}
