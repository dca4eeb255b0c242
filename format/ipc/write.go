package ipc

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/internal/arrowschema"
	"github.com/quolldf/quoll/format/internal/dataset"
	"github.com/quolldf/quoll/format/internal/pandasnote"
	"github.com/quolldf/quoll/internal/arrowdata"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/opt"
)

// batchRows is the size of the record batches that pyarrow puts in Feather files too.
const batchRows = 1 << 16

var buffers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 64<<10) }}

type recordWriter interface {
	Write(arrow.RecordBatch) error
	Close() error
}

func writeFile(ctx context.Context, w io.Writer, rows format.Rows, options []opt.ForWrite) error {
	return write(ctx, w, rows, options, func(w io.Writer, o []ipc.Option) (recordWriter, error) { return ipc.NewFileWriter(w, o...) })
}

func writeStream(ctx context.Context, w io.Writer, rows format.Rows, options []opt.ForWrite) error {
	return write(ctx, w, rows, options, func(w io.Writer, o []ipc.Option) (recordWriter, error) { return ipc.NewWriter(w, o...), nil })
}

func settings(ctx context.Context, options []opt.ForWrite) ([]ipc.Option, error) {
	if _, err := format.Narrow[opt.ForEveryWrite]("Arrow", options); err != nil {
		return nil, err
	}
	threads := ipc.WithCompressConcurrency(par.Workers(ctx, 8))
	switch option.Get[opt.Compression](options) {
	case 0, opt.Uncompressed:
		return nil, nil
	case opt.LZ4:
		return []ipc.Option{ipc.WithLZ4(), threads}, nil
	case opt.Zstd:
		return []ipc.Option{ipc.WithZstd(), threads}, nil
	}
	return nil, errors.New("the compressions of Arrow are opt.LZ4, opt.Zstd and opt.Uncompressed")
}

func write(ctx context.Context, w io.Writer, rows format.Rows, options []opt.ForWrite, begin func(io.Writer, []ipc.Option) (recordWriter, error)) error {
	chosen, errOptions := settings(ctx, options)
	stored, err := pandasnote.Fields(rows)
	if err = cmp.Or(errOptions, err); err != nil {
		return err
	}
	buffered := buffers.Get().(*bufio.Writer)
	buffered.Reset(w)
	defer func() {
		buffered.Reset(nil)
		buffers.Put(buffered)
	}()
	var (
		schema   *arrow.Schema
		out      recordWriter
		exporter arrowdata.Exporter
		ready    arrow.RecordBatch // it is written while the next is made
	)
	put := func(t *column.Table) error {
		if out == nil {
			// The schema comes first, so only the first rows can show which columns have gaps.
			note, err := pandasnote.Of(rows, stored, func(col int) bool { return t.Columns[col].Missing() > 0 })
			if err != nil {
				return err
			}
			schema = arrow.NewSchema(arrowdata.Schema(stored).Fields(), new(arrow.MetadataFrom(map[string]string{arrowschema.PandasKey: note})))
			if out, err = begin(buffered, append(chosen, ipc.WithSchema(schema))); err != nil {
				return err
			}
		}
		earlier := ready
		export := func() error {
			for i := range t.Columns {
				if err := dataset.CheckText(&t.Columns[i]); err != nil {
					return fmt.Errorf("column %q: %w", stored.Fields[i].Name, err)
				}
			}
			ready = array.NewRecordBatch(schema, exporter.Record(t).Columns(), int64(t.Len))
			return nil
		}
		if earlier == nil {
			return export()
		}
		return par.Each(ctx, 2, func(_, i int) error {
			if i == 0 {
				return out.Write(earlier)
			}
			return export()
		})
	}
	for group, err := range dataset.Groups(rows.Batches, batchRows, dataset.GroupBytes) {
		var t *column.Table
		if err == nil {
			t, err = vec.Concat(ctx, dtype.NewSchema(stored.Fields...), group)
		}
		if err == nil {
			err = put(t)
		}
		if err != nil {
			return err
		}
	}
	if out == nil { // a batch without rows still carries the categories
		if err := put(vec.Empty(stored)); err != nil {
			return err
		}
	}
	return cmp.Or(out.Write(ready), out.Close(), buffered.Flush(), ctx.Err())
}
