// Package ipc reads and writes Arrow's IPC formats: the file, which is also called Feather, and the stream.
//
//	df, err := frame.Read(ctx, "sales.feather", frame.Formats(ipc.Format, ipc.Stream))
//
// Either format reads both framings. They are not built in, since Arrow's packages add megabytes to a program.
package ipc

import (
	"context"
	"fmt"
	"io"

	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/internal/dataset"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/opt"
)

var (
	// Format is the Arrow IPC file.
	Format = format.Format{Name: "Arrow", Extensions: []string{"arrow", "feather", "ipc"}, Open: open, Write: writeFile, OwnIndex: true, OwnCompression: true}
	// Stream is the Arrow IPC stream.
	Stream = format.Format{Name: "Arrow stream", Extensions: []string{"arrows"}, Open: open, Write: writeStream, OwnIndex: true, OwnCompression: true}
)

// open reads the schemas and dictionaries of the files. Each record batch is a part.
func open(ctx context.Context, r format.Request) (format.Contents, error) {
	if _, err := format.Narrow[opt.ForEveryRead]("Arrow", r.Options); err != nil {
		return format.Contents{}, err
	}
	files, described := make([]file, len(r.Files)), make([]dataset.File, len(r.Files))
	err := par.Each(ctx, len(files), func(_, i int) error {
		f := &files[i]
		f.File, f.limit = r.Files[i], dataset.Limit(r, r.Files[i])
		return f.Use(ctx, func(at io.ReaderAt) (err error) {
			if described[i], err = f.load(ctx, at); err != nil {
				return fmt.Errorf("%s: %w", f.Path, err)
			}
			return nil
		})
	})
	if err != nil {
		return format.Contents{}, err
	}
	return dataset.Open("arrow", r, described, func(lo, hi int) dataset.Source {
		s := &source{schema: described[lo].Stored}
		for i := lo; i < hi; i++ {
			s.batches, s.rows = append(s.batches, files[i].batches...), append(s.rows, described[i].Parts...)
		}
		return s
	})
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("the file is damaged: "+format, args...)
}
