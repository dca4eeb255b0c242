// Cleaning prints the usable rows of a salary survey as CSV: cleaning [FILE]. The survey that it ships is made up.
// cleaning.py does the same in pandas.
package main

import (
	"context"
	"log"
	"os"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

func main() {
	ctx, path := context.Background(), append(os.Args, "examples/cleaning/survey.csv")[1]
	df := frame.ScanCSV(ctx, path).Select("area_title", "occ_title", "tot_emp", "h_mean", "a_mean").DropNA().DropDuplicates()
	withheld := df.SelectDtypes(dtype.String.Is).IsIn("*", "**", "#").Any(opt.AlongColumns)
	df = df.Filter(withheld.Expr().Not()).
		Filter(expr.Col("area_title").Str().Contains(`, (?:CA|OR|WA)\b`)).
		AsType(map[string]dtype.Type{"tot_emp": dtype.Int64, "h_mean": dtype.Float64, "a_mean": dtype.Int64})
	if err := df.WriteCSV(ctx, os.Stdout); err != nil {
		log.Fatal(err)
	}
}
