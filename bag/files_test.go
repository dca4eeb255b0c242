package bag_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/bag"
	"github.com/quolldf/quoll/distributed"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

func write(t *testing.T, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestReadTextSplitsFilesBetweenLines(t *testing.T) {
	const block = 256 << 10
	folder, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	var want []string
	for i, ending := range []string{"\n", "\r\n", "\r"} {
		for shift := range 4 { // each byte of an ending, and its neighbours, falls on a cut
			lines := []string{strings.Repeat("a", block-shift), "", "é", strings.Repeat("b", random.IntN(3*block)), "last"}
			write(t, folder, fmt.Sprint(i, shift, ".txt"), strings.Join(lines, ending)+strings.Repeat(ending, shift%2))
			want = append(want, lines...)
		}
	}
	write(t, folder, "empty.txt", "")
	write(t, folder, "marked.txt", "\xEF\xBB\xBFone\n")
	write(t, folder, "wide.txt", "\xFF\xFEt\x00w\x00o\x00")
	each(t, func(t *testing.T, on backend.Backend) {
		gives(t, bag.ReadText(t.Context(), filepath.Join(folder, "*.txt"), frame.On(on)).Collect(), append(want, "one", "two"))
		gives(t, bag.ReadText(t.Context(), filepath.Join(folder, "empty.txt"), frame.On(on)).Count(), 0)
	}, distributed.Data{folder})
}

func TestBadLinesNameTheirFileAndLine(t *testing.T) {
	folder, good := t.TempDir(), strings.Repeat(`{"shop":"a","qty":1}`+"\r\n", 30_000)+" \n"
	write(t, folder, "a.jsonl", good)
	write(t, folder, "b.jsonl", good+`{"shop":"a","qty":}`+"\n"+good+"{\n")
	typed, latin := write(t, folder, "typed.json", "{}\n"+`{"qty":"1"}`), write(t, folder, "latin.txt", "a\ncaf\xE9\n")
	test := func(t *testing.T, on backend.Backend) {
		ctx := t.Context()
		sales := bag.ReadJSON[sale](ctx, filepath.Join(folder, "*.jsonl"), frame.On(on))
		fails(t, sales.Count(), "b.jsonl, line 30002, column 19: field Qty: '}' stands where a value should")
		if all, err := sales.Take(60_000).Compute(ctx); len(all) != 60_000 {
			t.Errorf("took %d: %v", len(all), err)
		}
		fails(t, bag.ReadJSON[sale](ctx, typed, frame.On(on)).Count(), "typed.json, line 2, column 8: field Qty: json: cannot unmarshal string")
		fails(t, bag.ReadText(ctx, latin, frame.On(on)).Count(), "latin.txt, line 2, column 4: the text is not valid UTF-8")
		gives(t, bag.ReadText(ctx, latin, frame.On(on), opt.Encoding("latin1")).Collect(), []string{"a", "café"})
	}
	each(t, test, distributed.Data{folder})
	test(t, startCluster(t)) // whose workers do not see the files
	fails(t, bag.ReadText(t.Context(), latin, opt.NRows(1)).Count(), "bag: ReadText: opt.NRows does not apply")
	fails(t, bag.ReadText(t.Context(), filepath.Join(folder, "none")).Count(), "bag: ReadText: ")
}

// counting serves one file, and counts the bytes that are read of it.
type counting struct {
	storage.Storage
	text  string
	bytes atomic.Int64
}

func (*counting) Serves(path string) bool { return strings.HasPrefix(path, "counted://") }
func (*counting) Close() error            { return nil }

func (c *counting) List(_ context.Context, path string) ([]storage.File, error) {
	open := func(context.Context) (storage.Reader, error) { return c, nil }
	return []storage.File{{Path: path, Size: int64(len(c.text)), Version: "1", Open: open}}, nil
}

func (c *counting) ReadAt(p []byte, offset int64) (int, error) {
	c.bytes.Add(int64(len(p)))
	return strings.NewReader(c.text).ReadAt(p, offset)
}

func TestResultsShareOnePassAndTakeReadsLittle(t *testing.T) {
	const lines = 40_000
	file := &counting{text: strings.Repeat(strings.Repeat("0", 98)+"3\n", lines)}
	each(t, func(t *testing.T, on backend.Backend) {
		file.bytes.Store(0)
		sixes := bag.Map(bag.TryMap(bag.ReadText(t.Context(), "counted://a.txt", frame.On(on), frame.Via(file)), strconv.Atoi), double)
		gives(t, sixes.Take(2), []int{6, 6})
		if read := file.bytes.Swap(0); read > 300<<10 {
			t.Errorf("taking two read %d bytes", read)
		}
		calls.Store(0)
		first, sum, most, distinct := sixes.Take(1), bag.Sum(sixes), bag.Max(sixes), bag.Distinct(sixes)
		if err := bag.Compute(t.Context(), first, sum, most, distinct); err != nil || fmt.Sprint(first.Value, sum.Value, most.Value, distinct.Value) != "[6] 240000 6 [6]" {
			t.Error(first.Value, sum.Value, most.Value, distinct.Value, err)
		}
		if passes := float64(file.bytes.Load()) / float64(len(file.text)); passes < 1 || passes > 1.01 || calls.Load() != lines {
			t.Errorf("%.2f passes and %d calls", passes, calls.Load())
		}
	})
}
