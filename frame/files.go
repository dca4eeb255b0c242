package frame

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/csv"
	"github.com/quolldf/quoll/format/json"
	"github.com/quolldf/quoll/format/markup"
	"github.com/quolldf/quoll/format/parquet"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

// builtIn are the formats that need not be passed.
var builtIn = []format.Format{csv.Format, csv.TSV, json.Format, json.Lines, parquet.Format, markup.Markdown, markup.HTML}

// The options below hold values that package opt cannot import. Each embeds an interface only to satisfy it.
type (
	on struct {
		opt.ForEveryRead
		backend backend.Backend
	}
	via struct {
		opt.ForEveryFile
		storage storage.Storage
	}
	formats struct {
		opt.ForEveryFile
		list   []format.Format
		forced bool
	}
)

// On makes a frame start on a backend. The path still means this machine.
func On(b backend.Backend) opt.ForEveryRead { return on{backend: b} }

// Via adds a place that holds files, such as an S3 service, for the paths that it serves.
func Via(s storage.Storage) opt.ForEveryFile { return via{storage: s} }

// FromReader takes the bytes from r. The path then only names them in messages, and shows their format and compression.
func FromReader(r io.Reader) opt.ForEveryRead { return Via(storage.Stream{Reader: r}) }

// FromFS looks for the path in a file system, such as an embed.FS.
func FromFS(fsys fs.FS) opt.ForEveryRead { return Via(storage.FS(fsys)) }

// Formats adds formats for [Read], [Scan] and [DataFrame.Write] to choose from by extension.
func Formats(extra ...format.Format) opt.ForEveryFile { return formats{list: extra} }

// As makes [Read], [Scan] and [DataFrame.Write] use a format whatever the extension.
func As(f format.Format) opt.ForEveryFile { return formats{list: []format.Format{f}, forced: true} }

// fileOptions gathers the options that say where a file is and what it is.
func fileOptions[Option any](options []Option) (storage.Options, formats) {
	where := storage.Options{Compression: option.Get[opt.Compression](options), MaxDecompressed: int64(option.Get[opt.MaxDecompressed](options))}
	choice := formats{list: builtIn}
	for _, o := range options {
		switch o := any(o).(type) {
		case via:
			where.Storages = append(where.Storages, o.storage)
		case formats:
			if o.forced {
				choice = o
			} else if !choice.forced {
				choice.list = slices.Concat(o.list, choice.list)
			}
		}
	}
	return where, choice
}

func canRead(f format.Format) bool  { return f.Open != nil }
func canWrite(f format.Format) bool { return f.Write != nil }

func (choice formats) extensions(can func(format.Format) bool) (all []string) {
	for _, f := range choice.list {
		if can(f) {
			all = append(all, f.Extensions...)
		}
	}
	return all
}

// pick returns the format of a path, if it can be read or written as the verb says.
func (choice formats) pick(path, verb string, can func(format.Format) bool) (format.Format, error) {
	extension := storage.Extension(path)
	i := slices.IndexFunc(choice.list, func(f format.Format) bool { return choice.forced || slices.Contains(f.Extensions, extension) })
	switch {
	case i < 0:
		return format.Format{}, fmt.Errorf("%s: its extension names no format (have .%s); name one with frame.As, or add one with frame.Formats",
			storage.Shown(path), strings.Join(choice.extensions(can), " ."))
	case !can(choice.list[i]):
		return format.Format{}, fmt.Errorf("%s: %s cannot be %s: %w", storage.Shown(path), choice.list[i].Name, verb, errors.ErrUnsupported)
	}
	return choice.list[i], nil
}

// widen returns a format's options as those of any, followed by one more.
func widen[Any, Own any](options []Own, last Any) []Any {
	all := make([]Any, 0, len(options)+1)
	for _, o := range options {
		if wide, ok := any(o).(Any); ok {
			all = append(all, wide)
		}
	}
	return append(all, last)
}
