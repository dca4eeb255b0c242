package main

import (
	"flag"
	"runtime"
	"testing"
	"time"
)

var data = flag.String("data", "", "folder that generate.py wrote")

// BenchmarkQuery runs Quoll alone, for profiling: go test -bench Query/g1$ -cpuprofile cpu.out -data FOLDER
func BenchmarkQuery(b *testing.B) {
	if *data == "" {
		b.Skip("-data names no folder")
	}
	in := &input{folder: *data}
	for _, q := range queries {
		b.Run(q.name, func(b *testing.B) {
			job, err := q.prepare(b.Context(), in)
			best := time.Hour
			for err == nil && b.Loop() {
				b.StopTimer()
				runtime.GC()
				b.StartTimer()
				start := time.Now()
				_, err = job(b.Context())
				best = min(best, time.Since(start))
			}
			b.ReportMetric(1e3*best.Seconds(), "best-ms")
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
