// Package parquet reads and writes Parquet files.
//
// Programs reach it through frame.ReadParquet, frame.ScanParquet and DataFrame.Write. A damaged
// file gives an error that names the file, the column and the cause.
package parquet

import (
	"context"
	"sync"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/internal/dataset"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/opt"
)

// Format is Parquet.
var Format = format.Format{Name: "Parquet", Extensions: []string{"parquet", "parq", "pq"}, Open: open, Write: write, OwnIndex: true, OwnCompression: true}

// source is the row groups of files that have one schema.
type source struct {
	schema *dtype.Schema
	rows   []int     // by part
	chunks [][]chunk // by part and column
	// vocabularies keeps, by column, what reads of single parts have learned of its texts.
	vocabularies []sync.Pool
}

// open reads the footers of the files. Each row group is a part. A column that Quoll cannot hold is listed as binary, and reading it fails.
func open(ctx context.Context, r format.Request) (format.Contents, error) {
	if _, err := format.Narrow[opt.ForEveryRead]("Parquet", r.Options); err != nil {
		return format.Contents{}, err
	}
	files, described := make([]file, len(r.Files)), make([]dataset.File, len(r.Files))
	err := par.Each(ctx, len(files), func(_, i int) (err error) {
		files[i].File, files[i].limit = r.Files[i], dataset.Limit(r, r.Files[i])
		described[i], err = files[i].load(ctx)
		return err
	})
	if err != nil {
		return format.Contents{}, err
	}
	return dataset.Open("parquet", r, described, func(lo, hi int) dataset.Source {
		s := &source{schema: described[lo].Stored, vocabularies: make([]sync.Pool, len(files[lo].leaves))}
		for i := lo; i < hi; i++ {
			s.rows, s.chunks = append(s.rows, described[i].Parts...), append(s.chunks, files[i].chunks...)
		}
		return s
	})
}

func (s *source) Weigh(part int, cols []int) (size int64) {
	const perValue = 16 // an offset or a number, and levels
	for _, col := range cols {
		for _, c := range s.chunks[part][col].flat() {
			if c.hasPages() {
				size += max(c.FullSize, c.Size) + perValue*int64(c.rows)
			}
		}
	}
	return size
}

func (*source) String() string          { return "parquet" }
func (s *source) Schema() *dtype.Schema { return s.schema }
func (s *source) Parts() []int          { return s.rows }
