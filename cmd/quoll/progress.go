package main

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/quolldf/quoll/internal/meter"
)

// Work that ends within patience shows no bar.
const (
	patience = 500 * time.Millisecond
	redraw   = 100 * time.Millisecond
)

// watched runs one piece of work that Ctrl-C ends, with a progress bar if standard error is a terminal.
// The work calls begin before it writes to standard output.
func (out *output) watched(work func(ctx context.Context, begin func()) error) error {
	ctx, stop := interruptible(out.cmd.Context())
	defer stop()
	stderr := out.cmd.ErrOrStderr()
	if !isTerminal(stderr) {
		return work(ctx, func() {})
	}
	ctx, m := meter.New(ctx)
	done := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { draw(stderr, m, done) })
	erase := sync.OnceFunc(func() {
		close(done)
		drawing.Wait()
	})
	defer erase()
	if !out.toTerminal() && !isPipe(out.cmd.OutOrStdout()) || out.path != standardStream {
		return work(ctx, func() {})
	}
	return work(ctx, erase) // the rows may reach the same terminal
}

// draw shows the share of the files' rows that have been read. Before and after reading it only shows that time passes.
func draw(w io.Writer, m *meter.Meter, done <-chan struct{}) {
	var bar *progressbar.ProgressBar
	erase := func() {
		if bar != nil {
			_ = bar.Clear() // a terminal that is gone needs no clearing
		}
	}
	defer erase()
	for wait, shown := patience, int64(0); ; wait = redraw {
		select {
		case <-done:
			return
		case <-time.After(wait):
		}
		read, total, label := m.Read.Load(), m.ToRead.Load(), "reading"
		if read >= total {
			total, label = -1, "working"
		}
		if total != shown {
			erase()
			shown, bar = total, progressbar.NewOptions64(total, progressbar.OptionSetWriter(w), progressbar.OptionSetDescription(label),
				progressbar.OptionSetWidth(30), progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
		}
		if total < 0 {
			_ = bar.Add(1)
		} else {
			_ = bar.Set64(read)
		}
	}
}
