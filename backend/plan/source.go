package plan

import (
	"context"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
)

// Source is data that a [Scan] reads part by part, such as a list of files.
// It holds nothing open between calls, and goroutines may share it.
type Source interface {
	// String names the source in a printed plan: parquet "logs/*.parquet".
	String() string
	Schema() *dtype.Schema
	// Parts returns how many rows each part has. The source's rows are those of its parts in order.
	Parts() []int
	// Summary returns what is known of one column of a part without reading it.
	Summary(part, col int) Summary
	// Read returns the given columns, which may be none, of the given parts, which rise.
	// It fails if the data has changed since the source was opened.
	Read(ctx context.Context, parts, cols []int) (*column.Table, error)
}

// Lender is a [Source] that can read a part on one goroutine into an arena, for a reader that keeps none of it.
// Fresh memory for each part would cost as much as decoding it.
type Lender interface {
	Lend(ctx context.Context, a *mem.Arena, part int, cols []int) (*column.Table, error)
}

// Weigher is a [Source] that knows how much memory its values of no fixed width take. An engine must guess at those of others.
type Weigher interface {
	// Weigh returns about how many bytes some columns of a part take, which hold text, lists or structs. It errs on the high side.
	Weigh(part int, cols []int) int64
}

// Summary describes one column of a part. The zero Summary says nothing.
type Summary struct {
	// Range, unless it is empty, has two rows that enclose all present values: a lower and an upper bound.
	Range column.Column
	// AllPresent and AllMissing are set only when they are certain.
	AllPresent, AllMissing bool
	// Distinct, unless zero, is about how many values differ.
	Distinct int
}

// Weigh asks a source what [Weigher] tells, or else guesses.
func Weigh(s Source, part int, cols []int) int64 {
	const usualBytes = 64
	if w, ok := s.(Weigher); ok {
		return w.Weigh(part, cols)
	}
	return usualBytes * int64(len(cols)) * int64(s.Parts()[part])
}
