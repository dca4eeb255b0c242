package distributed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/quolldf/quoll/storage"
)

// places are all that a worker may read and write. As a storage, it serves every path, and refuses those that it was not given.
type places struct {
	folders []*storage.Folder
	all     []storage.Storage
}

func openPlaces(s settings) (p places, _ error) {
	for _, path := range s.data {
		folder, err := storage.OpenFolder(path)
		if err != nil {
			return p, errors.Join(err, p.close())
		}
		p.folders, p.all = append(p.folders, folder), append(p.all, folder)
	}
	web := endpoints{Transport: http.DefaultTransport}
	for _, endpoint := range s.endpoints {
		u, err := url.Parse(endpoint)
		if err != nil || !(storage.HTTP{}).Serves(endpoint) || u.Host == "" || strings.Trim(u.RequestURI(), "/") != "" || u.User != nil {
			return p, errors.Join(fmt.Errorf("the endpoint %q is not http(s)://HOST[:PORT]", storage.Shown(endpoint)), p.close())
		}
		web.origins = append(web.origins, origin(u))
	}
	if slices.Contains(s.storages, nil) {
		return p, errors.Join(errors.New("the storage is nil"), p.close())
	}
	p.all = append(slices.Concat(p.all, s.storages), storage.HTTP{Client: &http.Client{Transport: web}})
	return p, nil
}

func (p places) close() (err error) {
	for _, folder := range p.folders {
		err = errors.Join(err, folder.Close())
	}
	return err
}

func (places) Serves(string) bool { return true }

func (p places) serving(path string) (storage.Storage, error) {
	if at := slices.IndexFunc(p.all, func(s storage.Storage) bool { return s.Serves(path) }); at >= 0 {
		return p.all[at], nil
	}
	return nil, fmt.Errorf("%s is outside the folders and stores that it was given: %w", storage.Shown(path), fs.ErrPermission)
}

func (p places) List(ctx context.Context, pattern string) ([]storage.File, error) {
	s, err := p.serving(pattern)
	if err != nil {
		return nil, err
	}
	return s.List(ctx, pattern)
}

func (p places) Create(ctx context.Context, path string) (storage.Draft, error) {
	s, err := p.serving(path)
	if err != nil {
		return nil, err
	}
	return s.Create(ctx, path)
}

// endpoints checks every request, and so every step of a redirect.
type endpoints struct {
	Transport http.RoundTripper
	origins   []string
}

func origin(u *url.URL) string {
	port := cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	return u.Scheme + "://" + net.JoinHostPort(strings.ToLower(u.Hostname()), port)
}

func (e endpoints) RoundTrip(request *http.Request) (*http.Response, error) {
	if !slices.Contains(e.origins, origin(request.URL)) {
		return nil, fmt.Errorf("%s is not among the endpoints that it was given: %w", origin(request.URL), fs.ErrPermission)
	}
	return e.Transport.RoundTrip(request)
}
