package storage_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/quolldf/quoll/storage"
)

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

func save(t *testing.T, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), storage.Write(t.Context(), path, storage.Options{}, text(content))); err != nil {
		t.Fatal(err)
	}
}

func contents(ctx context.Context, f storage.File) (string, error) {
	var all strings.Builder
	err := f.Use(ctx, func(r io.ReaderAt) error {
		_, err := io.CopyBuffer(&all, io.NewSectionReader(r, 0, f.Size), make([]byte, 1<<20))
		return err
	})
	return all.String(), err
}

// load joins the contents of all files that a pattern names.
func load(t *testing.T, pattern string, o storage.Options) (all string, _ error) {
	in, err := storage.Find(t.Context(), pattern, o)
	defer in.Discard()
	for i := 0; err == nil && i < len(in.Files); i++ {
		var more string
		more, err = contents(t.Context(), in.Files[i])
		all += more
	}
	return all, err
}

func TestPathsGlobsAndFolders(t *testing.T) {
	dir, memory := t.TempDir(), fstest.MapFS{}
	for _, name := range []string{"d/b.csv", "d/a.csv", "d/k=1/c.csv", "d/.hidden.csv", "d/_SUCCESS", "d/notes.md", "d/x[1].txt"} {
		save(t, filepath.Join(dir, name), name+" ")
		memory[name] = &fstest.MapFile{Data: []byte(name + " ")}
	}
	for pattern, want := range map[string]string{
		"d/b.csv": "d/b.csv ", "d/*.csv": "d/a.csv d/b.csv ", "d": "d/a.csv d/b.csv d/k=1/c.csv ", "d/x[1].txt": "d/x[1].txt ", "d/none": "", "d/*.json": "",
	} {
		onDisk, diskErr := load(t, filepath.Join(dir, pattern), storage.Options{Extensions: []string{"csv"}})
		inFS, fsErr := load(t, pattern, storage.Options{Extensions: []string{"csv"}, Storages: []storage.Storage{storage.FS(memory)}})
		if onDisk != want || inFS != want || (want == "") != (errors.Is(diskErr, fs.ErrNotExist) && errors.Is(fsErr, fs.ErrNotExist)) {
			t.Errorf("%s: got %q, %v and %q, %v", pattern, onDisk, diskErr, inFS, fsErr)
		}
	}
	if _, err := load(t, "s3://bucket/key", storage.Options{}); err == nil || !strings.Contains(err.Error(), "frame.Via") {
		t.Errorf("got %v", err)
	}
}

func TestCompression(t *testing.T) {
	content := strings.Repeat("0123456789", 500_000) // more than a copy keeps in memory
	for name, magic := range map[string]string{"a.csv.gz": "\x1f\x8b", "a.csv.ZST": "\x28\xb5"} {
		path := filepath.Join(t.TempDir(), name)
		save(t, path, content)
		packed, _ := os.ReadFile(path)
		if got, err := load(t, path, storage.Options{}); got != content || !bytes.HasPrefix(packed, []byte(magic)) || storage.Extension(path) != "csv" {
			t.Errorf("%s does not read back: %v", name, err)
		}
		if _, err := load(t, path, storage.Options{MaxDecompressed: 1000}); err == nil || !strings.Contains(err.Error(), "limit of 1000 bytes") {
			t.Errorf("%s past the limit: %v", name, err)
		}
		cut := storage.Stream{Reader: bytes.NewReader(packed[:len(packed)-5])}
		if _, err := load(t, name, storage.Options{Storages: []storage.Storage{cut}}); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%s cut short: %v", name, err)
		}
	}
}

func TestManyCompressedFiles(t *testing.T) {
	dir, want := t.TempDir(), ""
	for i := range 20 {
		content := strings.Repeat(fmt.Sprint(i, " "), i%7)
		save(t, filepath.Join(dir, fmt.Sprintf("%02d.csv.gz", i)), content)
		want += content
	}
	if got, err := load(t, dir, storage.Options{}); got != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.csv")
	save(t, path, "old")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, end := range []func() error{func() error { return io.ErrShortWrite }, func() error { cancel(); return nil }} {
		err := storage.Write(ctx, path, storage.Options{}, func(w io.Writer) error { return errors.Join(text("new")(w), end()) })
		left, _ := os.ReadDir(filepath.Dir(path))
		if got, _ := load(t, path, storage.Options{}); err == nil || got != "old" || len(left) != 1 {
			t.Errorf("after %v the file has %q, and the folder %v", err, got, left)
		}
	}
}

func TestAWriteKeepsLinksAndPermissions(t *testing.T) {
	target, link := filepath.Join(t.TempDir(), "private.csv"), filepath.Join(t.TempDir(), "link.csv")
	save(t, target, "old")
	if err := errors.Join(os.Chmod(target, 0o640), os.Symlink(target, link)); err != nil {
		t.Skip(err)
	}
	before, _ := os.Stat(target)
	in, _ := storage.Find(t.Context(), target, storage.Options{})
	save(t, link, "new")
	after, _ := os.Stat(target)
	if got, err := load(t, target, storage.Options{}); got != "new" || after.Mode() != before.Mode() {
		t.Errorf("got %q, %v, mode %v", got, err, after.Mode())
	}
	if _, err := contents(t.Context(), in.Files[0]); !errors.Is(err, storage.ErrChanged) {
		t.Errorf("the old version gives %v", err)
	}
}

func TestASilentReaderEndsWithItsContext(t *testing.T) {
	r, w := io.Pipe()
	defer func() { _ = w.Close() }()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := storage.Spool(ctx, "in", r); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestHTTP(t *testing.T) {
	content := strings.Repeat("0123456789", 100_000)
	var version atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/ranged":
			http.ServeContent(w, r, "", time.Unix(1e9+version.Load(), 0), strings.NewReader(content))
		case "/unversioned":
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
		case "/whole":
			_ = text(content)(w)
		case "/cut":
			w.Header().Set("Content-Length", "100")
		case "/silent":
			<-r.Context().Done()
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	for path, want := range map[string]error{"/ranged": nil, "/unversioned": nil, "/whole": nil, "/cut": io.ErrUnexpectedEOF, "/none": fs.ErrNotExist} {
		got, err := load(t, server.URL+path+"?token=secret", storage.Options{})
		if !errors.Is(err, want) || err == nil && got != content || err != nil && strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %d bytes, %v", path, len(got), err)
		}
	}
	if _, err := (storage.HTTP{Timeout: 10 * time.Millisecond}).List(t.Context(), server.URL+"/silent"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a silent server gives %v", err)
	}
	in, err := storage.Find(t.Context(), server.URL+"/ranged", storage.Options{})
	if version.Add(1); err != nil || !in.Files[0].Remote {
		t.Fatalf("the file is not read in ranges: %v", err)
	}
	if _, err := contents(t.Context(), in.Files[0]); !errors.Is(err, storage.ErrChanged) {
		t.Errorf("a changed file gives %v", err)
	}
}
