package main

import (
	"context"
	"path/filepath"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
)

// query is one line of yardstick/queries.tsv through the DataFrame API, or the reading of a file.
type query struct {
	name string
	run  func(ctx context.Context, g *frame.DataFrame, folder string) (*frame.DataFrame, error)
}

// chain times building the chain as well as running it.
func chain(name string, build func(g *frame.DataFrame) *frame.DataFrame) query {
	return query{name, func(ctx context.Context, g *frame.DataFrame, _ string) (*frame.DataFrame, error) {
		return build(g).Compute(ctx)
	}}
}

var queries = []query{
	chain("seed", func(g *frame.DataFrame) *frame.DataFrame {
		return g.Filter(expr.Col("v1").Gt(2)).GroupBy("id1").Col("v1").Sum().ResetIndex().SortValues("v1")
	}),
	chain("g1", func(g *frame.DataFrame) *frame.DataFrame { return g.GroupBy("id1").Select("v1").Sum() }),
	chain("g2", func(g *frame.DataFrame) *frame.DataFrame { return g.GroupBy("id1", "id2").Select("v1").Sum() }),
	chain("g3", func(g *frame.DataFrame) *frame.DataFrame {
		return g.GroupBy("id3").Agg(expr.Col("v1").Sum(), expr.Col("v3").Mean())
	}),
	chain("g4", func(g *frame.DataFrame) *frame.DataFrame { return g.GroupBy("id4").Select("v1", "v2", "v3").Mean() }),
	chain("g5", func(g *frame.DataFrame) *frame.DataFrame { return g.GroupBy("id6").Select("v1", "v2", "v3").Sum() }),
	chain("g10", func(g *frame.DataFrame) *frame.DataFrame {
		return g.GroupBy("id1", "id2", "id3", "id4", "id5", "id6").Agg(expr.Col("v3").Sum(), expr.Size().As("v1"))
	}),
	chain("filter", func(g *frame.DataFrame) *frame.DataFrame {
		return g.Filter(expr.Col("v3").Gt(50).And(expr.Col("v1").Lt(4)))
	}),
	chain("sort", func(g *frame.DataFrame) *frame.DataFrame { return g.SortValues("v3") }),
	chain("sort2", func(g *frame.DataFrame) *frame.DataFrame { return g.SortBy(expr.Col("id3"), expr.Col("v2").Desc()) }),
	{"csv", func(ctx context.Context, _ *frame.DataFrame, folder string) (*frame.DataFrame, error) {
		return frame.ReadCSV(ctx, filepath.Join(folder, "g.csv"))
	}},
	{"parquet", func(ctx context.Context, _ *frame.DataFrame, folder string) (*frame.DataFrame, error) {
		return frame.ReadParquet(ctx, filepath.Join(folder, "g.parquet"))
	}},
}
