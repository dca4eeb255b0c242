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
	"github.com/quolldf/quoll/distributed"
	"github.com/quolldf/quoll/format/csv"
	"github.com/quolldf/quoll/format/json"
	"github.com/quolldf/quoll/format/xlsx"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

// input opens files as the flags say.
type input struct {
	from, separator, decimal, encoding, sheet string
	skipRows, skipFooter                      int
	noHeader, dayFirst, monthFirst            bool
	missing                                   []string
	has                                       func(flag string) bool
	// head, if set, is how many rows of standard input matter.
	head *uint

	backend backend.Backend
	// stdin is nil if it holds the statements instead.
	stdin io.Reader
	piped *frame.DataFrame
}

func newInput(cmd *cobra.Command) *input {
	in := &input{backend: local.Backend{}, has: cmd.Flags().Changed}
	limitMemory(cmd, in)
	flags := cmd.Flags()
	flags.StringVar(&in.from, "from", "", "`FORMAT` of standard input (default csv) and of files whose extension names none: "+formatNames(canRead))
	flags.StringVar(&in.encoding, "encoding", "", "`NAME` of the encoding of text input, such as windows-1252 (default UTF-8)")
	flags.BoolVar(&in.dayFirst, "day-first", false, "01/02/2024 in text input is the first of February")
	flags.BoolVar(&in.monthFirst, "month-first", false, "01/02/2024 in text input is the second of January")
	cmd.MarkFlagsMutuallyExclusive("day-first", "month-first")
	flags.StringVar(&in.separator, "separator", "", "`CHARACTER` between the fields of CSV input (default: found from the file)")
	flags.StringVar(&in.decimal, "decimal", "", "`MARK` before the fractions in CSV input (default: found from the file)")
	flags.IntVar(&in.skipRows, "skip-rows", 0, "how many lines precede the header of CSV or xlsx input (default: found from the file)")
	flags.IntVar(&in.skipFooter, "skip-footer", 0, "how many lines follow the rows of CSV or xlsx input; 0 keeps a row of totals")
	flags.BoolVar(&in.noHeader, "no-header", false, "CSV or xlsx input starts with a row, not with the columns' names")
	flags.StringSliceVar(&in.missing, "na-values", nil, "more `SPELLINGS` of a missing value in CSV or xlsx input, separated by commas")
	flags.StringVar(&in.sheet, "sheet", "", "`NAME` of the sheet of xlsx input (default: the first that is visible and has cells)")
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
		if in.head != nil {
			r, options = in.shortened(r, options)
		}
		in.piped = frame.Scan(ctx, "standard input", append(options, frame.FromReader(r))...)
	}
	return in.piped, in.piped.Err()
}

func (in *input) options(path string) ([]opt.ForRead, error) {
	options := []opt.ForRead{frame.On(in.backend), opt.InferDates(true)}
	for _, o := range fileOptions() {
		options = append(options, o)
	}
	if cluster, ok := in.backend.(*distributed.Cluster); ok {
		options = append(options, frame.Via(cluster.Files()))
	}
	f, known := findFormat(storage.Extension(path))
	if named, ok := findFormat(in.from); in.from != "" && (!ok || !canRead(named)) {
		return nil, fmt.Errorf("--from %q is no format to read (have %s)", in.from, formatNames(canRead))
	} else if ok && !known {
		f, options = named, append(options, frame.As(named))
	} else if path == standardStream || path == "/dev/stdin" {
		f, options = csv.Format, append(options, frame.As(csv.Format))
	}
	// A query may read files of several formats, so each gets only the flags that it has a use for.
	switch f.Name {
	case json.Format.Name, json.Lines.Name:
		return append(options, in.textOptions()...), nil
	case csv.Format.Name, csv.TSV.Name, "":
		own, err := in.csvOptions()
		return slices.Concat(options, in.textOptions(), in.layoutOptions(), own), err
	case xlsx.Format.Name:
		options = given(options, in.dayFirst || in.monthFirst, opt.DayFirst(in.dayFirst))
		return append(given(options, in.sheet != "", opt.SheetName(in.sheet)), in.layoutOptions()...), nil
	}
	return options, nil
}

func given(options []opt.ForRead, isGiven bool, o opt.ForRead) []opt.ForRead {
	if isGiven {
		return append(options, o)
	}
	return options
}

func (in *input) textOptions() (options []opt.ForRead) {
	options = given(options, in.encoding != "", opt.Encoding(in.encoding))
	return given(options, in.dayFirst || in.monthFirst, opt.DayFirst(in.dayFirst))
}

func (in *input) csvOptions() (options []opt.ForRead, _ error) {
	separator, decimal := []rune(strings.ReplaceAll(in.separator, `\t`, "\t")), []rune(in.decimal)
	if len(separator) > 1 || len(decimal) > 1 {
		return nil, errors.New("--separator and --decimal take one character each")
	}
	for _, r := range separator {
		options = append(options, opt.Separator(r))
	}
	for _, r := range decimal {
		options = append(options, opt.Decimal(r))
	}
	return options, nil
}

func (in *input) layoutOptions() (options []opt.ForRead) {
	options = given(options, in.has("skip-rows"), opt.SkipRows(in.skipRows))
	options = given(options, in.has("skip-footer"), opt.SkipFooter(in.skipFooter))
	options = given(options, in.missing != nil, opt.NAValues(in.missing))
	return given(options, in.noHeader, opt.Header(false))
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
