package govalue

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/quolldf/quoll/dtype"
)

// Field is a field of a Go struct under the name of its column.
type Field struct {
	Name string
	Type reflect.Type
}

// Fields lists the exported fields of a struct, or pointer to one, and of those that it embeds.
func Fields(t reflect.Type) (fields []Field, _ error) {
	if t = pointee(t); !isRecord(t) {
		return nil, fmt.Errorf("%w: %s is not a struct", dtype.ErrType, t)
	}
	_ = eachField(places{typ: t}, places.pointees, nil, func(name string, p places) error {
		fields = append(fields, Field{name, p.typ})
		return nil
	})
	if fields == nil {
		return nil, fmt.Errorf("%w: %s has no exported fields", dtype.ErrType, t)
	}
	return fields, nil
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// eachField visits fields that Go would hide behind others of their name too, so that none is lost unnoticed.
func eachField(p places, follow func(places) places, outer []reflect.Type, visit func(name string, field places) error) (err error) {
	outer = append(outer, p.typ)
	for f := range p.typ.Fields() {
		switch tag, field := f.Tag.Get("quoll"), p.field(f); {
		case tag == "-":
		case f.Anonymous && tag == "" && isRecord(pointee(f.Type)) && !slices.Contains(outer, pointee(f.Type)):
			if f.Type.Kind() == reflect.Pointer {
				field = follow(field)
			}
			err = eachField(field, follow, outer, visit)
		case f.IsExported():
			if err = visit(cmp.Or(tag, f.Name), field); err != nil {
				err = fmt.Errorf("field %s: %w", f.Name, err)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

var separators = strings.NewReplacer("_", "", " ", "", "-", "")

// Match returns the position of a field's column: that of its name, or else the only one that differs
// just in letter case and separators, as unit_price does from UnitPrice.
func Match(name string, columns *dtype.Schema) (int, error) {
	exact, err := columns.Lookup(name)
	if err == nil {
		return exact, nil
	}
	found := -1
	for i, f := range columns.Fields {
		if strings.EqualFold(separators.Replace(f.Name), separators.Replace(name)) {
			if found >= 0 {
				return -1, fmt.Errorf("%s may mean %q or %q; name one in a quoll tag", name, columns.Fields[found].Name, f.Name)
			}
			found = i
		}
	}
	if found < 0 {
		return -1, fmt.Errorf("%w; name the column in a quoll tag, or leave the field out with `quoll:\"-\"`", err)
	}
	return found, nil
}

// MatchAll returns the fields of a struct, and for each the name of its column or else index level. A map has all the columns.
func MatchAll(t reflect.Type, columns, levels *dtype.Schema) (fields []Field, sources []string, err error) {
	if isMap(t) {
		for _, f := range columns.Fields {
			fields = append(fields, Field{f.Name, t.Elem()})
		}
		return fields, columns.Names(), nil
	}
	if fields, err = Fields(t); err != nil {
		return nil, nil, err
	}
	all := slices.Clip(columns.Fields)
	for _, level := range levels.Fields {
		if columns.Index(level.Name) < 0 {
			all = append(all, level)
		}
	}
	schema := dtype.NewSchema(all...)
	for _, f := range fields {
		i, err := Match(f.Name, schema)
		if err != nil {
			return nil, nil, fmt.Errorf("field %s: %w", f.Name, err)
		}
		sources = append(sources, all[i].Name)
	}
	return fields, sources, nil
}
