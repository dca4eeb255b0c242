package main

import (
	"context"
	"io"
	"math"

	"github.com/spf13/cobra"

	"github.com/quolldf/quoll/format/csv"
	"github.com/quolldf/quoll/format/json"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

func headCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "head [FILE]", Short: "Print the first rows of a file"}
	in := newInput(cmd)
	in.head = cmd.Flags().UintP("rows", "n", 10, "how many rows to print")
	return onFile(cmd, in, func(_ context.Context, df *frame.DataFrame) (*frame.DataFrame, error) {
		return df.Head(in.headRows()), nil
	})
}

func (in *input) headRows() int { return int(min(*in.head, 1<<62)) }

// shortened ends CSV and JSON Lines soon after the rows that matter, since a pipe may never end. Further rows show the layout and the types.
func (in *input) shortened(r io.Reader, options []opt.ForRead) (io.Reader, []opt.ForRead) {
	const further, titles = 100, 50
	short := &firstLines{Reader: r, left: in.headRows() + further + titles + in.skipRows + in.skipFooter}
	switch f, named := findFormat(in.from); {
	case f.Name == json.Lines.Name && in.encoding == "":
		return short, options
	case !named, f.Name == csv.Format.Name, f.Name == csv.TSV.Name:
		short.quotes = true
		return short, append(options, opt.NRows(in.headRows()+further))
	}
	return r, options
}

// firstLines ends after so many lines that are not blank, and with quotes set, that end outside quotes. It passes UTF-16 on whole.
type firstLines struct {
	io.Reader
	left                     int
	quotes, inQuotes, filled bool
}

func (r *firstLines) Read(p []byte) (int, error) {
	if r.left <= 0 {
		return 0, io.EOF
	}
	n, err := r.Reader.Read(p)
	for i, b := range p[:n] {
		switch r.filled = r.filled || b > ' '; {
		case b == 0:
			r.left = math.MaxInt
		case b == '"' && r.quotes:
			r.inQuotes = !r.inQuotes
		case (b == '\n' || b == '\r') && r.filled && !r.inQuotes:
			if r.left, r.filled = r.left-1, false; r.left == 0 {
				return i + 1, io.EOF
			}
		}
	}
	return n, err
}
