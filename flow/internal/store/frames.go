package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"os"
	"path/filepath"
	"reflect"
	"strconv"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format/ipc"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/local"
)

// frameRef is all of a frame but its rows, which a file has in columns called 0, 1 and so on.
type frameRef struct {
	Rows Digest
	// Fields are the Levels of the labels, and then the columns.
	Fields []dtype.Field
	Levels int
	Remote bool
}

var frameType = reflect.TypeFor[*frame.DataFrame]()

func (s *Store) framePath(rows Digest) string {
	return filepath.Join(s.folder, "cache", "frames", string(rows)+".arrow")
}

// flatten returns a frame's reference without the digest, and the frame that its file holds.
func flatten(df *frame.DataFrame) (ref frameRef, flat *frame.DataFrame) {
	h := (*handle.Frame)(df)
	if df.Err() != nil {
		return ref, df
	}
	if !h.Numbered() || len(df.Columns()) == 0 { // a file without columns has no rows
		ref.Levels = h.Depth()
	}
	names := make([]string, ref.Levels+len(df.Columns()))
	for i := range names {
		names[i] = strconv.Itoa(i)
	}
	if flat = df.SetColumns(names[ref.Levels:]...); ref.Levels > 0 {
		flat = flat.RenameAxis(names[:ref.Levels]...).ResetIndex()
	}
	ref.Fields, ref.Remote = flat.Schema().Fields, h.Backend() != local.Backend{}
	for i, name := range append(h.LevelNames()[:ref.Levels], df.Columns()...) {
		ref.Fields[i].Name = name
	}
	return ref, flat
}

// describe runs a frame's work to learn its digest, which does not depend on how its rows are stored or cut up.
func (*Store) describe(ctx context.Context, v reflect.Value, _ *Entry) (frameRef, error) {
	ref, flat := flatten(v.Convert(frameType).Interface().(*frame.DataFrame))
	if err := flat.Err(); err != nil {
		return ref, err
	}
	h, columns := (*handle.Frame)(flat), make([]hasher, len(ref.Fields))
	for t, err := range h.Backend().Stream(ctx, h.Plan()) {
		if err != nil {
			return ref, err
		}
		for i := range columns {
			columns[i].add(&t.Columns[i])
		}
	}
	var parts []string
	for i, f := range ref.Fields {
		spelled, _ := f.Type.MarshalBinary() // it cannot fail
		parts = columns[i].sums(append(parts, string(spelled)))
	}
	ref.Rows = DigestOf(parts...)
	return ref, nil
}

type hasher struct {
	present, lengths, data hash.Hash
	children               []hasher
}

func (h *hasher) add(c *column.Column) {
	if c.Len == 0 {
		return
	} else if h.present == nil {
		h.present, h.lengths, h.data, h.children = sha256.New(), sha256.New(), sha256.New(), make([]hasher, len(c.Children))
	}
	h.present.Write(flags(vec.Present(nil, c), c.Len))
	plain := vec.Plain(nil, c)
	if plain.Offsets != nil {
		lengths := make([]int64, c.Len)
		for i := range lengths {
			lengths[i] = plain.Offsets[i+1] - plain.Offsets[i]
		}
		h.lengths.Write(mem.Cast[byte](lengths))
	}
	switch {
	case c.Type.IsList():
		h.children[0].add(new(c.Elements()))
	case c.Type.IsStruct():
		for i := range c.Children {
			h.children[i].add(&c.Children[i])
		}
	case c.Type.IsText():
		h.data.Write(plain.Data[plain.Offsets[0]:plain.Offsets[c.Len]])
	case c.Type == dtype.Bool:
		h.data.Write(flags(c.Bits(), c.Len))
	default:
		h.data.Write(c.Data)
	}
}

func flags(bits column.Bitmap, n int) []byte {
	each := make([]byte, n)
	for i := range bits.Ones() {
		each[i] = 1
	}
	return each
}

func (h *hasher) sums(parts []string) []string {
	if h.present == nil {
		return append(parts, "")
	}
	parts = append(parts, string(h.data.Sum(h.lengths.Sum(h.present.Sum(nil)))))
	for i := range h.children {
		parts = h.children[i].sums(parts)
	}
	return parts
}

// settle computes a task's frame in place, so that its work is done once, and writes it if it is to be kept.
func (s *Store) settle(ctx context.Context, v reflect.Value, entry *Entry, keep bool) (ref frameRef, _ error) {
	df, err := v.Convert(frameType).Interface().(*frame.DataFrame).Compute(ctx)
	if err != nil {
		return ref, err
	}
	v.Set(reflect.ValueOf(df).Convert(v.Type()))
	if ref, err = s.describe(ctx, v, entry); err != nil {
		return ref, err
	} else if entry.Frames[ref.Rows] = 0; !keep {
		return ref, nil
	} else if on := (*handle.Frame)(df).Backend(); ref.Remote && on != s.remote {
		return ref, fmt.Errorf("its frame is on a backend of its own (%s); give that as the Backend of the Options, so that a kept result can be put back there", on.Name())
	}
	_, flat := flatten(df)
	path := s.framePath(ref.Rows)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), flat.Write(ctx, path, frame.As(ipc.Format))); err != nil {
		return ref, err
	}
	info, err := os.Stat(path)
	if err == nil {
		entry.Frames[ref.Rows] = info.Size()
	}
	return ref, err
}

// restore sets a value to a kept frame, after checking it against its digest.
func (s *Store) restore(ctx context.Context, ref frameRef, v reflect.Value) error {
	var to backend.Backend = local.Backend{}
	if ref.Remote {
		if to = s.remote; to == nil {
			return errors.New("its frame was not local, and the Options have no Backend")
		}
	}
	df, err := frame.Read(ctx, s.framePath(ref.Rows), frame.On(to), frame.As(ipc.Format))
	if err != nil {
		return err
	}
	types := map[string]dtype.Type{}
	for i, f := range ref.Fields {
		types[strconv.Itoa(i)] = f.Type
	}
	df = df.AsType(types)
	if found, err := s.describe(ctx, reflect.ValueOf(df), nil); err != nil || found.Rows != ref.Rows {
		return cmp.Or(err, fmt.Errorf("%s has changed", s.framePath(ref.Rows)))
	}
	names := dtype.NewSchema(ref.Fields...).Names()
	if ref.Levels > 0 {
		df = df.SetIndex(df.Columns()[:ref.Levels]...).RenameAxis(names[:ref.Levels]...)
	}
	df = df.SetColumns(names[ref.Levels:]...)
	v.Set(reflect.ValueOf(df).Convert(v.Type()))
	return df.Err()
}
