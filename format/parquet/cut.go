package parquet

import (
	"context"
	"io"
	"slices"

	"github.com/quolldf/quoll/internal/par"
)

// cutLong replaces the spans of long chunks with several each if workers share them, and those that take turns with their pages.
func cutLong(ctx context.Context, spans []span, shared bool) ([]span, error) {
	long := func(s span) bool {
		return s.out.room > 0 || shared && s.n > 2*spanRows && s.hasPages() && !s.file.Remote
	}
	if !slices.ContainsFunc(spans, long) {
		return spans, nil
	}
	cuts := make([][]span, len(spans))
	err := par.Each(ctx, len(spans), func(_, i int) error {
		if !long(spans[i]) {
			cuts[i] = spans[i : i+1]
			return nil
		}
		return spans[i].file.Use(ctx, func(r io.ReaderAt) (err error) {
			least := spanRows
			if spans[i].out.room > 0 {
				least = 1
			}
			if cuts[i], err = cut(ctx, r, spans[i], least); err != nil {
				return spans[i].explain(err)
			}
			return nil
		})
	})
	return slices.Concat(cuts...), err
}

// cut divides a span by its page headers alone, into some of at least so many rows.
func cut(ctx context.Context, r io.ReaderAt, whole span, least int) ([]span, error) {
	var (
		pages pageReader
		cuts  []span
	)
	pages.reset(r, whole.chunk, whole.from, whole.from)
	next := whole
	next.n = 0
	for left := whole.n; left > 0; pages.skip() {
		if err := pages.next(ctx, left); err != nil {
			return nil, err
		}
		next.coded = next.coded || usesDictionary(pages.encoding)
		next.n, next.to, left = next.n+pages.rows, pages.at+int64(pages.header.Size), left-pages.rows
		if next.n >= least || left == 0 {
			cuts = append(cuts, next)
			next = span{chunk: whole.chunk, out: whole.out, from: next.to, at: next.at + next.n, earlier: whole.n - left}
		}
	}
	return cuts, nil
}
