// Streams prints a running sum, and then one for each key.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/quolldf/quoll/stream"
)

type count struct {
	key string
	n   int
}

func main() {
	ctx := context.Background()
	sums, err := stream.FromSlice([]int{-1, 7, 0, 4, 5, -6}).Reduce(func(sum, n int) int { return sum + n }).Collect(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sums)

	counts := stream.FromSlice([]count{{"a", 1}, {"a", 7}, {"b", 4}, {"a", 8}})
	byKey := stream.KeyBy(counts, func(c count) string { return c.key })
	for sum, err := range byKey.Reduce(func(sum, c count) count { return count{c.key, sum.n + c.n} }).Iter(ctx) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(sum.key, sum.n)
	}
}
