package opt_test

import (
	"context"
	"fmt"
	"math"

	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

func ExampleExponential() {
	halving := opt.Exponential(1 / math.Ln2) // the weights are 0.5, 1 and 0.5
	sums := series.Of("v", []float64{2, 10, 4}).Rolling(3, halving).Sum().Round(9)
	fmt.Println(series.Item[float64](context.Background(), sums.Tail(1)))
	// Output: 13 <nil>
}
