package expr

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/calendar"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/window"
	"github.com/quolldf/quoll/opt"
)

// Rolling gives each row the window that ends at it. Its size is an int for so many rows, or a time.Duration or
// a text such as "7D" for the rows that near in time. The times are the labels or the column of opt.On, and must be sorted.
//
//	expr.Col("price").Rolling(20).Mean()
//	expr.Col("qty").Rolling("7D", opt.On{"day"}).Sum().Over("shop")
//
// By default a window of rows needs all its values for an answer, and one of time needs one.
func (e Expr) Rolling(size any, options ...opt.ForRolling) Rolling[Expr] {
	return Rolling[Expr](e.moving(rollingRows(size, options)))
}

// Expanding gives each row the window of all rows so far.
func (e Expr) Expanding(options ...opt.ForExpanding) Rolling[Expr] {
	least, err := minPeriods(options, 1)
	return Rolling[Expr](e.moving(framedBy(window.Frame{End: window.Rows(0), MinPeriods: least}), err))
}

func (e Expr) moving(rows ast.MovingRows, err error) ast.Moving[Expr] {
	if err != nil {
		rows = func(window.Func, ...ast.Expr) ast.Expr { return ast.Mistake(err) }
	}
	return ast.NewMoving(rows, func(_ string, change func(ast.Expr) ast.Expr) Expr { return Expr(change(ast.Expr(e))) })
}

func minPeriods[Option any](options []Option, fallback int) (int64, error) {
	least := option.Or(options, opt.MinPeriods(fallback))
	if least < 0 {
		return 0, fmt.Errorf("MinPeriods cannot be negative, as %d is", least)
	}
	return int64(least), nil
}

func framedBy(frame window.Frame) ast.MovingRows {
	return func(f window.Func, args ...ast.Expr) ast.Expr {
		f.Frame = frame
		return ast.Window(f, args...)
	}
}

func rollingRows(size any, options []opt.ForRolling) (ast.MovingRows, error) {
	closed := option.Or(options, opt.ClosedRight)
	if closed > opt.ClosedNeither {
		return nil, fmt.Errorf("there is no Closed %d; use the constants of package opt", closed)
	}
	ends := ends{closed == opt.ClosedLeft || closed == opt.ClosedBoth, closed != opt.ClosedLeft && closed != opt.ClosedNeither, bool(option.Get[opt.Center](options))}
	switch size := size.(type) {
	case int:
		return ends.byRows(size, options)
	case int64:
		return ends.byRows(int(size), options)
	case time.Duration:
		return ends.byTime(size, options)
	case string:
		freq, err := calendar.ParseFreq(size)
		if nanos, fixed := freq.Nanos(); err == nil && fixed {
			return ends.byTime(time.Duration(nanos), options)
		} else if err == nil {
			err = fmt.Errorf("a window needs a fixed length such as \"30D\", which %q is not", size)
		}
		return nil, err
	}
	return nil, fmt.Errorf("a window's size is an int, a time.Duration or a text such as \"7D\", not %T", size)
}

// ends says which ends belong to a window, and whether its row is in the middle.
type ends struct{ left, right, centered bool }

func (e ends) byRows(size int, options []opt.ForRolling) (ast.MovingRows, error) {
	least, err := minPeriods(options, size)
	switch {
	case size < 0:
		return nil, fmt.Errorf("a window cannot have %d rows", size)
	case err != nil:
		return nil, err
	case least > int64(size):
		return nil, fmt.Errorf("MinPeriods %d is more than the window's %d rows", least, size)
	}
	var last int64
	if e.centered {
		last = int64(size-1) >> 1
	}
	first := last - int64(size) + 1
	if e.left {
		first--
	}
	if !e.right {
		last--
	}
	rows := framedBy(window.Frame{Start: window.Rows(first), End: window.Rows(last), MinPeriods: least})
	shape := option.Get[opt.WinType](options)
	switch {
	case shape == nil:
		return rows, nil
	case e.left || !e.right:
		return nil, errors.New("a window with a WinType is closed on the right")
	}
	return weighted(rows, shape, size)
}

// mostWeights bounds what is computed before any row is seen. Each row costs a step for every weight.
const mostWeights = 1 << 20

func weighted(rows ast.MovingRows, shape opt.WinType, size int) (ast.MovingRows, error) {
	if size > mostWeights {
		return nil, fmt.Errorf("a window with a WinType has at most %d rows, not %d", mostWeights, size)
	}
	weights := slices.Repeat([]float64{1}, size)
	for i := 0; size > 1 && i < size; i++ {
		if weights[i] = shape(i, size); math.IsNaN(weights[i]) || math.IsInf(weights[i], 0) {
			return nil, fmt.Errorf("the WinType gives row %d the weight %v", i, weights[i])
		}
	}
	return func(f window.Func, args ...ast.Expr) ast.Expr {
		if !f.FiniteOnly || f.Aggregate != "Sum" && f.Aggregate != "Mean" {
			return ast.Mistake(errors.New("a window with a WinType has only Sum and Mean"))
		}
		f.Kind, f.Weights = window.Weighted, weights
		return rows(f, args...)
	}, nil
}

func (e ends) byTime(length time.Duration, options []opt.ForRolling) (ast.MovingRows, error) {
	least, err := minPeriods(options, 1)
	times := Level(0)
	switch on, named := option.Find[opt.On](options); {
	case length < 0:
		return nil, fmt.Errorf("a window cannot last %s", length)
	case option.Get[opt.WinType](options) != nil:
		return nil, errors.New("a WinType needs a window of rows")
	case named && len(on) != 1:
		return nil, fmt.Errorf("opt.On names one column of times, not %d", len(on))
	case named:
		times = Col(on[0])
	}
	return func(f window.Func, args ...ast.Expr) ast.Expr {
		return ast.Expr(times.bound(func(times Expr, t dtype.Type) Expr {
			if t == dtype.Date {
				t = dtype.Timestamp(dtype.Second, "")
			} else if !t.IsTemporal() {
				return times.refused("%w: a window of time needs labels or an opt.On column of times, not of %s", dtype.ErrType, t)
			}
			frame := e.frame(int64(length), int64(time.Second)/t.Unit().PerSecond())
			frame.MinPeriods = least
			return Expr(framedBy(frame)(f, append(slices.Clip(args), ast.Expr(times.AsType(t)))...))
		}))
	}, err
}

// frame returns the window of so many nanoseconds over times that count ticks. An end between two ticks leaves none out.
func (e ends) frame(length, tick int64) window.Frame {
	if e.centered {
		tick *= 2
	}
	ticks, exact := length/tick, length%tick == 0
	frame := window.Frame{
		Start: window.Bound{Unit: window.ByDistance, Offset: -ticks, Open: exact && !e.left}, End: window.Rows(0), AlongLast: true,
	}
	if e.centered {
		frame.End = window.Bound{Unit: window.ByDistance, Offset: ticks, Open: exact && !e.right}
	} else if !e.right {
		frame.End = window.Bound{Unit: window.ByDistance, Open: true}
	}
	return frame
}
