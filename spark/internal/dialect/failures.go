package dialect

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/eval"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/internal/vec"
)

// failure makes an error of the texts of some values, or of none if they were too long for Spark's message.
type failure func(values []*string) error

// raise returns SQL that fails the query with a number and some values, from which Cause words the error.
func (w *Writer) raise(explain failure, values ...string) string {
	w.failures = append(w.failures, explain)
	start := fmt.Sprintf("'quoll%s:%d:'", w.Tag, len(w.failures)-1)
	if len(values) == 0 {
		return SQL("raise_error($1)", start)
	}
	return SQL("raise_error(concat($1, to_json(array($2))))", start, Join(values, ", ", func(_ int, x string) string { return cast(x, dtype.String) }))
}

// Raise returns SQL that fails the query with an error.
func (w *Writer) Raise(err error) string { return w.raise(func([]*string) error { return err }) }

// Raisef is Raise for a message with a %s for each of some values of one type.
func (w *Writer) Raisef(format string, t dtype.Type, values ...string) string {
	for i, x := range values {
		values[i] = sendable(x, t)
	}
	return w.raise(func(texts []*string) error {
		args := slices.Repeat([]any{"a long value"}, len(values))
		for i := range min(len(texts), len(args)) {
			args[i] = text.Literal(new(received(t, texts[i])), 0)
		}
		return fmt.Errorf(format, args...)
	}, values...)
}

var raised = regexp.MustCompile(`\[USER_RAISED_EXCEPTION\] quoll(\w*):(\d+):(.*)`)

// Cause returns the error that one of Spark's messages stands for, or nil if the query did not raise it.
func (w *Writer) Cause(message string) error {
	match := raised.FindStringSubmatch(message)
	if match == nil || match[1] != w.Tag {
		return nil
	}
	at, _ := strconv.Atoi(match[2]) // too many digits give the greatest int
	if at >= len(w.failures) {
		return nil
	}
	var values []*string
	_ = json.NewDecoder(strings.NewReader(match[3])).Decode(&values) // it leaves none if they were cut short
	return w.failures[at](values)
}

// fail returns SQL for a row that has no answer, or that the translation does not cover.
// The function's own kernel then words the error from that row. If it has none, the error is a refusal.
func (c *call) fail() string {
	t, sent := c.Term, []string(nil)
	for i, arg := range t.Args {
		if arg.Value == nil {
			sent = append(sent, sendable(c.args[i], arg.Type))
		}
	}
	return c.raise(func(values []*string) error {
		args := make([]*column.Column, len(t.Args))
		for i, arg := range t.Args {
			if args[i] = arg.Value; arg.Value != nil {
				continue
			} else if len(values) == 0 {
				return fmt.Errorf("%s has no answer for a long value", t)
			}
			args[i], values = new(received(arg.Type, values[0])), values[1:]
		}
		if err := eval.Explain(t, args); err != nil {
			return err
		}
		return Refusal("%s on %s", t, text.Literal(args[0], 0))
	}, sent...)
}

// sendable returns a value in a form whose text loses nothing.
func sendable(x string, t dtype.Type) string {
	switch {
	case t == dtype.Binary:
		return SQL("hex($1)", x)
	case t.IsNested():
		return SQL("to_json($1)", Tuple(x))
	}
	return ticks(x, t)
}

// received reads the text of what sendable gave.
func received(t dtype.Type, value *string) column.Column {
	switch {
	case value == nil:
		return vec.Missing(nil, t, 1)
	case t.IsNested():
		var wrapped struct{ Col1 json.RawMessage }
		_ = json.Unmarshal([]byte(*value), &wrapped) // Spark wrote it
		return receivedJSON(t, wrapped.Col1)
	case t == dtype.Binary:
		data, _ := hex.DecodeString(*value)
		return vec.OfTexts(t, [][]byte{data}, nil)
	case t == dtype.String:
		return vec.OfTexts(t, []string{*value}, nil)
	}
	out := vec.Missing(nil, t.Storage(), 1)
	if text.Into(&out)(0, []byte(*value)) {
		out.Valid = nil
	}
	out.Type, out.Bounds = t, column.Bounds{}
	return out
}

func receivedJSON(t dtype.Type, value json.RawMessage) column.Column {
	var (
		elements []json.RawMessage
		fields   map[string]json.RawMessage
		scalar   string
	)
	switch {
	case value == nil || string(value) == "null":
		return vec.Missing(nil, t, 1)
	case t.IsList() && json.Unmarshal(value, &elements) == nil:
		parts := []*column.Column{new(vec.Missing(nil, t.Element(), 0))}
		for _, element := range elements {
			parts = append(parts, new(receivedJSON(t.Element(), element)))
		}
		return column.OfLists([]int64{0, int64(len(elements))}, vec.Append(parts...), nil)
	case t.IsStruct() && json.Unmarshal(value, &fields) == nil:
		var parts []column.Column
		for i, f := range t.Fields() {
			parts = append(parts, receivedJSON(f.Type, fields[fieldName(i)]))
		}
		return vec.Structs(nil, t, 1, parts, nil)
	case json.Unmarshal(value, &scalar) != nil:
		scalar = string(value)
	}
	return received(t, &scalar)
}

// orFail returns x, and fails where that is missing although no argument is.
func (c *call) orFail(x string) string { return SQL("coalesce($1, $2)", x, c.wherePresent(c.fail())) }

// wherePresent returns x, but missing where an argument is.
func (c *call) wherePresent(x string) string {
	var tests []string
	for i, arg := range c.Args {
		if arg.Value == nil || !arg.Value.Has(0) {
			tests = append(tests, c.args[i]+" IS NULL")
		}
	}
	if tests == nil {
		return x
	}
	return SQL("IF($1, NULL, $2)", strings.Join(tests, " OR "), x)
}
