package main

import (
	"flag"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/quolldf/quoll/frame"
)

var data = flag.String("data", "", "folder with g.csv and g.parquet")

// BenchmarkQuery runs Quoll alone, for profiling: go test -bench Query/g1$ -cpuprofile cpu.out -data FOLDER
func BenchmarkQuery(b *testing.B) {
	if *data == "" {
		b.Skip("-data names no folder")
	}
	g, err := frame.ReadCSV(b.Context(), filepath.Join(*data, "g.csv"))
	if err != nil {
		b.Fatal(err)
	}
	for _, q := range queries {
		b.Run(q.name, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				runtime.GC()
				b.StartTimer()
				if _, err := q.run(b.Context(), g, *data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
