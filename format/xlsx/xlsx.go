// Package xlsx reads and writes Excel workbooks:
//
//	sales, err := xlsx.Read(ctx, "sales.xlsx", opt.SheetName("2024"))
//	err = xlsx.Write(ctx, "report.xlsx", []xlsx.Sheet{{Name: "Sales", Frame: sales}})
//
// With frame.Formats(xlsx.Format), frame.Read and DataFrame.Write take such files too.
// Text cells stay text both ways, and nothing is written as a formula.
package xlsx

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/opt"
)

// Format is the workbook of Excel 2007 and later. A sheet is read whole, even by frame.Scan.
var Format = format.Format{Name: "xlsx", Extensions: []string{"xlsx", "xlsm"}, Open: open, Write: write}

// Excel's limits.
const (
	mostRows    = 1 << 20
	mostColumns = 1 << 14
	mostUnits   = 32767 // of UTF-16, in a cell
)

// Read is frame.Read for one sheet of a workbook, or of each that a pattern names.
func Read(ctx context.Context, path string, options ...opt.ForReadExcel) (*frame.DataFrame, error) {
	return read(ctx, path, Format, options)
}

func read[Option opt.ForRead](ctx context.Context, path string, f format.Format, options []Option) (*frame.DataFrame, error) {
	all, _ := format.Narrow[opt.ForRead]("", options) // each is one
	return frame.Read(ctx, path, append(all, frame.As(f))...)
}

// SheetNames returns the names of a workbook's sheets in order, hidden ones too.
func SheetNames(ctx context.Context, path string, options ...opt.ForEveryRead) (names []string, _ error) {
	f := Format
	f.Open = func(ctx context.Context, r format.Request) (format.Contents, error) {
		return format.Contents{Table: &column.Table{Schema: dtype.NewSchema()}}, useBook(ctx, r.Files[0], r.Options, func(b *book) error {
			names = b.names()
			return nil
		})
	}
	_, err := read(ctx, path, f, options)
	return names, err
}

// Sheet is a frame and the name of its sheet.
type Sheet struct {
	Name  string
	Frame *frame.DataFrame
}

// Write is DataFrame.Write for a workbook of at least one sheet. The options apply to each.
func Write(ctx context.Context, path string, sheets []Sheet, options ...opt.ForWriteExcel) error {
	if len(sheets) == 0 {
		return handle.Named("xlsx: Write", errors.New("a workbook needs a sheet"))
	}
	all, _ := format.Narrow[opt.ForWrite]("", options) // each is one
	f := Format
	f.Write = func(ctx context.Context, w io.Writer, first format.Rows, _ []opt.ForWrite) error {
		return writeBook(w, func(b *draft) error {
			err := b.add(ctx, sheets[0].Name, first, all)
			for _, s := range sheets[1:] {
				if err == nil {
					err = s.Frame.WriteAs(ctx, io.Discard, b.adding(s.Name), slices.Concat(all, []opt.ForWrite{opt.Uncompressed})...)
				}
			}
			return err
		})
	}
	return sheets[0].Frame.Write(ctx, path, append(slices.Clip(all), frame.As(f))...)
}
