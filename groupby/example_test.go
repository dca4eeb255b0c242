package groupby_test

import (
	"fmt"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	_ "github.com/quolldf/quoll/groupby" // whose names the examples have
)

var orders = frame.FromRows([]string{"shop", "qty"}, [][]any{{"north", 3}, {"south", 12}, {"north", 1}})

func ExampleGrouped_Agg() {
	fmt.Println(orders.GroupBy("shop").Agg(expr.Col("qty").Sum().As("sold"), expr.Size()).ResetIndex())
	// Output:
	//     shop  sold  size
	// 0  north     4     2
	// 1  south    12     1
}

func ExampleGrouped_Transform() {
	share := func(qty expr.Expr) expr.Expr { return qty.Div(qty.Sum()) }
	fmt.Println(orders.Assign("share", orders.GroupBy("shop").Col("qty").Transform(share)))
	// Output:
	//     shop  qty  share
	// 0  north    3   0.75
	// 1  south   12   1.00
	// 2  north    1   0.25
}
