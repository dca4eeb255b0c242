// Workflow runs the steps of examples/cleaning as tasks whose results are kept, so that a second run only prints.
//
//	workflow [-survey PATH|URL] [-areas REGEXP] [-pause 3s] [-domain production] [-save NAME | -use NAME]
package main

import (
	"context"
	"log"
	"os"
	"os/signal"
	"time"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/flow"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

type table = *frame.DataFrame

type params struct {
	Survey flow.File     `help:"the survey's path or URL"`
	Areas  string        `help:"a regular expression for the areas to keep"`
	Pause  time.Duration `help:"how long the last task waits, so that there is time to kill the run"`
}

var load = flow.Task[flow.File, table]{Name: "load", Version: "1", Retries: 2, Timeout: 10 * time.Minute,
	Do: func(ctx context.Context, survey flow.File) (table, error) {
		return frame.ScanCSV(ctx, string(survey)).Select("area_title", "occ_title", "tot_emp", "h_mean", "a_mean"), nil
	}}

var keepUsable = flow.Task[table, table]{Name: "keep usable", Version: "1",
	Do: func(_ context.Context, df table) (table, error) {
		df = df.DropNA().DropDuplicates()
		withheld := df.SelectDtypes(dtype.String.Is).IsIn("*", "**", "#").Any(opt.AlongColumns)
		return df.Filter(withheld.Expr().Not()), nil
	}}

var keepAreas = flow.Task[flow.Pair[table, string], table]{Name: "keep areas", Version: "1",
	Do: func(_ context.Context, in flow.Pair[table, string]) (table, error) {
		return in.First.Filter(expr.Col("area_title").Str().Contains(in.Second)), nil
	}}

func cast(pause time.Duration) flow.Task[table, table] {
	return flow.Task[table, table]{Name: "cast", Version: "1", Do: func(ctx context.Context, df table) (table, error) {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
		return df.AsType(map[string]dtype.Type{"tot_emp": dtype.Int64, "h_mean": dtype.Float64, "a_mean": dtype.Int64}), ctx.Err()
	}}
}

var cleaning = flow.Workflow[params, table]{Name: "cleaning", Define: func(r *flow.Run, p params) flow.Value[table] {
	usable := keepUsable.Start(r, load.Start(r, flow.Const(p.Survey)))
	return cast(p.Pause).Start(r, keepAreas.Start(r, flow.Both(r, usable, flow.Const(p.Areas))))
}}

func main() {
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	df, err := cleaning.RunArgs(ctx, os.Args[1:], params{Survey: "examples/cleaning/survey.csv", Areas: `, (?:CA|OR|WA)\b`})
	if err == nil {
		err = df.WriteCSV(ctx, os.Stdout)
	}
	if stop(); err != nil {
		log.Fatal(err)
	}
}
