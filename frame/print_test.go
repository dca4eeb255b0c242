package frame_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

func ExampleDataFrame_Show() {
	df := frame.FromRows([]string{"id", "note", "done"}, [][]any{{1, "a note of more than twenty letters", true}, {2, nil, false}, {3, "", nil}})
	if err := df.Show(context.Background(), opt.Rows(2)); err != nil {
		fmt.Println(err)
	}
	// Output:
	// +---+--------------------+-----+
	// | id|                note| done|
	// +---+--------------------+-----+
	// |  1|a note of more th...| true|
	// |  2|                NULL|false|
	// +---+--------------------+-----+
	// only showing top 2 rows
}

func ExampleDataFrame_PrintSchema() {
	if err := shop().SetIndex("price").PrintSchema(); err != nil {
		fmt.Println(err)
	}
	// Output:
	// root
	//  |-- price: float64 (nullable = true)
	//  |-- item: string (nullable = true)
}

func ExampleDataFrame_GroupBy() {
	sales := frame.New(series.Of("shop", []string{"b", "a", "b"}), series.Of("qty", []int{1, 2, 4}))
	fmt.Println(sales.GroupBy("shop").Agg(expr.Col("qty").Sum().As("sold"), expr.Size()).ResetIndex())
	// Output:
	//   shop  sold  size
	// 0    a     2     1
	// 1    b     5     2
}

func TestShowRunsOnEveryBackend(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		var got strings.Builder
		err := backendtest.On(t, b, shop()).SortValues("item").SetIndex("price").Show(t.Context(), opt.To(&got), opt.Truncate(0))
		const want = "+-----+----+\n|price|item|\n+-----+----+\n|4.0  |ink |\n|1.5  |pen |\n+-----+----+\n"
		if err != nil || got.String() != want {
			t.Errorf("got %v\n%swant\n%s", err, got.String(), want)
		}
	})
}

func TestAScanPrintsOnlyItsSchema(t *testing.T) {
	got := frame.ScanCSV(t.Context(), "testdata/sales.csv").Select("shop", "qty").String()
	if want := "DataFrame[shop: string, qty: int64] on local"; !strings.HasPrefix(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestPrintingEscapesControlCharactersAndShowsMissingIntegers(t *testing.T) {
	got := frame.FromRows([]string{"a\tb", "n"}, [][]any{{"\x1b[2J", 1}, {"\u202e", nil}}).String()
	want := strings.Join([]string{`      a\tb     n`, `0  \x1b[2J     1`, `1   \u202e  <NA>`}, "\n")
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestShowLeavesOutMiddleColumnsThatDoNotFit(t *testing.T) {
	var out strings.Builder
	df := frame.FromRows([]string{"first", "second", "third", "last"}, [][]any{{"日本語", 2, 3, 4}})
	err := df.Show(t.Context(), opt.To(&out), opt.Width(20))
	const want = "+------+---+----+\n| first|...|last|\n+------+---+----+\n|日本語|...|   4|\n+------+---+----+\n2 of 4 columns do not fit\n"
	if err != nil || out.String() != want {
		t.Errorf("got %v and\n%swant\n%s", err, &out, want)
	}
}

func TestHTMLEscapesCellsAndErrors(t *testing.T) {
	df := frame.FromRows([]string{"<a>"}, [][]any{{"<script>"}, {"later"}})
	for got, want := range map[string]string{
		df.HTML(t.Context(), opt.Rows(1)):  "&lt;script&gt;</td></tr>\n</tbody>\n</table>\n<p>only showing top 1 rows</p>",
		df.Col("<typo>").HTML(t.Context()): "<pre>frame: Col: no such column &#34;&lt;typo&gt;&#34; (have &lt;a&gt;)</pre>",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestReadsAndQueriesReportProgress(t *testing.T) {
	var heard []frame.Progress
	ctx := frame.WithProgress(t.Context(), func(p frame.Progress) { heard = append(heard, p) })
	df := frame.ScanCSV(ctx, "testdata/sales.csv")
	if len(heard) == 0 || heard[0].Bytes == 0 {
		t.Errorf("learning the types reported %v", heard)
	}
	if _, err := df.GroupBy("shop").Size().Compute(ctx); err != nil || heard[len(heard)-1].Rows != 7 || heard[len(heard)-1].RowsToRead != 7 {
		t.Errorf("the query reported %v, %v", heard, err)
	}
}
