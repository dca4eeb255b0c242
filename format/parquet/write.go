package parquet

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/format"
	"golang.org/x/sync/errgroup"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	quoll "github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/internal/arrowschema"
	"github.com/quolldf/quoll/format/internal/dataset"
	"github.com/quolldf/quoll/format/internal/pandasnote"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/opt"
)

// groupRows makes row groups that a filter can skip and cores can share, and whose dictionaries still pay.
const groupRows = 1 << 18

var writtenCodecs = map[opt.Compression]format.CompressionCodec{
	0: format.Snappy, opt.Snappy: format.Snappy, opt.Zstd: format.Zstd, opt.Gzip: format.Gzip, opt.LZ4: format.Lz4Raw, opt.Uncompressed: format.Uncompressed,
}

// writer writes one file. Row groups are encoded side by side, and take turns to go out.
type writer struct {
	to     io.Writer
	size   int64
	schema *dtype.Schema
	leaves [][]*writtenLeaf // by column
	codec  format.CompressionCodec
	footer writtenFooter
	gaps   []bool // by column
}

func write(ctx context.Context, to io.Writer, rows quoll.Rows, options []opt.ForWrite) error {
	_, errOptions := quoll.Narrow[opt.ForWriteParquet]("Parquet", options)
	schema, err := pandasnote.Fields(rows)
	codec, known := writtenCodecs[option.Get[opt.Compression](options)]
	size, sized := option.Find[opt.RowGroupSize](options)
	switch err = cmp.Or(errOptions, err); {
	case err != nil:
		return err
	case !known:
		return errors.New("the compressions of Parquet are opt.Snappy, opt.Zstd, opt.Gzip, opt.LZ4 and opt.Uncompressed")
	case sized && (size < 1 || size > column.MaxRows):
		return fmt.Errorf("opt.RowGroupSize is %d, and must be from 1 to %d", size, column.MaxRows)
	case len(schema.Fields) == 0:
		return errors.New("a Parquet file needs at least one column")
	}
	w := &writer{to: to, schema: schema, codec: codec, gaps: make([]bool, len(schema.Fields))}
	if err := w.describe(); err != nil {
		return err
	}
	groups := dataset.Groups(rows.Batches, groupRows, dataset.GroupBytes)
	if sized {
		groups = dataset.Groups(rows.Batches, int(size), math.MaxInt/2)
	}
	if err := w.writeGroups(ctx, groups); err != nil {
		return err
	}
	return w.finish(rows)
}

func (w *writer) writeGroups(ctx context.Context, groups dataset.Grouped) (err error) {
	running, ctx := errgroup.WithContext(ctx)
	workers := par.Workers(ctx, math.MaxInt)
	running.SetLimit(min(workers, 2+workers/len(w.leaves))) // each group keeps up to a core a column busy
	turn, none := make(chan struct{}), true
	close(turn)
	start := func(tables []*column.Table) {
		mine, next := turn, make(chan struct{})
		turn, none = next, false
		running.Go(func() (err error) {
			defer par.Recover(&err)
			chunks, err := w.encode(ctx, tables)
			if err != nil {
				return err
			}
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-mine:
			}
			if err = w.put(tables, chunks); err == nil {
				close(next)
			}
			return err
		})
	}
	for tables, failure := range groups {
		if err = cmp.Or(failure, ctx.Err()); err != nil {
			break
		}
		start(tables)
	}
	if err == nil && none { // a row group without rows still carries the categories
		start([]*column.Table{vec.Empty(w.schema)})
	}
	return cmp.Or(running.Wait(), err)
}

// encode returns the chunks of a row group.
func (w *writer) encode(ctx context.Context, tables []*column.Table) ([]*encoder, error) {
	byColumn := make([][]*encoder, len(w.leaves))
	err := par.Each(ctx, len(w.leaves), func(_, col int) (err error) {
		if byColumn[col], err = w.encodeColumn(ctx, tables, col); err != nil && ctx.Err() == nil {
			return fmt.Errorf("column %q: %w", w.schema.Fields[col].Name, err)
		}
		return err
	})
	return slices.Concat(byColumn...), err
}

func (w *writer) write(pieces ...[]byte) error {
	if w.size == 0 {
		pieces = slices.Insert(pieces, 0, []byte(magic))
	}
	for _, piece := range pieces {
		if w.size += int64(len(piece)); len(piece) == 0 {
			continue
		} else if _, err := w.to.Write(piece); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) put(tables []*column.Table, chunks []*encoder) error {
	var group writtenGroup
	for _, t := range tables {
		group.Rows += int64(t.Len)
		for col := range t.Columns {
			w.gaps[col] = w.gaps[col] || t.Columns[col].Missing() > 0
		}
	}
	for _, e := range chunks {
		meta, at := e.meta, max(w.size, int64(len(magic)))
		if meta.DataAt = at + int64(len(e.dictionaryPage)); len(e.dictionaryPage) > 0 {
			meta.DictionaryAt = at
		}
		if err := w.write(e.dictionaryPage, e.pages); err != nil {
			return err
		}
		e.free()
		group.Columns, group.FullSize = append(group.Columns, writtenChunk{Meta: meta}), group.FullSize+meta.FullSize
	}
	w.footer.RowGroups, w.footer.Rows = append(w.footer.RowGroups, group), w.footer.Rows+group.Rows
	return nil
}

func (w *writer) finish(rows quoll.Rows) error {
	pandas, errNote := pandasnote.Of(rows, w.schema, func(col int) bool { return w.gaps[col] })
	w.footer.Version, w.footer.CreatedBy = 2, "quoll version 0.1.0 (build go)" // some readers distrust statistics unless it has this form
	w.footer.Notes = []note{{arrowschema.PandasKey, pandas}, {arrowKey, base64.StdEncoding.EncodeToString(arrowschema.Encode(w.schema, pandas))}}
	footer, err := marshal(&w.footer)
	if err = cmp.Or(errNote, err); err != nil {
		return err
	} else if len(footer) > math.MaxInt32 {
		return fmt.Errorf("the footer would take %d bytes; use larger row groups", len(footer))
	}
	return w.write(append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), magic...))
}
