// Package s3test gives tests a bucket on the S3 server that QUOLL_TEST_S3 names, as http://KEY:SECRET@HOST:PORT.
package s3test

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/quolldf/quoll/storage/s3"
)

// Bucket is empty at first, and is removed when its test ends.
type Bucket struct {
	Name   string
	Config s3.Config
	Store  *s3.Store
	// Client reaches the server without the code under test.
	Client *minio.Client
}

// New skips the test if there is no server.
func New(t testing.TB) Bucket {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	address := os.Getenv("QUOLL_TEST_S3")
	if address == "" {
		t.Skip("needs a server: set QUOLL_TEST_S3, as .ci/run does")
	}
	u, err := url.Parse(address)
	check(err)
	secret, _ := u.User.Password()
	b := Bucket{
		Name:   "test-" + strings.ToLower(rand.Text()),
		Config: s3.Config{Endpoint: "http://" + u.Host, Region: "us-east-1", AccessKey: u.User.Username(), SecretKey: secret},
	}
	b.Store, err = s3.New(b.Config)
	check(err)
	b.Client, err = minio.New(u.Host, &minio.Options{Creds: credentials.NewStaticV4(b.Config.AccessKey, secret, ""), Region: b.Config.Region})
	check(err)
	check(b.Client.MakeBucket(t.Context(), b.Name, minio.MakeBucketOptions{}))
	t.Cleanup(func() {
		check(b.Client.RemoveBucketWithOptions(context.Background(), b.Name, minio.RemoveBucketOptions{ForceDelete: true}))
	})
	return b
}

// Path returns the s3:// path of a key.
func (b Bucket) Path(key string) string { return "s3://" + b.Name + "/" + key }

// Put stores an object.
func (b Bucket) Put(t testing.TB, key, contents string) {
	t.Helper()
	if _, err := b.Client.PutObject(t.Context(), b.Name, key, strings.NewReader(contents), int64(len(contents)), minio.PutObjectOptions{}); err != nil {
		t.Fatal(err)
	}
}

// Setenv points s3.FromEnv at the server until the test ends.
func (b Bucket) Setenv(t testing.TB) {
	t.Setenv("AWS_ENDPOINT_URL_S3", b.Config.Endpoint)
	t.Setenv("AWS_REGION", b.Config.Region)
	t.Setenv("AWS_ACCESS_KEY_ID", b.Config.AccessKey)
	t.Setenv("AWS_SECRET_ACCESS_KEY", b.Config.SecretKey)
	t.Setenv("AWS_SESSION_TOKEN", "")
}
