package spark

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/spark/internal/connect"
	"github.com/quolldf/quoll/spark/internal/dialect"
)

// ForWrite is an option of [Session.WriteTable] and [Session.WriteFiles].
type ForWrite interface{ forWrite() }

type (
	// Options are those of one of Spark's formats, such as {"header": "true"} for csv.
	Options map[string]string
	// Format is that of a new table. The default is the server's.
	Format string
	// PartitionBy names the columns that get a folder for each value.
	PartitionBy []string
	// Mode says what a write does where there are rows already. The default is to fail.
	Mode connect.Mode
)

// The modes.
const (
	Append    = Mode(connect.Append)
	Overwrite = Mode(connect.Overwrite)
)

func (Options) forWrite()     {}
func (Format) forWrite()      {}
func (PartitionBy) forWrite() {}
func (Mode) forWrite()        {}

// Table returns the frame of a table or view, whose name is spelled as in Spark SQL. It reads only the schema.
func (s *Session) Table(ctx context.Context, name string) *frame.DataFrame {
	return s.open(ctx, "spark: Table", "table "+name, connect.Table(name), true)
}

// Query returns the frame of a query in Spark's own SQL, which has Spark's meaning. It reads only the schema.
func (s *Session) Query(ctx context.Context, query string) *frame.DataFrame {
	return s.open(ctx, "spark: Query", "query", connect.SQL(query), false)
}

// Read returns the frame of files that Spark reads, in a format such as "parquet" or "csv". The path is the server's.
func (s *Session) Read(ctx context.Context, format, path string, options ...Options) *frame.DataFrame {
	return s.open(ctx, "spark: Read", format+" "+strconv.Quote(path), connect.Files(format, path, option.Get[Options](options)), true)
}

func (s *Session) open(ctx context.Context, call, name string, rows connect.Relation, mayBeFiles bool) *frame.DataFrame {
	source, err := s.engine.Open(ctx, name, rows, mayBeFiles)
	if err != nil {
		return (*frame.DataFrame)(handle.Made(call, nil, err))
	}
	return (*frame.DataFrame)(handle.New(source, s))
}

// Exec runs a statement in Spark's own SQL, such as CREATE TABLE.
func (s *Session) Exec(ctx context.Context, statement string) error {
	client := s.engine.Client
	return handle.Named("spark: Exec", cmp.Or(client.Run(ctx, connect.Statement(statement)), client.Set(ctx, pinned))) // it may have been a SET
}

// CreateView names df for Spark SQL until the session ends, and replaces any such view.
func (s *Session) CreateView(ctx context.Context, name string, df *frame.DataFrame) error {
	return s.export(ctx, "spark: CreateView", df, func(rows connect.Relation) connect.Command { return rows.View(dialect.Name(name)) })
}

// WriteTable has Spark write df to a table, whose name is spelled as in Spark SQL.
func (s *Session) WriteTable(ctx context.Context, name string, df *frame.DataFrame, options ...ForWrite) error {
	return s.write(ctx, "spark: WriteTable", df, connect.Writing{Table: name, Format: string(option.Get[Format](options))}, options)
}

// WriteFiles has Spark write df to a folder of files. The path is the server's.
func (s *Session) WriteFiles(ctx context.Context, format, path string, df *frame.DataFrame, options ...ForWrite) error {
	return s.write(ctx, "spark: WriteFiles", df, connect.Writing{Path: path, Format: format}, options)
}

func (s *Session) write(ctx context.Context, call string, df *frame.DataFrame, w connect.Writing, options []ForWrite) error {
	if w.Path == "" && w.Table == "" {
		return handle.Named(call, errors.New("the name or path is empty"))
	}
	w.Mode = connect.Mode(option.Or(options, Mode(connect.ErrorIfExists)))
	w.PartitionBy, w.Options = option.Get[PartitionBy](options), option.Get[Options](options)
	return s.export(ctx, call, df, func(rows connect.Relation) connect.Command { return rows.Write(w) })
}

// export sends named index levels and the columns, as other writers do.
func (s *Session) export(ctx context.Context, call string, df *frame.DataFrame, send func(connect.Relation) connect.Command) error {
	h := (*handle.Frame)(df)
	switch err := h.Err(); {
	case err != nil:
		return handle.Named(call, err)
	case h.Backend() != s:
		return handle.Named(call, errors.New("the frame is on "+h.Backend().Name()+"; move it with convert.ToDistributed"))
	case len(h.ExportSchema().Fields) == 0:
		return handle.Named(call, errors.New("the frame has no columns"))
	}
	err := h.ExportSchema().CheckNames()
	if err == nil {
		err = s.engine.Export(ctx, h.Export(), h.ExportSchema().Names(), send)
	}
	return handle.Named(call, err)
}
