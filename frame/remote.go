package frame

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

// Repartition spreads the rows, in their order, evenly over n partitions of a remote backend. Locally it does nothing.
func (df *DataFrame) Repartition(n int) *DataFrame {
	return df.step("frame: Repartition", func(next *handle.Frame) error { return next.Repartition(n) })
}

// WriteParts is [DataFrame.Write] for rows too many to pass through one machine. The * in a path such as out/part-*.parquet
// stands for the number of a file. A cluster's workers write one for each partition, if they reach the folder; otherwise there is one.
//
// The folder must hold no data yet. No file appears until all are written, and then an empty _SUCCESS says that all are there.
func (df *DataFrame) WriteParts(ctx context.Context, pattern string, options ...opt.ForWrite) error {
	return handle.Named("frame: WriteParts", df.writeParts(ctx, pattern, options))
}

func (df *DataFrame) writeParts(ctx context.Context, pattern string, options []opt.ForWrite) error {
	before, after, _ := strings.Cut(pattern, "*")
	folder := before[:strings.LastIndexAny(before, "/"+string(os.PathSeparator))+1]
	if strings.Count(pattern, "*") != 1 || folder == "" || strings.ContainsAny(after, "/"+string(os.PathSeparator)) {
		return fmt.Errorf("%s needs a folder, and one * in the name of its files, as in out/part-*.parquet", storage.Shown(pattern))
	}
	where, choice := fileOptions(options)
	f, errFormat := choice.pick(pattern, "written", canWrite)
	p, rows, err := df.exported(ctx, f, options)
	if err = cmp.Or(err, errFormat); err != nil {
		return err
	}
	shares := format.Parts{Format: f.Name, Options: ownOptions(options), Schema: rows.Schema, Levels: rows.Levels}
	shares.Path = func(share int) string { return fmt.Sprintf("%s%06d%s", before, share, after) }
	plain := storage.Options{Storages: where.Storages, Compression: opt.Uncompressed}
	if shares.Marker, err = claimFolder(ctx, folder, plain); err != nil {
		return err
	}
	err = errors.ErrUnsupported
	if workers, ok := df.handle().Backend().(interface {
		WriteParts(context.Context, plan.Node, format.Parts) error
	}); ok {
		err = workers.WriteParts(ctx, p, shares)
	}
	if errors.Is(err, errors.ErrUnsupported) {
		err = df.write(ctx, shares.Path(0), options)
	}
	if err != nil {
		return err
	}
	return storage.Write(ctx, folder+"_SUCCESS", plain, func(io.Writer) error { return nil })
}

// claimFolder makes a folder, or checks that it holds no data, and returns a new hidden file in it.
func claimFolder(ctx context.Context, folder string, where storage.Options) (storage.File, error) {
	if storage.OnDisk(folder) {
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return storage.File{}, err
		}
	}
	old, err := storage.Find(ctx, folder, where)
	if old.Discard(); err == nil {
		return storage.File{}, fmt.Errorf("%s would be read with the new files; name an empty folder: %w", old.Files[0].Path, fs.ErrExist)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return storage.File{}, err
	}
	err = storage.Write(ctx, folder+"_STARTED", where, func(w io.Writer) error {
		_, err := io.WriteString(w, rand.Text())
		return err
	})
	if err != nil {
		return storage.File{}, err
	}
	marker, err := storage.Find(ctx, folder+"_STARTED", where)
	if err != nil {
		return storage.File{}, err
	}
	return marker.Files[0], nil
}

// ownOptions leaves out the options that only say where files are and which format they have.
func ownOptions[Option any](options []Option) []Option {
	return slices.DeleteFunc(slices.Clone(options), func(o Option) bool {
		switch any(o).(type) {
		case nil, on, via, formats:
			return true
		}
		return false
	})
}
