package format

import (
	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

// Opened is a source that says how it was opened, so that other machines which see its files can open it too.
type Opened struct {
	plan.Source
	Format string
	Request
}

// Weigh is for [plan.Weigher].
func (o *Opened) Weigh(part int, cols []int) int64 { return plan.Weigh(o.Source, part, cols) }

// Parts asks other machines to write some rows as files in one folder.
type Parts struct {
	Format  string
	Options []opt.ForWrite
	// Schema and Levels are as in [Rows].
	Schema *dtype.Schema
	Levels int
	// Path names each file, counted from 0.
	Path func(part int) string
	// Marker is a new file in the folder. A machine that sees it sees the same folder.
	Marker storage.File
}
