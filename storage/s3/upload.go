package s3

import (
	"bytes"
	"context"
	"crypto/md5"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"

	"github.com/quolldf/quoll/storage"
)

// The protocol's limits on an upload. Only its last part may be smaller.
const (
	leastPart = 5 << 20
	mostParts = 10_000
)

// partSize doubles every thousand parts, since the whole size is not known in advance.
// So the first 5 GB go in parts of 5 MiB, and the parts run out at 5 TB.
func partSize(earlier int) int64 { return leastPart << (earlier / 1000) }

// tidyTimeout bounds the requests that go on after a context has ended, so as to leave nothing behind.
const tidyTimeout = 20 * time.Second

// Create begins an object, which appears whole or not at all. It holds two parts in memory.
func (s *Store) Create(ctx context.Context, path string) (storage.Draft, error) {
	o, err := s.object(path)
	if err != nil {
		return nil, err
	} else if o.key == "" || strings.HasSuffix(o.key, "/") {
		return nil, fmt.Errorf("%s names a folder, not an object", o)
	}
	ctx, cancel := context.WithCancel(ctx)
	u := &upload{object: o, ctx: ctx, cancel: cancel, sent: make(chan error, 1)}
	u.sent <- nil
	return u, nil
}

// Remove deletes the object at path.
func (s *Store) Remove(ctx context.Context, path string) error {
	o, err := s.object(path)
	if err != nil {
		return err
	}
	return o.failure(o.client.RemoveObject(ctx, o.bucket, o.key, minio.RemoveObjectOptions{}))
}

// upload fills one part while it sends the one before.
type upload struct {
	object
	ctx            context.Context
	cancel         context.CancelFunc
	id             string
	filling, spare []byte
	begun          int
	// sent holds how sending has gone, except while a part is on its way. Until then spare and parts are the sender's.
	sent  chan error
	parts []minio.CompletePart
}

func (u *upload) Write(p []byte) (written int, _ error) {
	for written < len(p) {
		size := partSize(u.begun)
		n := int(min(size-int64(len(u.filling)), int64(len(p)-written)))
		if n == 0 {
			if err := u.send(); err != nil {
				return written, err
			}
			continue
		}
		if u.begun > 0 {
			u.filling = slices.Grow(u.filling, int(size)-len(u.filling))
		}
		u.filling = append(u.filling, p[written:written+n]...)
		written += n
	}
	return written, nil
}

func (u *upload) wait() error {
	err := <-u.sent
	u.sent <- err
	return err
}

// send starts the filled part on its way, once the one before has arrived.
func (u *upload) send() error {
	err := <-u.sent
	if err == nil {
		err = u.failure(u.begin())
	}
	if err != nil {
		u.sent <- err
		return err
	}
	data := u.filling
	u.filling, u.spare = u.spare[:0], data
	u.begun++
	go func() {
		ctx, cancel := allowing(u.ctx, len(data))
		defer cancel()
		part, err := u.client.PutObjectPart(ctx, u.bucket, u.key, u.id, len(u.parts)+1, bytes.NewReader(data), int64(len(data)),
			minio.PutObjectPartOptions{Md5Base64: checksum(data), DisableContentSha256: true})
		u.parts = append(u.parts, minio.CompletePart{PartNumber: part.PartNumber, ETag: part.ETag})
		u.sent <- u.failure(err)
	}()
	return nil
}

// begin makes sure that there is an upload with room for another part.
func (u *upload) begin() (err error) {
	if u.begun == mostParts {
		return fmt.Errorf("it needs more than the %d parts that an upload may have; write several objects", mostParts)
	} else if u.id != "" || u.ctx.Err() != nil {
		return u.ctx.Err()
	}
	// Were this request cut off, there might be an upload whose id nobody knows.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(u.ctx), tidyTimeout)
	defer cancel()
	u.id, err = u.client.NewMultipartUpload(ctx, u.bucket, u.key, minio.PutObjectOptions{})
	return err
}

// checksum is the one that every service verifies.
func checksum(data []byte) string {
	sum := md5.Sum(data)
	return base64.StdEncoding.EncodeToString(sum[:])
}

func (u *upload) Commit() error {
	defer u.cancel()
	if err := u.finish(); err != nil {
		return errors.Join(err, u.Abort())
	}
	return nil
}

func (u *upload) finish() error {
	if err := u.wait(); err != nil {
		return err
	}
	if u.id == "" {
		ctx, cancel := allowing(u.ctx, len(u.filling))
		defer cancel()
		_, err := u.client.PutObject(ctx, u.bucket, u.key, bytes.NewReader(u.filling), int64(len(u.filling)), checksum(u.filling), "",
			minio.PutObjectOptions{DisableContentSha256: true})
		return u.failure(err)
	}
	if u.send() != nil || u.wait() != nil {
		return u.wait()
	}
	_, err := u.client.CompleteMultipartUpload(u.ctx, u.bucket, u.key, u.id, u.parts, minio.PutObjectOptions{})
	return u.failure(err)
}

func (u *upload) Abort() error {
	u.cancel()
	_ = u.wait() // the part is not wanted
	if u.id == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(u.ctx), tidyTimeout)
	defer cancel()
	if err := u.client.AbortMultipartUpload(ctx, u.bucket, u.key, u.id); err != nil && minio.ToErrorResponse(err).Code != minio.NoSuchUpload {
		return fmt.Errorf("the parts of upload %s remain: %w", u.id, u.failure(err))
	}
	return nil
}
