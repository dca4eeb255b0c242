package bagjob

import (
	"bytes"
	"cmp"
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/quolldf/quoll/internal/par"
)

// maxDepth ends the walk of a value that holds itself.
const maxDepth = 1000

// Encode returns a value that has passed [CheckCrosses] as bytes. Unlike msgpack alone,
// it keeps unexported fields, zones, the types within an any, and nil apart from empty.
func Encode(v reflect.Value) (_ []byte, err error) {
	defer par.Recover(&err)
	var b bytes.Buffer
	err = write(msgpack.NewEncoder(&b), addressable(v), 0)
	return b.Bytes(), err
}

// Decode reverses [Encode].
func Decode(data []byte, t reflect.Type) (_ reflect.Value, err error) {
	defer par.Recover(&err)
	v := reflect.New(t).Elem()
	if err := read(msgpack.NewDecoder(bytes.NewReader(data)), v); err != nil {
		return reflect.Value{}, err
	}
	return v, nil
}

func addressable(v reflect.Value) reflect.Value {
	own := reflect.New(v.Type()).Elem()
	own.Set(v)
	return own
}

// field returns a field of an addressable struct as if it were exported.
func field(v reflect.Value, i int) reflect.Value {
	f := v.Field(i)
	if !f.CanSet() {
		f = reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem()
	}
	return f
}

var marshalers sync.Map

func marshalsItself(t reflect.Type) bool {
	known, ok := marshalers.Load(t)
	if !ok {
		known, _ = marshalers.LoadOrStore(t, marshals(t))
	}
	return known.(bool)
}

// none is written for the length of what is nil.
const none = -1

func write(out *msgpack.Encoder, v reflect.Value, depth int) (err error) {
	switch t, kind := v.Type(), v.Kind(); {
	case depth > maxDepth:
		return fmt.Errorf("a value of type %s cannot go to another machine: it nests more than %d deep, or holds itself", t, maxDepth)
	case v.CanInt():
		return out.EncodeInt(v.Int())
	case v.CanUint():
		return out.EncodeUint(v.Uint())
	case v.CanFloat():
		return out.EncodeFloat64(v.Float())
	case v.CanComplex():
		return out.EncodeMulti(real(v.Complex()), imag(v.Complex()))
	case kind == reflect.Bool:
		return out.EncodeBool(v.Bool())
	case kind == reflect.String:
		return out.EncodeString(v.String())
	case t == timeType:
		at := v.Interface().(time.Time)
		_, offset := at.Zone()
		return out.EncodeMulti(at.Unix(), at.Nanosecond(), at.Location().String(), offset)
	case kind == reflect.Struct && marshalsItself(t):
		data, err := v.Addr().Interface().(encoding.BinaryMarshaler).MarshalBinary()
		return cmp.Or(err, out.EncodeBytes(data))
	case kind == reflect.Struct:
		for i := 0; err == nil && i < v.NumField(); i++ {
			err = write(out, field(v, i), depth+1)
		}
		return err
	case kind != reflect.Array && v.IsNil():
		return out.EncodeInt(none)
	case kind == reflect.Pointer:
		return cmp.Or(out.EncodeInt(1), write(out, v.Elem(), depth+1))
	case kind == reflect.Interface:
		at := slices.Index(plainTypes, v.Elem().Type())
		if at < 0 {
			return fmt.Errorf("an any that holds a %s cannot go to another machine; declare it by its type", v.Elem().Type())
		}
		return cmp.Or(out.EncodeInt(int64(at)), write(out, addressable(v.Elem()), depth+1))
	}
	return cmp.Or(out.EncodeInt(int64(v.Len())), writeElements(out, v, depth+1))
}

func isBytes(v reflect.Value) bool {
	return v.Kind() != reflect.Map && v.Type().Elem().Kind() == reflect.Uint8
}

func writeElements(out *msgpack.Encoder, v reflect.Value, depth int) (err error) {
	switch {
	case isBytes(v):
		_, err = out.Writer().Write(v.Bytes())
	case v.Kind() == reflect.Map:
		for entry := v.MapRange(); err == nil && entry.Next(); {
			err = cmp.Or(write(out, addressable(entry.Key()), depth), write(out, addressable(entry.Value()), depth))
		}
	default:
		for i := 0; err == nil && i < v.Len(); i++ {
			err = write(out, v.Index(i), depth)
		}
	}
	return err
}

func set[T any](decode func() (T, error), store func(T)) error {
	value, err := decode()
	store(value)
	return err
}

func read(in *msgpack.Decoder, v reflect.Value) (err error) {
	switch t, kind := v.Type(), v.Kind(); {
	case v.CanInt():
		return set(in.DecodeInt64, v.SetInt)
	case v.CanUint():
		return set(in.DecodeUint64, v.SetUint)
	case v.CanFloat():
		return set(in.DecodeFloat64, v.SetFloat)
	case v.CanComplex():
		var re, im float64
		err = in.DecodeMulti(&re, &im)
		v.SetComplex(complex(re, im))
	case kind == reflect.Bool:
		return set(in.DecodeBool, v.SetBool)
	case kind == reflect.String:
		return set(in.DecodeString, v.SetString)
	case t == timeType:
		return readTime(in, v.Addr().Interface().(*time.Time))
	case kind == reflect.Struct && marshalsItself(t):
		data, err := in.DecodeBytes()
		return cmp.Or(err, v.Addr().Interface().(encoding.BinaryUnmarshaler).UnmarshalBinary(data))
	case kind == reflect.Struct:
		for i := 0; err == nil && i < v.NumField(); i++ {
			err = read(in, field(v, i))
		}
	default:
		var n int
		if n, err = in.DecodeInt(); err == nil && n != none {
			err = readElements(in, v, n)
		}
	}
	return err
}

func readElements(in *msgpack.Decoder, v reflect.Value, n int) (err error) {
	switch t := v.Type(); t.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
		return read(in, v.Elem())
	case reflect.Interface:
		held := reflect.New(plainTypes[n]).Elem()
		err = read(in, held)
		v.Set(held)
		return err
	case reflect.Map:
		for v.Set(reflect.MakeMapWithSize(t, n)); err == nil && n > 0; n-- {
			key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
			err = cmp.Or(read(in, key), read(in, value))
			v.SetMapIndex(key, value)
		}
		return err
	case reflect.Slice:
		v.Set(reflect.MakeSlice(t, n, n))
	}
	if isBytes(v) {
		return in.ReadFull(v.Bytes())
	}
	for i := 0; err == nil && i < n; i++ {
		err = read(in, v.Index(i))
	}
	return err
}

type zone struct {
	name   string
	offset int
}

// zones has one location for each zone, so that equal times stay equal keys.
var zones sync.Map

func readTime(in *msgpack.Decoder, at *time.Time) error {
	var (
		seconds, nanos int64
		z              zone
	)
	if err := in.DecodeMulti(&seconds, &nanos, &z.name, &z.offset); err != nil {
		return err
	}
	named, ok := zones.Load(z.name)
	if !ok {
		location, _ := time.LoadLocation(z.name) // without one, the offset serves
		named, _ = zones.LoadOrStore(z.name, cmp.Or(location, time.UTC))
	}
	*at = time.Unix(seconds, nanos).In(named.(*time.Location))
	if _, offset := at.Zone(); offset != z.offset || at.Location().String() != z.name {
		fixed, _ := zones.LoadOrStore(z, time.FixedZone(z.name, z.offset))
		*at = at.In(fixed.(*time.Location))
	}
	return nil
}
