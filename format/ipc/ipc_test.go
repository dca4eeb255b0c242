package ipc_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format/ipc"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/opt"
)

func scan(t *testing.T, name string) *frame.DataFrame {
	return frame.Scan(t.Context(), filepath.Join("testdata", name), frame.Formats(ipc.Format, ipc.Stream))
}

// samples returns the files that testdata/make.py writes.
func samples(t *testing.T, pattern string) map[string][]byte {
	paths, err := filepath.Glob(filepath.Join("testdata", pattern))
	all := map[string][]byte{}
	for i := 0; err == nil && i < len(paths); i++ {
		all[filepath.Base(paths[i])], err = os.ReadFile(paths[i])
	}
	if err != nil || len(all) == 0 {
		t.Fatal(pattern, err)
	}
	return all
}

// readSoundly checks that whatever reads keeps the promises of package column.
func readSoundly(t *testing.T, data []byte, options ...opt.ForRead) error {
	table, err := (*handle.Frame)(frame.Scan(t.Context(), "input", append(options, frame.As(ipc.Format), frame.FromReader(bytes.NewReader(data)))...)).Collect(t.Context())
	if err == nil {
		if err := table.Check(); err != nil {
			t.Fatal(err)
		}
	}
	return err
}

func TestReadsWhatPyarrowWrites(t *testing.T) {
	for name := range samples(t, "rows-*") {
		df := scan(t, name)
		backendtest.Equal(t, df, `n,ok,text,price,at,clock,size,pair,map
1,True,é,1.50,1970-01-01 01:00:00+01:00,0 days 01:02:03,M,"[1,2]","[{""key"":""a"",""value"":1.5}]"
,,,,,,,,
-3,False,more than twelve bytes,-0.01,2023-11-14 23:13:20+01:00,0 days 00:00:00,L,"[null,4]",[]
`)
		if got := df.Col("size").Type(); got != dtype.Category("S", "M", "L") {
			t.Errorf("%s has %s", name, got)
		}
	}
}

func TestReadsWhatPolarsAndPandasWrite(t *testing.T) {
	backendtest.Equal(t, scan(t, "polars.arrow"), "text,size,point\né,M,\"{\"\"x\"\":1}\"\n,,\nmore than twelve bytes,L,\"{\"\"x\"\":null}\"\n")
	backendtest.Equal(t, scan(t, "pandas.feather"), "k,month\nx,2020-12-01 00:00:00\ny,2021-01-01 00:00:00\n")
}

func TestRefusalsNameTheirCause(t *testing.T) {
	backendtest.Equal(t, scan(t, "refused.arrow").Select("n"), "n\n7\n")
	all := samples(t, "r*")
	stream := all["rows-zstd.arrows"]
	for cause, err := range map[string]error{
		`"either": no column holds Arrow's unions`: readSoundly(t, all["refused.arrow"]),
		"it is empty":                  readSoundly(t, nil),
		`starts with "name,cou"`:       readSoundly(t, []byte("name,count\napple,5\n")),
		"version 1 of Feather":         readSoundly(t, []byte("FEA1\x00\x00\x00\x00FEA1")),
		"follow the end of the stream": readSoundly(t, slices.Concat(stream, stream)),
		"opt.MaxDecompressed":          readSoundly(t, stream, opt.MaxDecompressed(4)),
	} {
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error with %q", err, cause)
		}
	}
}

func TestEveryCutIsAnError(t *testing.T) {
	for name, data := range samples(t, "rows-[ld]*") {
		for size := 0; size < len(data); size += 4 { // messages end at multiples of 4
			if readSoundly(t, data[:size]) == nil {
				t.Fatalf("the first %d bytes of %s read as a whole", size, name)
			}
		}
	}
}

// The format has no checksums, so a changed byte may pass for another value.
func TestOneChangedByte(t *testing.T) {
	const changes, maxAllocated = 600, 64 << 20
	var before, after runtime.MemStats
	for name, good := range samples(t, "*.[af]*") {
		rng := rand.New(rand.NewPCG(1, 2))
		runtime.ReadMemStats(&before)
		for range changes {
			data, at := slices.Clone(good), rng.IntN(len(good))
			data[at] ^= []byte{1 << rng.IntN(8), byte(1 + rng.IntN(255))}[rng.IntN(2)]
			if err := readSoundly(t, data); err != nil && (strings.Contains(err.Error(), "panic") || !strings.Contains(err.Error(), "input")) {
				t.Fatalf("%s with byte %d set to %d: %v", name, at, data[at], err)
			}
			if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > maxAllocated {
				t.Fatalf("%s with byte %d set to %d took %d bytes", name, at, data[at], after.TotalAlloc-before.TotalAlloc)
			}
			before = after
		}
	}
}
