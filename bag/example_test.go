package bag_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/quolldf/quoll/bag"
)

func ExampleFrequencies() {
	words := bag.FlatMap(bag.FromSlice([]string{"fig pear", "plum pear"}), strings.Fields)
	fmt.Println(bag.Frequencies(words).Compute(context.Background()))
	// Output: [{pear 2} {fig 1} {plum 1}] <nil>
}
