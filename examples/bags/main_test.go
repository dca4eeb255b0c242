package main

import (
	"context"
	"fmt"
)

// Employees 1, 3, 5 and 7 are new, and have had 2, 4, 1 and 3 jobs.
func Example() {
	fmt.Println(run(context.Background(), nil))
	// Output:
	// local: min 1, max 4, mean 2.50
	// cluster: min 1, max 4, mean 2.50
	// <nil>
}
