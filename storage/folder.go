package storage

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// OnDisk reports whether a path is no URL.
func OnDisk(path string) bool { return scheme(path) == "" }

// Size returns the bytes of all the files.
func (in Input) Size() (size int64) {
	for _, f := range in.Files {
		size += f.Size
	}
	return size
}

// Folder is the storage of the absolute paths below one folder. Neither .. nor a link leads out of it.
type Folder struct {
	root *os.Root
	// names are its path as given, and with links followed.
	names [2]string
}

// OpenFolder opens a folder until it is closed.
func OpenFolder(path string) (_ *Folder, err error) {
	f := new(Folder)
	if f.names[0], err = filepath.Abs(path); err != nil {
		return nil, err
	}
	if f.names[1], err = filepath.EvalSymlinks(f.names[0]); err != nil {
		return nil, err
	}
	f.root, err = os.OpenRoot(path)
	return f, err
}

// Close ends all use of the folder.
func (f *Folder) Close() error { return f.root.Close() }

// inside returns the name of the folder that path starts with, and the rest.
func (f *Folder) inside(path string) (name, rest string) {
	for _, name := range f.names {
		if rest, err := filepath.Rel(name, path); err == nil && filepath.IsLocal(rest) {
			return name, rest
		}
	}
	return "", ""
}

// Serves reports whether path is spelled as one below the folder.
func (f *Folder) Serves(path string) bool {
	name, _ := f.inside(path)
	return name != ""
}

// List is as [Storage] says.
func (f *Folder) List(ctx context.Context, pattern string) ([]File, error) {
	name, rest := f.inside(pattern)
	files, err := FS(f.root.FS()).List(ctx, filepath.ToSlash(rest))
	for i := range files {
		files[i].Path = filepath.Join(name, files[i].Path)
	}
	if err != nil {
		return nil, fmt.Errorf("in %s: %w", name, err)
	}
	return files, nil
}

// Create makes the folders that path needs. It writes beside the file and then renames, so it replaces a link rather than follow it.
func (f *Folder) Create(_ context.Context, path string) (Draft, error) {
	_, rest := f.inside(path)
	if err := f.root.MkdirAll(filepath.Dir(rest), 0o777); err != nil {
		return nil, opening(path, err)
	}
	d := folderDraft{root: f.root, target: rest, temporary: filepath.Join(filepath.Dir(rest), draftOf(rest)+"."+rand.Text())}
	var err error
	if d.File, err = f.root.OpenFile(d.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
		return nil, opening(path, err)
	}
	if old, err := f.root.Lstat(rest); err == nil && old.Mode().IsRegular() {
		if err := inherit(d.File, old); err != nil {
			return nil, errors.Join(err, d.Abort())
		}
	}
	return d, nil
}

// draftOf returns the name of a file's drafts, without its random extension.
func draftOf(path string) string {
	return fmt.Sprintf(".quoll-%x", sha256.Sum224([]byte(filepath.Base(path))))
}

// RemoveDrafts removes what killed processes have left of their drafts of some files, which lie side by side.
func (f *Folder) RemoveDrafts(paths []string) error {
	drafts := map[string]bool{}
	for _, path := range paths {
		drafts[draftOf(path)] = true
	}
	_, rest := f.inside(paths[0])
	entries, err := fs.ReadDir(f.root.FS(), filepath.ToSlash(filepath.Dir(rest)))
	for _, entry := range entries {
		if drafts[strings.TrimSuffix(entry.Name(), filepath.Ext(entry.Name()))] {
			err = errors.Join(err, f.root.Remove(filepath.Join(filepath.Dir(rest), entry.Name())))
		}
	}
	return err
}

type folderDraft struct {
	*os.File
	root              *os.Root
	temporary, target string
}

func (d folderDraft) Commit() error {
	err := errors.Join(d.Sync(), d.Close())
	if err == nil {
		err = d.root.Rename(d.temporary, d.target)
	}
	if err != nil {
		return errors.Join(err, d.root.Remove(d.temporary))
	}
	return nil
}

func (d folderDraft) Abort() error { return errors.Join(d.Close(), d.root.Remove(d.temporary)) }
