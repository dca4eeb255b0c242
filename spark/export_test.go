package spark

import "github.com/quolldf/quoll/spark/internal/query"

// TreatAsLarge has more than a few rows take the paths of many.
func (s *Session) TreatAsLarge(few int64) {
	s.engine.Limits = query.Limits{SmallRows: few, BlockRows: 4}
}
