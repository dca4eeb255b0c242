// Bags tells how many jobs the employees with under a year of service have had, first locally and then on a cluster.
// Its records are made up. An argument names other files of JSON Lines.
package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/bag"
	"github.com/quolldf/quoll/distributed"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/opt"
)

//go:embed employees.jsonl
var sample embed.FS

type employee struct {
	Years float64  `json:"years"`
	Jobs  []string `json:"jobs"`
}

func isNew(e employee) bool    { return e.Years < 1 }
func length(jobs []string) int { return len(jobs) }

var functions = distributed.Functions{"isNew": distributed.Func(isNew), "length": distributed.Func(length)}

func summarize(ctx context.Context, where string, on backend.Backend, path string, options ...opt.ForRead) error {
	employees := bag.ReadJSON[employee](ctx, path, append(options, frame.On(on))...)
	lengths := bag.Map(bag.Pluck[[]string](employees.Filter(isNew), "jobs"), length)
	least, most, mean := bag.Min(lengths), bag.Max(lengths), bag.Mean(lengths)
	if err := bag.Compute(ctx, least, most, mean); err != nil {
		return err
	}
	fmt.Printf("%s: min %d, max %d, mean %.2f\n", where, least.Value, most.Value, mean.Value)
	return nil
}

func run(ctx context.Context, args []string) error {
	path, options := "employees.jsonl", []opt.ForRead{frame.FromFS(sample)}
	if len(args) > 0 {
		path, options = args[0], nil
	}
	if err := summarize(ctx, "local", local.Backend{}, path, options...); err != nil {
		return err
	}
	cluster, err := distributed.StartLocal(ctx, 2, functions)
	if err != nil {
		return err
	}
	return errors.Join(summarize(ctx, "cluster", cluster, path, options...), cluster.Close())
}

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}
