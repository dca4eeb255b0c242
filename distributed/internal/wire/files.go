package wire

import (
	"context"
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/zeebo/xxh3"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

// Stamp tells whether two machines see the same file.
type Stamp struct {
	// Path is where to look, and Name what the caller calls it.
	Path, Name string
	Size       int64
	Version    string
	// Ends is a hash of the first and last bytes, since unrelated disks may hold files of one size and date.
	Ends uint64
}

// StampOf returns the stamp of a file that is found at path.
func StampOf(ctx context.Context, f storage.File, path string) (Stamp, error) {
	s := Stamp{Path: path, Name: f.Path, Size: f.Size, Version: f.Version}
	if !storage.OnDisk(path) {
		return s, nil
	}
	err := f.Use(ctx, func(r io.ReaderAt) error {
		const end = 4 << 10
		hash := xxh3.New()
		_, err := io.Copy(hash, io.MultiReader(io.NewSectionReader(r, 0, end), io.NewSectionReader(r, max(f.Size-end, 0), end)))
		s.Ends = hash.Sum64()
		return err
	})
	return s, err
}

// Source asks a worker to open files as the caller has, and to keep them under Key if it finds the same columns and chunks.
type Source struct {
	Key             Key
	Format, Pattern string
	Files           []Stamp
	Options         []Option
	Fields          []dtype.Field
	Chunks          []int
}

// Write says how a task's rows become a file.
type Write struct {
	Path, Format string
	Options      []Option
	Fields       []dtype.Field
	Levels       int
}

// Range is some bytes of a file.
type Range struct {
	File           Stamp
	Offset, Length int64
}

// Bytes are the next of the draft under Key. With a Path, they are the first.
type Bytes struct {
	Key  Key
	Path string
	Data []byte
}

// Option is a value of package opt.
type Option struct {
	Type  string
	Value []byte
}

// fileOptions are the options that can travel. With any other, the caller reads or writes the files itself.
var fileOptions = []any{
	opt.UseCols{}, opt.IndexCol{}, opt.NRows(0), opt.WithIndex(false), opt.Types{}, opt.NARep(""), opt.FloatFormat(""), opt.Encoding(""),
	opt.Compression(0), opt.MaxDecompressed(0), opt.ParseDates{}, opt.InferDates(false), opt.Separator(0), opt.Header(false), opt.Decimal(0),
	opt.Thousands(0), opt.Comment(0), opt.SkipRows(0), opt.SkipFooter(0), opt.NAValues{}, opt.NAValuesOf{}, opt.KeepDefaultNA(false),
	opt.TrimSpaces(false), opt.KeepEmptyEnd(false), opt.Orient(0), opt.Names{}, opt.DayFirst(false), opt.Format(""), opt.RowGroupSize(0),
}

func optionType(name string) (reflect.Type, error) {
	at := slices.IndexFunc(fileOptions, func(o any) bool { return reflect.TypeOf(o).String() == name })
	if at < 0 {
		return nil, fmt.Errorf("%s cannot be sent to a worker", name)
	}
	return reflect.TypeOf(fileOptions[at]), nil
}

// FlattenOptions returns options as they travel.
func FlattenOptions[T any](options []T) (flat []Option, _ error) {
	for _, o := range options {
		name := fmt.Sprintf("%T", o)
		if _, err := optionType(name); err != nil {
			return nil, err
		}
		value, err := Encode(o)
		if err != nil {
			return nil, err
		}
		flat = append(flat, Option{name, value})
	}
	return flat, nil
}

// BuildOptions reverses [FlattenOptions].
func BuildOptions[T any](flat []Option) (options []T, _ error) {
	for _, o := range flat {
		t, err := optionType(o.Type)
		if err != nil {
			return nil, err
		}
		value := reflect.New(t)
		if err := msgpack.Unmarshal(o.Value, value.Interface()); err != nil {
			return nil, err
		}
		options = append(options, value.Elem().Interface().(T))
	}
	return options, nil
}
