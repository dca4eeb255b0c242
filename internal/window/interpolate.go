package window

import (
	"errors"
	"math"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/vec"
)

func (j *job) interpolated() (column.Column, error) {
	y, x := j.args[0], j.args[1]
	switch {
	case x.Missing() > 0:
		return column.Column{}, errors.New("the labels to interpolate over have missing values; fill or drop those first")
	case y.Valid == nil:
		return *y, nil
	case x.Type == dtype.Float64:
		return interpolate(j, column.Values[float64](x))
	}
	return interpolate(j, vec.Int64s(nil, x))
}

func interpolate[X int64 | float64](j *job, xs []X) (column.Column, error) {
	ys, valid, out := j.floats(0), j.args[0].Valid, newAnswers[float64](j, dtype.Float64)
	present := presenceOf(valid)
	err := j.inPieces(func(from, to int) {
		copy(out.values[from:to], ys[from:to])
		j.eachPartition(from, to, func(start, end, lo, hi int) {
			before, after := -1, -1
			for i := range valid.Slice(lo, hi).Zeros(hi - lo) {
				row := lo + i
				if row > after {
					before, after = present.last(row), present.next(row, j.n)
				}
				switch {
				case before < start && (after >= end || j.Func.KeepMissing):
					out.values[row] = math.NaN()
				case after >= end:
					out.values[row] = ys[before]
				case before < start || xs[row] == xs[after] || ys[before] == ys[after]:
					out.values[row] = ys[after]
				default:
					out.values[row] = (ys[after]-ys[before])/float64(xs[after]-xs[before])*float64(xs[row]-xs[before]) + ys[before]
				}
			}
		})
		out.settle(nil, from, to-from, nil)
	})
	return out.column(dtype.Float64), err
}
