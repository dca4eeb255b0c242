package frame

import (
	"context"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// Series is one named column with its row labels. Package series makes one from Go values and reads them back.
type Series handle.Frame

func asSeries(h *handle.Frame) *Series { return (*Series)(h) }

func (s *Series) handle() *handle.Frame { return (*handle.Frame)(s) }

// ToFrame returns the frame whose only column is s.
func (s *Series) ToFrame() *DataFrame { return (*DataFrame)(s) }

// Err returns the first mistake in the chain of calls that made s.
func (s *Series) Err() error { return s.handle().Err() }

// Name returns the column's name.
func (s *Series) Name() string { return s.handle().First().Name }

// Type returns the column's type.
func (s *Series) Type() dtype.Type { return s.handle().First().Type }

// Expr returns s as an expression, which lines up with any frame by label.
func (s *Series) Expr() expr.Expr { return expr.Expr(s.handle().Expr()) }

// Transform returns the Series that an expression makes of s:
//
//	s.Transform(func(e expr.Expr) expr.Expr { return e.Mul(2).FillNA(0) })
//	s.Transform(expr.Expr.Abs)
func (s *Series) Transform(change func(expr.Expr) expr.Expr) *Series {
	return asSeries(s.handle().Step("frame: Transform", func(h *handle.Frame) error {
		var e ast.Expr
		if change != nil {
			e = ast.Expr(change(s.Expr()))
		}
		return h.Become(s.Name(), e)
	}))
}

// Rename returns s under another name.
func (s *Series) Rename(name string) *Series {
	return asSeries(s.handle().Step("frame: Rename", func(h *handle.Frame) error { return h.Become(name, h.Expr()) }))
}

// Filter is [DataFrame.Filter].
func (s *Series) Filter(condition expr.Expr) *Series { return (*Series)(s.ToFrame().Filter(condition)) }

// Head is [DataFrame.Head].
func (s *Series) Head(n int) *Series { return (*Series)(s.ToFrame().Head(n)) }

// Tail is [DataFrame.Tail].
func (s *Series) Tail(n int) *Series { return (*Series)(s.ToFrame().Tail(n)) }

// SortValues sorts the values, with missing ones last. Rows that tie keep their order.
func (s *Series) SortValues(options ...opt.ForSort) *Series {
	key := s.Expr()
	if !option.Or(options, opt.Ascending(true)) {
		key = key.Desc()
	}
	if option.Get[opt.NAFirst](options) {
		key = key.NAFirst()
	}
	return (*Series)(renumbered(options, s.ToFrame().SortBy(key)))
}

// Compute is [DataFrame.Compute].
func (s *Series) Compute(ctx context.Context) (*Series, error) {
	df, err := s.ToFrame().Compute(ctx)
	return (*Series)(df), err
}

// Len returns the number of rows.
func (s *Series) Len(ctx context.Context) (int, error) { return s.ToFrame().Len(ctx) }

// Empty is [DataFrame.Empty].
func (s *Series) Empty(ctx context.Context) (bool, error) { return s.ToFrame().Empty(ctx) }
