package frame

import (
	"context"
	"errors"
	"io"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format/csv"
	"github.com/quolldf/quoll/format/parquet"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/local"
)

// CSVOption is an option of [ReadCSV] and [ScanCSV].
type CSVOption interface{ applyToRead(*reading) }

// ReadOption is an option of every reader.
type ReadOption interface {
	CSVOption
	anyFormat()
}

// WriteCSVOption is an option of [DataFrame.WriteCSV].
type WriteCSVOption interface{ applyToWrite(*csv.WriteOptions) }

type reading struct {
	backend backend.Backend
	csv     csv.Options
}

func readingWith[Option CSVOption](options []Option) (reading, error) {
	r := reading{backend: local.Backend{}}
	if handle.Apply(options, func(o Option) { o.applyToRead(&r) }); r.backend == nil {
		return r, errors.New("the backend is nil")
	}
	return r, nil
}

// On makes a frame start on a backend. The path still means this machine.
func On(b backend.Backend) ReadOption { return on{b} }

type on struct{ backend backend.Backend }

func (o on) applyToRead(r *reading) { r.backend = o.backend }
func (on) anyFormat()               {}

// Separator is the character between the fields of a CSV file. Readers find a comma, semicolon, tab or bar by themselves.
type Separator rune

func (o Separator) applyToRead(r *reading)           { r.csv.Separator = rune(o) }
func (o Separator) applyToWrite(w *csv.WriteOptions) { w.Separator = rune(o) }

// Types declares the types of some columns of a CSV file. The others are found from all their values.
type Types map[string]dtype.Type

func (o Types) applyToRead(r *reading) { r.csv.Types = o }

// Header says whether a written CSV file starts with the columns' names, as by default.
type Header bool

func (o Header) applyToWrite(w *csv.WriteOptions) { w.NoHeader = !bool(o) }

// ReadCSV reads a CSV file, or all that match a glob, into memory.
func ReadCSV(ctx context.Context, path string, options ...CSVOption) (*DataFrame, error) {
	r, err := readingWith(options)
	if err != nil {
		return nil, handle.Named("frame: ReadCSV", err)
	}
	t, err := csv.Read(ctx, path, r.csv)
	if err != nil {
		return nil, handle.Named("frame: ReadCSV", err)
	}
	h, err := handle.New(plan.NewTable(t), r.backend).Compute(ctx)
	return asFrame(h), handle.Named("frame: ReadCSV", err)
}

// ScanCSV is [ReadCSV] for files that need not fit in memory. It makes one pass now to
// learn the types. Each call that runs then reads the columns that it needs, part by part.
func ScanCSV(ctx context.Context, path string, options ...CSVOption) *DataFrame {
	return scan("frame: ScanCSV", options, func(r reading) (plan.Source, error) { return csv.Open(ctx, path, r.csv) })
}

// ReadParquet reads a Parquet file, or all that match a glob, into memory.
func ReadParquet(ctx context.Context, path string, options ...ReadOption) (*DataFrame, error) {
	const call = "frame: ReadParquet"
	h, err := scan(call, options, func(reading) (plan.Source, error) { return parquet.Open(ctx, path) }).handle().Compute(ctx)
	return asFrame(h), handle.Named(call, err)
}

// ScanParquet reads only the schema now. Each call that runs reads the columns that
// it needs, from the row groups whose statistics do not rule out its filters.
func ScanParquet(ctx context.Context, path string, options ...ReadOption) *DataFrame {
	return scan("frame: ScanParquet", options, func(reading) (plan.Source, error) { return parquet.Open(ctx, path) })
}

func scan[Option CSVOption](call string, options []Option, open func(reading) (plan.Source, error)) *DataFrame {
	var source plan.Source
	r, err := readingWith(options)
	if err == nil {
		source, err = open(r)
	}
	if err != nil {
		return asFrame(handle.Made(call, nil, err))
	}
	return asFrame(handle.New(plan.NewScan(source), r.backend))
}

// WriteCSV runs the work and writes the rows to w as they come. Named index levels
// are written first; row numbers are not. After an error, w may hold some of the rows.
func (df *DataFrame) WriteCSV(ctx context.Context, w io.Writer, options ...WriteCSVOption) error {
	var o csv.WriteOptions
	handle.Apply(options, func(option WriteCSVOption) { option.applyToWrite(&o) })
	return handle.Named("frame: WriteCSV", df.writeCSV(ctx, w, o))
}

func (df *DataFrame) writeCSV(ctx context.Context, w io.Writer, o csv.WriteOptions) error {
	if err := df.Err(); err != nil {
		return err
	}
	if w == nil {
		return errors.New("the writer is nil")
	}
	out := csv.NewWriter(w, df.handle().ExportSchema(), o)
	for t, err := range df.handle().Backend().Stream(ctx, df.handle().Export()) {
		if err == nil {
			err = out.Write(ctx, t)
		}
		if err != nil {
			return err
		}
	}
	return out.Close()
}
