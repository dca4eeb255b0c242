// Package json reads and writes JSON and JSON Lines, on all cores.
package json

import "github.com/quolldf/quoll/format"

// Format is one JSON value, and Lines is a record a line.
var (
	Format = format.Format{Name: "JSON", Extensions: []string{"json"}, Write: writeDocument}
	Lines  = format.Format{Name: "JSON Lines", Extensions: []string{"jsonl", "ndjson"}, Write: writeLines}
)
