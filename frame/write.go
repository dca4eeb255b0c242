package frame

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/csv"
	"github.com/quolldf/quoll/format/json"
	"github.com/quolldf/quoll/format/markup"
	"github.com/quolldf/quoll/format/parquet"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

// Write runs the work and writes the rows, as they come, to a file in the format that its extension names.
// A further .gz or .zst compresses it. Named index levels are written first; row numbers are not.
// After an error or a cancelled context, any file that was there is unchanged. [opt.PartitionCols] makes a folder of files.
func (df *DataFrame) Write(ctx context.Context, path string, options ...opt.ForWrite) error {
	return handle.Named("frame: Write", df.write(ctx, path, options))
}

// WriteAs is [DataFrame.Write] to w. After an error, w may hold some of the rows.
func (df *DataFrame) WriteAs(ctx context.Context, w io.Writer, f format.Format, options ...opt.ForWrite) error {
	return writeTo(ctx, "frame: WriteAs", df, w, f, options)
}

// WriteCSV is [DataFrame.WriteAs] for CSV.
func (df *DataFrame) WriteCSV(ctx context.Context, w io.Writer, options ...opt.ForWriteCSV) error {
	return writeTo(ctx, "frame: WriteCSV", df, w, csv.Format, options)
}

// WriteJSON is [DataFrame.WriteAs] for JSON: an array of records, unless given an [opt.Orient].
func (df *DataFrame) WriteJSON(ctx context.Context, w io.Writer, options ...opt.ForWriteJSON) error {
	return writeTo(ctx, "frame: WriteJSON", df, w, json.Format, options)
}

// WriteJSONLines is [DataFrame.WriteAs] for one JSON record a line.
func (df *DataFrame) WriteJSONLines(ctx context.Context, w io.Writer, options ...opt.ForEveryWrite) error {
	return writeTo(ctx, "frame: WriteJSONLines", df, w, json.Lines, options)
}

// WriteParquet is [DataFrame.WriteAs] for Parquet.
func (df *DataFrame) WriteParquet(ctx context.Context, w io.Writer, options ...opt.ForWriteParquet) error {
	return writeTo(ctx, "frame: WriteParquet", df, w, parquet.Format, options)
}

// WriteMarkdown is [DataFrame.WriteAs] for a Markdown table.
func (df *DataFrame) WriteMarkdown(ctx context.Context, w io.Writer, options ...opt.ForWriteMarkup) error {
	return writeTo(ctx, "frame: WriteMarkdown", df, w, markup.Markdown, options)
}

// WriteHTML is [DataFrame.WriteAs] for an HTML table.
func (df *DataFrame) WriteHTML(ctx context.Context, w io.Writer, options ...opt.ForWriteMarkup) error {
	return writeTo(ctx, "frame: WriteHTML", df, w, markup.HTML, options)
}

func writeTo[Option opt.ForWrite](ctx context.Context, call string, df *DataFrame, w io.Writer, f format.Format, options []Option) error {
	return handle.Named(call, df.write(ctx, "output", append(widen[opt.ForWrite](options, As(f)), Via(storage.Stream{Writer: w}))))
}

func (df *DataFrame) write(ctx context.Context, path string, options []opt.ForWrite) error {
	keys, options := option.Get[opt.PartitionCols](options), option.Without[opt.PartitionCols](options)
	if len(keys) > 0 {
		return df.writeFolder(ctx, path, keys, options)
	}
	where, choice := fileOptions(options)
	f, errFormat := choice.pick(path, "written", canWrite)
	_, rows, err := df.exported(ctx, f, options)
	if err = cmp.Or(err, errFormat); err != nil {
		return err
	}
	if f.OwnCompression && where.Compression != 0 {
		where.Compression = opt.Uncompressed
	}
	return storage.Write(ctx, path, where, func(w io.Writer) error { return f.Write(ctx, w, rows, options) })
}

// writeFolder sorts by the keys, so that one file is open at a time however many there are.
func (df *DataFrame) writeFolder(ctx context.Context, path string, keys []string, options []opt.ForWrite) error {
	where, choice := fileOptions(options)
	f, err := choice.pick(path, "written", canWrite)
	if err != nil && !choice.forced { // a folder needs no extension
		f, err = parquet.Format, nil
	}
	if err == nil && !f.OwnIndex {
		err = fmt.Errorf("opt.PartitionCols does not apply to %s", f.Name)
	}
	_, rows, errRows := df.SortValues(keys...).exported(ctx, f, options)
	if err = cmp.Or(err, errRows); err != nil {
		return err
	}
	where.Compression = opt.Uncompressed
	old, options := option.Get[opt.IfExists](options), option.Without[opt.IfExists](options)
	return storage.WriteFolder(ctx, path, f.Extensions[0], where, old, func(add storage.AddFile) error {
		return rows.Partition(keys, func(folders string, rows format.Rows) error {
			return add(folders, func(w io.Writer) error { return f.Write(ctx, w, rows, options) })
		})
	})
}

// exported applies the options that every format has.
func (df *DataFrame) exported(ctx context.Context, f format.Format, options []opt.ForWrite) (plan.Node, format.Rows, error) {
	if names, ok := option.Find[opt.UseCols](options); ok {
		df = df.Select(names...)
	}
	withIndex, chosen := option.Find[opt.WithIndex](options)
	if orient := option.Get[opt.Orient](options); !chosen && orient != 0 && orient != opt.OrientRecords {
		withIndex, chosen = orient != opt.OrientValues, true
	}
	if chosen && !bool(withIndex) {
		df = df.ResetIndex(opt.Drop(true))
	}
	if err := df.Err(); err != nil {
		return nil, format.Rows{}, err
	}
	p, schema := df.handle().Export(), df.handle().ExportSchema()
	if bool(withIndex) || f.OwnIndex && len(df.handle().Levels()) > 0 {
		p, schema = df.handle().ExportLabelled()
	}
	return p, format.Rows{Schema: schema, Levels: len(schema.Fields) - len(df.Schema().Fields), Batches: df.handle().Backend().Stream(ctx, p)}, nil
}
