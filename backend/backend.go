// Package backend says what Quoll asks of an engine. Packages local, distributed and spark provide one each.
package backend

import (
	"context"
	"iter"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
)

// Backend runs plans. Every backend gives the same rows in the same order. Goroutines may share one.
type Backend interface {
	// Name says where the work runs, for messages: "local", "cluster 10.0.0.1:7946".
	Name() string
	// Compute runs the plans together, so that they share work, and returns for each a leaf that
	// stands for its rows. Computing a [plan.Table] or [plan.Scan] moves its rows to the backend.
	Compute(ctx context.Context, plans ...plan.Node) ([]plan.Node, error)
	// Stream runs a plan and yields its rows in order. An error ends the sequence.
	Stream(ctx context.Context, p plan.Node) iter.Seq2[*column.Table, error]
}

// Translator is a backend that turns plans into another engine's language, and so cannot run them all.
type Translator interface {
	// Check refuses a plan without running anything. The front end calls it after each step.
	Check(p plan.Node) error
	// Explain returns what the other engine would be sent.
	Explain(p plan.Node) (string, error)
}
