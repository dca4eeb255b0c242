package window

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/naming"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// Run returns the result of each call for the rows of in.
func Run(ctx context.Context, in Input, calls []Call) ([]column.Column, error) {
	out := make([]column.Column, len(calls))
	if in.Table.Len == 0 {
		for i, c := range calls {
			out[i] = vec.Missing(nil, c.Field().Type, 0)
		}
		return out, nil
	}
	s := &step{Input: in, ctx: ctx, n: in.Table.Len, slots: 1}
	if len(in.Partition) > 0 {
		var err error
		if s.ids, s.slots, err = s.numbered(in.Table.Select(in.Partition)); err != nil {
			return nil, err
		}
	}
	if err := s.wholes(calls, out); err != nil {
		return nil, err
	}
	for i, c := range calls {
		if c.Func.IsWhole() {
			continue
		}
		result, err := s.run(c)
		if err != nil {
			return nil, c.failed(ctx, err)
		}
		out[i] = *result
	}
	return out, nil
}

func (c Call) failed(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return err
	}
	names := slices.Clone(c.Args)
	for i := range names {
		names[i] = naming.Shown(names[i])
	}
	return fmt.Errorf("%s(%s): %w", c.Func.Name(), strings.Join(names, ", "), err)
}

// job is one call. Its arguments are arranged, unless it is inPlace.
type job struct {
	*edges
	Call
	args    []*column.Column
	inPlace bool
	// carried becomes what the next share of the rows starts from.
	carried Carry
}

func (s *step) run(c Call) (*column.Column, error) {
	j, err := s.job(c)
	if err != nil {
		return nil, err
	}
	run := j.run
	if c.Share.Role == Context {
		run = j.context
	}
	out, err := run()
	switch {
	case err != nil:
		return nil, err
	case c.Share.Role == Summary:
		return j.summary(), nil
	case j.inPlace:
		return &out, nil
	}
	return s.byRow(&out)
}

func (s *step) job(c Call) (j *job, err error) {
	c.Func = c.Func.simplified()
	j = &job{edges: &edges{step: s}, Call: c, args: make([]*column.Column, len(c.Args)), carried: c.Share.Carry}
	for i, name := range c.Args {
		j.args[i] = &s.Table.Columns[s.Table.Schema.Index(name)]
	}
	if j.inPlace = c.Func.Kind >= Contends || len(s.Order) == 0 && c.Share.Role != Context && j.scanner() != nil; !j.inPlace {
		err = j.arrangeArgs()
	}
	for i := 0; c.Func.FiniteOnly && err == nil && !j.isNarrow() && i < len(j.args); i++ {
		j.args[i], err = s.finite(j.args[i])
	}
	return j, err
}

func (j *job) arrangeArgs() error {
	err := j.arrange()
	for i := 0; err == nil && i < len(j.args); i++ {
		j.args[i], err = j.arrangedColumn(j.Table.Schema.Index(j.Args[i]))
	}
	if err != nil {
		return err
	}
	var key *column.Column
	if last := len(j.args) - 1; j.Func.Frame.AlongLast {
		j.args, key = j.args[:last], j.args[last]
	}
	j.edges, err = j.edgesOf(j.Func.Frame, key)
	return err
}

// finite returns c with missing values for infinite ones.
func (s *step) finite(c *column.Column) (*column.Column, error) {
	if c.Type != dtype.Float64 {
		return c, nil
	}
	values, keep := column.Values[float64](c), vec.NewBitmap(nil, s.n)
	err := s.inPieces(func(lo, hi int) { copy(keep[lo>>6:], finiteBits(nil, values[lo:hi])) })
	if err == nil && keep.Count() < s.n {
		masked := vec.Masked(nil, c, keep)
		return &masked, nil
	}
	return c, err
}

func finiteBits(a *mem.Arena, values []float64) column.Bitmap {
	below, above := vec.NewBitmap(a, len(values)), vec.NewBitmap(a, len(values))
	simd.CompareTo(below, values, simd.Less, math.Inf(1))
	simd.CompareTo(above, values, simd.Greater, math.Inf(-1))
	return vec.Both(a, below, above)
}

// method is one way to do a job.
type method func(*job) (column.Column, error)

func (j *job) run() (column.Column, error) {
	if scan := j.scanner(); scan != nil {
		return scan(j)
	}
	switch j.Func.Kind {
	case Aggregated:
		if j.isNarrow() {
			return j.doubled()
		}
		slide, _ := j.slider(j.argType())
		return slide(j)
	case Pick:
		return j.pick()
	case Weighted:
		return j.weighted()
	case Applied:
		return j.applied()
	case Interpolated:
		return j.interpolated()
	case Contends, Leads:
		return j.leads()
	}
	return j.rank()
}

func (j *job) argType() dtype.Type {
	if len(j.args) == 0 {
		return dtype.Null
	}
	return j.args[0].Type
}

// scanner returns the method that needs only a running state for each partition, if there is one.
func (j *job) scanner() method {
	f, t := j.Func, j.argType()
	cumulative, partitioned := f.Kind == Aggregated && f.KeepMissing && f.Frame == Frame{End: Rows(0)}, j.ids != nil && len(j.Order) == 0
	switch {
	case f.Kind == Decaying:
		return (*job).decaying
	case cumulative && f.Aggregate == "Sum" && t == dtype.Float64:
		return (*job).runningFloatSum
	case cumulative && f.Aggregate == "Sum" && t.Storage() == dtype.Int64:
		return (*job).runningIntegerSum
	case cumulative && (f.Aggregate == "Min" || f.Aggregate == "Max") && hasWords(t):
		return (*job).runningExtreme
	case partitioned && (f.Kind == RowNumber || f.Kind == RowsLeft) && !f.Float && !f.KeepMissing:
		return (*job).runningCount
	case partitioned && f.isShift() && (f.Frame.End == Rows(-1) || f.Frame.End == Rows(1)),
		len(j.Order) == 0 && (f.fills(false) && f.Frame == Fill(false, 0).Frame || f.fills(true) && f.Frame == Fill(true, 0).Frame):
		return (*job).runningPick
	}
	return nil
}

// slider returns the method for an aggregate of frames, and whether it can start from a [Carry].
func (c Call) slider(t dtype.Type) (_ method, carries bool) {
	if c.Func.Params.KeepMissing {
		return (*job).eachFrame, false
	}
	float, exact := t == dtype.Float64, t.Storage() == dtype.Int64 || t == dtype.Uint64 || t.Kind() == dtype.KindDecimal
	switch c.Func.Aggregate {
	case "Size", "Count":
		return (*job).counts, true
	case "Sum", "Mean":
		if float {
			return (*job).floatSums, true
		} else if exact {
			return (*job).exactSums, true
		}
	case "Prod":
		if float {
			return (*job).floatProducts, true
		} else if t == dtype.Int64 || t == dtype.Uint64 {
			return (*job).integerProducts, true
		}
	case "Min", "Max":
		return (*job).extremes, hasWords(t)
	case "MinBy", "MaxBy":
		return (*job).extremes, false
	case "All", "Any":
		if t == dtype.Bool {
			return (*job).extremes, true
		}
	case "Var", "Std", "Sem":
		if float {
			return (*job).spreads, true
		}
	case "Skew", "Kurt":
		if float {
			return (*job).shapes, true
		}
	case "Cov", "Corr":
		if float {
			return (*job).covariances, true
		}
	case "Median", "Quantile":
		if float || t == dtype.Int64 && c.Result.Type.IsFloat() {
			return (*job).quantiles, false
		}
	case "NUnique":
		return (*job).distinct, false
	}
	return (*job).eachFrame, false
}
