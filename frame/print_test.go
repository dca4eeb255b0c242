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
