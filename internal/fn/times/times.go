// Package times defines the functions of dates, timestamps and durations.
//
// They read a timestamp as the clocks of its zone do, and a date as its midnight. Frequencies, formats and zones are
// literal arguments. So are choices, as one text of words such as "earlier forward" that may be left out.
package times

import (
	"fmt"
	"slices"
	"strings"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/calendar"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// Family lists them.
var Family fn.Family

const outOfRange = "is out of the range of"

// Text returns the literal argument for a frequency, a format, a zone or some choices.
func Text(s string) *fn.Term { return fn.Literal(vec.OfTexts(dtype.String, []string{s}, nil)) }

// constant returns a literal text argument, or "" if it is left out.
func constant(args []*fn.Term, i int) (string, error) {
	if i >= len(args) {
		return "", nil
	} else if v := args[i].Value; v != nil && v.Type == dtype.String && v.Has(0) {
		return string(v.Bytes(0)), nil
	}
	return "", fmt.Errorf("%w: %s must be a constant text", dtype.ErrType, args[i])
}

// parsed returns what parse makes of a literal text argument.
func parsed[T any](args []*fn.Term, i int, parse func(string) (T, error)) (value T, err error) {
	s, err := constant(args, i)
	if err != nil {
		return value, err
	}
	return parse(s)
}

// setting is constant for a kernel.
func setting(c *fn.Call, i int) string {
	if i >= len(c.Args) {
		return ""
	}
	return mem.String(c.Args[i].Bytes(0))
}

// compiled is parsed for a kernel, whose arguments Bind has checked.
func compiled[T any](c *fn.Call, i int, parse func(string) (T, error)) T {
	value, _ := parse(strings.Clone(setting(c, i)))
	return value
}

// chosen reports whether the choices have a word.
func chosen(choices, word string) bool { return slices.Contains(strings.Fields(choices), word) }

func isPoint(t dtype.Type) bool    { return t == dtype.Date || t.Kind() == dtype.KindTimestamp }
func isDuration(t dtype.Type) bool { return t.Kind() == dtype.KindDuration }

// bindPoint checks that the first argument is a date or timestamp.
func bindPoint(f *fn.Func, args []*fn.Term) error {
	if args[0].Type == dtype.Null {
		args[0] = fn.Converted(args[0], dtype.Timestamp(dtype.Microsecond, ""))
	}
	if t := args[0].Type; t == dtype.String {
		return fmt.Errorf("%w; convert it with ToDatetime", fn.WrongTypes(f, args[:1]))
	} else if !isPoint(t) {
		return fn.WrongTypes(f, args[:1])
	}
	return nil
}

// bindTimestamp makes the first argument a timestamp that can count these nanoseconds.
func bindTimestamp(f *fn.Func, args []*fn.Term, nanos int64) (dtype.Type, error) {
	if err := bindPoint(f, args); err != nil {
		return dtype.Null, err
	}
	unit := args[0].Type.Unit()
	if args[0].Type == dtype.Date {
		unit = dtype.Microsecond
	}
	args[0] = fn.Converted(args[0], dtype.Timestamp(max(unit, calendar.UnitFor(nanos)), args[0].Type.Zone()))
	return args[0].Type, nil
}

// missingAt returns valid without a row. It copies valid if that is still the argument's own.
func missingAt(c *fn.Call, valid, shared column.Bitmap, row int) column.Bitmap {
	if valid == nil {
		valid = vec.NewBitmap(c.Arena, c.Len).Fill(c.Len)
	} else if shared != nil && &valid[0] == &shared[0] {
		valid = vec.NewBitmap(c.Arena, c.Len)
		copy(valid, shared)
	}
	valid.Clear(row)
	return valid
}
