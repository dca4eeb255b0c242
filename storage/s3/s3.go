// Package s3 reads and writes s3://bucket/key paths on Amazon S3 and on services that speak its protocol:
//
//	store, err := s3.New(s3.FromEnv())
//	sales := frame.Scan(ctx, "s3://shop/sales/*.parquet", frame.Via(store))
//
// It uses only the credentials in its [Config], and follows no redirect.
package s3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// Config says where a service is and how to sign in.
type Config struct {
	// Endpoint is a URL such as http://127.0.0.1:9000, to which every request goes.
	// The default is Amazon S3, whose host depends on the bucket and its region.
	Endpoint string
	// Region saves asking the service where each bucket is.
	Region string
	// Without keys, requests are anonymous.
	AccessKey, SecretKey, SessionToken string
	// Transport makes the requests. The default heeds HTTPS_PROXY and its kin.
	Transport http.RoundTripper
}

// FromEnv returns what AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_SESSION_TOKEN,
// AWS_REGION (or AWS_DEFAULT_REGION) and AWS_ENDPOINT_URL_S3 (or AWS_ENDPOINT_URL) say.
func FromEnv() Config {
	return Config{
		Endpoint:     cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL")),
		Region:       cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")),
		AccessKey:    os.Getenv("AWS_ACCESS_KEY_ID"),
		SecretKey:    os.Getenv("AWS_SECRET_ACCESS_KEY"),
		SessionToken: os.Getenv("AWS_SESSION_TOKEN"),
	}
}

// Store is a storage.Storage, for frame.Via. Goroutines may share it.
type Store struct{ client *minio.Core }

// attempts is how often a request is made before a fault that might pass counts as an error.
const attempts = 4

// New returns the store that c describes. It makes no request.
func New(c Config) (*Store, error) {
	u, err := url.Parse(cmp.Or(c.Endpoint, "https://s3.amazonaws.com"))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || strings.Trim(u.Path, "/") != "" || u.RawQuery != "" {
		return nil, errors.New("s3: the endpoint must be a scheme and a host, such as https://s3.example.com:9000") // it may hold a password
	}
	if (c.AccessKey == "") != (c.SecretKey == "") {
		return nil, errors.New("s3: an access key and a secret key go together, and one is missing")
	}
	options := &minio.Options{
		Creds:      credentials.NewStaticV4(c.AccessKey, c.SecretKey, c.SessionToken),
		Secure:     u.Scheme == "https",
		Region:     c.Region,
		Transport:  c.Transport,
		MaxRetries: attempts,
	}
	if c.Endpoint != "" {
		options.BucketLookup = minio.BucketLookupPath
	}
	client, err := minio.NewCore(u.Host, options)
	if err != nil {
		return nil, fmt.Errorf("s3: %w", err)
	}
	client.SetS3EnableDualstack(false)
	return &Store{client}, nil
}

const scheme = "s3://"

// Serves reports whether path starts with s3://.
func (*Store) Serves(path string) bool {
	return len(path) >= len(scheme) && strings.EqualFold(path[:len(scheme)], scheme)
}

// object is a key in a bucket. Keys are taken as written: nothing in them is escaped.
type object struct {
	client      *minio.Core
	bucket, key string
}

func (s *Store) object(path string) (object, error) {
	if s == nil || s.client == nil {
		return object{}, errors.New("the S3 store did not come from s3.New")
	}
	if !s.Serves(path) {
		return object{}, fmt.Errorf("%s does not start with %s", path, scheme)
	}
	bucket, key, _ := strings.Cut(path[len(scheme):], "/")
	if strings.Contains(bucket, "@") {
		return object{}, errors.New("an s3:// path takes no credentials: they go in s3.Config")
	}
	return object{s.client, bucket, key}, nil
}

func (o object) String() string { return scheme + o.bucket + "/" + o.key }

// failure names the object in err, and makes it match fs.ErrNotExist or fs.ErrPermission where they fit.
func (o object) failure(err error) error {
	if err == nil {
		return nil
	}
	switch answer := minio.ToErrorResponse(err); answer.StatusCode {
	case http.StatusNotFound:
		return fmt.Errorf("%s: %s: %w", o, strings.TrimSuffix(answer.Message, "."), fs.ErrNotExist)
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("%s: %s: %w", o, strings.TrimSuffix(answer.Message, "."), fs.ErrPermission)
	case http.StatusMovedPermanently, http.StatusFound, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return fmt.Errorf("%s: the service redirects, which is not followed; check the endpoint and the region", o)
	}
	return fmt.Errorf("%s: %w", o, err)
}

// allowing bounds a request that moves some bytes, so that a stalled one ends. Any link of 16 kB/s is in time.
func allowing(ctx context.Context, bytes int) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, time.Minute+time.Duration(bytes>>14)*time.Second)
}
