package frame_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

var orders = frame.New(
	series.Of("shop", []string{"north", "south", "north"}),
	series.Of("item", []string{"pear", "fig", "fig"}),
	series.Of("qty", []int{3, 12, 2}),
)

func ExampleReadCSV() {
	text := strings.NewReader("zip;price\n00501;1,5\n")
	df, err := frame.ReadCSV(context.Background(), "prices.csv", frame.FromReader(text))
	fmt.Println(df.Schema().Fields, err)
	// Output: [{zip string} {price float64}] <nil>
}

func ExampleDataFrame_Filter() {
	fmt.Println(orders.Filter(expr.Col("item").Eq("fig")).Assign("boxes", expr.Col("qty").FloorDiv(6)))
	// Output:
	//     shop item  qty  boxes
	// 1  south  fig   12      2
	// 2  north  fig    2      0
}

func ExampleDataFrame_Merge() {
	prices := frame.FromRows([]string{"item", "price"}, [][]any{{"fig", 2.5}})
	fmt.Println(orders.Merge(prices, opt.On{"item"}, opt.Left))
	// Output:
	//     shop  item  qty  price
	// 0  north  pear    3    NaN
	// 1  south   fig   12    2.5
	// 2  north   fig    2    2.5
}

func ExampleDataFrame_PivotTable() {
	ctx := context.Background()
	wide, err := orders.PivotTable(ctx, opt.Index{"shop"}, opt.Columns{"item"}, opt.Values{"qty"}, opt.AggFunc{"sum"}, opt.FillValue(0))
	if err == nil {
		err = wide.WriteCSV(ctx, os.Stdout)
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// shop,fig,pear
	// north,2,3
	// south,12,0
}

func ExampleDataFrame_Err() {
	fmt.Println(orders.SortValues("qyt").Head(1).Err())
	// Output: frame: SortValues: no such column "qyt" (have shop, item, qty)
}

func ExampleSeries_Rolling() {
	fmt.Println(series.Values[float64](context.Background(), orders.Col("qty").Rolling(2, opt.MinPeriods(1)).Mean()))
	// Output: [3 7.5 7] <nil>
}

func ExampleReadJSON() {
	text := strings.NewReader(`[{"id": 1, "tags": ["new", "ripe"]}, {"id": 2, "tags": ["old"]}]`)
	df, err := frame.ReadJSON(context.Background(), "fruit.json", frame.FromReader(text))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(df.Explode("tags"))
	// Output:
	//    id  tags
	// 0   1   new
	// 0   1  ripe
	// 1   2   old
}

func ExampleConcat() {
	fmt.Println(frame.Concat([]*frame.DataFrame{orders.Tail(1), orders.Head(1)}, opt.IgnoreIndex(true)))
	// Output:
	//     shop  item  qty
	// 0  north   fig    2
	// 1  north  pear    3
}

func ExampleDataFrame_Query() {
	fmt.Println(orders.Query("shop == @shop and qty > 2", opt.Locals{"shop": "north"}))
	// Output:
	//     shop  item  qty
	// 0  north  pear    3
}

func ExampleDataFrame_Resample() {
	days := series.Of("day", []string{"2024-01-05", "2024-01-19", "2024-03-01"}).ToDatetime()
	fmt.Println(orders.Assign("day", days).Resample("MS", opt.On{"day"}).Col("qty").Sum().ResetIndex())
	// Output:
	//          day  qty
	// 0 2024-01-01   15
	// 1 2024-02-01    0
	// 2 2024-03-01    2
}
