// Package parquet reads Parquet files as tables.
//
//	source, err := parquet.Open(ctx, files)
//	table, err := source.Read(ctx, rowGroups, columns)
//
// Programs reach it through frame.ReadParquet and frame.ScanParquet. A damaged
// file gives an error that names the file, the column and the cause.
package parquet

import (
	"context"
	"fmt"
	"sync"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

type source struct {
	pattern string
	schema  *dtype.Schema
	rows    []int     // by part
	chunks  [][]chunk // by part and column of schema
	// vocabularies keeps, by column, what reads of single parts have learned of its texts.
	vocabularies []sync.Pool
}

// Format is Parquet.
var Format = format.Format{Name: "Parquet", Extensions: []string{"parquet", "parq", "pq"}, Open: contents}

func contents(ctx context.Context, r format.Request) (format.Contents, error) {
	if _, err := format.Narrow[opt.ForEveryRead]("Parquet", r.Options); err != nil {
		return format.Contents{}, err
	}
	source, err := Open(ctx, r.Input)
	return format.Contents{Source: source}, err
}

// Open reads the footers of the files. Each row group is a part. The files must have the same columns, in any order.
//
// A column that Quoll cannot read, such as a nested one, is listed as binary, and reading it fails.
func Open(ctx context.Context, in storage.Input) (plan.Source, error) {
	found := in.Files
	all := make([]file, len(found))
	err := par.Each(ctx, len(found), func(_, i int) error {
		all[i].File = found[i]
		return all[i].load(ctx)
	})
	if err != nil {
		return nil, err
	}
	schema, err := commonSchema(all)
	if err != nil {
		return nil, err
	}
	s := &source{pattern: in.Pattern, schema: schema, vocabularies: make([]sync.Pool, len(schema.Fields))}
	for i := range all {
		if err := s.addParts(&all[i]); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// commonSchema has the first file's order. A column of the null type, which
// writers use when they saw no value, takes its type from the other files.
func commonSchema(all []file) (*dtype.Schema, error) {
	first := &all[0]
	schema := dtype.NewSchema(append([]dtype.Field(nil), first.schema.Fields...)...)
	typedBy := make([]int, len(schema.Fields))
	for i := range all {
		f := &all[i]
		for _, pair := range [][2]*file{{first, f}, {f, first}} {
			for _, field := range pair[0].schema.Fields {
				if pair[1].schema.Index(field.Name) < 0 {
					return nil, fmt.Errorf("%s has column %q, but %s does not", pair[0].Path, field.Name, pair[1].Path)
				}
			}
		}
		for _, field := range f.schema.Fields {
			col := schema.Index(field.Name)
			if common := &schema.Fields[col]; common.Type == dtype.Null {
				common.Type, typedBy[col] = field.Type, i
			} else if field.Type != common.Type && field.Type != dtype.Null {
				return nil, fmt.Errorf("column %q is %s in %s, but %s in %s", field.Name, common.Type, all[typedBy[col]].Path, field.Type, f.Path)
			}
		}
	}
	return schema, nil
}

func (s *source) addParts(f *file) error {
	first := int64(0)
	for _, group := range f.RowGroups {
		chunks := make([]chunk, len(f.leaves))
		for i := range f.leaves {
			c := &chunks[s.schema.Index(f.leaves[i].name)]
			if err := c.locate(f, &f.leaves[i], &group, first); err != nil {
				return c.explain(err)
			}
		}
		s.rows, s.chunks = append(s.rows, int(group.Rows)), append(s.chunks, chunks)
		first += group.Rows
	}
	return nil
}

func (s *source) String() string        { return fmt.Sprintf("parquet %q", s.pattern) }
func (s *source) Schema() *dtype.Schema { return s.schema }
func (s *source) Parts() []int          { return s.rows }
