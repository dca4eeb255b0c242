package store

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding"
	"fmt"
	"io"
	"reflect"
	"slices"
	"time"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

// File is a path, folder, glob or URL that counts by the content of its files. An empty one names none.
type File string

// maxDepth ends the walk of a value that holds itself.
const maxDepth = 1000

var fileType, timeType = reflect.TypeFor[File](), reflect.TypeFor[time.Time]()

func isFrame(t reflect.Type) bool {
	return t == reflect.TypeFor[*frame.DataFrame]() || t == reflect.TypeFor[*frame.Series]()
}

// isLeaf reports whether msgpack keeps all of a value by itself.
func isLeaf(t reflect.Type) bool {
	return t.Kind() >= reflect.Bool && t.Kind() <= reflect.Float64 && t.Kind() != reflect.Uintptr || t.Kind() == reflect.String ||
		t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8 || marshals(reflect.PointerTo(t)) && !embedsMarshaler(t)
}

func marshals(t reflect.Type) bool {
	return t.Implements(reflect.TypeFor[encoding.BinaryMarshaler]()) && t.Implements(reflect.TypeFor[encoding.BinaryUnmarshaler]()) ||
		t.Implements(reflect.TypeFor[encoding.TextMarshaler]()) && t.Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// embedsMarshaler reports whether a type's methods may come from one of its fields, and so leave out the others.
func embedsMarshaler(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool {
		return f.Anonymous && (marshals(f.Type) || marshals(reflect.PointerTo(f.Type)))
	})
}

// Signature spells a type with all its parts, so that a result is never read as a type that has changed.
// It is an error if the store could not see or restore all of its values.
func Signature(t reflect.Type) (string, error) { return signature(t, nil) }

func signature(t reflect.Type, outer []reflect.Type) (text string, err error) {
	add := func(name string, part reflect.Type) {
		inner, failed := signature(part, append(outer, t))
		text, err = text+name+"("+inner+")", cmp.Or(err, failed)
	}
	switch text = t.String(); {
	case isFrame(t) || isLeaf(t) || slices.Contains(outer, t):
	case t.Kind() == reflect.Map:
		add("", t.Key())
		add("", t.Elem())
	case t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		add("", t.Elem())
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			if !field.IsExported() {
				return "", fmt.Errorf("%s cannot be kept, since its field %s is not exported", t, field.Name)
			}
			add(field.Name, field.Type)
		}
	default:
		err = fmt.Errorf("values of type %s cannot be kept", t)
	}
	return text, err
}

// Digest returns the digest of an addressable value, with the content of its frames and files.
func (s *Store) Digest(ctx context.Context, v reflect.Value) (Digest, error) {
	entry, err := s.encode(ctx, v, false, s.describe)
	if err != nil {
		return "", err
	}
	return entry.Content, nil
}

// Encode returns the entry of an addressable value, whose frames it computes in place and, if asked, writes.
func (s *Store) Encode(ctx context.Context, v reflect.Value, keep bool) (*Entry, error) {
	return s.encode(ctx, v, true, func(ctx context.Context, v reflect.Value, entry *Entry) (frameRef, error) {
		return s.settle(ctx, v, entry, keep)
	})
}

type encoder struct {
	*Entry
	ctx      context.Context
	computes bool
	frame    func(context.Context, reflect.Value, *Entry) (frameRef, error)
}

func (s *Store) encode(ctx context.Context, v reflect.Value, computes bool, frame func(context.Context, reflect.Value, *Entry) (frameRef, error)) (_ *Entry, err error) {
	e := encoder{&Entry{Frames: map[Digest]int64{}}, ctx, computes, frame}
	if e.Value, err = e.bytesOf(v, 0); err == nil {
		slices.Sort(e.Files) // maps give them in any order
		e.Content, err = s.Current(ctx, e.Entry)
	}
	return e.Entry, err
}

// replaces reports whether frames in a pointer, slice or map give way to computed ones. That is done in a copy,
// since a task may return its input, which others are reading.
func (e encoder) replaces(t reflect.Type) bool { return e.computes && holdsFrame(t, nil) }

func holdsFrame(t reflect.Type, outer []reflect.Type) bool {
	if isFrame(t) || slices.Contains(outer, t) {
		return isFrame(t)
	}
	switch outer = append(outer, t); t.Kind() {
	case reflect.Map:
		return holdsFrame(t.Key(), outer) || holdsFrame(t.Elem(), outer)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return holdsFrame(t.Elem(), outer)
	case reflect.Struct:
		return !isLeaf(t) && slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool { return holdsFrame(f.Type, outer) })
	}
	return false
}

func (e encoder) bytesOf(v reflect.Value, depth int) ([]byte, error) {
	var b bytes.Buffer
	err := e.write(msgpack.NewEncoder(&b), v, depth)
	return b.Bytes(), err
}

func (e encoder) write(out *msgpack.Encoder, v reflect.Value, depth int) (err error) {
	t, kind := v.Type(), v.Kind()
	switch {
	case depth > maxDepth:
		return fmt.Errorf("a value of type %s nests more than %d deep, or holds itself", t, maxDepth)
	case (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && v.IsNil():
		return out.EncodeNil()
	case isFrame(t):
		ref, err := e.frame(e.ctx, v, e.Entry)
		return cmp.Or(err, out.Encode(ref))
	case t == timeType: // msgpack would lose the zone
		at := v.Interface().(time.Time)
		_, offset := at.Zone()
		return out.EncodeMulti(at.Location().String(), offset, at.Unix(), at.Nanosecond())
	case isLeaf(t):
		if t == fileType && v.String() != "" {
			e.Files = append(e.Files, File(v.String()))
		}
		return out.EncodeValue(v)
	case kind == reflect.Pointer:
		if e.replaces(t) {
			v.Set(addressable(v.Elem()).Addr())
		}
		return cmp.Or(out.EncodeBool(true), e.write(out, v.Elem(), depth+1))
	case kind == reflect.Map:
		return e.writeMap(out, v, depth)
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			err = cmp.Or(err, e.write(out, field, depth+1))
		}
		return err
	case kind == reflect.Slice && e.replaces(t):
		v.Set(reflect.AppendSlice(reflect.MakeSlice(t, 0, v.Len()), v))
	}
	err = out.EncodeArrayLen(v.Len())
	for i := 0; err == nil && i < v.Len(); i++ {
		err = e.write(out, v.Index(i), depth+1)
	}
	return err
}

// writeMap sorts the pairs, so that equal maps give equal bytes.
func (e encoder) writeMap(out *msgpack.Encoder, m reflect.Value, depth int) error {
	var (
		pairs    [][]byte
		computed reflect.Value
	)
	if e.replaces(m.Type()) {
		computed = reflect.MakeMap(m.Type())
	}
	for _, key := range m.MapKeys() {
		k, v := addressable(key), addressable(m.MapIndex(key))
		first, err := e.bytesOf(k, depth+1)
		second, alsoErr := e.bytesOf(v, depth+1)
		if err = cmp.Or(err, alsoErr); err != nil {
			return err
		}
		if pairs = append(pairs, append(first, second...)); computed.IsValid() {
			computed.SetMapIndex(k, v)
		}
	}
	if computed.IsValid() {
		m.Set(computed)
	}
	slices.SortFunc(pairs, bytes.Compare)
	return cmp.Or(out.EncodeMapLen(len(pairs)), out.Encode(msgpack.RawMessage(bytes.Join(pairs, nil))))
}

func addressable(v reflect.Value) reflect.Value {
	own := reflect.New(v.Type()).Elem()
	own.Set(v)
	return own
}

// Current returns the digest of an entry's value with what its files hold now.
func (s *Store) Current(ctx context.Context, entry *Entry) (Digest, error) {
	parts := []string{string(entry.Value)}
	for _, pattern := range entry.Files {
		in, err := storage.Find(ctx, string(pattern), storage.Options{Storages: s.storages, Compression: opt.Uncompressed})
		for i := 0; err == nil && i < len(in.Files); i++ {
			file, h := in.Files[i], sha256.New()
			err = file.Use(ctx, func(r io.ReaderAt) error {
				_, err := io.CopyBuffer(h, io.NewSectionReader(r, 0, file.Size), make([]byte, min(file.Size+1, 8<<20)))
				return err
			})
			parts = append(parts, file.Path, string(h.Sum(nil)))
		}
		if in.Discard(); err != nil {
			return "", err
		}
	}
	return DigestOf(parts...), nil
}
