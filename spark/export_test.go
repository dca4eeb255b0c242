package spark

import "github.com/quolldf/quoll/spark/internal/query"

// TreatAllAsLarge has a few rows take the paths of many.
func (s *Session) TreatAllAsLarge() { s.engine.Limits = query.Limits{SmallRows: 1, BlockRows: 4} }
