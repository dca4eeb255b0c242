// Package dialect spells Quoll's types, values, functions and aggregates in Spark SQL, with Quoll's meaning.
// What it cannot spell exactly, it refuses by name.
package dialect

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/quolldf/quoll/dtype"
)

// Carrier returns the type in which Spark holds the values of t: a wider signed number for an unsigned one,
// ticks for a timestamp or duration, and codes for a category. The fields of a struct are called col1, col2 and so on.
func Carrier(t dtype.Type) dtype.Type {
	switch t.Kind() {
	case dtype.KindUint8:
		return dtype.Int16
	case dtype.KindUint16:
		return dtype.Int32
	case dtype.KindUint32:
		return dtype.Int64
	case dtype.KindUint64:
		return dtype.Decimal(20, 0)
	case dtype.KindDate:
		return t
	case dtype.KindList:
		return dtype.List(Carrier(t.Element()))
	case dtype.KindStruct:
		fields := t.Fields()
		for i, f := range fields {
			fields[i] = dtype.Field{Name: fieldName(i), Type: Carrier(f.Type)}
		}
		return dtype.Struct(fields...)
	}
	return t.Storage()
}

func fieldName(i int) string { return "col" + strconv.Itoa(i+1) }

var typeNames = map[dtype.Type]string{
	dtype.Bool: "BOOLEAN", dtype.Int8: "TINYINT", dtype.Int16: "SMALLINT", dtype.Int32: "INT", dtype.Int64: "BIGINT",
	dtype.Float32: "FLOAT", dtype.Float64: "DOUBLE", dtype.String: "STRING", dtype.Binary: "BINARY", dtype.Date: "DATE",
}

// TypeName spells the carrier of t.
func TypeName(t dtype.Type) string {
	switch t = Carrier(t); t.Kind() {
	case dtype.KindDecimal:
		return fmt.Sprintf("DECIMAL(%d,%d)", t.Precision(), t.Scale())
	case dtype.KindList:
		return "ARRAY<" + TypeName(t.Element()) + " >"
	case dtype.KindStruct:
		return "STRUCT<" + Join(t.Fields(), ", ", func(_ int, f dtype.Field) string { return f.Name + ": " + TypeName(f.Type) }) + " >"
	}
	return typeNames[t]
}

func isDecimal(t dtype.Type) bool  { return t.Kind() == dtype.KindDecimal }
func isDuration(t dtype.Type) bool { return t.Kind() == dtype.KindDuration }

// cast converts SQL to the carrier of t.
func cast(x string, t dtype.Type) string { return "CAST(" + x + " AS " + TypeName(t) + ")" }

// Typed is x in just the carrier of t, where Spark may have chosen a wider number.
func Typed(x string, t dtype.Type) string {
	if t == dtype.Bool || t == dtype.String || strings.HasPrefix(x, "CAST(") && strings.HasSuffix(x, " AS "+TypeName(t)+")") {
		return x
	}
	return cast(x, t)
}

// Join spells each item, with a separator between them.
func Join[T any](items []T, separator string, spell func(i int, item T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = spell(i, item)
	}
	return strings.Join(texts, separator)
}

// SQL returns a template with $1 to $9 replaced by values, which are SQL already or else integers.
// The templates of expressions are whole: an operator stands in parentheses.
func SQL(template string, values ...any) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(template, "$")
		if out.WriteString(before); !found {
			return out.String()
		}
		switch value := values[after[0]-'1'].(type) {
		case int64:
			out.WriteString(long(value))
		default:
			fmt.Fprint(&out, value)
		}
		template = after[1:]
	}
}

// Ordinal returns what sorts and compares in Spark as x does here, where a missing part of a list or struct comes last.
func (w *Writer) Ordinal(x string, t dtype.Type) string {
	part := func(x string, t dtype.Type) []string { return []string{SQL("($1 IS NULL)", x), w.Ordinal(x, t)} }
	switch {
	case t.IsList():
		return w.each(x, func(element string) string { return Tuple(part(element, t.Element())...) })
	case t.IsStruct():
		return w.let(x, func(x string) string {
			var parts []string
			for i, f := range t.Fields() {
				parts = append(parts, part(Field(x, i), f.Type)...)
			}
			return present(x, Tuple(parts...))
		})
	}
	return x
}

// Tuple returns a struct whose fields are called as those of a carrier.
func Tuple(values ...string) string {
	return "named_struct(" + Join(values, ", ", func(i int, value string) string { return "'" + fieldName(i) + "', " + value }) + ")"
}

// Field returns a field of a Tuple, counted from 0.
func Field(x string, i int) string { return x + "." + fieldName(i) }

// present returns value, but missing where x is.
func present(x, value string) string { return SQL("IF($1 IS NULL, NULL, $2)", x, value) }
