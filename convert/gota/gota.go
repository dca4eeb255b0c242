// Package gota converts between frames and those of github.com/go-gota/gota, so that a program can move over step by step.
package gota

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/go-gota/gota/dataframe"
	gotaseries "github.com/go-gota/gota/series"

	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/series"
)

// From returns a copy of a gota frame. Its NaN elements are missing, whatever their type.
func From(df dataframe.DataFrame) *frame.DataFrame {
	if df.Err != nil {
		return (*frame.DataFrame)(handle.Made("gota: From", nil, df.Err))
	}
	var columns []*frame.Series
	for _, name := range df.Names() {
		switch s := df.Col(name); s.Type() {
		case gotaseries.Int:
			columns = append(columns, from[int](s))
		case gotaseries.Float:
			columns = append(columns, from[float64](s))
		case gotaseries.Bool:
			columns = append(columns, from[bool](s))
		default:
			columns = append(columns, from[string](s))
		}
	}
	return frame.New(columns...)
}

func from[T any](s gotaseries.Series) *frame.Series {
	values := make([]sql.Null[T], s.Len())
	for i := range values {
		values[i].V, values[i].Valid = s.Val(i).(T)
	}
	return series.Of(s.Name, values)
}

// To runs the work and returns the named index levels and the columns as a gota frame. gota has only integers, floats,
// booleans and text, so other types become text. The text "NaN" is an error, since gota would take it as missing.
func To(ctx context.Context, df *frame.DataFrame) (out dataframe.DataFrame, _ error) {
	if len(df.IndexNames()) > 0 {
		df = df.ResetIndex()
	}
	df, err := convert.ToLocal(ctx, df)
	if err != nil {
		return out, err
	}
	var columns []gotaseries.Series
	for name, s := range df.Items() {
		kind, values, err := elements(ctx, s)
		if err == nil && slices.Contains(values, "NaN") {
			err = errors.New(`gota takes the text "NaN" as missing`)
		}
		if err != nil {
			return out, fmt.Errorf("gota: To: column %q: %w", name, err)
		}
		columns = append(columns, gotaseries.New(values, kind, name))
	}
	out = dataframe.New(columns...)
	return out, out.Err
}

func elements(ctx context.Context, s *frame.Series) (gotaseries.Type, []any, error) {
	switch t := s.Type(); {
	case t.IsInteger():
		return boxed[int](ctx, gotaseries.Int, s)
	case t.IsFloat():
		return boxed[float64](ctx, gotaseries.Float, s)
	case t == dtype.Bool:
		return boxed[bool](ctx, gotaseries.Bool, s)
	}
	return boxed[string](ctx, gotaseries.String, s.AsType(dtype.String))
}

func boxed[T any](ctx context.Context, kind gotaseries.Type, s *frame.Series) (gotaseries.Type, []any, error) {
	values, valid, err := series.ValuesAndValid[T](ctx, s)
	all := make([]any, len(values))
	for i, v := range values {
		if valid[i] {
			all[i] = v
		}
	}
	return kind, all, err
}
