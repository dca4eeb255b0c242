package parquet_test

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go/format"

	"github.com/quolldf/quoll/opt"
)

func load(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func saveAs(t *testing.T, path string, data []byte) string {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func save(t *testing.T, data []byte) string {
	t.Helper()
	return saveAs(t, filepath.Join(t.TempDir(), "input.parquet"), data)
}

func framed(pages, footer []byte) []byte {
	return slices.Concat([]byte("PAR1"), pages, footer, binary.LittleEndian.AppendUint32(nil, uint32(len(footer))), []byte("PAR1"))
}

func TestRefusalsNameFileAndCause(t *testing.T) {
	const sample = "testdata/checksums.parquet"
	good := load(t, sample)
	firstChunk := func(edit func(*format.ColumnChunk)) string {
		return withFooter(t, sample, func(footer *format.FileMetaData) { edit(&footer.RowGroups[0].Columns[0]) })
	}
	for cause, path := range map[string]string{
		"it is empty":        save(t, nil),
		"only 4 bytes":       save(t, []byte("PAR1")),
		`starts with "name"`: save(t, []byte("name,count\napple,5\n")),
		"cut short":          save(t, good[:len(good)-100]),
		"encrypted Parquet":  save(t, bytes.ReplaceAll(good, []byte("PAR1"), []byte("PARE"))),
		"a footer of":        save(t, slices.Concat([]byte("PAR1"), good[len(good)-100:])),
		"structure is not":   save(t, framed(nil, []byte("\x29\xfc\xff\xff\xff\xff\x07"))), // a list of 2³¹ elements
		"is not Parquet's":   save(t, framed(nil, bytes.Repeat([]byte{0xFC}, 1<<20))),      // structs in structs
		`"string": the file is damaged: a page does not match its checksum`: save(t, bytes.Replace(good, []byte("zebra"), []byte("cobra"), 1)),
		"not UTF-8":                             save(t, bytes.Replace(load(t, "testdata/encodings.parquet"), []byte("zebra"), []byte("z\xe9bra"), 1)),
		`"far": the INT96 timestamp 9999-12-31`: "testdata/refused-int96.parquet",
		`"wide": wrong type: decimal(50,0)`:     "testdata/refused-decimal.parquet",
		"no such file":                          "testdata/absent.parquet",
		"LZO":                                   firstChunk(func(c *format.ColumnChunk) { c.MetaData.Codec = format.LZO }),
		"in another file, part-0":               firstChunk(func(c *format.ColumnChunk) { c.FilePath = "part-0" }),
		`"int64": encrypted`:                    firstChunk(func(c *format.ColumnChunk) { c.CryptoMetadata.Value = &format.EncryptionWithFooterKey{} }),
		"1000000000 values in a row group":      firstChunk(func(c *format.ColumnChunk) { c.MetaData.NumValues = 1e9 }),
	} {
		_, err := readAll(t.Context(), path)
		wantError(t, err, path, cause)
	}
}

func TestChangedFileIsAnError(t *testing.T) {
	path := save(t, load(t, "testdata/codecs.parquet"))
	source := open(t, path)
	saveAs(t, path, load(t, "testdata/checksums.parquet"))
	_, err := source.Read(t.Context(), []int{0}, []int{0})
	wantError(t, err, path, "has changed")
}

// Without checksums a changed byte may pass for another value, but the result must still be sound.
func TestOneChangedByte(t *testing.T) {
	const changes, maxAllocated = 150, 64 << 20
	samples, err := filepath.Glob("testdata/*.parquet")
	if err != nil {
		t.Fatal(err)
	}
	rng, path := rand.New(rand.NewPCG(1, 2)), save(t, nil)
	var before, after runtime.MemStats
	for _, sample := range samples {
		good := load(t, sample)
		for range changes {
			data, at := slices.Clone(good), rng.IntN(len(good))
			data[at] ^= []byte{1 << rng.IntN(8), byte(1 + rng.IntN(255))}[rng.IntN(2)]
			runtime.ReadMemStats(&before)
			err := readSoundly(t, saveAs(t, path, data))
			if err != nil && (strings.Contains(err.Error(), "panic") || !strings.Contains(err.Error(), path)) {
				t.Fatalf("%s with byte %d set to %d: %v", sample, at, data[at], err)
			}
			if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > maxAllocated {
				t.Fatalf("%s with byte %d set to %d took %d bytes", sample, at, data[at], after.TotalAlloc-before.TotalAlloc)
			}
		}
	}
}

func readSoundly(t *testing.T, path string) error {
	source, err := openPath(t.Context(), path)
	if err != nil {
		return err
	}
	parts, cols := upTo(len(source.Parts())), upTo(len(source.Schema().Fields))
	for _, part := range parts {
		for _, col := range cols {
			if r := source.Summary(part, col).Range; r.Len > 0 && (r.Check() != nil || compare(stored(r, 0), stored(r, 1)) > 0) {
				t.Errorf("column %d has the range %v", col, valuesOf(r))
			}
		}
	}
	table, err := source.Read(t.Context(), parts, cols)
	if err != nil {
		return err
	}
	return table.Check()
}

func TestLimitsRefuseQuickly(t *testing.T) {
	source, err := openPath(t.Context(), "testdata/codecs.parquet", opt.MaxDecompressed(10))
	if err == nil {
		_, err = source.Read(t.Context(), []int{0}, []int{0})
	}
	wantError(t, err, "limit of 10", "opt.MaxDecompressed")
	for cause, extra := range map[string]int{"nest deeper than the limit of 64": 100, "limit of 1000000 columns": 1_000_000} {
		_, err := openPath(t.Context(), withFooter(t, "testdata/untyped.parquet", func(footer *format.FileMetaData) {
			footer.Schema = slices.Insert(footer.Schema, 1, slices.Repeat([]format.SchemaElement{{NumChildren: footer.Schema[0].NumChildren}}, extra)...)
		}))
		wantError(t, err, cause)
	}
}
