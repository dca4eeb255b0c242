package frame

import (
	"context"

	"github.com/quolldf/quoll/internal/meter"
)

// Progress is how much the calls under a context have read in this process so far.
type Progress struct {
	// Bytes counts what has been read of files. Text may be read twice, and Parquet only in part.
	Bytes int64
	// Rows counts the rows that scans have given, of the RowsToRead that their queries expect.
	Rows, RowsToRead int64
}

// WithProgress returns a context under which reads and queries call report as they go: about ten times a second
// at most, one call at a time, and when they have all their rows. The work waits for it.
func WithProgress(ctx context.Context, report func(Progress)) context.Context {
	if report == nil {
		return ctx
	}
	return meter.Listen(ctx, func(m *meter.Meter) { report(Progress{m.Bytes.Load(), m.Read.Load(), m.ToRead.Load()}) })
}
