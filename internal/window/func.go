// Package window computes values that depend on the other rows of a row's partition.
//
// Work that needs only a running state reads the rows where they are, with that state indexed by partition.
// Other work sees them arranged: partition after partition, each in the window's order.
//
// A moving frame is two stacks of states, or if narrow is found by doubling, so nothing is ever subtracted.
package window

import (
	"fmt"
	"strings"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/gofunc"
)

// Func is a window function with its constants, as plain data that can travel in a plan.
type Func struct {
	Kind Kind
	// Aggregate is the name of a function of package agg.
	Aggregate string
	Params    agg.Params
	Frame     Frame
	N         int64
	// SkipMissing makes a Pick count only present values.
	SkipMissing bool
	// Subtracts makes a Pick return the row's own value less the picked one.
	Subtracts bool
	// KeepMissing makes the result missing wherever the first argument is.
	KeepMissing bool
	// FiniteOnly takes infinite arguments for missing ones, as pandas' moving windows do.
	FiniteOnly bool
	// Float makes a place among the rows a float, as pandas has it.
	Float   bool
	Weights []float64
	Decay   Decay
	// Apply travels by its name.
	Apply func(values []float64) float64 `msgpack:"-"`
}

// Kind is what a [Func] does.
type Kind uint8

// The kinds. Peers are rows that are equal in the window's order, missing values included.
const (
	// Aggregated is Aggregate of the rows of Frame.
	Aggregated Kind = iota
	// Pick is value N of Frame, counted from 1, or from -1 at its end. If there is none it is the second argument, or missing.
	Pick
	// Weighted is the "Sum" or "Mean" of a Frame of rows, each times its place in Weights.
	Weighted
	// Decaying is the "Mean", "Var" or "Std" of the rows so far under Decay. Frame gives only MinPeriods.
	Decaying
	// Applied is Apply of the values of Frame, with NaN for a missing one.
	Applied
	// Interpolated fills the first argument's gaps along straight lines over the second. Before the first present
	// value and after the last it is that value, but with KeepMissing it stays missing before the first.
	Interpolated
	// RowNumber counts a partition's rows from N, and RowsLeft does so from its last row.
	RowNumber
	RowsLeft
	// Rank is the least row number, from 1, among a row's peers. MaxRank is the greatest and AverageRank their mean.
	Rank
	MaxRank
	AverageRank
	// DenseRank counts sets of peers from 1.
	DenseRank
	// PercentRank is (Rank - 1) / (rows - 1), and CumeDist is MaxRank / rows.
	PercentRank
	CumeDist
	// NTile numbers N runs of rows from 1. The first are longer by one if they must be.
	NTile
	// Contends is true for each row whose Rank is at most N, and Leads for each among the first N rows. Both may be true for more.
	Contends
	Leads
)

var kindNames = [...]string{
	"", "Pick", "Weighted", "EWM", "Apply", "Interpolate", "RowNumber", "RowsLeft", "Rank", "MaxRank", "AverageRank", "DenseRank",
	"PercentRank", "CumeDist", "NTile", "Contends", "Leads",
}

// Decay is how the weight of earlier rows falls, as in pandas' ewm.
type Decay struct {
	Alpha                 float64
	Adjust, IgnoreMissing bool
}

// Whole returns the function that gives every row an aggregate of its whole partition.
func Whole(f *agg.Func, p agg.Params) Func { return Framed(f, p, Frame{}) }

// Framed returns the function that gives every row an aggregate of its frame.
func Framed(f *agg.Func, p agg.Params, frame Frame) Func {
	p.MinCount, frame.MinPeriods = max(p.MinCount, frame.MinPeriods), 0
	return Func{Aggregate: f.Name, Params: p, Frame: frame}
}

// Cumulative returns an aggregate of the rows so far that is missing wherever its argument is.
func Cumulative(aggregate string) Func {
	return Func{Aggregate: aggregate, Frame: Frame{End: Rows(0)}, KeepMissing: true}
}

// Shift returns the value n rows earlier, or later if n is negative. A second argument stands in beyond the partition.
func Shift(n int64) Func {
	n = min(max(n, -farthest), farthest)
	return Func{Kind: Pick, N: 1, Frame: Frame{Start: Rows(-n), End: Rows(-n)}}
}

// Fill returns the last present value so far, or the next if backward. It looks at most limit rows away, if that is positive.
func Fill(backward bool, limit int64) Func {
	f := Func{Kind: Pick, SkipMissing: true, N: -1, Frame: Frame{End: Rows(0)}}
	if limit > 0 {
		f.Frame.Start = Rows(-limit)
	}
	if backward {
		f.N, f.Frame = 1, f.Frame.mirrored()
	}
	return f
}

// IsWhole reports whether f is an aggregate of the whole partition and no more.
func (f Func) IsWhole() bool {
	return f.Kind == Aggregated && f.Frame == Frame{} && !f.KeepMissing && !f.FiniteOnly
}

// Bind converts args in place to the types that f takes, and returns the type of the result.
func (f Func) Bind(args []*fn.Term) (_ dtype.Type, err error) {
	if f.Frame.AlongLast {
		args = args[:len(args)-1]
	}
	switch f.Kind {
	case Aggregated:
		if aggregate := agg.Named(f.Aggregate); aggregate != nil {
			return aggregate.Bind(args, f.Params)
		}
		return dtype.Null, fmt.Errorf("there is no aggregate %s", f.Aggregate)
	case Pick:
		if f.Subtracts {
			both := []*fn.Term{args[0], args[0]}
			result, err := fn.Sub.Bind(fn.Sub, both)
			args[0] = both[0]
			return result, err
		}
		if len(args) > 1 {
			if _, err = fn.FillNA.Bind(fn.FillNA, args); err != nil {
				return dtype.Null, fmt.Errorf("%w: %s (%s) cannot stand in for %s (%s)", dtype.ErrType, args[1], args[1].Type, args[0], args[0].Type)
			}
		}
		return args[0].Type, nil
	case Weighted, Decaying, Applied, Interpolated:
		if t := args[0].Type; !t.IsNumeric() && t != dtype.Bool && t != dtype.Null {
			return t, fmt.Errorf("%w: %s does not take %s (%s)", dtype.ErrType, f.Name(), args[0], t)
		}
		args[0], err = fn.Cast(args[0], dtype.Float64)
		return dtype.Float64, err
	case Contends, Leads:
		return dtype.Bool, nil
	case NTile:
		if f.N < 1 {
			return dtype.Null, fmt.Errorf("NTile needs at least one tile, not %d", f.N)
		}
	}
	if f.Float || f.isFraction() {
		return dtype.Float64, nil
	}
	return dtype.Int64, nil
}

// simplified returns f without what other fields can say.
func (f Func) simplified() Func {
	f.N, f.Frame.MinPeriods = min(max(f.N, -farthest), farthest), max(f.Frame.MinPeriods, f.Params.MinCount)
	if n, ok := map[string]int64{"First": 1, "Last": -1}[f.Aggregate]; ok {
		f.Kind, f.Aggregate, f.N, f.SkipMissing = Pick, "", n, !f.Params.KeepMissing
	}
	return f
}

// Go returns the user's function that f calls, or nil.
func (f Func) Go() *fn.GoFunc {
	if f.Apply != nil {
		return gofunc.Identify(f.Apply)
	}
	return f.Params.Go()
}

func (f Func) readsPeers() bool { return f.Kind >= Rank && f.Kind <= CumeDist }

func (f Func) isFraction() bool {
	return f.Kind == AverageRank || f.Kind == PercentRank || f.Kind == CumeDist
}

func (f Func) isShift() bool {
	return f.Kind == Pick && !f.SkipMissing && f.N == 1 && f.Frame.Start.Unit == ByRows && f.Frame == Frame{Start: f.Frame.Start, End: f.Frame.Start}
}

// fills reports whether f is a [Fill] in that direction.
func (f Func) fills(backward bool) bool {
	forward := f.N == -1 && f.Frame.End == Rows(0)
	return f.Kind == Pick && f.SkipMissing && (!backward && forward || backward && f.N == 1 && f.Frame.Start == Rows(0))
}

// Name returns what f is called in a message.
func (f Func) Name() string {
	switch {
	case f.Subtracts:
		return "Diff"
	case f.isShift():
		return "Shift"
	case f.fills(false):
		return "FFill"
	case f.fills(true):
		return "BFill"
	case f.Kind == Aggregated && f.KeepMissing:
		return "Cum" + f.Aggregate
	}
	return kindNames[f.Kind] + f.Aggregate
}

// String returns f as it stands in a printed plan.
func (f Func) String() string {
	var details []string
	if f.Kind >= NTile || f.Name() == "Pick" {
		details = append(details, fmt.Sprint(f.N))
	}
	if f.Frame != (Frame{}) {
		details = append(details, f.Frame.String())
	}
	if details == nil {
		return f.Name()
	}
	return f.Name() + "[" + strings.Join(details, ", ") + "]"
}

// Call is a function of some columns.
type Call struct {
	Func   Func
	Args   []string
	Result dtype.Field
	Share  Share
}
