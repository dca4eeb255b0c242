package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// HTTP reads http and https URLs. The zero HTTP serves them unless a program passes another.
type HTTP struct {
	// Client makes the requests, and may add credentials. The default is http.DefaultClient.
	Client *http.Client
	// Timeout is how long a server may stay silent. The default is a minute.
	Timeout time.Duration
}

// Shown returns a path as messages may show it: a web address loses its user, password, query and fragment.
func Shown(path string) string {
	if !(HTTP{}).Serves(path) {
		return path
	}
	u, err := url.Parse(path)
	if err != nil {
		return scheme(path) + "://(malformed URL)"
	}
	return u.Scheme + "://" + u.Host + u.EscapedPath()
}

// Serves reports whether path starts with http:// or https://.
func (HTTP) Serves(path string) bool { return scheme(path) == "http" || scheme(path) == "https" }

// Create fails.
func (HTTP) Create(_ context.Context, path string) (Draft, error) {
	return nil, fmt.Errorf("%s: a URL can only be read: %w", Shown(path), errors.ErrUnsupported)
}

// firstRange is asked for at once, so that a small file takes one request.
const firstRange = 256 << 10

// List returns the one file at a URL. It is read in ranges if the server offers them and
// marks the file's version. Otherwise it is downloaded now.
func (h HTTP) List(ctx context.Context, address string) ([]File, error) {
	r := resource{HTTP: h, address: address, shown: Shown(address)}
	var f File
	download := func(body io.Reader) (err error) {
		f, err = spool(ctx, r.shown, body)
		return err
	}
	err := r.get(ctx, byteRange(0, firstRange), func(response *http.Response, body io.Reader) error {
		first, last, size := contentRange(response)
		switch r.version = versionOf(response); {
		case response.StatusCode == http.StatusOK, first == 0 && last+1 == size:
			return download(body)
		case size > 0 && r.version != "":
			r.size = size
			f = File{Path: r.shown, Size: size, Version: r.version, Remote: true, Open: func(ctx context.Context) (Reader, error) { return openResource{r, ctx}, nil }}
		}
		return nil
	})
	if err == nil && f.Open == nil {
		err = r.get(ctx, "", func(response *http.Response, body io.Reader) error {
			if response.StatusCode != http.StatusOK {
				return r.refusal(response)
			}
			return download(body)
		})
	}
	return []File{f}, err
}

type resource struct {
	HTTP
	address, shown, version string
	size                    int64
}

func byteRange(offset, n int64) string { return fmt.Sprintf("bytes=%d-%d", offset, offset+n-1) }

// contentRange returns -1s unless the response is a range of a file of known size.
func contentRange(response *http.Response) (first, last, size int64) {
	_, err := fmt.Sscanf(response.Header.Get("Content-Range"), "bytes %d-%d/%d", &first, &last, &size)
	if err != nil || response.StatusCode != http.StatusPartialContent {
		return -1, -1, -1
	}
	return first, last, size
}

func versionOf(response *http.Response) string {
	if tag := response.Header.Get("ETag"); !strings.HasPrefix(tag, "W/") { // a weak tag promises nothing of the bytes
		return cmp.Or(tag, response.Header.Get("Last-Modified"))
	}
	return ""
}

func (r resource) refusal(response *http.Response) error {
	err := fmt.Errorf("%s: the server answers %d %s", r.shown, response.StatusCode, http.StatusText(response.StatusCode))
	switch response.StatusCode {
	case http.StatusNotFound, http.StatusGone:
		return fmt.Errorf("%w: %w", err, fs.ErrNotExist)
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("%w: %w", err, fs.ErrPermission)
	}
	return err
}

// get calls use for an answer that has the file, has a range of it, or says that there is no such range.
func (r resource) get(ctx context.Context, byteRange string, use func(*http.Response, io.Reader) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timeout := cmp.Or(r.Timeout, time.Minute)
	silence := time.AfterFunc(timeout, func() { cancel(fmt.Errorf("the server was silent for %v: %w", timeout, context.DeadlineExceeded)) })
	defer silence.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, r.address, nil)
	if err != nil {
		return fmt.Errorf("%s: %w", r.shown, fs.ErrInvalid) // the cause would quote the address
	}
	if byteRange != "" {
		request.Header.Set("Range", byteRange)
	}
	response, err := cmp.Or(r.Client, http.DefaultClient).Do(request)
	if err != nil {
		return fmt.Errorf("%s: %w", r.shown, cmp.Or(context.Cause(ctx), errors.Unwrap(err))) // the wrapper quotes the address
	}
	defer func() { _ = response.Body.Close() }() // only read from
	switch response.StatusCode {
	case http.StatusOK, http.StatusPartialContent, http.StatusRequestedRangeNotSatisfiable:
		return use(response, watched{response.Body, silence, timeout})
	}
	return r.refusal(response)
}

// watched restarts a timer at each read.
type watched struct {
	io.Reader
	silence *time.Timer
	timeout time.Duration
}

func (w watched) Read(p []byte) (int, error) {
	w.silence.Reset(w.timeout)
	return w.Reader.Read(p)
}

type openResource struct {
	resource
	ctx context.Context
}

func (openResource) Close() error { return nil }

func (r openResource) ReadAt(p []byte, offset int64) (int, error) {
	n := max(0, min(int64(len(p)), r.size-offset))
	if n > 0 {
		err := r.get(r.ctx, byteRange(offset, n), func(response *http.Response, body io.Reader) error {
			switch first, _, size := contentRange(response); {
			case versionOf(response) != r.version, size >= 0 && size != r.size:
				return changed(r.shown)
			case first != offset:
				return fmt.Errorf("%s: the server does not give the range that was asked for", r.shown)
			}
			if _, err := io.ReadFull(body, p[:n]); err != nil {
				if errors.Is(err, io.EOF) { // which callers would take for the file's end
					err = io.ErrUnexpectedEOF
				}
				return fmt.Errorf("%s: %w", r.shown, err)
			}
			return nil
		})
		if err != nil {
			return 0, err
		}
	}
	if int(n) < len(p) {
		return int(n), io.EOF
	}
	return len(p), nil
}
