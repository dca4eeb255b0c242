package s3_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"github.com/minio/minio-go/v7"

	"github.com/quolldf/quoll/internal/s3test"
	"github.com/quolldf/quoll/storage"
	"github.com/quolldf/quoll/storage/s3"
)

func via(t *testing.T, c s3.Config) storage.Options {
	t.Helper()
	store, err := s3.New(c)
	if err != nil {
		t.Fatal(err)
	}
	return storage.Options{Storages: []storage.Storage{store}}
}

func contents(ctx context.Context, f storage.File) (data []byte, _ error) {
	data = make([]byte, f.Size)
	return data, f.Use(ctx, func(r io.ReaderAt) (err error) {
		_, err = r.ReadAt(data, 0)
		return err
	})
}

func stored(t *testing.T, b s3test.Bucket, key string) []byte {
	t.Helper()
	object, err := b.Client.GetObject(t.Context(), b.Name, key, minio.GetObjectOptions{})
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(object)
	if err := errors.Join(err, object.Close()); err != nil {
		t.Fatal(err)
	}
	return data
}

func noise(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // it never fails
	return data
}

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestKeysFoldersAndGlobs(t *testing.T) {
	b := s3test.New(t)
	for _, key := range []string{"d/a.csv", "d/b.csv", "d/b/c.csv", "d/_SUCCESS", "d/.a.csv", "d/_tmp/x.csv", "d/y=1/z.csv", "d2/a.csv", "odd/[1] é+%20?.csv", "v[2]/a.csv"} {
		b.Put(t, key, key)
	}
	b.Put(t, "d/empty/", "")
	for pattern, want := range map[string]string{
		"d/a.csv":            "d/a.csv",
		"d":                  "d/a.csv|d/b/c.csv|d/b.csv|d/y=1/z.csv",
		"d/b/":               "d/b/c.csv",
		"d/*.csv":            "d/a.csv|d/b.csv",
		"d*/a.csv":           "d/a.csv|d2/a.csv",
		"d/?/*":              "d/b/c.csv",
		"odd/[1] é+%20?.csv": "odd/[1] é+%20?.csv",
		"odd":                "odd/[1] é+%20?.csv",
		"v[2]":               "v[2]/a.csv",
		"":                   "d/a.csv|d/b/c.csv|d/b.csv|d/y=1/z.csv|d2/a.csv|odd/[1] é+%20?.csv|v[2]/a.csv",
	} {
		in, err := storage.Find(t.Context(), b.Path(pattern), via(t, b.Config))
		var got []string
		for _, f := range in.Files {
			data, err := contents(t.Context(), f)
			if err != nil || b.Path(string(data)) != f.Path || f.Version == "" {
				t.Errorf("%s (version %q) holds %q, %v", f.Path, f.Version, data, err)
			}
			got = append(got, string(data))
		}
		if err != nil || strings.Join(got, "|") != want {
			t.Errorf("%q gives %q, %v; want %s", pattern, got, err, want)
		}
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	b := s3test.New(t)
	b.Put(t, "a.csv", "a")
	for _, path := range []string{b.Path("b.csv"), b.Path("*.json"), "s3://no-such-bucket/a.csv"} {
		if _, err := storage.Find(t.Context(), path, via(t, b.Config)); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: %v", path, err)
		}
	}
	wrong := b.Config
	wrong.SecretKey = "hunter22"
	for _, c := range []s3.Config{wrong, {Endpoint: b.Config.Endpoint}} {
		if _, err := storage.Find(t.Context(), b.Path("a.csv"), via(t, c)); !errors.Is(err, fs.ErrPermission) || strings.Contains(err.Error(), "hunter22") {
			t.Errorf("with key %q: %v", c.AccessKey, err)
		}
	}
}

func TestBadSettingsAreRefusedWithoutShowingSecrets(t *testing.T) {
	for _, c := range []s3.Config{{Endpoint: "127.0.0.1:9000"}, {Endpoint: "http://me:hunter22@127.0.0.1"}, {Endpoint: "http://127.0.0.1/bucket"}, {Endpoint: "http://127.0.0.1", SecretKey: "hunter22"}} {
		if _, err := s3.New(c); err == nil || strings.Contains(err.Error(), "hunter22") {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the other server was asked") }))
	defer other.Close()
	first := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusTemporaryRedirect))
	defer first.Close()
	_, err := storage.Find(t.Context(), "s3://bucket/a.csv", via(t, s3.Config{Endpoint: first.URL, Region: "us-east-1", AccessKey: "a", SecretKey: "b"}))
	if err == nil || !strings.Contains(err.Error(), "redirects") {
		t.Error(err)
	}
}

func TestRangesComeFromTheListedVersion(t *testing.T) {
	b := s3test.New(t)
	b.Put(t, "a", "0123456789")
	var cut atomic.Bool
	b.Config.Transport = transport(func(r *http.Request) (*http.Response, error) {
		response, err := http.DefaultTransport.RoundTrip(r)
		if err == nil && r.Header.Get("Range") != "" && !cut.Swap(true) {
			err = response.Body.Close()
			response.Body = io.NopCloser(iotest.ErrReader(io.EOF))
		}
		return response, err
	})
	in, err := storage.Find(t.Context(), b.Path("a"), via(t, b.Config))
	if err != nil {
		t.Fatal(err)
	}
	if err := in.Files[0].Use(t.Context(), func(r io.ReaderAt) error {
		return iotest.TestReader(io.NewSectionReader(r, 0, 10), []byte("0123456789"))
	}); err != nil {
		t.Error(err)
	}
	b.Put(t, "a", "9876543210")
	if _, err := contents(t.Context(), in.Files[0]); !errors.Is(err, storage.ErrChanged) {
		t.Errorf("after a change: %v", err)
	}
}

func TestUploadsOfEverySizeArriveWhole(t *testing.T) {
	b := s3test.New(t)
	for _, size := range []int{0, 1, 5 << 20, 5<<20 + 1, 15 << 20} {
		data := noise(size)
		err := storage.Write(t.Context(), b.Path("out é+.bin"), via(t, b.Config), func(w io.Writer) error {
			_, err := io.CopyBuffer(w, struct{ io.Reader }{bytes.NewReader(data)}, make([]byte, 700_001))
			return err
		})
		if err != nil || !bytes.Equal(stored(t, b, "out é+.bin"), data) {
			t.Errorf("%d bytes differ: %v", size, err)
		}
	}
}

func TestAFailedUploadLeavesTheOldObjectAndNoParts(t *testing.T) {
	b, data, broken := s3test.New(t), noise(11<<20), errors.New("broken")
	b.Put(t, "a", "old")
	for _, fault := range []string{"the writer fails", "cancelled", "partNumber=2", "partNumber=3", "completing"} {
		ctx, cancel := context.WithCancel(t.Context())
		b.Config.Transport = transport(func(r *http.Request) (*http.Response, error) {
			if strings.Contains(r.URL.RawQuery, fault) || fault == "completing" && r.Method == http.MethodPost && r.URL.Query().Has("uploadId") {
				r = r.Clone(r.Context())
				r.Header.Del("Authorization")
			}
			return http.DefaultTransport.RoundTrip(r)
		})
		want := fs.ErrPermission
		err := storage.Write(ctx, b.Path("a"), via(t, b.Config), func(w io.Writer) error {
			_, err := w.Write(data)
			switch fault {
			case "the writer fails":
				want, err = broken, broken
			case "cancelled":
				want = context.Canceled
				cancel()
			}
			return err
		})
		cancel()
		if !errors.Is(err, want) || string(stored(t, b, "a")) != "old" {
			t.Errorf("%s: %v", fault, err)
		}
		for left := range b.Client.ListIncompleteUploads(t.Context(), b.Name, "a", true) {
			t.Errorf("%s leaves %+v", fault, left)
		}
	}
}
