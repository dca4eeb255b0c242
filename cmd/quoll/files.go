package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/csv"
	"github.com/quolldf/quoll/format/ipc"
	"github.com/quolldf/quoll/format/json"
	"github.com/quolldf/quoll/format/markup"
	"github.com/quolldf/quoll/format/parquet"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

// formats are all that the command reads or writes. A flag names one by any of its extensions.
var formats = append([]format.Format{csv.Format, csv.TSV, json.Lines, json.Format, parquet.Format, ipc.Format, ipc.Stream, markup.Markdown, markup.HTML}, extraFormats...)

// extraFormats are those that package frame does not know by itself.
var extraFormats []format.Format

// standardStream is the path of standard input or output.
const standardStream = "-"

// fileOptions are what every path is opened with, to read or to write.
func fileOptions() []opt.ForEveryFile { return []opt.ForEveryFile{frame.Formats(extraFormats...)} }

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

// input opens files as the flags say.
type input struct {
	from, separator, decimal, encoding string
	skipRows                           int
	noHeader                           bool
	backend                            backend.Backend
	// stdin is nil if it holds the statements instead.
	stdin io.Reader
	piped *frame.DataFrame
}

func newInput(cmd *cobra.Command) *input {
	in := &input{backend: local.Backend{}}
	flags := cmd.Flags()
	flags.StringVar(&in.from, "from", "", "`FORMAT` of standard input (default csv) and of files whose extension names none: "+formatNames(canRead))
	flags.StringVar(&in.separator, "separator", "", "`CHARACTER` between the fields of CSV input (default: found from the file)")
	flags.StringVar(&in.encoding, "encoding", "", "`NAME` of the encoding of text input, such as windows-1252 (default UTF-8)")
	flags.StringVar(&in.decimal, "decimal", "", "`MARK` before the fractions in CSV input (default: found from the file)")
	flags.IntVar(&in.skipRows, "skip-rows", 0, "how many lines precede the header of CSV input (default: found from the file)")
	flags.BoolVar(&in.noHeader, "no-header", false, "CSV input starts with a row, not with the columns' names")
	return in
}

// open returns the frame of a path, glob or URL, or of standard input.
func (in *input) open(ctx context.Context, path string) (*frame.DataFrame, error) {
	options, err := in.options(path)
	if err != nil {
		return nil, err
	}
	if path != standardStream {
		df := frame.Scan(ctx, path, options...)
		return df, df.Err()
	} else if in.stdin == nil {
		return nil, errors.New("standard input holds the statements, so it cannot hold rows too; give the query as an argument")
	}
	if in.piped == nil {
		r := cancellable(ctx, in.stdin)
		in.piped = frame.Scan(ctx, "standard input", append(options, frame.FromReader(r))...)
	}
	return in.piped, in.piped.Err()
}

func (in *input) options(path string) ([]opt.ForRead, error) {
	options := []opt.ForRead{frame.On(in.backend), opt.InferDates(true)}
	for _, o := range fileOptions() {
		options = append(options, o)
	}
	f, known := findFormat(storage.Extension(path))
	if named, ok := findFormat(in.from); in.from != "" && (!ok || !canRead(named)) {
		return nil, fmt.Errorf("--from %q is no format to read (have %s)", in.from, formatNames(canRead))
	} else if ok && !known {
		f, options = named, append(options, frame.As(named))
	} else if path == standardStream || path == "/dev/stdin" {
		f, options = csv.Format, append(options, frame.As(csv.Format))
	}
	// A query may read files of several formats, and these flags are for those that have a use for them.
	delimited := f.Name == csv.Format.Name || f.Name == csv.TSV.Name || f.Name == ""
	separator, decimal := []rune(strings.ReplaceAll(in.separator, `\t`, "\t")), []rune(in.decimal)
	if len(separator) > 1 || len(decimal) > 1 {
		return nil, errors.New("--separator and --decimal take one character each")
	}
	if delimited && len(separator) == 1 {
		options = append(options, opt.Separator(separator[0]))
	}
	if delimited && len(decimal) == 1 {
		options = append(options, opt.Decimal(decimal[0]))
	}
	if delimited && in.skipRows != 0 {
		options = append(options, opt.SkipRows(in.skipRows))
	}
	if delimited && in.noHeader {
		options = append(options, opt.Header(false))
	}
	if in.encoding != "" && (delimited || f.Name == json.Format.Name || f.Name == json.Lines.Name) {
		options = append(options, opt.Encoding(in.encoding))
	}
	return options, nil
}

// cancellable returns a reader of r that stops waiting when ctx ends.
func cancellable(ctx context.Context, r io.Reader) io.Reader {
	out, into := io.Pipe()
	stop := context.AfterFunc(ctx, func() { into.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(into, r)
		stop()
		into.CloseWithError(err)
	}()
	return out
}
