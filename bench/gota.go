package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/quolldf/quoll/bench/internal/peers"
	"github.com/quolldf/quoll/bench/internal/race"
)

var besideGota = flag.Bool("gota", false, "time gota once on the queries that it can run; -rows 1e5 takes it a few seconds")

func readGota(folder, table string) dataframe.DataFrame {
	text, err := os.ReadFile(filepath.Join(folder, table+".csv"))
	if err != nil {
		return dataframe.DataFrame{Err: err}
	}
	return dataframe.ReadCSV(bytes.NewReader(text))
}

func gotaQueries(folder string) map[string]func() dataframe.DataFrame {
	g, x, medium := readGota(folder, "g"), readGota(folder, "x"), readGota(folder, "medium")
	sums := func(df dataframe.DataFrame, key string, names ...string) dataframe.DataFrame {
		kinds := make([]dataframe.AggregationType, len(names))
		for i := range kinds {
			kinds[i] = dataframe.Aggregation_SUM
		}
		return df.Select(append([]string{key}, names...)).GroupBy(key).Aggregation(kinds, names)
	}
	where := func(name string, compare series.Comparator, limit int) dataframe.F {
		return dataframe.F{Colname: name, Comparator: compare, Comparando: limit}
	}
	return map[string]func() dataframe.DataFrame{
		"seed": func() dataframe.DataFrame {
			return sums(g.Select([]string{"id1", "v1"}).Filter(where("v1", series.Greater, 2)), "id1", "v1").Arrange(dataframe.Sort("v1_SUM"))
		},
		"g1": func() dataframe.DataFrame { return sums(g, "id1", "v1") },
		"g5": func() dataframe.DataFrame { return sums(g, "id6", "v1", "v2", "v3") },
		"filter": func() dataframe.DataFrame {
			return g.FilterAggregation(dataframe.And, where("v3", series.Greater, 50), where("v1", series.Less, 4))
		},
		"sort": func() dataframe.DataFrame { return g.Arrange(dataframe.Sort("v3")) },
		"j2":   func() dataframe.DataFrame { return x.InnerJoin(medium, "id2") },
		"csv":  func() dataframe.DataFrame { return readGota(folder, "g") },
	}
}

func raceGota(ctx context.Context, folder string, chosen []query) error {
	theirs, in := gotaQueries(folder), &input{folder: folder}
	var results []race.Result
	for _, q := range chosen {
		if theirs[q.name] == nil {
			continue
		}
		start := time.Now()
		df := theirs[q.name]()
		t := peers.Timing{Peer: "gota", Seconds: time.Since(start).Seconds(), Rows: df.Nrow()}
		for _, name := range df.Names() {
			if name[0] == 'v' {
				t.Check += df.Col(name).Sum()
			}
		}
		r := race.Result{Name: q.name, Peers: []peers.Timing{t}}
		if err := errors.Join(df.Err, q.measure(ctx, in, &r, "")); err != nil {
			return fmt.Errorf("%s: %w", q.name, err)
		}
		results = append(results, r)
	}
	if results == nil {
		return errors.New("gota runs none of these queries")
	}
	return race.Report(os.Stdout, strings.Join(dataArguments(*rows), " "), results)
}
