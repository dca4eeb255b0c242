package main

import (
	"context"
	"path/filepath"

	"github.com/quolldf/quoll/bench/internal/race"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

// query is one line of yardstick/queries.tsv through the DataFrame API, or the reading of a file.
type query struct {
	name    string
	tables  []string
	compute func(ctx context.Context, in *input) (*frame.DataFrame, error)
}

// input is the generated files, and the tables that the query at hand has in memory.
type input struct {
	folder  string
	options []opt.ForReadCSV
	tables  map[string]*frame.DataFrame
}

// prepare reads the query's tables, and lets go of all others.
func (q query) prepare(ctx context.Context, in *input) (_ race.Job, err error) {
	earlier := in.tables
	in.tables = map[string]*frame.DataFrame{}
	for _, name := range q.tables {
		if in.tables[name] = earlier[name]; earlier[name] == nil && err == nil {
			in.tables[name], err = frame.ReadCSV(ctx, filepath.Join(in.folder, name+".csv"), in.options...)
		}
	}
	return func(ctx context.Context) (*frame.DataFrame, error) { return q.compute(ctx, in) }, err
}

// chain times building the chain as well as running it.
func chain(name string, build func(g *frame.DataFrame) *frame.DataFrame) query {
	return query{name, []string{"g"}, func(ctx context.Context, in *input) (*frame.DataFrame, error) {
		return build(in.tables["g"]).Compute(ctx)
	}}
}

func merge(name, right, key string, how opt.How) query {
	return query{name, []string{"x", right}, func(ctx context.Context, in *input) (*frame.DataFrame, error) {
		return in.tables["x"].Merge(in.tables[right], opt.On{key}, how, opt.Suffixes{"", "_right"}).Compute(ctx)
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
	chain("g6", func(g *frame.DataFrame) *frame.DataFrame {
		return g.GroupBy("id4", "id5").Agg(expr.Col("v3").Median().As("v1"), expr.Col("v3").Std().As("v2"))
	}),
	chain("g7", func(g *frame.DataFrame) *frame.DataFrame {
		return g.GroupBy("id3").Agg(expr.Col("v1").Max().Sub(expr.Col("v2").Min()))
	}),
	chain("g8", func(g *frame.DataFrame) *frame.DataFrame {
		present := g.Select("id6", "v3").Filter(expr.Col("v3").NotNA())
		return present.SortBy(expr.Col("v3").Desc()).GroupBy("id6").Head(2).SortValues("id6")
	}),
	chain("g9", func(g *frame.DataFrame) *frame.DataFrame {
		return g.GroupBy("id2", "id4").Agg(expr.Col("v1").Corr(expr.Col("v2")).Pow(2))
	}),
	chain("g10", func(g *frame.DataFrame) *frame.DataFrame {
		return g.GroupBy("id1", "id2", "id3", "id4", "id5", "id6").Agg(expr.Col("v3").Sum(), expr.Size().As("v1"))
	}),
	chain("filter", func(g *frame.DataFrame) *frame.DataFrame {
		return g.Filter(expr.Col("v3").Gt(50).And(expr.Col("v1").Lt(4)))
	}),
	chain("sort", func(g *frame.DataFrame) *frame.DataFrame { return g.SortValues("v3") }),
	chain("sort2", func(g *frame.DataFrame) *frame.DataFrame { return g.SortBy(expr.Col("id3"), expr.Col("v2").Desc()) }),
	merge("j1", "small", "id1", opt.Inner),
	merge("j2", "medium", "id2", opt.Inner),
	merge("j3", "medium", "id2", opt.Left),
	merge("j4", "medium", "id5", opt.Inner),
	merge("j5", "big", "id3", opt.Inner),
	{"csv", nil, func(ctx context.Context, in *input) (*frame.DataFrame, error) {
		return frame.ReadCSV(ctx, filepath.Join(in.folder, "g.csv"), in.options...)
	}},
	{"parquet", nil, func(ctx context.Context, in *input) (*frame.DataFrame, error) {
		return frame.ReadParquet(ctx, filepath.Join(in.folder, "g.parquet"))
	}},
}
