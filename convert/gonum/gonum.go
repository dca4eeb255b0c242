// Package gonum converts between frames of numbers and gonum's matrices. A missing value is NaN in a matrix.
package gonum

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/series"
)

// From returns a copy of a matrix, with columns under these names, or else called "0", "1" and so on.
func From(m mat.Matrix, names ...string) *frame.DataFrame {
	if dense, ok := m.(*mat.Dense); m == nil || ok && dense == nil {
		return (*frame.DataFrame)(handle.Made("gonum: From", nil, errors.New("the matrix is nil")))
	}
	_, width := m.Dims()
	columns := make([]*frame.Series, width)
	for i := range columns {
		columns[i] = series.Of(strconv.Itoa(i), mat.Col(nil, i, m))
	}
	if len(names) == 0 {
		return frame.New(columns...)
	}
	return frame.New(columns...).SetColumns(names...)
}

// To runs the work and returns the columns, which are numbers or booleans, as a matrix. Without rows or columns it is empty.
func To(ctx context.Context, df *frame.DataFrame) (*mat.Dense, error) {
	for _, f := range df.Schema().Fields {
		if !handle.IsNumber(f.Type) {
			return nil, fmt.Errorf("gonum: To: %w: column %q is %s; choose numbers with SelectDtypes", frame.ErrType, f.Name, f.Type)
		}
	}
	t, err := (*handle.Frame)(df.Transform(func(e expr.Expr) expr.Expr { return e.AsType(dtype.Float64) })).Collect(ctx)
	if err != nil {
		return nil, handle.Named("gonum: To", err)
	} else if t.Len == 0 || len(t.Columns) == 0 {
		return new(mat.Dense), nil
	}
	m := mat.NewDense(t.Len, len(t.Columns), nil)
	for i := range t.Columns {
		m.SetCol(i, column.Values[float64](&t.Columns[i]))
		for row := range t.Columns[i].Valid.Zeros(t.Len) {
			m.Set(row, i, math.NaN())
		}
	}
	return m, nil
}
