package conformance

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"time"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/vec"
)

// answer is a result as record.py spells it: an error, a table or else a value.
type answer struct {
	Pandas, Error   string
	Labels, Columns []answerColumn
	Value           any
}

type answerColumn struct {
	Name   *string // nil where pandas has none, and any will do
	Type   string
	Values []any
}

func answerOf(ctx context.Context, result any) answer {
	switch result := result.(type) {
	case error:
		return answer{Error: result.Error()}
	case *frame.Series:
		return answerOf(ctx, result.ToFrame())
	case *frame.DataFrame:
		if err := result.Err(); err != nil {
			return answerOf(ctx, err)
		}
		labels, data, err := (*handle.Frame)(result).CollectLabelled(ctx)
		if err != nil {
			return answerOf(ctx, err)
		}
		if len(labels.Columns) == 0 {
			labels = &column.Table{Schema: dtype.NewSchema(dtype.Field{}), Columns: []column.Column{vec.Sequence(nil, 0, data.Len)}}
		}
		return answer{Labels: columnsOf(labels), Columns: columnsOf(data)}
	}
	return answer{Value: plain(result)}
}

func columnsOf(t *column.Table) []answerColumn {
	all := make([]answerColumn, len(t.Columns))
	for i, c := range t.Columns {
		all[i] = answerColumn{&t.Schema.Fields[i].Name, kindOf(c.Type), make([]any, c.Len)}
		for row := range c.Len {
			all[i].Values[row] = plain(c.Value(row))
		}
	}
	return all
}

func kindOf(t dtype.Type) string {
	switch {
	case t.IsInteger():
		return "int"
	case t.IsFloat():
		return "float"
	case t == dtype.Date || t.Kind() == dtype.KindTimestamp:
		if zone := t.Zone(); strings.Contains(zone, ":") {
			return "timestamp UTC" + zone
		}
		return strings.TrimSpace("timestamp " + t.Zone())
	case t.Kind() == dtype.KindDuration:
		return "duration"
	case t.Kind() == dtype.KindCategory:
		return map[bool]string{true: "ordered "}[t.Ordered()] + "category " + strings.Join(t.Categories(), "|")
	}
	return t.String()
}

// plain returns a Go value as JSON would carry it.
func plain(value any) any {
	switch v := value.(type) {
	case time.Time:
		return strings.TrimSuffix(v.Format("2006-01-02T15:04:05.000000000Z0700"), "Z")
	case time.Duration:
		return fmt.Sprint(int64(v), "ns")
	case column.Decimal:
		return json.Number(v.String())
	}
	switch v := reflect.Indirect(reflect.ValueOf(value)); {
	case !v.IsValid() || v.CanFloat() && math.IsNaN(v.Float()):
		return nil
	case v.Type() != reflect.TypeOf(value):
		return plain(v.Interface())
	case v.CanFloat() && math.IsInf(v.Float(), 0):
		return strings.TrimPrefix(strings.ToLower(fmt.Sprint(v.Float())), "+")
	case v.CanFloat():
		return v.Float()
	case v.CanInt() || v.CanUint():
		return json.Number(fmt.Sprintf("%d", value))
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = plain(v.Index(i).Interface())
		}
		return list
	case v.Kind() == reflect.Map:
		fields := map[string]any{}
		for key, field := range v.Seq2() {
			fields[fmt.Sprint(key)] = plain(field.Interface())
		}
		return fields
	}
	return value
}

func (a answer) differenceFrom(want answer) error {
	switch {
	case a.Error != "" || want.Error != "":
		return fmt.Errorf("our error is %q, and pandas' %q", a.Error, want.Error)
	case !equal(a.Value, want.Value):
		return fmt.Errorf("got %v, want %v", a.Value, want.Value)
	}
	return errors.Join(compareColumns("labels", a.Labels, want.Labels), compareColumns("columns", a.Columns, want.Columns))
}

func compareColumns(what string, got, want []answerColumn) error {
	alike := len(got) == len(want)
	for i := 0; alike && i < len(got); i++ {
		g, w := got[i], want[i]
		// pandas turns integers into floats to hold a gap, and has no better type than object for some columns.
		typed := g.Type == w.Type || g.Type == "int" && w.Type == "float" || w.Type == "any" || g.Type == "null"
		alike = typed && (w.Name == nil || *g.Name == *w.Name) && equal(g.Values, w.Values)
	}
	if alike {
		return nil
	}
	return fmt.Errorf("%s are\n\t\t%v, want\n\t\t%v", what, got, want)
}

func (c answerColumn) String() string {
	name := "_"
	if c.Name != nil {
		name = *c.Name
	}
	return fmt.Sprintf("%q %s %v", name, c.Type, c.Values)
}

// equal compares integers exactly, and floats to nine digits.
func equal(got, want any) bool {
	switch w := want.(type) {
	case json.Number:
		if g, ok := got.(json.Number); ok && !strings.ContainsAny(string(g+w), ".e") {
			return g == w
		} else if ok {
			got, _ = g.Float64()
		}
		g, ok := got.(float64)
		f, _ := w.Float64()
		return ok && math.Abs(g-f) <= 1e-9*math.Abs(f)+1e-12
	case []any:
		g, ok := got.([]any)
		for i := 0; ok && i < min(len(g), len(w)); i++ {
			ok = equal(g[i], w[i])
		}
		return ok && len(g) == len(w)
	case map[string]any:
		g, ok := got.(map[string]any)
		for key, field := range w {
			ours, has := g[key]
			ok = ok && has && equal(ours, field)
		}
		return ok && len(g) == len(w)
	}
	return got == want
}
