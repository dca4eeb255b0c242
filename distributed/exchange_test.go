package distributed

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
	"github.com/quolldf/quoll/sql"
	"github.com/quolldf/quoll/storage"
)

func (c *Cluster) exchanged() (bytes int64) {
	for _, w := range c.own {
		bytes += w.Status().ReceivedBytes
	}
	return bytes
}

func TestGroupsComeInOrderFromPartitionsWithTheirOwnDictionaries(t *testing.T) {
	c := closing(t, must(StartLocal(t.Context(), 3, Engine{BatchRows: 64})))
	for seed := range 6 {
		random, sums := rand.New(rand.NewPCG(uint64(seed), 3)), map[string]int{}
		var uploads []*frame.DataFrame
		for range 1 + seed {
			first, distinct := random.IntN(2000), 1+random.IntN(1500)
			keys, values := make([]string, 9000), make([]int, 9000)
			for i := range keys {
				keys[i], values[i] = fmt.Sprint("k", first+random.IntN(distinct)), random.IntN(10)
				if values[i] > 0 {
					sums[keys[i]] += values[i]
				}
			}
			df := frame.New(series.Of("k", keys), series.Of("v", values))
			df = df.Assign("k", expr.When(expr.Col("v").Gt(0)).Then(expr.Col("k")).Otherwise(nil))
			uploads = append(uploads, must(convert.ToDistributed(t.Context(), df, c)))
		}
		want := "k,v\n"
		for _, key := range slices.Sorted(maps.Keys(sums)) {
			want += fmt.Sprintf("%s,%d\n", key, sums[key])
		}
		all := frame.Concat(uploads)
		if got, err := asText(t.Context(), all.GroupBy("k").Sum()); err != nil || got != want {
			t.Errorf("seed %d: the sums differ: %v", seed, err)
		}
		const query = "SELECT k, v, count(*) FROM t GROUP BY k, v ORDER BY v DESC, k NULLS FIRST"
		here := must(convert.ToLocal(t.Context(), all))
		expectSame(t, query, sql.Query(t.Context(), query, sql.Table("t", all)), sql.Query(t.Context(), query, sql.Table("t", here)))
	}
}

func TestTheKeysOfASmallSideSpareTheOtherItsExchange(t *testing.T) {
	const rows = 300_000
	c := three(t)
	df := numbers(t, c, rows)
	few := numbers(t, c, 10)
	for _, query := range []string{
		"SELECT n * c AS n FROM few JOIN (SELECT n AS m, count(*) AS c FROM t GROUP BY n) ON n = m",
		"SELECT n FROM few WHERE EXISTS (SELECT 1 FROM t WHERE t.n = few.n)",
	} {
		before := c.exchanged()
		expectSum(t, sql.Query(t.Context(), query, sql.Table("t", df), sql.Table("few", few)), 45)
		if bytes := c.exchanged() - before; bytes > rows {
			t.Errorf("%s exchanged %d bytes", query, bytes)
		}
	}
}

func TestLongRepeatedTextsCountAgainstTheLimit(t *testing.T) {
	texts := make([]string, 4000)
	for i := range texts {
		texts[i] = fmt.Sprint(i%100, strings.Repeat("x", 20_000))
	}
	c := closing(t, must(StartLocal(t.Context(), 1)))
	df := must(convert.ToDistributed(t.Context(), frame.New(series.Of("s", texts)), c))
	if held := c.own[0].Status().HeldBytes; held < 100*20_000 {
		t.Errorf("it claims to hold %d bytes", held)
	}
	runtime.KeepAlive(df)
}

func TestAWriteRemovesTheDraftsOfAKilledWriterAndNoOthers(t *testing.T) {
	ctx, path := t.Context(), t.TempDir()
	c, folder := closing(t, must(StartLocal(ctx, 2, Data{path}))), closing(t, must(storage.OpenFolder(path)))
	orphan, neighbour := must(folder.Create(ctx, path+"/000001.csv")), must(folder.Create(ctx, path+"/_notes"))
	defer orphan.Abort() //nolint:errcheck // its file is gone
	must(0, numbers(t, c, 30_000).WriteParts(ctx, path+"/*.csv"))
	if must(0, neighbour.Commit()); len(must(filepath.Glob(path+"/.*"))) > 0 {
		t.Errorf("the folder holds %v", must(os.ReadDir(path)))
	}
	_, err := call[wire.Nothing](ctx, c.peers, c.own[0].Addr(), wire.Sweep, []string{t.TempDir() + "/a.csv"})
	expectError(t, err, fs.ErrPermission, "outside the folders")
}

func TestIntegersKeepTheirValuesAtTheEdgeOfEachWidth(t *testing.T) {
	c := closing(t, must(StartLocal(t.Context(), 1)))
	for _, edge := range []int64{1 << 7, 1 << 15, 1 << 31} {
		for _, want := range [][]int64{{-edge, edge - 1}, {-edge - 1, 0}, {0, edge}} {
			df := must(convert.ToDistributed(t.Context(), frame.New(series.Of("n", want)), c))
			if got := must(series.Values[int64](t.Context(), df.Col("n"))); !slices.Equal(got, want) {
				t.Errorf("%v came back as %v", want, got)
			}
		}
	}
}

func TestManyHotKeysAreSetApartInOnePass(t *testing.T) {
	var calls atomic.Int64
	counted := func(n int) int { calls.Add(1); return n }
	c := closing(t, must(StartLocal(t.Context(), 8, Engine{BatchRows: 8}, Functions{"counted": Func(counted)})))
	rows, v := orders(1, 14_000), expr.Col("v")
	rows = rows.Assign("few", expr.When(expr.Col("few").Gt(0)).Then(expr.Col("few").Mod(4)).Otherwise(nil))
	for name, chain := range map[string]func(*frame.DataFrame) *frame.DataFrame{
		"groups": func(df *frame.DataFrame) *frame.DataFrame {
			return df.GroupBy("few").With(opt.DropNA(false)).Agg(expr.Apply(v, counted).Median(), expr.Col("many").NUnique())
		},
		"windows": func(df *frame.DataFrame) *frame.DataFrame { return df.Assign("v", v.CumSum().Over("few")) },
	} {
		want := must(chain(rows).Compute(t.Context()))
		calls.Store(0)
		if expectSame(t, name, chain(must(convert.ToDistributed(t.Context(), rows, c))), want); calls.Load() > 3*14_000 {
			t.Errorf("%s: the rows were read %d times", name, calls.Load()/14_000)
		}
	}
}
