package s3

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/minio/minio-go/v7"

	"github.com/quolldf/quoll/storage"
)

// List returns the object called pattern or else those below that folder, or those that match it as a glob.
func (s *Store) List(ctx context.Context, pattern string) ([]storage.File, error) {
	o, err := s.object(pattern)
	if err != nil {
		return nil, err
	}
	if o.key != "" && !strings.HasSuffix(o.key, "/") {
		info, err := o.client.StatObject(ctx, o.bucket, o.key, minio.StatObjectOptions{})
		if err == nil {
			return []storage.File{o.file(info)}, nil
		} else if status := minio.ToErrorResponse(err).StatusCode; status/100 != 4 { // who may list only some keys is denied the absent ones
			return nil, o.failure(err)
		}
	}
	folder := strings.TrimPrefix(strings.TrimSuffix(o.key, "/")+"/", "/")
	files, err := o.list(ctx, folder, true, func(key string) bool {
		return !slices.ContainsFunc(strings.Split(key[len(folder):], "/"), storage.Hidden)
	})
	wildcard := strings.IndexAny(o.key, `*?[\`)
	if len(files) > 0 || wildcard < 0 {
		return files, err
	}
	if _, err := path.Match(o.key, ""); err != nil {
		return nil, o.failure(err)
	}
	return o.list(ctx, o.key[:wildcard], strings.Contains(o.key[wildcard:], "/"), func(key string) bool {
		matches, _ := path.Match(o.key, key) // the pattern is checked above
		return matches && (!strings.HasPrefix(path.Base(key), ".") || strings.HasPrefix(path.Base(o.key), "."))
	})
}

func (o object) list(ctx context.Context, prefix string, deep bool, wants func(key string) bool) (files []storage.File, _ error) {
	for info := range o.client.ListObjectsIter(ctx, o.bucket, minio.ListObjectsOptions{Prefix: prefix, Recursive: deep, FetchOwner: new(false)}) {
		if info.Err != nil {
			return nil, o.failure(info.Err)
		}
		if strings.HasPrefix(info.Key, prefix) && !strings.HasSuffix(info.Key, "/") && wants(info.Key) {
			files = append(files, object{o.client, o.bucket, info.Key}.file(info))
		}
	}
	if err := ctx.Err(); err != nil { // which ends a listing without a word
		return nil, err
	}
	// Folder by folder, as on a disk.
	slices.SortFunc(files, func(a, b storage.File) int {
		return slices.Compare(strings.Split(a.Path, "/"), strings.Split(b.Path, "/"))
	})
	return files, nil
}

func (o object) file(info minio.ObjectInfo) storage.File {
	tag, size := info.ETag, info.Size
	return storage.File{Path: o.String(), Size: size, Version: tag, Remote: true, Open: func(ctx context.Context) (storage.Reader, error) {
		return version{o, ctx, tag, size}, nil
	}}
}

// version reads an object for as long as it has one ETag.
type version struct {
	object
	ctx  context.Context
	tag  string
	size int64
}

func (version) Close() error { return nil }

func (v version) ReadAt(p []byte, offset int64) (int, error) {
	n := int(max(0, min(int64(len(p)), v.size-offset)))
	for attempt := 1; n > 0; attempt++ {
		cut, err := v.get(p[:n], offset)
		if err == nil {
			break
		} else if !cut || attempt == attempts || v.ctx.Err() != nil {
			return 0, err
		}
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

// get fills p. The client repeats a request that fails, but not one whose answer is cut short.
func (v version) get(p []byte, offset int64) (cut bool, _ error) {
	ctx, cancel := allowing(v.ctx, len(p))
	defer cancel()
	var options minio.GetObjectOptions
	if err := errors.Join(options.SetRange(offset, offset+int64(len(p))-1), options.SetMatchETag(v.tag)); err != nil {
		return false, v.failure(err)
	}
	body, info, _, err := v.client.GetObject(ctx, v.bucket, v.key, options)
	if err == nil {
		defer func() { _ = body.Close() }() // only read from
	}
	gone := []int{http.StatusPreconditionFailed, http.StatusNotFound, http.StatusRequestedRangeNotSatisfiable}
	switch {
	case slices.Contains(gone, minio.ToErrorResponse(err).StatusCode), err == nil && info.ETag != v.tag:
		return false, fmt.Errorf("%s %w", v.object, storage.ErrChanged)
	case err != nil:
		return false, v.failure(err)
	case info.Size != int64(len(p)):
		return false, v.failure(errors.New("the service does not give the range that was asked for"))
	}
	if _, err = io.ReadFull(body, p); errors.Is(err, io.EOF) { // which callers would take for the file's end
		err = io.ErrUnexpectedEOF
	}
	return err != nil, v.failure(err)
}
