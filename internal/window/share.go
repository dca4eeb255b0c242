package window

import (
	"encoding/binary"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// Share lets machines run a call without partitions on consecutive shares of its rows. Peers must be in one share.
type Share struct {
	Role Role
	// First is the position of the share's first row among all Rows. Both are zero if the share is all.
	First, Rows int64
	Carry       Carry
}

// Role is what a call returns for a [Share].
type Role uint8

// Answers is the call's result. Context is true for the rows that other shares need beside their own.
// Summary is, in every row, the bytes of the Carry that the next share starts from.
const (
	Answers Role = iota
	Context
	Summary
)

// Field returns the column that c makes in its role.
func (c Call) Field() dtype.Field {
	return dtype.Field{Name: c.Result.Name, Type: [...]dtype.Type{Answers: c.Result.Type, Context: dtype.Bool, Summary: dtype.Binary}[c.Share.Role]}
}

// Carry is what a running function has made of the rows before a share.
type Carry struct {
	Count int64 // of present rows, or of sets of peers
	State []byte
}

// ReadCarry reads a value of a [Summary].
func ReadCarry(summary []byte) Carry {
	return Carry{int64(binary.LittleEndian.Uint64(summary)), slices.Clone(summary[8:])}
}

func (j *job) summary() *column.Column {
	bytes := append(binary.LittleEndian.AppendUint64(nil, uint64(j.carried.Count)), j.carried.State...)
	one := vec.OfTexts(dtype.Binary, [][]byte{bytes}, nil)
	all := vec.Repeat(nil, &one, j.n)
	return &all
}

// resumed returns the state that the earlier shares left, or none. It holds no pointers.
func resumed[S any](j *job, none S) S {
	state := []S{none}
	copy(mem.Cast[byte](state), j.Share.Carry.State)
	return state[0]
}

// carry keeps the latest state for a summary. Only unbounded frames have one, and one goroutine takes all those.
func carry[S any](j *job, state S) {
	if j.Share.Role == Summary {
		j.carried.State = mem.Cast[byte]([]S{state})
	}
}

// Need is what a share of the rows needs of the others.
type Need uint8

// The needs.
const (
	NeedsNothing Need = iota
	// NeedsPlace is First and Rows, and NeedsCarry is the Carry too.
	NeedsPlace
	NeedsCarry
	// NeedsContext is the other shares' [Context] rows, in order before and after its own.
	NeedsContext
	// NeedsAggregate is the aggregate of all rows.
	NeedsAggregate
	NeedsAllRows
)

// Need returns what c needs when its rows, which have this schema, are shared out. Without an order they are all peers.
func (c Call) Need(schema *dtype.Schema, ordered bool) Need {
	f := c.Func.simplified()
	start, end := f.Frame.Start, f.Frame.End
	switch {
	case c.Func.IsWhole():
		return NeedsAggregate
	case f.Kind >= Contends:
		return NeedsNothing
	case !ordered && (f.readsPeers() || f.Frame.has(ByPeers)):
		return NeedsAllRows
	case f.Kind == DenseRank || f.Kind == Decaying:
		return NeedsCarry
	case f.Kind >= RowNumber:
		return NeedsPlace
	case f.Kind == Interpolated || start.Unit != Unbounded && end.Unit != Unbounded:
		return NeedsContext
	case f.Kind == Pick && f.Frame.MinPeriods <= int64(simd.Bit(f.SkipMissing)) && !f.Frame.has(ByDistance):
		return NeedsContext
	case f.Kind == Aggregated && (end == Rows(0) || end.Unit == ByPeers):
		var t dtype.Type
		if args := c.Aggregate(schema).Args; len(args) > 0 {
			t = args[0].Type
		}
		if _, carries := c.slider(t); carries {
			return NeedsCarry
		}
	}
	return NeedsAllRows
}

// context marks the rows that frames in other shares can reach: no more than the share's own first and last row reach.
// Of an unbounded frame, a pick needs only the rows that count at either end.
func (j *job) context() (column.Column, error) {
	marks := vec.NoBits(nil, j.n)
	var start, end [1]int32
	if j.find(start[:], end[:], j.n-1); j.frame.Start.Unit != Unbounded {
		for row := min(int(start[0]), j.n-1); row < j.n; row++ {
			marks.Set(row)
		}
	}
	if j.find(start[:], end[:], 0); j.frame.End.Unit != Unbounded {
		for row := range max(int(end[0]), 1) {
			marks.Set(row)
		}
	}
	if j.frame.has(Unbounded) {
		for _, backward := range []bool{false, true} {
			offset := j.frame.Start.Offset + j.frame.End.Offset // of the end that is not unbounded
			margin, left := max(offset, -offset), max(j.Func.N, -j.Func.N, 1)
			for row, step := direction(backward, j.n); left > 0 && uint(row) < uint(j.n); row += step {
				if margin--; margin >= 0 {
					marks.Set(row)
				} else if j.Func.Kind == Pick && !j.Func.SkipMissing || j.args[0].Has(row) {
					marks.Set(row)
					left--
				}
			}
		}
	}
	return column.OfBits(j.n, marks, nil), nil
}
