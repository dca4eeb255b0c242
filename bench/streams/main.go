// Streams times a stream that maps, filters and sums beside the same loop written by hand.
//
//	go run -C bench ./streams
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"time"

	"github.com/quolldf/quoll/bench/internal/race"
	"github.com/quolldf/quoll/stream"
)

func byHand(_ context.Context, values []int) (sum int, _ error) {
	for _, v := range values {
		if v = v*v + 1; v%3 != 2 {
			sum += v
		}
	}
	return sum, nil
}

func streamed(ctx context.Context, values []int) (int, error) {
	squares := stream.Map(stream.FromSlice(values), func(v int) int { return v*v + 1 })
	return stream.Fold(ctx, squares.Filter(func(v int) bool { return v%3 != 2 }), 0, func(sum, v int) int { return sum + v })
}

func best(run func(context.Context, []int) (int, error), values []int) (sum int, least time.Duration) {
	least = time.Hour
	for range *race.Runs {
		var err error
		start := time.Now()
		if sum, err = run(context.Background(), values); err != nil {
			log.Fatal(err)
		}
		least = min(least, time.Since(start))
	}
	return sum, least
}

func main() {
	flag.Parse()
	values := make([]int, 20_000_000)
	for _, input := range []struct {
		name  string
		value func(i int) int
	}{{"rising", func(i int) int { return i }}, {"random", func(int) int { return rand.IntN(1000) }}} {
		for i := range values {
			values[i] = input.value(i)
		}
		want, loop := best(byHand, values)
		got, took := best(streamed, values)
		if got != want {
			log.Fatalf("the stream gives %d and the loop %d", got, want)
		}
		ratio := took.Seconds() / loop.Seconds()
		fmt.Printf("%d %s values: loop %v, stream %v: %.2f times as long, target 2 %s\n", len(values), input.name, loop, took, ratio, race.Verdict(ratio <= 2))
	}
}
