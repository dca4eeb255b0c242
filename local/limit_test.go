package local_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

// openIn counts the process's files in a folder, which have no names there.
func openIn(t *testing.T, dir string) (n int) {
	t.Helper()
	links, _ := filepath.Glob("/proc/self/fd/*")
	for _, link := range links {
		if target, _ := os.Readlink(link); strings.HasPrefix(target, dir) {
			if info, err := os.Stat(link); err != nil || info.Mode().Perm() != 0o600 {
				t.Errorf("%s is not private: %v", target, err)
			}
			n++
		}
	}
	if named, err := os.ReadDir(dir); err != nil || len(named) > 0 {
		t.Errorf("the folder lists %v: %v", named, err)
	}
	return n
}

func TestSpillFilesAreAlwaysFreed(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux lists a process's files")
	}
	dir := t.TempDir()
	df := backendtest.On(t, local.Backend{MemoryLimit: 50_000, SpillDir: dir}, frame.New(series.Range("k", 0, 1000)))
	groups := df.GroupBy("k").Size().ResetIndex()
	query := groups.Merge(groups, opt.Outer, opt.On{"k"}).SortBy(expr.Col("k").Desc())
	read := func(ctx context.Context, df *frame.DataFrame, each func() (more bool)) error {
		h := (*handle.Frame)(df)
		for _, err := range h.Backend().Stream(ctx, h.Plan()) {
			if err != nil {
				return err
			} else if openIn(t, dir) == 0 {
				t.Error("nothing is on disk")
			}
			if !each() {
				break
			}
		}
		return nil
	}
	for name, ends := range map[string]func() bool{
		"finished":  func() bool { return read(t.Context(), query, func() bool { return true }) == nil },
		"abandoned": func() bool { return read(t.Context(), query, func() bool { return false }) == nil },
		"cancelled": func() bool {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			return errors.Is(read(ctx, query, func() bool { cancel(); return true }), context.Canceled)
		},
		"failed": func() bool {
			_, err := query.Assign("k", expr.Col("k").Mul(1<<60)).Compute(t.Context())
			return err != nil
		},
		"panicked": func() (ok bool) {
			defer func() { ok = recover() == "in the reader" }()
			return read(t.Context(), query, func() bool { panic("in the reader") }) == nil
		},
	} {
		if !ends() {
			t.Errorf("the query has not %s as it should", name)
		}
		if n := openIn(t, dir); n > 0 {
			t.Errorf("a query that %s has left %d files open", name, n)
		}
	}
}

func TestWhatExceedsTheLimitIsRefusedWithItsCause(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	numbers := func(b local.Backend, name string, n int) *frame.DataFrame {
		return backendtest.On(t, b, frame.New(series.Range(name, 0, n)))
	}
	b := local.Backend{MemoryLimit: 40e6}
	pairs := func(n int) *frame.DataFrame { return numbers(b, "i", n).Merge(numbers(b, "j", n), opt.Cross) }
	for _, c := range []struct {
		df   *frame.DataFrame
		want string
	}{
		{numbers(local.Backend{MemoryLimit: 1000, SpillDir: missing}, "k", 1000).GroupBy("k").Size().ResetIndex(), "cannot spill to the folder " + missing},
		{pairs(1_000_000), "the result needs more than the memory limit of 40 MB"},
		{pairs(3000).Filter(expr.Col("i").Ne(expr.Col("j"))), "the result needs more than the memory limit of 40 MB"},
		{pairs(2000).Assign("k", 1).GroupBy("k").Agg(expr.Col("i").ToList()), "needs more than the memory limit of 40 MB; it cannot be done in pieces"},
	} {
		if _, err := c.df.Compute(t.Context()); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
	sums := pairs(2000).GroupBy("i").Col("j").Sum()
	want := make([]int64, 2000)
	for i := range want {
		want[i] = 2000 * 1999 / 2
	}
	expect(t, "sums of more pairs than fit", sums, want)
}
