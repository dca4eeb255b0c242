// Package files finds the files that a reader is asked for and notices when they change.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// File is one version of a file.
type File struct {
	Path string
	Info fs.FileInfo
}

// Find returns the file called pattern or else, in order of name, the files that it matches as a glob.
func Find(pattern string) ([]File, error) {
	info, err := os.Stat(pattern)
	switch {
	case err == nil && info.IsDir():
		return nil, fmt.Errorf("%s is a folder; name a file, or a pattern such as %s", pattern, filepath.Join(pattern, "*"))
	case err == nil:
		return []File{{pattern, info}}, nil
	case !strings.ContainsAny(pattern, "*?["):
		return nil, fmt.Errorf("open %s: %w", pattern, errors.Unwrap(err))
	}
	paths, err := filepath.Glob(pattern)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", pattern, err)
	}
	var found []File
	for _, path := range paths {
		// As in a shell, a wildcard does not match a leading dot.
		if strings.HasPrefix(filepath.Base(path), ".") && !strings.HasPrefix(filepath.Base(pattern), ".") {
			continue
		}
		if info, err = os.Stat(path); err != nil {
			return nil, err
		}
		if !info.IsDir() {
			found = append(found, File{path, info})
		}
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("no file matches %s: %w", pattern, fs.ErrNotExist)
	}
	return found, nil
}

// Use opens the file, calls read and closes it. It fails if the file is not the version that was found.
func (f File) Use(read func(*os.File) error) error {
	open, err := os.Open(f.Path)
	if err != nil {
		return err
	}
	if err = f.unchanged(open); err == nil {
		err = read(open)
		// A change explains whatever else went wrong.
		if changed := f.unchanged(open); changed != nil {
			err = changed
		}
	}
	return errors.Join(err, open.Close())
}

func (f File) unchanged(open *os.File) error {
	now, err := open.Stat()
	if err == nil && f.Info.Mode().IsRegular() &&
		(!os.SameFile(f.Info, now) || now.Size() != f.Info.Size() || !now.ModTime().Equal(f.Info.ModTime())) {
		return fmt.Errorf("%s has changed since it was opened; read it again", f.Path)
	}
	return err
}
