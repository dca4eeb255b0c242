package csv

import (
	"bytes"
	"context"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/format/internal/heading"
	"github.com/quolldf/quoll/format/internal/textfile"
)

// findTotals notes whether one of the last lines is labelled as totals.
func (in *input) findTotals(ctx context.Context) error {
	const mostUnused = 1 << 20
	s := newScanner()
	defer s.free()
	if err := s.load(ctx, in, max(in.body, in.end-int64(2<<10+32*len(in.names))), min(in.Size, in.end+mostUnused)); err != nil {
		return err
	}
	rest := s.text()[:in.end-s.offset]
	in.unused = len(bytes.FieldsFunc(s.text()[len(rest):], func(r rune) bool { return r == '\r' || r == '\n' }))
	for lines := 1; lines <= heading.FooterRows && len(rest) > 0; lines++ {
		rest = bytes.TrimRight(rest, " \t\r\n")
		start := bytes.LastIndexAny(rest, "\r\n") + 1
		label, _, _ := bytes.Cut(bytes.TrimLeft(rest[start:], " "+string(in.separator)), []byte{in.separator})
		if heading.IsTotalLabel(label) {
			in.totals, in.totalsAt = lines, s.fileOffset(pad+start)
			break
		}
		rest = rest[:start]
	}
	return nil
}

// checkTotals adds up some columns of each input that may end in totals.
func (l *layout) checkTotals(ctx context.Context, cols []int) error {
	for _, in := range l.inputs {
		if in.totals == 0 {
			continue
		}
		chunks := slices.DeleteFunc(slices.Clone(l.chunks), func(c chunk) bool { return c.in != in })
		if len(chunks) == 0 || chunks[len(chunks)-1].hi <= in.totalsAt { // opt.NRows leaves them out
			continue
		}
		tables := func(yield func(*column.Table, error) bool) {
			for i := 0; i < len(chunks) && yield(l.newPass(ctx, chunks[i:i+1], cols, true).table(ctx)); i++ {
			}
		}
		_, rows := textfile.Measure(extents(chunks))
		if err := heading.CheckTotals(ctx, tables, int(rows)-in.totals, in.totals+in.unused); err != nil {
			return in.ErrorAt(ctx, in.totalsAt, "%w", err)
		}
	}
	return nil
}
