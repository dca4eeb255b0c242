package dialect

import (
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/arrowdata"
)

// Imported turns a value of one of Spark's own types, which Arrow describes, into a carrier. A map becomes a list of its entries.
func (w *Writer) Imported(x string, f arrow.Field) (_ string, t dtype.Type, err error) {
	switch given := f.Type.(type) {
	case *arrow.MapType:
		return w.Imported(SQL("map_entries($1)", x), arrow.Field{Type: arrow.ListOf(given.Elem())})
	case *arrow.ListType:
		x = w.each(x, func(element string) string {
			element, t, err = w.Imported(element, given.ElemField())
			return element
		})
		return x, dtype.List(t), err
	case *arrow.StructType:
		fields, values := make([]dtype.Field, given.NumFields()), make([]string, given.NumFields())
		for i, part := range given.Fields() {
			if _, special := part.Metadata.GetValue("variant"); special {
				return "", t, fmt.Errorf("%w: no column holds Spark's VARIANT", dtype.ErrType)
			}
			fields[i].Name = part.Name
			if values[i], fields[i].Type, err = w.Imported(x+"["+Text(part.Name)+"]", part); err != nil {
				return "", t, err
			}
		}
		return present(x, Tuple(values...)), dtype.Struct(fields...), dtype.Struct(fields...).Check()
	case *arrow.Time64Type:
		return "", t, fmt.Errorf("%w: no column holds Spark's TIME", dtype.ErrType)
	}
	switch t, err = arrowdata.FromType(f.Type); {
	case t.IsFloat():
		return cast(SQL("nanvl($1, NULL)", x), t), t, err
	case t.Kind() == dtype.KindTimestamp:
		return SQL("unix_micros(CAST($1 AS TIMESTAMP))", x), t, err
	case isDuration(t):
		return SQL("bigint(CAST(CAST($1 AS INTERVAL SECOND) AS DECIMAL(19,6)) * 1000000)", SQL("CAST($1 AS INTERVAL DAY TO SECOND)", x)), t, err
	case t == dtype.Null || t == dtype.String: // which drops any collation
		return cast(x, t), t, err
	}
	return x, t, err
}

// Exported turns a carrier into the type that other users of Spark expect. It fails on nanoseconds, which that lacks.
func (w *Writer) Exported(x string, t dtype.Type, name string) string {
	switch {
	case t.IsCategory():
		return SQL("get($1, $2)", texts(t.Categories()), x)
	case t.IsList():
		return w.each(x, func(element string) string { return w.Exported(element, t.Element(), name) })
	case t.IsStruct():
		return present(x, "named_struct("+Join(t.Fields(), ", ", func(i int, f dtype.Field) string {
			return Text(f.Name) + ", " + w.Exported(Field(x, i), f.Type, name)
		})+")")
	case !t.IsTemporal() || t == dtype.Date:
		return x
	case t.Unit() == dtype.Nanosecond:
		x = SQL("IF($1 % 1000 != 0, $2, $1 div 1000)", x, w.Raise(fmt.Errorf("column %q has nanoseconds, which Spark's times lack; round it first", name)))
	default:
		x = SQL("($1 * $2)", x, 1e6/perSecond(t))
	}
	if isDuration(t) {
		return SQL("make_dt_interval(int($1 div 86400000000L), 0, 0, CAST(($1 % 86400000000L) * 0.000001BD AS DECIMAL(18,6)))", x)
	} else if t.Zone() == "" {
		return SQL("CAST(timestamp_micros($1) AS TIMESTAMP_NTZ)", x)
	}
	return SQL("timestamp_micros($1)", x)
}
