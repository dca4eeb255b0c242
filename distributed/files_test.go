package distributed

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/s3test"
	"github.com/quolldf/quoll/storage"
)

// sentByCaller runs a query on a scan, and reports whether the caller had to read it. Only then has the result no lineage.
func sentByCaller(t *testing.T, scan, want *frame.DataFrame) bool {
	t.Helper()
	done := must(derived(scan).Compute(t.Context()))
	expectSame(t, "a scan", done, derived(want))
	n := (*handle.Frame)(done).Plan()
	for len(n.Inputs()) > 0 {
		n = n.Inputs()[0]
	}
	return n.(*plan.Held).Ref.(*claim).lineage == nil
}

func TestWorkersReadAndWriteTheFoldersThatTheyWereGiven(t *testing.T) {
	ctx, given, other, rows := t.Context(), t.TempDir(), t.TempDir(), orders(1, 30_000)
	c := closing(t, must(StartLocal(ctx, 3, Data{given})))
	for _, extension := range []string{"csv.gz", "jsonl", "parquet"} {
		for folder, files := range map[string]int{given: 3, other: 1, filesScheme + given + "/remote": 3} {
			folder, via := folder+"/"+extension, frame.Via(c.Files())
			must(0, must(convert.ToDistributed(ctx, rows, c)).WriteParts(ctx, folder+"/*."+extension, via))
			if got := len(must(filepath.Glob(onWorkers(folder) + "/0*"))); got != files {
				t.Errorf("%s has %d files", folder, got)
			}
			if sent := sentByCaller(t, frame.Scan(ctx, folder, frame.On(c), via), rows); sent != (files == 1) {
				t.Errorf("%s: sent by the caller: %v", folder, sent)
			}
			expectError(t, rows.WriteParts(ctx, folder+"/*.csv", via), fs.ErrExist, "name an empty folder")
		}
	}
}

func TestWorkersShareS3(t *testing.T) {
	ctx, b, rows := t.Context(), s3test.New(t), orders(1, 30_000)
	c := closing(t, must(StartLocal(ctx, 3, Storages{b.Store})))
	must(0, must(convert.ToDistributed(ctx, rows, c)).WriteParts(ctx, b.Path("out/*.parquet"), frame.Via(b.Store)))
	if files := must(b.Store.List(ctx, b.Path("out/"))); len(files) != 3 {
		t.Errorf("there are %d files", len(files))
	}
	for c, want := range map[*Cluster]bool{c: false, three(t): true} {
		if sent := sentByCaller(t, frame.Scan(ctx, b.Path("out/"), frame.On(c), frame.Via(b.Store)), rows); sent != want {
			t.Errorf("sent by the caller: %v", sent)
		}
	}
}

func TestAFailedWriteShowsNoFile(t *testing.T) {
	folder := t.TempDir()
	c := closing(t, must(StartLocal(t.Context(), 3, Data{folder})))
	overflowing := numbers(t, c, 30_000).ResetIndex().Assign("n", expr.Col("index").Add(3000).AsType(dtype.Int16))
	expectError(t, overflowing.WriteParts(t.Context(), folder+"/*.csv"), nil, "does not fit")
	eventually(t, "only the marker is left", func() bool { return len(must(os.ReadDir(folder))) == 1 })
}

func TestAFileThatChangesUnderAScanIsAnError(t *testing.T) {
	folder := t.TempDir()
	c, path := closing(t, must(StartLocal(t.Context(), 2, Data{folder}))), folder+"/a.parquet"
	must(0, orders(1, 1000).Write(t.Context(), path))
	scan := frame.Scan(t.Context(), path, frame.On(c))
	must(convert.ToLocal(t.Context(), scan))
	must(0, orders(2, 1000).Write(t.Context(), path))
	_, err := convert.ToLocal(t.Context(), scan)
	expectError(t, err, storage.ErrChanged, "a.parquet")
}

func TestAWorkerTouchesNothingOutsideItsFolders(t *testing.T) {
	ctx, given, outside := t.Context(), t.TempDir(), t.TempDir()
	must(0, os.WriteFile(outside+"/a.csv", []byte("secret\n1\n"), 0o600))
	if err := errors.Join(os.Symlink(outside, given+"/folder"), os.Symlink(outside+"/a.csv", given+"/file.csv")); err != nil {
		t.Skip(err)
	}
	c := closing(t, must(StartLocal(ctx, 1, Data{given})))
	via := frame.Via(c.Files())
	for path, cause := range map[string]string{
		outside + "/a.csv": "outside the folders", given + "/../" + filepath.Base(outside) + "/a.csv": "outside the folders",
		"a.csv": "outside the folders", given + "/folder/a.csv": "escapes",
	} {
		expectError(t, frame.Scan(ctx, filesScheme+path, via).Err(), nil, cause)
		expectError(t, orders(1, 3).Write(ctx, filesScheme+path, via), nil, map[bool]string{true: cause}[cause != "escapes"])
	}
	for _, path := range []string{given + "/file.csv", given + "/*.csv", given} {
		expectError(t, frame.Scan(ctx, filesScheme+path, via).Err(), nil, "escapes")
	}
	must(0, orders(1, 3).Write(ctx, filesScheme+given+"/file.csv", via))
	if entries := must(os.ReadDir(outside)); len(entries) != 1 || string(must(os.ReadFile(outside+"/a.csv"))) != "secret\n1\n" {
		t.Error("the other folder has changed")
	}
	expectSum(t, numbers(t, c, 100), 4950)
}

func TestAWorkerCallsOnlyItsEndpoints(t *testing.T) {
	ctx, folder, rows := t.Context(), t.TempDir(), orders(1, 100_000)
	must(0, rows.Write(ctx, folder+"/a.parquet"))
	var calls atomic.Int64
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { calls.Add(1) }))
	defer other.Close()
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir(folder)))
	routes.Handle("/away.csv", http.RedirectHandler(other.URL+"/a.csv", http.StatusFound))
	given := httptest.NewServer(routes)
	defer given.Close()
	c := closing(t, must(StartLocal(ctx, 2, Endpoints{given.URL})))
	for _, url := range []string{other.URL + "/a.csv", given.URL + "/away.csv"} {
		_, err := call[[]byte](ctx, c.peers, c.own[0].Addr(), wire.Read, wire.Range{File: wire.Stamp{Path: url}, Length: 1})
		expectError(t, err, fs.ErrPermission, other.URL+" is not among the endpoints")
	}
	if sentByCaller(t, frame.Scan(ctx, given.URL+"/a.parquet", frame.On(c)), rows) || calls.Load() != 0 {
		t.Errorf("the caller read the given server, or the other had %d calls", calls.Load())
	}
}

func TestAnOversizedMessageIsRefused(t *testing.T) {
	c := three(t)
	err := c.peers.use(t.Context(), c.own[0].Addr(), unhurried, func(ctx context.Context, client flight.FlightServiceClient) error {
		stream, err := client.DoAction(ctx, &flight.Action{Type: wire.Run, Body: make([]byte, 65<<20)})
		if err == nil || errors.Is(err, io.EOF) {
			_, err = stream.Recv()
		}
		return err
	})
	expectError(t, err, nil, "over the limit")
	expectSum(t, numbers(t, c, 100), 4950)
}
