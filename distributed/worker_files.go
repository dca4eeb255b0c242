package distributed

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/csv"
	"github.com/quolldf/quoll/format/ipc"
	"github.com/quolldf/quoll/format/json"
	"github.com/quolldf/quoll/format/parquet"
	"github.com/quolldf/quoll/format/text"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

// formats are those that workers read and write. The caller does so for any other.
var formats = []format.Format{csv.Format, csv.TSV, json.Format, json.Lines, parquet.Format, ipc.Format, ipc.Stream, text.Blocks}

func formatNamed(name string) (format.Format, error) {
	if at := slices.IndexFunc(formats, func(f format.Format) bool { return f.Name == name }); at >= 0 {
		return formats[at], nil
	}
	return format.Format{}, fmt.Errorf("it has no format %s", name)
}

// onWorkers returns a path without the scheme that means the workers' folders.
func onWorkers(path string) string { return strings.TrimPrefix(path, filesScheme) }

// find returns the file of a stamp, if this machine sees the same.
func (w *Worker) find(ctx context.Context, want wire.Stamp, o storage.Options) (storage.File, error) {
	o.Storages = []storage.Storage{w.places}
	in, err := storage.Find(ctx, onWorkers(want.Path), o)
	if err != nil {
		return storage.File{}, err
	}
	f := in.Files[0]
	f.Path = want.Name
	got, err := wire.StampOf(ctx, f, want.Path)
	if err == nil && (got != want || len(in.Files) > 1) {
		err = fmt.Errorf("%s %w", want.Name, storage.ErrChanged)
	}
	if err != nil {
		in.Discard()
	}
	return f, err
}

func (w *Worker) attach(ctx context.Context, s wire.Source) error {
	f, err := formatNamed(s.Format)
	if err != nil {
		return err
	}
	r := format.Request{Input: storage.Input{Pattern: s.Pattern, Files: make([]storage.File, len(s.Files))}}
	if r.Options, err = wire.BuildOptions[opt.ForRead](s.Options); err != nil {
		return err
	}
	packing := storage.Options{Compression: option.Get[opt.Compression](r.Options), MaxDecompressed: int64(option.Get[opt.MaxDecompressed](r.Options))}
	if err := par.Each(ctx, len(s.Files), func(_, i int) (err error) { r.Files[i], err = w.find(ctx, s.Files[i], packing); return err }); err != nil {
		return err
	}
	contents, err := f.Open(ctx, r)
	if err != nil {
		return err
	} else if contents.Source == nil || !slices.Equal(contents.Source.Schema().Fields, s.Fields) || !slices.Equal(contents.Source.Parts(), s.Chunks) {
		return fmt.Errorf("it reads %s otherwise than the caller does", s.Pattern)
	}
	return w.store.put(ctx, s.Key, &item{source: contents.Source})
}

func (w *Worker) list(ctx context.Context, pattern string) (stamps []wire.Stamp, _ error) {
	if !storage.OnDisk(onWorkers(pattern)) {
		return nil, fmt.Errorf("%s is not a path in a folder: %w", storage.Shown(onWorkers(pattern)), fs.ErrPermission)
	}
	files, err := w.places.List(ctx, onWorkers(pattern))
	defer storage.Input{Files: files}.Discard()
	for _, f := range files {
		stamps = append(stamps, wire.Stamp{Path: filesScheme + f.Path, Name: filesScheme + f.Path, Size: f.Size, Version: f.Version})
	}
	return stamps, err
}

func (w *Worker) read(ctx context.Context, r wire.Range) ([]byte, error) {
	f, err := w.find(ctx, r.File, storage.Options{Compression: opt.Uncompressed})
	if err != nil {
		return nil, err
	}
	data := make([]byte, min(r.Length, rangeBytes))
	return data, f.Use(ctx, func(at io.ReaderAt) error {
		_, err := io.ReadFull(io.NewSectionReader(at, r.Offset, r.Length), data)
		return err
	})
}

// newDraft begins a file that outlives the call, as an item of the store.
func (w *Worker) newDraft(ctx context.Context, key wire.Key, path string, rows int) (*draft, error) {
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, cancel)()
	file, err := w.places.Create(lasting, onWorkers(path))
	if err != nil {
		cancel()
		return nil, err
	}
	d := &draft{Draft: file, cancel: cancel}
	return d, w.store.put(ctx, key, &item{Size: wire.Size{Rows: rows}, draft: d})
}

// write leaves t as a draft, which the caller will commit or drop.
func (w *Worker) write(ctx context.Context, key wire.Key, spec wire.Write, t *column.Table) error {
	f, err := formatNamed(spec.Format)
	if err != nil {
		return err
	}
	options, err := wire.BuildOptions[opt.ForWrite](spec.Options)
	if err != nil {
		return err
	}
	d, err := w.newDraft(ctx, key, spec.Path, t.Len)
	if err != nil {
		return err
	}
	rows := format.Rows{Schema: &dtype.Schema{Fields: spec.Fields}, Levels: spec.Levels, Batches: func(yield func(*column.Table, error) bool) { yield(t, nil) }}
	to := storage.Options{Storages: []storage.Storage{storage.Stream{Writer: d}}, Compression: option.Get[opt.Compression](options)}
	if f.OwnCompression && to.Compression != 0 {
		to.Compression = opt.Uncompressed
	}
	return storage.Write(ctx, spec.Path, to, func(out io.Writer) error { return f.Write(ctx, out, rows, options) })
}

func (w *Worker) draft(key wire.Key) (*draft, error) {
	it, err := w.store.find(key)
	return it.draft, err
}

func (w *Worker) append(ctx context.Context, b wire.Bytes) error {
	d, err := w.draft(b.Key)
	if b.Path != "" {
		d, err = w.newDraft(ctx, b.Key, b.Path, 0)
	}
	if err == nil {
		_, err = d.Write(b.Data)
	}
	return err
}

func (w *Worker) commit(key wire.Key) error {
	d, err := w.draft(key)
	if err != nil {
		return err
	}
	return d.end(d.Commit)
}

// sweep leaves the unfinished uploads of other storages to their own rules of expiry.
func (w *Worker) sweep(paths []string) error {
	for i := range paths {
		paths[i] = onWorkers(paths[i])
	}
	s, err := w.places.serving(paths[0])
	if folder, ok := s.(*storage.Folder); ok {
		return folder.RemoveDrafts(paths)
	}
	return err
}
