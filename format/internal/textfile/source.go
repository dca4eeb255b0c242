package textfile

import (
	"context"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/vec"
)

// Sizes are in bytes. Tests shrink them.
type Sizes struct {
	Chunk int // with its field positions, stays in a core's cache
	Part  int // of a source
	Kept  int // the most that a source keeps in memory
}

// DefaultSizes suit usual processors.
var DefaultSizes = Sizes{Chunk: 256 << 10, Part: 4 << 20, Kept: 64 << 20}

// MaxRow is the most bytes in a row. It keeps positions within 32 bits.
const MaxRow = 1 << 30

// HugeRow explains that limit.
const HugeRow = "the row is longer than the limit of 1 GiB"

// Chunk is a run of whole rows of a file.
type Chunk struct {
	File   File
	Lo, Hi int64
	Rows   int
}

// Measure returns the bytes and the rows of some chunks.
func Measure(chunks []Chunk) (size, rows int64) {
	for _, c := range chunks {
		size, rows = size+c.Hi-c.Lo, rows+int64(c.Rows)
	}
	return size, rows
}

// TooSparse reports whether a small file would turn into more cells than memory holds.
func TooSparse(size, cells int64) bool { return cells > 1<<30 && cells > 64*size }

// Source scans text files whose types are known.
type Source struct {
	Name   string
	Chunks []Chunk
	Types  *dtype.Schema
	// Kept has all rows if they are few. Otherwise Parse reads some columns of some chunks again.
	Kept  *column.Table
	Parse func(ctx context.Context, chunks, cols []int) (*column.Table, error)

	firstChunks, firstRows, rows []int // by part
}

// Divided groups the chunks into parts of about size bytes, and returns s.
func (s *Source) Divided(size int) *Source {
	row, filled := 0, int64(size)
	for i, c := range s.Chunks {
		if filled >= int64(size) {
			s.firstChunks, s.firstRows, s.rows, filled = append(s.firstChunks, i), append(s.firstRows, row), append(s.rows, 0), 0
		}
		s.rows[len(s.rows)-1] += c.Rows
		row, filled = row+c.Rows, filled+c.Hi-c.Lo
	}
	s.firstChunks = append(s.firstChunks, len(s.Chunks))
	return s
}

func (s *Source) String() string { return s.Name }

// Schema returns Types.
func (s *Source) Schema() *dtype.Schema { return s.Types }

// Parts returns the rows of each part.
func (s *Source) Parts() []int { return s.rows }

// Summary says nothing.
func (s *Source) Summary(int, int) plan.Summary { return plan.Summary{} }

// Weigh is for [plan.Weigher]. No texts are longer than the rows that spell them.
func (s *Source) Weigh(part int, cols []int) int64 {
	size, rows := Measure(s.Chunks[s.firstChunks[part]:s.firstChunks[part+1]])
	return size + 4*rows*int64(len(cols))
}

// Read is for [plan.Source].
func (s *Source) Read(ctx context.Context, parts, cols []int) (*column.Table, error) {
	var chunks []int
	for _, p := range parts {
		for i := s.firstChunks[p]; i < s.firstChunks[p+1]; i++ {
			chunks = append(chunks, i)
		}
	}
	if s.Kept == nil && len(cols) > 0 {
		return s.Parse(ctx, chunks, cols)
	}
	// The answer needs no file, but a changed one must fail alike at any size.
	t := &column.Table{Schema: s.Types.Select(cols)}
	var checked File
	for _, i := range chunks {
		if t.Len += s.Chunks[i].Rows; s.Chunks[i].File != checked {
			checked = s.Chunks[i].File
			if err := checked.ReadAt(ctx, nil, 0); err != nil {
				return nil, err
			}
		}
	}
	if len(cols) == 0 {
		return t, ctx.Err()
	}
	kept := s.Kept.Select(cols)
	if t.Len == kept.Len {
		return kept, ctx.Err()
	}
	slices := make([]*column.Table, len(parts))
	for i, p := range parts {
		slices[i] = kept.Slice(s.firstRows[p], s.firstRows[p]+s.rows[p])
	}
	return vec.Concat(ctx, t.Schema, slices)
}
