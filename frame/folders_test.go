package frame_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/opt"
)

// saveAll writes each CSV text as the Parquet file that its name says, and returns their folder.
func saveAll(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, rows := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), backendtest.CSV(t, local.Backend{}, rows).Write(t.Context(), path)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func everythingBelow(dir string) (paths []string) {
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { paths = append(paths, path); return nil })
	return paths
}

func TestFoldersNameTypedColumns(t *testing.T) {
	dir := saveAll(t, map[string]string{
		"year=2023/day=2023-12-31/zip=007/city=S%C3%A3o%20Paulo%2FSP/a.parquet":      "v\n1\n",
		"year=2024/day=__HIVE_DEFAULT_PARTITION__/zip=12/city=100%+x/b.parquet":      "v\n2\n3\n",
		"year=__HIVE_DEFAULT_PARTITION__/day=2024-02-29/zip=3/city=/extra/c.parquet": "v\n4\n",
	})
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		df := frame.Scan(t.Context(), dir, frame.On(b))
		backendtest.Equal(t, df, "v,year,day,zip,city\n1,2023,2023-12-31,007,São Paulo/SP\n2,2024,,12,100%+x\n3,2024,,12,100%+x\n4,,2024-02-29,3,\"\"\n")
		if got := fmt.Sprint(df.Col("year").Type(), df.Col("day").Type()); got != "int64 date" {
			t.Errorf("the keys are %s", got)
		}
	})
	backendtest.Equal(t, frame.Scan(t.Context(), filepath.Join(dir, "year=2023", "day=*", "*", "*", "*.parquet")).Select("v", "zip"), "v,zip\n1,007\n")
	df := frame.Scan(t.Context(), dir)
	if err := os.RemoveAll(filepath.Join(dir, "year=2023")); err != nil { // a file that a filter rules out is not opened
		t.Fatal(err)
	}
	backendtest.Equal(t, df.Filter(expr.Col("year").Gt(2023)).Select("v"), "v\n2\n3\n")
	backendtest.Equal(t, df.Filter(expr.Col("city").Eq("100%+x")).Select("v"), "v\n2\n3\n")
}

func TestFilesMayDifferCompatibly(t *testing.T) {
	dir := saveAll(t, map[string]string{"1.parquet": "id,kg\n1,2\n", "2.parquet": "note,kg,id\nlate,0.5,2\n", "3.parquet": "id\n3\n"})
	df := frame.Scan(t.Context(), dir)
	backendtest.Equal(t, df, "id,kg,note\n1,2.0,\n2,0.5,late\n3,,\n")
	backendtest.Equal(t, df.Filter(expr.Col("kg").Gt(1.5).Or(expr.Col("kg").IsNA())).Select("id"), "id\n1\n3\n")
}

func TestEveryFlatTypeComesBackFromFolderNames(t *testing.T) {
	all := everyType(t).Drop("struct", "list", "null").Assign("v", expr.Position())
	texts := backendtest.CSV(t, local.Backend{}, "v,.k\n0,../..\n1,007\n2,__HIVE_DEFAULT_PARTITION__\n3,a=b%20 +*\n4,\"\"\n5,\n6,007\n")
	check := func(df *frame.DataFrame, key, name string) {
		path := filepath.Join(t.TempDir(), name)
		if err := df.Write(t.Context(), path, withArrow, opt.PartitionCols{key}); err != nil {
			t.Fatal(err)
		}
		if df.Col(key).Type().IsCategory() {
			df = df.Assign(key, expr.Col(key).AsType(dtype.String))
		}
		sameFrame(t, key, frame.Scan(t.Context(), path, withArrow).SortValues("v").ResetIndex(opt.Drop(true)), df)
	}
	for _, key := range all.Drop("v").Columns() {
		check(all.Select("v", key), key, "table")
	}
	check(texts, ".k", "table.arrow")
	check(texts.Head(0), ".k", "table.parquet")
}

func TestAFolderKeepsItsTableUnlessToldAndAfterAFailure(t *testing.T) {
	dir, ctx, byKey := saveAll(t, map[string]string{"notes.csv": "a\n1\n"}), t.Context(), opt.PartitionCols{"k"}
	first, second := backendtest.CSV(t, local.Backend{}, "v,k\nx,1\ny,2\n"), backendtest.CSV(t, local.Backend{}, "v,k\nz,2\n")
	if err := errors.Join(first.Write(ctx, dir, byKey), second.Write(ctx, dir, byKey, opt.Append)); err != nil {
		t.Fatal(err)
	}
	before := everythingBelow(dir)
	if err := second.Write(ctx, dir, byKey); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second write gives %v", err)
	}
	if err := second.Write(ctx, filepath.Dir(dir), byKey, opt.Replace); !errors.Is(err, fs.ErrExist) {
		t.Errorf("replacing the folder above gives %v", err)
	}
	for cause, df := range map[string]*frame.DataFrame{
		"not UTF-8": first.Assign("v", []string{"fine", "\xff"}),
		"too long":  first.Assign("k", []string{"a", strings.Repeat("z", 300)}),
	} {
		if err := df.Write(ctx, dir, byKey, opt.Replace); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error with %q", err, cause)
		}
	}
	if after := everythingBelow(dir); !slices.Equal(after, before) {
		t.Errorf("failed writes left %q of %q", after, before)
	}
	backendtest.Equal(t, frame.ScanParquet(ctx, dir), "v,k\nx,1\ny,2\nz,2\n")
	if err := second.Write(ctx, dir, byKey, opt.Replace); err != nil {
		t.Fatal(err)
	}
	backendtest.Equal(t, frame.ScanParquet(ctx, dir), "v,k\nz,2\n")
	if left := everythingBelow(dir); len(left) != 4 { // itself, notes.csv, k=2 and a file
		t.Errorf("the folder holds %q", left)
	}
}

func TestRemoteParquetTakesFewRequests(t *testing.T) {
	const n = 200_000
	df := backendtest.CSV(t, local.Backend{}, "id\n"+strings.Repeat("0\n", n)).Assign("id", expr.Position().Mul(7919)).
		Assign("text", expr.Col("id").AsType(dtype.String)).Assign("list", expr.ListOf(expr.Col("id")))
	var (
		file     bytes.Buffer
		requests atomic.Int64
	)
	if err := df.WriteParquet(t.Context(), &file, opt.RowGroupSize(n/20)); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		http.ServeContent(w, r, "", time.Unix(1, 0), bytes.NewReader(file.Bytes()))
	}))
	defer server.Close()
	read, err := frame.Read(t.Context(), server.URL+"/t.parquet")
	if err != nil {
		t.Fatal(err)
	}
	if sameFrame(t, "over HTTP", read, df); requests.Load() > 3 { // its size, its footer and its pages
		t.Errorf("%d bytes took %d requests", file.Len(), requests.Load())
	}
}
