package frame

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/csv"
	"github.com/quolldf/quoll/format/json"
	"github.com/quolldf/quoll/format/parquet"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

// Read reads into memory a file, a folder, a glob or an http(s) URL, in the format that its extension names.
// A further .gz or .zst means that it is compressed. [FromReader], [FromFS] and [Via] give other places.
func Read(ctx context.Context, path string, options ...opt.ForRead) (*DataFrame, error) {
	return read(ctx, "frame: Read", path, options)
}

// Scan is [Read] for files that need not fit in memory. It learns the columns now.
// Each call that runs then reads the ones that it needs, part by part.
func Scan(ctx context.Context, path string, options ...opt.ForRead) *DataFrame {
	return scan(ctx, "frame: Scan", path, options)
}

// ReadCSV is [Read] for delimited text.
func ReadCSV(ctx context.Context, path string, options ...opt.ForReadCSV) (*DataFrame, error) {
	return read(ctx, "frame: ReadCSV", path, widen[opt.ForRead](options, As(csv.Format)))
}

// ScanCSV is [Scan] for delimited text. It makes one pass now to learn the types.
func ScanCSV(ctx context.Context, path string, options ...opt.ForReadCSV) *DataFrame {
	return scan(ctx, "frame: ScanCSV", path, widen[opt.ForRead](options, As(csv.Format)))
}

// ReadJSON is [Read] for JSON in any of pandas' usual orients, and for JSON Lines.
func ReadJSON(ctx context.Context, path string, options ...opt.ForReadJSON) (*DataFrame, error) {
	return read(ctx, "frame: ReadJSON", path, widen[opt.ForRead](options, anyJSON()))
}

// ScanJSON is [Scan] for JSON and JSON Lines. It makes one pass now to learn the types.
func ScanJSON(ctx context.Context, path string, options ...opt.ForReadJSON) *DataFrame {
	return scan(ctx, "frame: ScanJSON", path, widen[opt.ForRead](options, anyJSON()))
}

func anyJSON() opt.ForRead {
	f := json.Format
	f.Extensions = slices.Concat(f.Extensions, json.Lines.Extensions)
	return As(f)
}

// ReadParquet is [Read] for Parquet.
func ReadParquet(ctx context.Context, path string, options ...opt.ForEveryRead) (*DataFrame, error) {
	return read(ctx, "frame: ReadParquet", path, widen[opt.ForRead](options, As(parquet.Format)))
}

// ScanParquet is [Scan] for Parquet. It reads only the footers now, and later skips the row groups whose statistics rule out its filters.
func ScanParquet(ctx context.Context, path string, options ...opt.ForEveryRead) *DataFrame {
	return scan(ctx, "frame: ScanParquet", path, widen[opt.ForRead](options, As(parquet.Format)))
}

func read(ctx context.Context, call, path string, options []opt.ForRead) (*DataFrame, error) {
	h, err := openFiles(ctx, path, options, true)
	if err != nil {
		return nil, handle.Named(call, err)
	}
	return asFrame(h), nil
}

func scan(ctx context.Context, call, path string, options []opt.ForRead) *DataFrame {
	h, err := openFiles(ctx, path, options, false)
	return asFrame(handle.Made(call, h, err))
}

// mostPassedOn is the most bytes of files that are parsed at once on their way to a remote backend. More pass part by part.
const mostPassedOn = 64 << 20

func openFiles(ctx context.Context, path string, options []opt.ForRead, eager bool) (h *handle.Frame, err error) {
	start := option.Or(options, on{backend: local.Backend{}}).backend
	if start == nil {
		return nil, errors.New("the backend is nil")
	} else if n := option.Get[opt.NRows](options); n < 0 {
		return nil, fmt.Errorf("opt.NRows is %d, and cannot be negative", n)
	}
	where, choice := fileOptions(options)
	where.Extensions, where.SelfPacked = choice.extensions(canRead), choice.extensions(func(f format.Format) bool { return f.OwnCompression })
	in, err := storage.Find(ctx, path, where)
	if err != nil {
		return nil, err
	}
	defer func() {
		if eager || err != nil {
			in.Discard()
		}
	}()
	f, err := choice.pickCommon(in)
	if err != nil {
		return nil, err
	}
	remote := !handle.InProcess(start)
	request := format.Request{Input: in, Options: options, Eager: eager && (!remote || in.Size() <= mostPassedOn)}
	if b, ok := start.(local.Backend); ok {
		// The backend counts the rows of files that may not fit, so that it can refuse them.
		request.MemoryLimit = b.Limit()
		request.Eager = eager && in.Size() <= max(b.Limit()/4, mostPassedOn)
		if eager {
			release := in.Hold(ctx)
			defer func() { err = release(err) }()
		}
	}
	contents, err := f.Open(ctx, request)
	if err != nil {
		return nil, err
	} else if remote && contents.Table == nil {
		request.Options = ownOptions(options)
		contents.Source = &format.Opened{Source: contents.Source, Format: f.Name, Request: request}
	}
	if contents.Table != nil {
		h = handle.New(plan.NewTable(contents.Table), start)
	} else {
		h = handle.New(plan.NewScan(contents.Source), start)
	}
	if h, err = narrowed(asFrame(h), contents.Index, options); err != nil || !eager {
		return h, err
	}
	return h.Compute(ctx)
}

func (choice formats) pickCommon(in storage.Input) (common format.Format, _ error) {
	for i, file := range in.Files {
		f, err := choice.pick(file.Path, "read", canRead)
		if err != nil {
			return f, err
		} else if i > 0 && f.Name != common.Name {
			return f, fmt.Errorf("%s is %s, but %s is %s; pick one kind with a pattern", in.Files[0].Path, common.Name, file.Path, f.Name)
		}
		common = f
	}
	return common, nil
}

// narrowed applies the options that every format has.
func narrowed(df *DataFrame, index []format.Level, options []opt.ForRead) (*handle.Frame, error) {
	if names, ok := option.Find[opt.IndexCol](options); ok {
		index = nil
		for _, name := range names {
			index = append(index, format.Level{Column: name, Name: name})
		}
	}
	var columns, names []string
	for _, level := range index {
		columns, names = append(columns, level.Column), append(names, level.Name)
	}
	if wanted, ok := option.Find[opt.UseCols](options); ok {
		for _, name := range wanted {
			if _, err := df.Schema().Lookup(name); err != nil {
				return nil, err
			}
		}
		df = df.Select(slices.DeleteFunc(df.Columns(), func(name string) bool { return !slices.Contains(wanted, name) && !slices.Contains(columns, name) })...)
	}
	if n, ok := option.Find[opt.NRows](options); ok {
		df = df.Head(int(n))
	}
	if index != nil {
		df = df.step("opt.IndexCol", func(h *handle.Frame) error {
			if err := h.SetIndex(columns, false); err != nil {
				return err
			}
			return h.NameLevels(names)
		})
	}
	return df.handle(), df.Err()
}
