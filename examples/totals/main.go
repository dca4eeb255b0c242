// Totals sums the positive values of one column of a CSV file by another, and prints the totals in rising order as CSV.
//
//	totals [-cluster HOST:PORT] FILE KEY VALUE
//
// In pandas: df[df[value] > 0].groupby(key)[value].sum().reset_index().sort_values(value, kind="stable")
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"os"

	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/distributed"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
)

func main() {
	log.SetFlags(0)
	address := flag.String("cluster", "", "run on the cluster of the worker at `HOST:PORT`, with the key in "+distributed.KeyVariable)
	if flag.Parse(); flag.NArg() != 3 {
		log.Fatal("usage: totals [-cluster HOST:PORT] FILE KEY VALUE")
	}
	if err := run(context.Background(), *address, flag.Arg(0), flag.Arg(1), flag.Arg(2)); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, address, path, key, value string) (err error) {
	df, err := frame.ReadCSV(ctx, path)
	if err != nil {
		return err
	}
	if address != "" {
		var cluster *distributed.Cluster
		if cluster, err = distributed.Connect(ctx, address); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, cluster.Close()) }()
		if df, err = convert.ToDistributed(ctx, df, cluster); err != nil {
			return err
		}
	}
	totals := df.Filter(expr.Col(value).Gt(0)).GroupBy(key).Col(value).Sum().ResetIndex().SortValues(value)
	return totals.WriteCSV(ctx, os.Stdout)
}
