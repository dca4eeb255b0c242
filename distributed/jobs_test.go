package distributed

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

const brief = Patience(time.Second)

var testFunctions = Functions{"triple": Func(triple), "inverse": Func(inverse)}

func triple(n int) int  { return 3 * n }
func inverse(n int) int { return 1 / n }

// orders has a key with few values, one with many, and one that half of the rows share.
func orders(seed, n int) *frame.DataFrame {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	few, many, hot, v := make([]int, n), make([]string, n), make([]int, n), make([]int, n)
	for i := range n {
		few[i], many[i], hot[i], v[i] = random.IntN(7), fmt.Sprint("k", random.IntN(n)), random.IntN(2)*random.IntN(n), random.IntN(1000)
	}
	return frame.New(series.Of("few", few), series.Of("many", many), series.Of("hot", hot), series.Of("v", v))
}

func derived(df *frame.DataFrame) *frame.DataFrame {
	return df.Filter(expr.Col("v").Ne(3)).Assign("w", expr.Col("v").Mul(2))
}

func asText(ctx context.Context, df *frame.DataFrame) (string, error) {
	var b strings.Builder
	err := df.WriteCSV(ctx, &b, opt.WithIndex(true))
	return b.String(), err
}

func expectSame(t *testing.T, name string, got, want *frame.DataFrame) {
	t.Helper()
	if ours, err := asText(t.Context(), got); err != nil || ours != must(asText(t.Context(), want)) {
		t.Errorf("%s: the answer is not the local engine's: %v", name, err)
	}
}

// job gives an answer as text. It may use a folder.
type job struct {
	name string
	run  func(ctx context.Context, df *frame.DataFrame, folder string) (string, error)
}

func asking(name string, chain func(*frame.DataFrame) *frame.DataFrame) job {
	return job{name, func(ctx context.Context, df *frame.DataFrame, _ string) (string, error) {
		done, err := chain(df).Compute(ctx)
		if err != nil {
			return "", err
		}
		return asText(ctx, done)
	}}
}

var jobs = []job{
	asking("group-by", func(df *frame.DataFrame) *frame.DataFrame {
		return df.GroupBy("many").Agg(expr.Apply(expr.Col("w"), triple).Sum(), expr.Col("v").Median(), expr.Col("few").First())
	}),
	asking("join", func(df *frame.DataFrame) *frame.DataFrame {
		return df.Merge(df.Select("many", "w"), opt.On{"many"}, opt.Outer)
	}),
	asking("sort", func(df *frame.DataFrame) *frame.DataFrame { return df.SortValues("few", "hot") }),
	asking("sample", func(df *frame.DataFrame) *frame.DataFrame { return df.Sample(opt.Frac(0.5), opt.Seed(7)) }),
	{"write", func(ctx context.Context, df *frame.DataFrame, folder string) (string, error) {
		if err := df.GroupBy("many").Sum().WriteParts(ctx, folder+"/part-*.csv"); err != nil {
			return "", err
		}
		return asText(ctx, frame.Scan(ctx, folder))
	}},
}
