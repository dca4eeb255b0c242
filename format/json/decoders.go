package json

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"github.com/quolldf/quoll/internal/mem"
)

// A decoder stores the value at a position, and returns where it ends. Each handles only the usual
// case for its type, and leaves the others to encoding/json, which thus words every mismatch.
type decoder func(d *decoding, at int, to unsafe.Pointer) int

var decoders sync.Map

func decoderOf(t reflect.Type) decoder {
	known, ok := decoders.Load(t)
	if !ok {
		known, _ = decoders.LoadOrStore(t, compile(t, nil))
	}
	return known.(decoder)
}

func compile(t reflect.Type, outer []reflect.Type) decoder {
	general := func(d *decoding, at int, to unsafe.Pointer) int {
		end := d.pass(at)
		if end == failed {
			return failed
		} else if err := json.Unmarshal(d.data[at:end], reflect.NewAt(t, to).Interface()); err != nil {
			return d.fail(at, "%w", err)
		}
		return end
	}
	if slices.Contains(outer, t) {
		return func(d *decoding, at int, to unsafe.Pointer) int { return decoderOf(t)(d, at, to) }
	} else if p := reflect.PointerTo(t); t == reflect.TypeFor[json.Number]() ||
		p.Implements(reflect.TypeFor[json.Unmarshaler]()) || p.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
		return general
	}
	switch outer = append(outer, t); t.Kind() {
	case reflect.String:
		return stringDecoder(general)
	case reflect.Bool:
		return boolDecoder(general)
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64, reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Float32, reflect.Float64:
		return numberDecoders[t.Kind()](general)
	case reflect.Pointer:
		return pointerDecoder(t, compile(t.Elem(), outer), general)
	case reflect.Slice:
		return sliceDecoder(t, compile(t.Elem(), outer), general)
	case reflect.Struct:
		return structDecoder(t, outer, general)
	}
	if t == reflect.TypeFor[any]() || t == reflect.TypeFor[map[string]any]() {
		return untypedDecoder(t, general)
	}
	return general
}

func stringDecoder(general decoder) decoder {
	return func(d *decoding, at int, to unsafe.Pointer) int {
		if d.data[at] != '"' {
			return general(d, at, to)
		}
		text, end := d.quoted(at)
		*(*string)(to) = d.own(text)
		return end
	}
}

func boolDecoder(general decoder) decoder {
	return func(d *decoding, at int, to unsafe.Pointer) int {
		if first := d.data[at]; first == 't' || first == 'f' {
			*(*bool)(to) = first == 't'
			return d.word(&d.sink, at)
		}
		return general(d, at, to)
	}
}

var numberDecoders = [...]func(decoder) decoder{
	reflect.Int: integerDecoder[int], reflect.Int8: integerDecoder[int8], reflect.Int16: integerDecoder[int16], reflect.Int32: integerDecoder[int32], reflect.Int64: integerDecoder[int64],
	reflect.Uint: integerDecoder[uint], reflect.Uint8: integerDecoder[uint8], reflect.Uint16: integerDecoder[uint16], reflect.Uint32: integerDecoder[uint32], reflect.Uint64: integerDecoder[uint64],
	reflect.Float32: floatDecoder[float32], reflect.Float64: floatDecoder[float64],
}

// numeral returns the number at a position, or else nothing.
func (d *decoding) numeral(at int) string {
	if first := d.data[at]; first-'0' <= 9 || first == '-' && d.data[at+1]-'0' <= 9 {
		if end := d.number(&d.sink, at); end != failed {
			return mem.String(d.data[at:end])
		}
	}
	return ""
}

func integerDecoder[T int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64](general decoder) decoder {
	signed := ^T(0) < 0
	return func(d *decoding, at int, to unsafe.Pointer) int {
		numeral := d.numeral(at)
		n, err := strconv.Atoi(numeral)
		if err != nil || int(T(n)) != n || !signed && numeral[0] == '-' {
			return general(d, at, to)
		}
		*(*T)(to) = T(n)
		return at + len(numeral)
	}
}

func floatDecoder[T float32 | float64](general decoder) decoder {
	bits := reflect.TypeFor[T]().Bits()
	return func(d *decoding, at int, to unsafe.Pointer) int {
		numeral := d.numeral(at)
		f, err := strconv.ParseFloat(numeral, bits)
		if err != nil {
			return general(d, at, to)
		}
		*(*T)(to) = T(f)
		return at + len(numeral)
	}
}

func pointerDecoder(t reflect.Type, pointee, general decoder) decoder {
	return func(d *decoding, at int, to unsafe.Pointer) int {
		pointer := (*unsafe.Pointer)(to)
		if *pointer != nil || d.data[at] == 'N' {
			return general(d, at, to)
		} else if d.data[at] == 'n' {
			return d.word(&d.sink, at)
		}
		*pointer = reflect.New(t.Elem()).UnsafePointer()
		return pointee(d, at, *pointer)
	}
}

func sliceDecoder(t reflect.Type, element, general decoder) decoder {
	size, empty := t.Elem().Size(), reflect.MakeSlice(t, 0, 0)
	return func(d *decoding, at int, to unsafe.Pointer) int {
		slice := reflect.NewAt(t, to).Elem()
		if d.data[at] != '[' || !slice.IsNil() {
			return general(d, at, to)
		}
		at, more := d.enter(at, ']')
		if !more {
			slice.Set(empty)
		}
		for more {
			at, more = d.onward(element(d, at, appended(slice, size)), ']')
		}
		return at
	}
}

type structField struct {
	name, goName string
	offset       uintptr
	decode       decoder
}

// structDecoder leaves a struct with embedded fields, unusual tags or repeated names to general.
func structDecoder(t reflect.Type, outer []reflect.Type, general decoder) decoder {
	var fields []structField
	for f := range t.Fields() {
		tag := f.Tag.Get("json")
		name, options, _ := strings.Cut(tag, ",")
		if !f.Anonymous && (tag == "-" || !f.IsExported()) {
			continue
		} else if name = cmp.Or(name, f.Name); f.Anonymous || strings.Contains(options, "string") || strings.ContainsFunc(name, unusual) || fieldNamed(fields, name) != nil {
			return general
		}
		fields = append(fields, structField{name, f.Name, f.Offset, compile(f.Type, outer)})
	}
	return func(d *decoding, at int, to unsafe.Pointer) int {
		if d.data[at] != '{' {
			return general(d, at, to)
		}
		at, more := d.enter(at, '}')
		for ; more; at, more = d.onward(at, '}') {
			var key []byte
			if key, at = d.member(at); at == failed {
				break
			} else if f := fieldNamed(fields, mem.String(key)); f == nil {
				at = d.pass(at)
			} else if at = f.decode(d, at, unsafe.Add(to, f.offset)); at == failed && d.depth <= len(outer) {
				d.fail(d.problemAt, "field %s: %w", f.goName, d.problem)
			}
		}
		return at
	}
}

func unusual(r rune) bool { return r > 'z' || r < ' ' || strings.ContainsRune("\"'`\\", r) }

func fieldNamed(fields []structField, key string) *structField {
	for i := range fields {
		if fields[i].name == key {
			return &fields[i]
		}
	}
	for i := range fields {
		if strings.EqualFold(fields[i].name, key) {
			return &fields[i]
		}
	}
	return nil
}

func untypedDecoder(t reflect.Type, general decoder) decoder {
	isMap := t.Kind() == reflect.Map
	return func(d *decoding, at int, to unsafe.Pointer) (end int) {
		if !isMap {
			*(*any)(to), end = d.untyped(at)
		} else if m := (*map[string]any)(to); d.data[at] == '{' && *m == nil {
			*m, end = d.untypedObject(at)
		} else {
			end = general(d, at, to)
		}
		return end
	}
}

func (d *decoding) untyped(at int) (value any, end int) {
	switch first := d.data[at]; first {
	case '"':
		text, end := d.quoted(at)
		return d.own(text), end
	case '{':
		return d.untypedObject(at)
	case '[':
		list := []any{}
		at, more := d.enter(at, ']')
		for ; more; at, more = d.onward(at, ']') {
			value, at = d.untyped(at)
			list = append(list, value)
		}
		return list, at
	case 't', 'f':
		return first == 't', d.word(&d.sink, at)
	case 'n':
		return nil, d.word(&d.sink, at)
	}
	var f float64
	end = decoderOf(reflect.TypeFor[float64]())(d, at, unsafe.Pointer(&f))
	return f, end
}

func (d *decoding) untypedObject(at int) (map[string]any, int) {
	object := map[string]any{}
	at, more := d.enter(at, '}')
	for ; more; at, more = d.onward(at, '}') {
		var key []byte
		if key, at = d.member(at); at != failed {
			object[d.own(key)], at = d.untyped(at)
		}
	}
	return object, at
}
