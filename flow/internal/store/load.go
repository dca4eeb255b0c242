package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"time"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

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

func readTime(in *msgpack.Decoder, at *time.Time) error {
	var (
		zone           string
		offset         int
		seconds, nanos int64
	)
	err := in.DecodeMulti(&zone, &offset, &seconds, &nanos)
	*at = time.Unix(seconds, nanos).In(time.FixedZone(zone, offset))
	if location, unknown := time.LoadLocation(zone); unknown == nil {
		if _, there := at.In(location).Zone(); there == offset {
			*at = at.In(location)
		}
	}
	return err
}
