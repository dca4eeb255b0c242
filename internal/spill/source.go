package spill

import (
	"context"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

// Source lets a plan scan blocks. Each is a part.
type Source struct {
	schema *dtype.Schema
	blocks []Block
	rows   []int
}

// Scan returns the plan of the blocks' rows in order, under the names of schema.
func Scan(schema *dtype.Schema, blocks []Block) *plan.Scan {
	s := &Source{schema, blocks, make([]int, len(blocks))}
	for i, b := range blocks {
		s.rows[i] = b.Len
	}
	return plan.NewScan(s)
}

func (*Source) String() string { return "spilled rows" }

// Schema is for [plan.Source].
func (s *Source) Schema() *dtype.Schema { return s.schema }

// Parts returns the rows of each block.
func (s *Source) Parts() []int { return s.rows }

// Summary says nothing.
func (*Source) Summary(int, int) plan.Summary { return plan.Summary{} }

// Weigh is for [plan.Weigher].
func (s *Source) Weigh(part int, _ []int) int64 { return s.blocks[part].text }

// Read is for [plan.Source].
func (s *Source) Read(ctx context.Context, parts, cols []int) (*column.Table, error) {
	schema, tables := s.schema.Select(cols), make([]*column.Table, len(parts))
	err := par.Each(ctx, len(parts), func(_, i int) (err error) {
		if tables[i], err = s.blocks[parts[i]].Columns(cols); err == nil {
			tables[i].Schema = schema
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return vec.Concat(ctx, schema, tables)
}
