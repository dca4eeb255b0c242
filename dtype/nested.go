package dtype

import (
	"encoding/binary"
	"fmt"
	"iter"
	"strconv"
	"strings"
)

// MaxDepth is how deeply lists and structs may nest.
const MaxDepth = 64

// Category is text from a fixed list of distinct values. It sorts in their order.
func Category(values ...string) Type { return Type{kind: KindCategory, detail: pack(values)} }

// OrderedCategory is a [Category] whose values may also be compared with Lt, Min and the like.
func OrderedCategory(values ...string) Type {
	return Type{kind: KindCategory, ordered: true, detail: pack(values)}
}

// List is any number of values of one type.
func List(element Type) Type { return Type{kind: KindList, detail: pack([]string{element.encode()})} }

// Struct is a value for each of some fields with distinct names.
func Struct(fields ...Field) Type {
	var parts []string
	for _, f := range fields {
		parts = append(parts, f.Name, f.Type.encode())
	}
	return Type{kind: KindStruct, detail: pack(parts)}
}

// IsCategory reports whether t is a category, ordered or not.
func (t Type) IsCategory() bool { return t.kind == KindCategory }

// IsList reports whether t is a list.
func (t Type) IsList() bool { return t.kind == KindList }

// IsStruct reports whether t is a struct.
func (t Type) IsStruct() bool { return t.kind == KindStruct }

// IsNested reports whether t is a list or a struct.
func (t Type) IsNested() bool { return t.kind == KindList || t.kind == KindStruct }

// Ordered reports whether t is an ordered category.
func (t Type) Ordered() bool { return t.ordered }

// Categories returns the values of a category, in order.
func (t Type) Categories() (values []string) {
	for value := range t.parts(KindCategory) {
		values = append(values, value)
	}
	return values
}

// Element returns the type of a list's values.
func (t Type) Element() Type {
	for encoded := range t.parts(KindList) {
		return decode(encoded)
	}
	return Null
}

// Fields returns the fields of a struct.
func (t Type) Fields() (fields []Field) {
	named := false
	for part := range t.parts(KindStruct) {
		if named = !named; named {
			fields = append(fields, Field{Name: part})
		} else {
			fields[len(fields)-1].Type = decode(part)
		}
	}
	return fields
}

// pack joins texts into one, each after its length, so that a Type stays comparable.
func pack(parts []string) string {
	var b []byte
	for _, part := range parts {
		b = append(binary.LittleEndian.AppendUint32(b, uint32(len(part))), part...)
	}
	return string(b)
}

// parts yields what was packed, if t is of that kind.
func (t Type) parts(kind Kind) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := t.detail; t.kind == kind && len(rest) >= 4; {
			end := int(min(4+int64(binary.LittleEndian.Uint32([]byte(rest[:4]))), int64(len(rest))))
			if !yield(rest[4:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

func (t Type) checkParts(depth int) error {
	fields := t.Fields()
	switch {
	case depth > MaxDepth:
		return fmt.Errorf("%w: lists and structs nest more than %d deep", ErrType, MaxDepth)
	case t.kind == KindList:
		return t.Element().check(depth + 1)
	case t.kind == KindCategory:
		seen := map[string]bool{}
		for value := range t.parts(KindCategory) {
			if seen[value] {
				return fmt.Errorf("%w: the category %q stands twice", ErrType, value)
			}
			seen[value] = true
		}
	}
	for _, f := range fields {
		if err := f.Type.check(depth + 1); err != nil {
			return err
		}
	}
	return NewSchema(fields...).CheckNames()
}

// describeParts spells list<int64>, struct<a: int64> or category[low < high].
func (t Type) describeParts() string {
	const listed = 8
	var parts []string
	switch t.kind {
	case KindList:
		return "list<" + t.Element().String() + ">"
	case KindStruct:
		for _, f := range t.Fields() {
			parts = append(parts, f.Name+": "+f.Type.String())
		}
		return "struct<" + strings.Join(parts, ", ") + ">"
	}
	if parts = t.Categories(); len(parts) > listed {
		parts = append(parts[:listed], strconv.Itoa(len(parts)-listed)+" more")
	}
	if t.ordered {
		return "category[" + strings.Join(parts, " < ") + "]"
	}
	return "category[" + strings.Join(parts, ", ") + "]"
}
