package frame

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// Corr returns the correlation with another Series, over the labels where both are present, or NaN.
func (s *Series) Corr(ctx context.Context, other *Series, options ...opt.ForCorr) (float64, error) {
	return s.float(ctx, "Corr", correlation(s.Expr(), other.Expr(), options))
}

// Cov is [Series.Corr] for the sample covariance.
func (s *Series) Cov(ctx context.Context, other *Series, options ...opt.ForAggregate) (float64, error) {
	return s.float(ctx, "Cov", s.Expr().Cov(other.Expr()).With(options...))
}

func correlation(x, y expr.Expr, options []opt.ForCorr) expr.Expr {
	switch method := option.Get[opt.Correlation](options); method {
	case opt.Pearson:
	case opt.Spearman:
		x, y = rankBeside(x, y), rankBeside(y, x)
	default:
		return expr.Expr(ast.Mistake(fmt.Errorf("there is no method %d (have opt.Pearson, opt.Spearman)", method)))
	}
	return x.Corr(y).With(option.Get[opt.MinPeriods](options))
}

// rankBeside ranks x among the rows where y is present.
func rankBeside(x, y expr.Expr) expr.Expr {
	return expr.When(y.NotNA()).Then(x).Otherwise(nil).Rank()
}

// Corr returns the correlation of every two columns over the rows where both are present, labelled by their names.
func (df *DataFrame) Corr(options ...opt.ForCorr) *DataFrame {
	names := df.chosen(option.Get[opt.NumericOnly](options))
	if option.Get[opt.Correlation](options) == opt.Spearman && !slices.ContainsFunc(names, func(name string) bool { return !df.handle().IsComplete(name) }) {
		// Without gaps a column has the same ranks beside every other.
		df, options = df.numbers("frame: Corr", names).Transform(func(e expr.Expr) expr.Expr { return e.Rank() }), append(slices.Clip(options), opt.Pearson)
	}
	return df.matrix("frame: Corr", names, func(x, y expr.Expr) expr.Expr { return correlation(x, y, options) })
}

// Cov is [DataFrame.Corr] for the sample covariance.
func (df *DataFrame) Cov(options ...opt.ForAggregate) *DataFrame {
	own := option.Without[opt.NumericOnly](options)
	return df.matrix("frame: Cov", df.chosen(option.Get[opt.NumericOnly](options)), func(x, y expr.Expr) expr.Expr { return x.Cov(y).With(own...) })
}

// numbers returns some columns as floats, converted once for all their pairs.
func (df *DataFrame) numbers(call string, names []string) *DataFrame {
	return df.step(call, func(h *handle.Frame) error {
		floats := make([]ast.Expr, len(names))
		for i, name := range names {
			if term, _ := h.Column(name); !handle.IsNumber(term.Type) && term.Type != dtype.Null {
				return fmt.Errorf("%w: %q (%s) is not a number; choose columns with Select, or use opt.NumericOnly(true)", ErrType, name, term.Type)
			}
			floats[i] = ast.Column(name).Cast(dtype.Float64)
		}
		return h.Project(floats)
	})
}

func (df *DataFrame) matrix(call string, names []string, aggregate func(x, y expr.Expr) expr.Expr) *DataFrame {
	return df.numbers(call, names).step(call, func(h *handle.Frame) error {
		var pairs []ast.Expr
		grid := handle.Grid{Labels: append([]string{}, names...)}
		for i, x := range names {
			grid.Add(x, make([]ast.Expr, len(names))...)
			for j, y := range names[:i+1] {
				pair := strconv.Itoa(len(pairs))
				pairs = append(pairs, ast.Expr(aggregate(expr.Col(x), expr.Col(y)).As(pair)))
				grid.Columns[i][j], grid.Columns[j][i] = ast.Column(pair), ast.Column(pair)
			}
		}
		if err := h.Aggregate(handle.Grouping{}, pairs); err != nil {
			return err
		}
		if err := h.Unfold(grid); err != nil {
			return err
		}
		h.KeepLevels([]int{1})
		return nil
	})
}

// CorrWith returns the correlation of each column with a Series, labelled by the columns' names.
func (df *DataFrame) CorrWith(other *Series, options ...opt.ForCorr) *Series {
	return df.numbers("frame: CorrWith", df.chosen(option.Get[opt.NumericOnly](options))).
		reduce("CorrWith", func(e expr.Expr) expr.Expr { return correlation(e, other.Expr(), options) }, nil)
}

// CorrWithFrame returns the correlation of each column with the one of that name in other. Names that only one has come last, and are missing.
func (df *DataFrame) CorrWithFrame(other *DataFrame, options ...opt.ForCorr) *Series {
	const call = "frame: CorrWithFrame"
	numericOnly := option.Get[opt.NumericOnly](options)
	ours, theirs := df.chosen(numericOnly), other.chosen(numericOnly)
	return (*Series)(df.step(call, func(h *handle.Frame) error {
		var (
			cells       []ast.Expr
			rows, alone = []string{}, []string(nil)
		)
		for _, name := range ours {
			if slices.Contains(theirs, name) {
				rows, cells = append(rows, name), append(cells, ast.Expr(correlation(expr.Col(name), other.Col(name).Expr(), options)))
			}
		}
		for _, name := range slices.Sorted(slices.Values(slices.Concat(ours, theirs))) {
			if !slices.Contains(rows, name) {
				alone, cells = append(alone, name), append(cells, ast.Literal(nil).Cast(dtype.Float64))
			}
		}
		grid := handle.Grid{Labels: append(rows, alone...)}
		grid.Add("corrwith", cells...)
		return cmp.Or(other.Err(), h.AggregateGrid(handle.Grouping{}, grid))
	}))
}
