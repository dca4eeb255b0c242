package spark_test

import (
	"context"
	"log"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/spark"
)

func ExampleConnect() {
	ctx := context.Background()
	session, err := spark.Connect(ctx, "sc://localhost:15002")
	if err == nil {
		defer session.Close() //nolint:errcheck // the work is done by then
		large := session.Table(ctx, "shop.orders").Filter(expr.Col("qty").Gt(100))
		err = session.WriteTable(ctx, "shop.large", large, opt.Replace)
	}
	if err != nil {
		log.Println(err)
	}
}
