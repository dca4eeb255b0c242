package parquet_test

import (
	"cmp"
	"os"
	"testing"

	"github.com/quolldf/quoll/internal/par"
)

// The benchmarks read the file that QUOLL_PARQUET names, or else a small one.
func benchmarkFile() string { return cmp.Or(os.Getenv("QUOLL_PARQUET"), "testdata/polars.parquet") }

func BenchmarkRead(b *testing.B) {
	for b.Loop() {
		if _, err := readAll(b.Context(), benchmarkFile()); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkStream(b *testing.B) {
	source := open(b, benchmarkFile())
	serial, cols := par.WithThreads(b.Context(), 1), upTo(len(source.Schema().Fields))
	for b.Loop() {
		err := par.Each(b.Context(), len(source.Parts()), func(_, part int) error {
			_, err := source.Read(serial, []int{part}, cols)
			return err
		})
		if err != nil {
			b.Fatal(err)
		}
	}
}
