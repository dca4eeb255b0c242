// Package format says what a file format does: it turns bytes into tables and back, and knows no DataFrame.
// Each package below this one offers a [Format] as a value, which programs pass to frame.Formats or frame.As.
package format

import (
	"context"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

// Format is a kind of file. Open or Write is nil if the format goes only one way.
type Format struct {
	Name string
	// Extensions are in lower case, without the dot.
	Extensions []string
	// Open need not heed [opt.UseCols], [opt.NRows] or [opt.IndexCol]: its caller applies them to what it returns.
	Open func(ctx context.Context, r Request) (Contents, error)
	// Write need not heed [opt.UseCols] or [opt.WithIndex]. It does not close w.
	Write func(ctx context.Context, w io.Writer, rows Rows, options []opt.ForWrite) error
	// OwnIndex says that a file records which columns are the index, so that levels without a name keep none.
	OwnIndex bool
	// OwnCompression says that Write heeds [opt.Compression], which otherwise packs the whole file.
	OwnCompression bool
}

// Request asks for the contents of some files, which are already decompressed.
type Request struct {
	storage.Input
	Options []opt.ForRead
	// Eager says that all rows are wanted in memory now.
	Eager bool
	// MemoryLimit, unless zero, is the bytes that queries on a scan may work in.
	MemoryLimit int64
}

// MayKeep returns how many bytes a scan may keep in memory of the usual number.
func (r Request) MayKeep(usual int) int64 {
	if r.MemoryLimit > 0 {
		return min(int64(usual), r.MemoryLimit/16)
	}
	return int64(usual)
}

// Uses returns whether the caller will use a column, for formats that gain by leaving out the others.
func (r Request) Uses() func(name string) bool {
	if _, narrowed := option.Find[opt.UseCols](r.Options); !narrowed {
		return func(string) bool { return true }
	}
	used := map[string]bool{}
	for _, name := range r.Named(nil) {
		used[name] = true
	}
	return func(name string) bool { return used[name] }
}

// Named returns the columns that the files must have: those that are used or declared.
func (r Request) Named(declared opt.Types) []string {
	return slices.Concat([]string(option.Get[opt.UseCols](r.Options)), []string(option.Get[opt.IndexCol](r.Options)), slices.Sorted(maps.Keys(declared)))
}

// Contents are a Table, or else a Source that reads the rows when they are needed.
type Contents struct {
	Table  *column.Table
	Source plan.Source
	// Index lists the columns that the file itself marks as row labels.
	Index []Level
}

// Level is a column that holds a level of the index. Name is empty if the level has none.
type Level struct{ Column, Name string }

// Rows are what a format writes.
type Rows struct {
	// Schema's names may repeat, since a level of the index may be called as a column is. Row numbers have an empty name.
	Schema *dtype.Schema
	// Levels is how many of the first columns are the index.
	Levels int
	// InPath lists the columns that the rows lack because the folders of their file name them.
	InPath []dtype.Field
	// Batches runs the work. The tables' own names do not count. An error ends the sequence.
	Batches iter.Seq2[*column.Table, error]
}

// Narrow returns options as the kind that a format takes, or an error for one that it does not.
func Narrow[Own, Any any](format string, options []Any) ([]Own, error) {
	own := make([]Own, 0, len(options))
	for _, o := range options {
		if narrowed, ok := any(o).(Own); ok {
			own = append(own, narrowed)
		} else if any(o) != nil {
			return nil, fmt.Errorf("%T does not apply to %s", o, format)
		}
	}
	return own, nil
}
