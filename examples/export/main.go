// Export chains two sources of orders, adds each one's total, and uploads the paid ones to S3 as a JSON array.
// Rows stream from the files to the upload, so memory does not grow with them.
//
//	export old.csv new.parquet s3://bucket/orders.json
//
// The sources have the columns id, customer, status, qty and price. The AWS_ variables name the service and its keys.
package main

import (
	"context"
	"log"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/storage/s3"
)

func main() {
	if log.SetFlags(0); len(os.Args) != 4 {
		log.Fatal("usage: export SOURCE SOURCE s3://BUCKET/KEY.json")
	}
	debug.SetMemoryLimit(96 << 20)                                                         // or the collector would let garbage double the heap; the engine heeds it too
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM) // so that the upload is aborted
	err := run(ctx, os.Args[1], os.Args[2], os.Args[3])
	if stop(); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, first, second, target string) error {
	store, err := s3.New(s3.FromEnv())
	if err != nil {
		return err
	}
	via := frame.Via(store)
	return frame.Concat([]*frame.DataFrame{frame.Scan(ctx, first, via), frame.Scan(ctx, second, via)}).
		Filter(expr.Col("status").Eq("paid")).
		Assign("customer", expr.Col("customer").Str().Title()).
		Assign("total", expr.Col("qty").Mul(expr.Col("price")).Round(2)).
		Drop("status").
		Write(ctx, target, via)
}
