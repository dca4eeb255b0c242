package flow_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/flow"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/option"
)

func task[In, Out any](name string, do func(In) (Out, error)) flow.Task[In, Out] {
	return flow.Task[In, Out]{Name: name, Do: func(_ context.Context, in In) (Out, error) { return do(in) }}
}

func alone[In, Out any](t flow.Task[In, Out]) flow.Workflow[In, Out] {
	return flow.Workflow[In, Out]{Name: "alone", Define: func(r *flow.Run, in In) flow.Value[Out] { return t.Start(r, flow.Const(in)) }}
}

// steps spells the last run's steps, sorted.
func steps(t *testing.T, o flow.Store, more ...flow.ForHistory) string {
	t.Helper()
	records, err := flow.History(1, append(more, o)...)
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, s := range records[0].Steps {
		all = append(all, fmt.Sprintf("%s %s: %s", s.Name, s.State, s.Why))
	}
	slices.Sort(all)
	return strings.Join(all, "; ")
}

func expect[In, Out any](t *testing.T, w flow.Workflow[In, Out], o flow.Store, in In, want Out, wantSteps string, more ...flow.ForRun) {
	t.Helper()
	got, err := w.Run(t.Context(), in, append(more, o)...)
	ran := steps(t, o, option.Get[flow.Domain](more))
	if err != nil || !reflect.DeepEqual(got, want) || !strings.Contains(ran, wantSteps) {
		t.Errorf("got %v, %v after %s\nwant %v after %s", got, err, ran, want, wantSteps)
	}
}

func save(t *testing.T, path, content string) {
	t.Helper()
	stamp := time.Unix(1e9, 0) // so that only the content tells
	if err := errors.Join(os.WriteFile(path, []byte(content), 0o600), os.Chtimes(path, stamp, stamp)); err != nil {
		t.Fatal(err)
	}
}

var read = task("read", func(f flow.File) (string, error) {
	content, err := os.ReadFile(string(f))
	return string(content), err
})

func TestResultsAreKeptByVersionContentAndDomain(t *testing.T) {
	o, path := flow.Store(t.TempDir()), filepath.Join(t.TempDir(), "in.txt")
	file, later := flow.File(path), read
	later.Version = "2"
	save(t, path, "old")
	expect(t, alone(read), o, file, "old", "ran: it has no result yet")
	expect(t, alone(read), o, file, "old", "cached")
	save(t, path, "new")
	expect(t, alone(read), o, file, "new", "ran: its input is new")
	expect(t, alone(later), o, file, "new", "ran: its version")
	expect(t, alone(later), o, file, "new", "ran: it has no result yet", flow.Domain("production"))
	expect(t, alone(later), o, file, "new", "ran: a refresh", flow.Refresh(true))
	entries, _ := filepath.Glob(filepath.Join(string(o), "development", "cache", "*", "*", "*"))
	for _, entry := range entries {
		save(t, entry, "cut")
	}
	expect(t, alone(later), o, file, "new", "ran: its kept result was damaged")

	makes := alone(task("make", func(text string) (flow.File, error) { return file, os.WriteFile(path, []byte(text), 0o600) }))
	expect(t, makes, o, "made", file, "ran")
	expect(t, makes, o, "made", file, "cached")
	save(t, path, "mine")
	expect(t, makes, o, "made", file, "ran: a file that it made has changed")

	_, err := alone(task("race", func(flow.File) (int, error) { return 0, os.WriteFile(path, []byte("x"), 0o600) })).Run(t.Context(), file, o)
	if err == nil || !strings.Contains(err.Error(), "its input changed while it ran") {
		t.Errorf("got %v", err)
	}
}

func TestKeptValuesComeBackWhole(t *testing.T) {
	type value struct {
		Text          string
		Most          uint64
		Infinite      float64
		Raw           []byte
		At            time.Time
		Big           *big.Int
		Empty, Absent []int
		Counts        map[[2]int]*string
		None          map[int]int
		Next          *value
	}
	want := value{"é\xff", math.MaxUint64, math.Inf(-1), []byte{0}, time.Date(2024, 1, 2, 3, 4, 5, 6, time.UTC), big.NewInt(-7), []int{}, nil,
		map[[2]int]*string{{1, 2}: nil, {0, 1}: new(""), {5, 5}: new("x")}, map[int]int{}, &value{Text: "inner"}}
	o, same := flow.Store(t.TempDir()), alone(task("same", func(v value) (value, error) { return v, nil }))
	expect(t, same, o, want, want, "ran")
	expect(t, same, o, want, want, "cached")
	_, err := alone(task("hidden", func(struct{ n int }) (int, error) { return 0, nil })).Run(t.Context(), struct{ n int }{1}, o)
	if err == nil || !strings.Contains(err.Error(), "its field n is not exported") {
		t.Errorf("got %v", err)
	}
}

func TestFramesKeepTheirLabelsTypesAndBackend(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		o, given := flow.Store(t.TempDir()), backendtest.CSV(t, b, "k,v,ok\nb,1,true\na,,false\nc,3,\n")
		change := alone(task("change", func(df *frame.DataFrame) (*frame.DataFrame, error) {
			return df.Assign("list", expr.ListOf(expr.Col("v"))).AsType(map[string]dtype.Type{"k": dtype.OrderedCategory("z", "c", "b", "a")}).Tail(2).AppendIndex("ok"), nil
		}))
		var printed []string
		for _, state := range []string{"ran", "cached"} {
			df, err := change.Run(t.Context(), given, o, flow.On(b))
			if err = cmp.Or(err, df.Merge(given.Select("v")).Err()); err == nil {
				df, err = convert.ToLocal(t.Context(), df)
			}
			if printed = append(printed, fmt.Sprint(df, df.Schema().Fields)); err != nil || !strings.Contains(steps(t, o), state) {
				t.Fatal(err, steps(t, o))
			}
		}
		if printed[0] != printed[1] {
			t.Errorf("the task gave\n%s\nand the store\n%s", printed[0], printed[1])
		}
	})
}

func TestIndependentTasksRunTogetherAndAFailureSkipsOnlyWhatNeedsIt(t *testing.T) {
	var together sync.WaitGroup
	together.Add(3)
	half := task("half", func(n int) (int, error) {
		together.Done()
		together.Wait()
		return 6 / n, nil
	})
	sum := task("sum", func(all []int) (int, error) { return all[0] + all[1], nil })
	inner := flow.Workflow[[]int, int]{Name: "inner", Define: func(r *flow.Run, all []int) flow.Value[int] { return sum.Start(r, half.Map(r, flow.Const(all))) }}
	outer := flow.Workflow[[]int, string]{Name: "<b>", Define: func(r *flow.Run, all []int) flow.Value[string] {
		return flow.Then(r, inner.Start(r, flow.Const(all)), func(r *flow.Run, n int) flow.Value[string] {
			if n > 5 {
				return task("announce", func(n int) (string, error) { return fmt.Sprint(n), nil }).Start(r, flow.Const(n))
			}
			return flow.Const("few")
		})
	}}
	o := flow.Store(t.TempDir())
	if _, err := outer.Run(t.Context(), []int{1, 2, 0}, o); err == nil || !strings.Contains(err.Error(), "task inner/half: the function panicked") || !strings.Contains(steps(t, o), "inner/sum skipped") {
		t.Errorf("got %v after %s", err, steps(t, o))
	}
	expect(t, outer, o, []int{2, 2}, "6", "announce ran: it has no result yet; inner/half cached")

	records, _ := flow.History(5, o)
	var page strings.Builder
	if err := flow.WritePage(&page, records); err != nil || strings.Contains(page.String(), "<b><b>") || strings.Count(page.String(), "<path") != 3+3 {
		t.Errorf("got %v and %s", err, &page)
	}
}

func TestRetriesPauseLongerAndTimeoutsEndEachTry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var starts []time.Time
		slow := flow.Task[int, int]{Name: "slow", Retries: 3, Backoff: time.Minute, Timeout: time.Second, Do: func(ctx context.Context, tries int) (int, error) {
			if starts = append(starts, time.Now()); len(starts) < tries {
				<-ctx.Done()
			}
			return len(starts), ctx.Err()
		}}
		o := flow.Store(t.TempDir())
		expect(t, alone(slow), o, 4, 4, "ran")
		if first, last := starts[1].Sub(starts[0]), starts[3].Sub(starts[2]); first < 30*time.Second || first > 91*time.Second || last < 2*time.Minute {
			t.Errorf("the pauses were %s and %s", first, last)
		}
		if _, err := alone(slow).Run(t.Context(), 99, o); !errors.Is(err, context.DeadlineExceeded) || len(starts) != 8 || !strings.Contains(steps(t, o), "failed: it took more than 1s") {
			t.Errorf("got %v after %d tries", err, len(starts))
		}
	})
}

func TestParametersComeFromFlagsAndSavedSets(t *testing.T) {
	type params struct {
		MinQty  int
		BaseURL string
		Dry     bool
		Day     time.Time
		Shops   []string
	}
	echo := flow.Workflow[params, params]{Name: "echo", Define: func(_ *flow.Run, p params) flow.Value[params] { return flow.Const(p) }}
	o := flow.Store(t.TempDir())
	for _, c := range [][2]string{
		{`-base-url x -dry -day 2024-01-31 -shops ["a"] -save weekly`, "{1 x true 2024-01-31 00:00:00 +0000 UTC [a]} <nil>"},
		{"-use weekly -dry=false -min-qty 5", "{5 x false 2024-01-31 00:00:00 +0000 UTC [a]} <nil>"},
		{"-use weekly -domain staging", `the domain staging has no parameters saved as "weekly"`},
		{"-domain ../up", "the name of a domain must be"},
		{"stray", `"stray" is not a flag`},
	} {
		if got := fmt.Sprint(echo.RunArgs(t.Context(), strings.Fields(c[0]), params{MinQty: 1}, o)); !strings.Contains(got, c[1]) {
			t.Errorf("%s: got %s, want %s", c[0], got, c[1])
		}
	}
}

func TestAStoreOfALaterFormatIsRefused(t *testing.T) {
	o := flow.Store(t.TempDir())
	save(t, filepath.Join(string(o), "FORMAT"), "quoll flow store 2\n")
	if _, err := alone(read).Run(t.Context(), "", o); err == nil || !strings.Contains(err.Error(), "use a later Quoll") {
		t.Errorf("got %v", err)
	}
}
