//go:build unix

package storage

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// TemporaryIn returns a file in a folder that only its owner may read, and that goes when it is closed.
func TemporaryIn(dir string) (*os.File, error) {
	f, err := os.CreateTemp(dir, "quoll-*")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(f.Name()); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// inherit gives f the owner, group and permissions of the file that it replaces, as far as this user may.
func inherit(f *os.File, old fs.FileInfo) error {
	mode := old.Mode().Perm()
	if stat, ok := old.Sys().(*syscall.Stat_t); ok && f.Chown(int(stat.Uid), int(stat.Gid)) != nil && f.Chown(-1, int(stat.Gid)) != nil {
		mode &^= 0o070 &^ (mode << 3) // the new group gets no more than everyone had
	}
	if err := f.Chmod(mode); !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, fs.ErrPermission) { // some file systems have no modes
		return err
	}
	return nil
}
