package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/csv"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

const (
	tableFormat = "table"
	// terminalRows is how many rows a table shows on a terminal.
	terminalRows = 100
)

// output writes results as the flags say.
type output struct {
	cmd          *cobra.Command
	format, path string
	rows         int
	// places are further storages that path may name.
	places []opt.ForWrite
}

func newOutput(cmd *cobra.Command) *output {
	out := &output{cmd: cmd}
	cmd.Flags().StringVarP(&out.format, "format", "f", "", "`FORMAT` of the result: table (the default), "+formatNames(canWrite))
	cmd.Flags().StringVarP(&out.path, "output", "o", standardStream, "`FILE` to write, in the format of its extension unless --format names one")
	return out
}

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

func (out *output) toTerminal() bool {
	return out.path == standardStream && isTerminal(out.cmd.OutOrStdout())
}

func (out *output) isTable() bool {
	return out.format == tableFormat || out.format == "" && out.path == standardStream
}

// check finds a mistake in the flags before any work is done.
func (out *output) check() error {
	name := out.format
	if name == "" {
		name = storage.Extension(out.path)
	}
	switch f, ok := findFormat(name); {
	case out.isTable() || ok && canWrite(f):
		return nil
	case out.format == "":
		return fmt.Errorf("the extension of %q names no format to write (have %s); name one with --format", out.path, formatNames(canWrite))
	}
	return fmt.Errorf("--format %q is no format to write (have table, %s)", out.format, formatNames(canWrite))
}

// write runs df. It calls begin before each write to standard output.
func (out *output) write(ctx context.Context, df *frame.DataFrame, begin func()) error {
	options := slices.Clone(out.places)
	for _, o := range fileOptions() {
		options = append(options, o)
	}
	if out.isTable() {
		options = append(options, frame.As(out.asTable(df)))
	} else if f, ok := findFormat(out.format); ok {
		// A copy must read back the same. In a result, a missing value is an empty field even if it is the only one of its row.
		if options = append(options, frame.As(f)); f.Name == csv.Format.Name && out.cmd.Name() != "convert" {
			options = append(options, opt.NARep(""))
		}
	}
	if out.path != standardStream {
		return df.Write(ctx, out.path, options...)
	}
	stdout := storage.Stream{Writer: standardOutput{out.cmd.OutOrStdout(), begin}}
	return df.Write(ctx, "standard output", append(options, frame.Via(stdout))...)
}

// asTable returns the format that draws df for people. It runs df itself, so that it computes no more rows than it shows.
func (out *output) asTable(df *frame.DataFrame) format.Format {
	rows := math.MaxInt
	if out.rows > 0 {
		rows = out.rows
	} else if out.toTerminal() && !out.cmd.Flags().Changed("rows") {
		rows = terminalRows
	}
	return format.Format{Name: tableFormat, Write: func(ctx context.Context, w io.Writer, _ format.Rows, _ []opt.ForWrite) error {
		return df.Show(ctx, opt.To(w), opt.Rows(rows), opt.Truncate(math.MaxInt32))
	}}
}

// closedOutput marks an error of standard output. If its reader has only had enough, as head has, that is no failure.
type closedOutput struct{ error }

func (e closedOutput) Unwrap() error { return e.error }

type standardOutput struct {
	w     io.Writer
	begin func()
}

func (s standardOutput) Write(p []byte) (int, error) {
	s.begin()
	n, err := s.w.Write(p)
	if err != nil {
		return n, closedOutput{err}
	}
	return n, nil
}

func isPipe(stream any) bool {
	f, ok := stream.(*os.File)
	if !ok {
		return false
	}
	info, err := f.Stat()
	return err == nil && info.Mode()&os.ModeNamedPipe != 0
}
