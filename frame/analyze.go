package frame

import (
	"context"

	"github.com/quolldf/quoll/internal/handle"
)

// ExplainAnalyze runs the work and returns its steps, each with the rows that it gave and the time that it took itself.
// A remote backend runs them one at a time for this, which is slower than the work would be.
func (df *DataFrame) ExplainAnalyze(ctx context.Context) (string, error) {
	report, err := df.handle().Analyze(ctx)
	return report, handle.Named("frame: ExplainAnalyze", err)
}
