package main

import (
	"flag"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/quolldf/quoll/frame"
)

var data = flag.String("data", "", "folder that generate.py wrote")

// BenchmarkQuery runs Quoll alone, for profiling: go test -bench Query/q1$ -cpuprofile cpu.out -data FOLDER. With -v it prints the plan.
func BenchmarkQuery(b *testing.B) {
	if *data == "" {
		b.Skip("-data names no folder")
	}
	for _, name := range allQueries() {
		b.Run(name, func(b *testing.B) {
			var answer *frame.DataFrame
			build, err := query(*data, name)
			for err == nil && b.Loop() {
				b.StopTimer()
				runtime.GC()
				b.StartTimer()
				answer, err = build(b.Context()).Compute(b.Context())
			}
			if testing.Verbose() && build != nil {
				b.Log(build(b.Context()).Explain())
			}
			if err == nil {
				err = check(b.Context(), answer, filepath.Join(*data, name+".answer"), nil)
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
