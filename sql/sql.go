// Package sql runs SELECT statements on DataFrames and files:
//
//	top := sql.Query(ctx, "SELECT item, sum(qty) AS qty FROM sales WHERE price > ? GROUP BY item",
//		sql.Table("sales", sales), sql.Args(10))
//
// The result is a lazy DataFrame like any other, on the backend of its tables. The dialect is close to Spark SQL and the
// standard, and keeps SQL's meaning of null. A statement may read any file or URL that the process can, unless given [NoFiles].
package sql

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/naming"
	"github.com/quolldf/quoll/internal/sql/lower"
	"github.com/quolldf/quoll/internal/sql/syntax"
	"github.com/quolldf/quoll/internal/vec"
)

// Error is a mistake in a statement, with its Line, Column, Token and Cause. Find it with errors.As.
type Error = syntax.Error

// Errors that a query's can be matched against with errors.Is, as they can against frame.ErrNoColumn and frame.ErrType.
var (
	ErrUnsupported = syntax.ErrUnsupported
	ErrNoTable     = lower.ErrNoTable
	ErrNoFiles     = errors.New("this query may not read files")
)

// Query checks one statement and returns the frame of its result, or one that holds the mistake.
// It opens the files that the statement names, but runs nothing unless that is EXPLAIN ANALYZE.
// CREATE VIEW and DROP VIEW change a [Catalog] at once, and give a frame without columns.
func Query(ctx context.Context, text string, options ...ForQuery) *frame.DataFrame {
	h, err := run(ctx, text, options)
	return (*frame.DataFrame)(handle.Made("sql", h, err))
}

func run(ctx context.Context, text string, options []ForQuery) (*handle.Frame, error) {
	env, err := newEnvironment(ctx, options)
	if err != nil {
		return nil, err
	}
	s, err := syntax.Parse(text)
	switch {
	case err != nil:
		return nil, err
	case s.Positions != len(env.positional):
		return nil, fmt.Errorf("the statement has %d positional parameters, but sql.Args gives %d values", s.Positions, len(env.positional))
	case s.Verb == syntax.ShowTables:
		return texts([]string{"name"}, env.Tables())
	case env.catalog == nil && (s.Verb == syntax.CreateView || s.Verb == syntax.DropView):
		return nil, syntax.ErrorAt(text, s.Span, errors.New("views need a sql.Catalog among the options"))
	case s.Verb == syntax.DropView:
		if !env.catalog.Drop(s.View.Text) && !s.Lenient {
			return nil, syntax.ErrorAt(text, s.View.Span, fmt.Errorf("%w%s", ErrNoTable, naming.Suggest(s.View.Text, env.catalog.Names())))
		}
		return handle.OfTable(nil, nil)
	}
	result, err := env.lower(text, s)
	if err != nil {
		return nil, err
	}
	switch df := (*frame.DataFrame)(result); s.Verb {
	case syntax.Explain:
		return lines(df.Explain())
	case syntax.ExplainAnalyze:
		return lines(df.ExplainAnalyze(ctx))
	case syntax.Describe:
		return described(df.Schema())
	case syntax.CreateView:
		if !env.catalog.add(s.View.Text, df, s.Lenient) {
			return nil, syntax.ErrorAt(text, s.View.Span, errors.New("the name is taken; use CREATE OR REPLACE VIEW"))
		}
		return handle.OfTable(nil, nil)
	}
	return result, nil
}

func texts(names []string, values ...[]string) (*handle.Frame, error) {
	columns := make([]column.Column, len(values))
	for i := range columns {
		columns[i] = vec.OfTexts(dtype.String, values[i], nil)
	}
	return handle.OfTable(names, columns)
}

func lines(plan string, err error) (*handle.Frame, error) {
	if err != nil {
		return nil, err
	}
	return texts([]string{"plan"}, strings.Split(strings.TrimSuffix(plan, "\n"), "\n"))
}

func described(s *dtype.Schema) (*handle.Frame, error) {
	types := make([]string, len(s.Fields))
	for i, f := range s.Fields {
		types[i] = f.Type.String()
	}
	return texts([]string{"name", "type"}, s.Names(), types)
}
