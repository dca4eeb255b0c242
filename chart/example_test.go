package chart_test

import (
	"context"
	"fmt"
	"log"

	"github.com/quolldf/quoll/chart"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

func ExampleLine() {
	ctx := context.Background()
	sales := frame.ScanCSV(ctx, "sales.csv", opt.ParseDates{"day"})
	if err := chart.Line(sales, opt.X("day"), opt.Y{"qty"}, opt.By{"shop"}).Save(ctx, "sales.png"); err != nil {
		log.Fatal(err)
	}
}

func ExampleChart_Plot() {
	sold := frame.FromRows([]string{"item", "qty"}, [][]any{{"fig", 14}, {"pear", 3}})
	p, err := chart.Bar(sold, opt.X("item")).Plot(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Y.Label.Text, p.Y.Min, p.Y.Max)
	// Output: qty 0 14
}
