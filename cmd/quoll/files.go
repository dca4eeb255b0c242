package main

import (
	"context"
	"slices"
	"strings"

	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/csv"
	"github.com/quolldf/quoll/format/ipc"
	"github.com/quolldf/quoll/format/json"
	"github.com/quolldf/quoll/format/markup"
	"github.com/quolldf/quoll/format/parquet"
	"github.com/quolldf/quoll/format/xlsx"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
	"github.com/quolldf/quoll/storage/s3"
)

// formats are all that the command reads or writes. A flag names one by any of its extensions.
var formats = append([]format.Format{csv.Format, csv.TSV, json.Lines, json.Format, parquet.Format, markup.Markdown, markup.HTML}, extraFormats...)

// extraFormats are those that package frame does not know by itself.
var extraFormats = []format.Format{ipc.Format, ipc.Stream, xlsx.Format}

// standardStream is the path of standard input or output.
const standardStream = "-"

// fileOptions are what every path is opened with, to read or to write.
func fileOptions() []opt.ForEveryFile {
	store, err := s3.New(s3.FromEnv())
	if err != nil {
		return []opt.ForEveryFile{frame.Formats(extraFormats...), frame.Via(unusable{store, err})}
	}
	return []opt.ForEveryFile{frame.Formats(extraFormats...), frame.Via(store)}
}

// unusable keeps a mistake in the AWS_ variables until a path needs them.
type unusable struct {
	*s3.Store
	err error
}

func (u unusable) List(context.Context, string) ([]storage.File, error)  { return nil, u.err }
func (u unusable) Create(context.Context, string) (storage.Draft, error) { return nil, u.err }

func findFormat(name string) (format.Format, bool) {
	at := slices.IndexFunc(formats, func(f format.Format) bool {
		return strings.EqualFold(f.Name, name) || slices.Contains(f.Extensions, strings.ToLower(name))
	})
	if at < 0 {
		return format.Format{}, false
	}
	return formats[at], true
}

func formatNames(can func(format.Format) bool) string {
	var names []string
	for _, f := range formats {
		if can(f) {
			names = append(names, f.Extensions[0])
		}
	}
	return strings.Join(names, ", ")
}

func canRead(f format.Format) bool  { return f.Open != nil }
func canWrite(f format.Format) bool { return f.Write != nil }
