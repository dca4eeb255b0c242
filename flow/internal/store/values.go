package store

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"time"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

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
	marshals := func(to, from reflect.Type) bool {
		return reflect.PointerTo(t).Implements(to) && reflect.PointerTo(t).Implements(from)
	}
	return t.Kind() >= reflect.Bool && t.Kind() <= reflect.Float64 && t.Kind() != reflect.Uintptr || t.Kind() == reflect.String ||
		t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8 ||
		marshals(reflect.TypeFor[encoding.BinaryMarshaler](), reflect.TypeFor[encoding.BinaryUnmarshaler]()) ||
		marshals(reflect.TypeFor[encoding.TextMarshaler](), reflect.TypeFor[encoding.TextUnmarshaler]())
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
	entry, err := s.encode(ctx, v, s.describe)
	if err != nil {
		return "", err
	}
	return entry.Content, nil
}

// Encode returns the entry of an addressable value, whose frames it computes in place and, if asked, writes.
func (s *Store) Encode(ctx context.Context, v reflect.Value, keep bool) (*Entry, error) {
	return s.encode(ctx, v, func(ctx context.Context, v reflect.Value, entry *Entry) (frameRef, error) {
		return s.settle(ctx, v, entry, keep)
	})
}

type encoder struct {
	*Entry
	ctx   context.Context
	frame func(context.Context, reflect.Value, *Entry) (frameRef, error)
}

func (s *Store) encode(ctx context.Context, v reflect.Value, frame func(context.Context, reflect.Value, *Entry) (frameRef, error)) (_ *Entry, err error) {
	e := encoder{&Entry{Frames: map[Digest]int64{}}, ctx, frame}
	if e.Value, err = e.bytesOf(v, 0); err == nil {
		slices.Sort(e.Files) // maps give them in any order
		e.Content, err = s.Current(ctx, e.Entry)
	}
	return e.Entry, err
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
		return out.EncodeMulti(at.Location().String(), at.Format(time.RFC3339Nano))
	case isLeaf(t):
		if t == fileType && v.String() != "" {
			e.Files = append(e.Files, File(v.String()))
		}
		return out.EncodeValue(v)
	case kind == reflect.Pointer:
		return cmp.Or(out.EncodeBool(true), e.write(out, v.Elem(), depth+1))
	case kind == reflect.Map:
		return e.writeMap(out, v, depth)
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			err = cmp.Or(err, e.write(out, field, depth+1))
		}
		return err
	}
	err = out.EncodeArrayLen(v.Len())
	for i := 0; err == nil && i < v.Len(); i++ {
		err = e.write(out, v.Index(i), depth+1)
	}
	return err
}

// writeMap sorts the pairs, so that equal maps give equal bytes.
func (e encoder) writeMap(out *msgpack.Encoder, m reflect.Value, depth int) error {
	var pairs [][]byte
	for _, key := range m.MapKeys() {
		k, v, frames := addressable(key), addressable(m.MapIndex(key)), len(e.Frames)
		first, err := e.bytesOf(k, depth+1)
		second, alsoErr := e.bytesOf(v, depth+1)
		if err = cmp.Or(err, alsoErr); err != nil {
			return err
		}
		if pairs = append(pairs, append(first, second...)); len(e.Frames) > frames {
			m.SetMapIndex(key, v) // now computed
		}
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

// Load sets a value to an entry's. If it cannot, it forgets the entry, so that the next run makes it anew.
func (s *Store) Load(ctx context.Context, entry *Entry, v reflect.Value) error {
	err := s.read(ctx, msgpack.NewDecoder(bytes.NewReader(entry.Value)), v)
	if err != nil && ctx.Err() == nil {
		return errors.Join(fmt.Errorf("a kept result cannot be read, so the next run will make it anew: %w", err), os.Remove(entry.path))
	}
	return err
}

func (s *Store) read(ctx context.Context, in *msgpack.Decoder, v reflect.Value) (err error) {
	t, kind := v.Type(), v.Kind()
	if code, _ := in.PeekCode(); code == msgpcode.Nil && (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) {
		return in.DecodeNil()
	}
	switch {
	case isFrame(t):
		var ref frameRef
		if err := in.Decode(&ref); err != nil {
			return err
		}
		return s.restore(ctx, ref, v)
	case t == timeType:
		return readTime(in, v.Addr().Interface().(*time.Time))
	case isLeaf(t):
		return in.DecodeValue(v)
	case kind == reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
		return cmp.Or(in.Skip(), s.read(ctx, in, v.Elem()))
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			err = cmp.Or(err, s.read(ctx, in, field))
		}
		return err
	case kind == reflect.Map:
		n, err := in.DecodeMapLen()
		for v.Set(reflect.MakeMap(t)); err == nil && n > 0; n-- {
			key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
			err = cmp.Or(s.read(ctx, in, key), s.read(ctx, in, value))
			v.SetMapIndex(key, value)
		}
		return err
	}
	n, err := in.DecodeArrayLen()
	if err == nil && kind == reflect.Slice {
		v.Set(reflect.MakeSlice(t, n, n))
	}
	for i := 0; err == nil && i < n; i++ {
		err = s.read(ctx, in, v.Index(i))
	}
	return err
}

func readTime(in *msgpack.Decoder, at *time.Time) (err error) {
	var zone, text string
	if err = in.DecodeMulti(&zone, &text); err == nil {
		*at, err = time.Parse(time.RFC3339Nano, text)
	}
	_, offset := at.Zone()
	*at = at.In(time.FixedZone(zone, offset))
	if location, unknown := time.LoadLocation(zone); unknown == nil && at.In(location).Format(time.RFC3339Nano) == text {
		*at = at.In(location)
	}
	return err
}
