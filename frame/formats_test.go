package frame_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/json"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/opt"
)

func TestEachFormatReadsBackFromEachPlace(t *testing.T) {
	const rows = "id,note,kg,ok\n9007199254740993,\"a,\"\"b\"\"\n\",0.1,True\n,\"NA\",inf,\n3,,,False\n"
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		dir, ctx := t.TempDir(), t.Context()
		server := httptest.NewServer(http.FileServer(http.Dir(dir)))
		defer server.Close()
		for _, name := range []string{"t.csv", "t.tsv.gz", "t.json", "t.jsonl.zst", "t.parquet"} {
			path := filepath.Join(dir, name)
			if err := backendtest.CSV(t, b, rows).Write(ctx, path); err != nil {
				t.Fatal(err)
			}
			saved, _ := os.ReadFile(path)
			read, err := frame.Read(ctx, name, frame.On(b), frame.FromReader(strings.NewReader(string(saved))))
			if err != nil {
				t.Fatal(err)
			}
			for _, df := range []*frame.DataFrame{
				read, frame.Scan(ctx, path+"*", frame.On(b)), frame.Scan(ctx, name, frame.FromFS(os.DirFS(dir))), frame.Scan(ctx, server.URL+"/"+name+"?v=1"),
			} {
				backendtest.Equal(t, df, rows)
			}
		}
		if err := frame.Scan(ctx, dir).Err(); err == nil || !strings.Contains(err.Error(), "pick one kind") {
			t.Errorf("a mixed folder gives %v", err)
		}
		backendtest.Equal(t, frame.ScanJSON(ctx, dir, opt.UseCols{"id"}, opt.NRows(4)), "id\n9007199254740993\n\"\"\n3\n9007199254740993\n")
	})
}

func TestTypesReadBackWhenDeclared(t *testing.T) {
	types := opt.Types{
		"d": dtype.Date, "at": dtype.Timestamp(dtype.Nanosecond, "Europe/Berlin"), "took": dtype.Duration(dtype.Millisecond),
		"price": dtype.Decimal(30, 2), "f": dtype.Float32, "u": dtype.Uint64, "size": dtype.OrderedCategory("S", "NA"), "code": dtype.String,
	}
	const rows = "d,at,took,price,f,u,size,code\n,,,,,,,\n" +
		"0001-01-01,2024-10-27 02:30:00.000000001+01:00,-1 days +23:59:59.500000,1234567890123456789012345.60,0.1,18446744073709551615,\"NA\",1e3\n"
	for _, name := range []string{"t.csv", "t.jsonl", "t.json"} {
		path := filepath.Join(t.TempDir(), name)
		df := backendtest.CSV(t, local.Backend{}, rows, types)
		if err := df.Write(t.Context(), path); err != nil {
			t.Fatal(err)
		}
		back := frame.Scan(t.Context(), path, types)
		if backendtest.Equal(t, back, rows); !slices.Equal(back.Schema().Fields, df.Schema().Fields) {
			t.Errorf("%s has %v", name, back.Schema().Fields)
		}
	}
}

func TestAFileMayReplaceItsOwnSourceUnlessTheWorkFails(t *testing.T) {
	path, ctx := filepath.Join(t.TempDir(), "t.csv"), t.Context()
	if err := backendtest.CSV(t, local.Backend{}, "v\n1\nx\n").Write(ctx, path); err != nil {
		t.Fatal(err)
	}
	if frame.Scan(ctx, path).Assign("v", expr.Col("v").AsType(dtype.Int64)).Write(ctx, path) == nil {
		t.Error("x became a number")
	}
	if err := frame.Scan(ctx, path).Assign("w", expr.Col("v")).Write(ctx, path); err != nil {
		t.Fatal(err)
	}
	backendtest.Equal(t, frame.Scan(ctx, path), "v,w\n1,1\nx,x\n")
}

func TestFormatsArePassedAsValues(t *testing.T) {
	path, ctx := filepath.Join(t.TempDir(), "t.log"), t.Context()
	df := backendtest.CSV(t, local.Backend{}, "v\n1\n")
	if err := df.Write(ctx, path); err == nil || !strings.Contains(err.Error(), "its extension names no format (have .csv") {
		t.Errorf("got %v", err)
	}
	logs := format.Format{Name: "log", Extensions: []string{"log"}, Write: json.Lines.Write}
	if err := df.Write(ctx, path, frame.Formats(logs)); err != nil {
		t.Fatal(err)
	}
	backendtest.Equal(t, frame.Scan(ctx, path, frame.As(json.Lines)), "v\n1\n")
	if err := frame.Scan(ctx, path, frame.Formats(logs)).Err(); err == nil || !strings.Contains(err.Error(), "log cannot be read") {
		t.Errorf("got %v", err)
	}
}

func TestMarkupKeepsTextAsText(t *testing.T) {
	df := backendtest.CSV(t, local.Backend{}, "k,a<b,unit_price\nx,\"<i>*1*|[a](b) &amp;\n_\",0.126\ny,,\n").SetIndex("k")
	for want, write := range map[string]func(context.Context, io.Writer, ...opt.ForWriteMarkup) error{
		"| k | a&lt;b | unit_price |\n|:--|:--|--:|\n" + `| x | &lt;i>\*1\*\|\[a\](b) \&amp;<br>\_ | 0.13 |` + "\n| y | &lt;NA> | &lt;NA> |\n": df.WriteMarkdown,
		"<table class=\"dataframe\">\n<thead>\n<tr><th>k</th><th>a&lt;b</th><th>unit_price</th></tr>\n</thead>\n<tbody>\n" +
			"<tr><th>x</th><td>&lt;i&gt;*1*|[a](b) &amp;amp;\n_</td><td>0.13</td></tr>\n<tr><th>y</th><td>&lt;NA&gt;</td><td>&lt;NA&gt;</td></tr>\n</tbody>\n</table>\n": df.WriteHTML,
	} {
		var got strings.Builder
		if err := write(t.Context(), &got, opt.NARep("<NA>"), opt.FloatFormat("%.2f")); err != nil || got.String() != want {
			t.Errorf("got %v\n%s\nwant\n%s", err, got.String(), want)
		}
	}
}
