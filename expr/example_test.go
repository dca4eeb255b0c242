package expr_test

import (
	"context"
	"fmt"
	"path"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/series"
)

var visits = frame.New(series.Of("page", []string{"/a/cart", "/b/cart", "/a/cart"}), series.Of("seconds", []int{10, 50, 30}))

func show(e expr.Expr) {
	fmt.Println(series.Values[any](context.Background(), visits.Assign("result", e).Col("result")))
}

func ExampleWhen() {
	show(expr.When(expr.Col("seconds").Ge(30)).Then("long").Otherwise("short"))
	// Output: [short long long] <nil>
}

func ExampleExpr_Over() {
	seconds := expr.Col("seconds")
	show(seconds.Div(seconds.Sum().Over("page")))
	// Output: [0.25 1 0.75] <nil>
}

func ExampleExpr_Str() {
	show(expr.Col("page").Str().Extract(`^/(\w+)`).Str().Upper())
	// Output: [A B A] <nil>
}

func ExampleApply() {
	show(expr.Apply(expr.Col("page"), path.Dir))
	// Output: [/a /b /a] <nil>
}
