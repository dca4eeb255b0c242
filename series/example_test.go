package series_test

import (
	"context"
	"fmt"

	"github.com/quolldf/quoll/series"
)

func ExampleOf() {
	fmt.Println(series.Of("qty", []*int{new(3), nil}).FillNA(0))
	// Output:
	// 0    3
	// 1    0
	// Name: qty, dtype: int64
}

func ExampleValuesAndValid() {
	earlier := series.Of("qty", []int{3, 12, 2}).Shift(1)
	fmt.Println(series.ValuesAndValid[int](context.Background(), earlier))
	// Output: [0 3 12] [false true true] <nil>
}
