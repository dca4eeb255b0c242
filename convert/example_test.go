package convert_test

import (
	"context"
	"fmt"
	"log"

	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/distributed"
	"github.com/quolldf/quoll/series"
)

func ExampleToStructs() {
	type order struct {
		Item string
		Qty  int `quoll:"n"`
	}
	totals := convert.FromStructs([]order{{"fig", 2}, {"pear", 1}, {"fig", 5}}).GroupBy("Item").Sum()
	fmt.Println(convert.ToStructs[order](context.Background(), totals))
	// Output: [{fig 7} {pear 1}] <nil>
}

func ExampleToDistributed() {
	ctx := context.Background()
	cluster, err := distributed.StartLocal(ctx, 2)
	if err != nil {
		log.Fatal(err)
	}
	spread, err := convert.ToDistributed(ctx, series.Range("n", 1, 101), cluster)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(series.Sum[int](ctx, spread))
	fmt.Println(cluster.Close())
	// Output:
	// 5050 <nil>
	// <nil>
}
