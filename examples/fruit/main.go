// Fruit runs one pipeline in this process, in SQL, and then on a cluster of three workers.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/distributed"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/series"
	"github.com/quolldf/quoll/sql"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func top(df *frame.DataFrame) *frame.DataFrame {
	return df.Filter(expr.Col("count").Gt(2)).GroupBy("name").Sum().ResetIndex().SortValues("count")
}

func run(ctx context.Context) (err error) {
	fruit := frame.New(
		series.Of("name", []string{"apple", "pear", "plum", "apple", "banana", "pear"}),
		series.Of("count", []int64{5, 8, 3, 7, 2, 1}),
	)
	fmt.Printf("In this process:\n%s\n\n", top(fruit))

	const query = "SELECT name, sum(count) AS count FROM fruit WHERE count > 2 GROUP BY name ORDER BY count"
	fmt.Printf("In SQL:\n%s\n\n", sql.Query(ctx, query, sql.Table("fruit", fruit)))

	cluster, err := distributed.StartLocal(ctx, 3)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cluster.Close()) }()
	spread, err := convert.ToDistributed(ctx, fruit, cluster)
	if err != nil {
		return err
	}
	result, err := convert.ToLocal(ctx, top(spread))
	if err != nil {
		return err
	}
	fmt.Printf("On three workers:\n%s\n", result)
	return nil
}
