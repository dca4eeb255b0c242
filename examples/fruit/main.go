// Fruit runs one pipeline in this process, in SQL, and then on a cluster of three workers.
// Given an address such as sc://localhost:15002, it also runs on Spark.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/distributed"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/series"
	"github.com/quolldf/quoll/spark"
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
	if len(os.Args) > 1 {
		return onSpark(ctx, os.Args[1], fruit)
	}
	return nil
}

func onSpark(ctx context.Context, address string, fruit *frame.DataFrame) (err error) {
	session, err := spark.Connect(ctx, address)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	sent, err := convert.ToDistributed(ctx, fruit, session)
	if err != nil {
		return err
	}
	result, err := convert.ToLocal(ctx, top(sent))
	if err != nil {
		return err
	}
	fmt.Printf("\nOn Spark:\n%s\n", result)

	if err := session.CreateView(ctx, "fruit", sent); err != nil {
		return err
	}
	if result, err = convert.ToLocal(ctx, top(session.Table(ctx, "fruit"))); err != nil {
		return err
	}
	fmt.Printf("\nFrom a Spark table:\n%s\n", result)
	return nil
}
