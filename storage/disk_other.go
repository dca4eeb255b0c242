//go:build !unix

package storage

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
)

// TemporaryIn returns a file in a folder that goes when it is closed.
func TemporaryIn(dir string) (*os.File, error) {
	const deleteOnClose = 0x04000000 // Windows' FILE_FLAG_DELETE_ON_CLOSE
	return os.OpenFile(filepath.Join(dir, "quoll-"+rand.Text()), os.O_RDWR|os.O_CREATE|os.O_EXCL|deleteOnClose, 0o600)
}

// inherit has nothing to do where a file takes its permissions from its folder.
func inherit(*os.File, fs.FileInfo) error { return nil }
