package storage

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/quolldf/quoll/opt"
)

// Remover is a [Storage] that can take files away, which writing a folder needs.
type Remover interface {
	Remove(ctx context.Context, path string) error
}

// Remove also takes away the folders such as year=2024 that it leaves empty.
func (disk) Remove(_ context.Context, path string) error {
	err := os.Remove(path)
	for path = filepath.Dir(path); strings.Contains(filepath.Base(path), "=") && os.Remove(path) == nil; {
		path = filepath.Dir(path)
	}
	return err
}

// AddFile writes a file within some folders, which are given as "year=2024/city=Oslo/" or are none.
type AddFile func(folders string, write func(io.Writer) error) error

// folder is a table's files while they are being written.
type folder struct {
	Storage
	root string // with its separator
	// On a disk, files wait in a hidden folder until all are whole.
	staging string
	isNew   bool
	placed  []string
}

// WriteFolder makes a folder of the files that fill adds, all with one extension. Old files go last, so that
// after an error they are whole, and the new ones gone. It touches no file of another extension.
func WriteFolder(ctx context.Context, path, extension string, o Options, old opt.IfExists, fill func(AddFile) error) (err error) {
	s, err := o.serving(path)
	if err != nil {
		return err
	}
	remover, ok := s.(Remover)
	if !ok || path == "" {
		return fmt.Errorf("%q cannot hold a folder of files: %w", Shown(path), errors.ErrUnsupported)
	}
	f := folder{Storage: s, root: strings.TrimRight(path, "/") + "/"}
	// Names sort by the time of writing, so that appended rows come after the others.
	stamp := time.Now().UTC().Format("20060102T150405.000000Z") + "-" + rand.Text()[:8]
	if s == (disk{}) {
		f.root = strings.TrimSuffix(filepath.Clean(path), string(filepath.Separator)) + string(filepath.Separator)
		f.staging = f.root + ".quoll-" + stamp + "/"
		defer func() { err = errors.Join(err, f.tidy()) }()
	}
	replaced, err := f.replaced(ctx, extension, old)
	if err != nil {
		return err
	}
	var names []string
	err = fill(func(folders string, write func(io.Writer) error) error {
		names = append(names, fmt.Sprintf("%spart-%s-%d.%s", folders, stamp, len(names), extension))
		return f.add(ctx, names[len(names)-1], len(names), o, write)
	})
	for i := 0; err == nil && f.staging != "" && i < len(names); i++ {
		err = cmp.Or(ctx.Err(), f.place(names[i], i+1, len(replaced) > 0))
	}
	if err != nil {
		replaced = f.placed
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute+time.Duration(len(replaced))*time.Second)
	defer cancel()
	for _, path := range replaced {
		err = errors.Join(err, remover.Remove(ctx, path))
	}
	return err
}

// replaced returns the old files that are to go.
func (f *folder) replaced(ctx context.Context, extension string, old opt.IfExists) (paths []string, _ error) {
	if info, err := os.Stat(f.root); f.staging != "" && errors.Is(err, fs.ErrNotExist) {
		f.isNew = true
		return nil, nil
	} else if f.staging != "" && (err != nil || !info.IsDir()) {
		return nil, fmt.Errorf("%s is no folder: %w", f.root, cmp.Or(err, fs.ErrExist))
	}
	files, err := f.List(ctx, f.root)
	if err != nil || old == opt.Append {
		return nil, err
	}
	for _, file := range files {
		inner, below := strings.CutPrefix(file.Path, f.root)
		folders := strings.Split(filepath.ToSlash(inner), "/")
		switch {
		case !below && f.staging == "" || Extension(file.Path) != extension:
		case old != opt.Replace:
			return nil, fmt.Errorf("%s holds a table already; pass opt.Append or opt.Replace: %w", f.root, fs.ErrExist)
		case slices.ContainsFunc(folders[:len(folders)-1], func(name string) bool { return !strings.Contains(name, "=") }):
			return nil, fmt.Errorf("%s is not one table's folder, since it holds %s: %w", f.root, inner, fs.ErrExist)
		default:
			paths = append(paths, file.Path)
		}
	}
	return paths, nil
}

func (f *folder) staged(number int) string { return fmt.Sprint(f.staging, number) }

func (f *folder) add(ctx context.Context, name string, number int, o Options, write func(io.Writer) error) error {
	if f.staging != "" {
		return cmp.Or(os.MkdirAll(f.staging, 0o777), Write(ctx, f.staged(number), o, write))
	}
	err := Write(ctx, f.root+name, o, write)
	if err == nil {
		f.placed = append(f.placed, f.root+name)
	}
	return err
}

// place moves a file out of hiding. It is made durable if old ones are to go, so that a crash cannot lose both.
func (f *folder) place(name string, number int, durable bool) error {
	path := f.root + filepath.FromSlash(name)
	if durable {
		file, err := os.OpenFile(f.staged(number), os.O_WRONLY, 0)
		if err != nil {
			return err
		} else if err := errors.Join(file.Sync(), file.Close()); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if err := checkCase(f.root, filepath.Dir(filepath.FromSlash(name))); err != nil {
		return err
	}
	if err := os.Rename(f.staged(number), path); err != nil {
		return err
	}
	f.placed = append(f.placed, path)
	return nil
}

// checkCase refuses folders that the disk has under another spelling, as those of macOS and Windows take city=oslo for city=Oslo.
func checkCase(root, folders string) error {
	for ; folders != "."; folders = filepath.Dir(folders) {
		parent, name := filepath.Split(root + folders)
		if _, err := os.Stat(parent + strings.ToUpper(name)); err != nil {
			continue
		}
		entries, err := os.ReadDir(parent)
		if err == nil && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name }) {
			err = fmt.Errorf("%s: this disk cannot keep apart folders that differ only in case", root+folders)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *folder) tidy() error {
	if _, err := os.Stat(f.staging); err != nil {
		return nil //nolint:nilerr // nothing was staged
	}
	err := os.RemoveAll(f.staging)
	if f.isNew {
		_ = os.Remove(f.root) // which works only if a failure has left it empty
	}
	return err
}
