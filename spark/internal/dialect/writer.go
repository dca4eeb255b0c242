package dialect

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// ErrRefused is matched by errors about work that Spark cannot do exactly as Quoll defines it.
var ErrRefused = errors.New("Spark cannot run") //nolint:staticcheck // it is a name

const wayOut = "move the frame there with convert.ToLocal"

// errGo is the refusal of a user's function.
var errGo = fmt.Errorf("%w it: a Go function runs only on the local backend; %s", ErrRefused, wayOut)

// Refusal returns the error for something that only the other backends do.
func Refusal(what string, args ...any) error {
	return fmt.Errorf("%w %s; the local backend can, so %s", ErrRefused, fmt.Sprintf(what, args...), wayOut)
}

// Writer spells the expressions of one query, for one goroutine. The zero Writer is ready.
type Writer struct {
	// Err is the first refusal. What is written after it means nothing.
	Err error
	// Tag, of letters and digits, tells the failures of a view from those of the queries that read it.
	Tag      string
	names    int
	failures []failure
}

// Stop keeps the first error, and returns a stand-in for what was to be written.
func (w *Writer) Stop(err error) string {
	if w.Err == nil {
		w.Err = err
	}
	return "NULL"
}

// Refuse is Stop with a [Refusal].
func (w *Writer) Refuse(what string, args ...any) string { return w.Stop(Refusal(what, args...)) }

// RefuseGo is Refuse for a user's function.
func (w *Writer) RefuseGo() string { return w.Stop(errGo) }

// Fresh returns a name that nothing else in the query has. It starts with the plain letters of a hint.
func (w *Writer) Fresh(hint string) string {
	const longest = 20
	hint = strings.TrimLeft(strings.Map(func(r rune) rune {
		if r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9' {
			return r
		}
		return -1
	}, hint), "0123456789")
	w.names++
	return hint[:min(len(hint), longest)] + "_" + strconv.Itoa(w.names)
}

// mostRepeated is how much SQL may stand again, to spare Spark a lambda, which it only interprets.
const mostRepeated = 600

// let returns what body makes of x, which it may use many times. It may compute x even where body does not need it.
func (w *Writer) let(x string, body func(x string) string) string {
	if len(x) < 24 {
		return body(x)
	}
	name := w.Fresh("x")
	mark := "\x00" + name + "\x00" // which no literal has
	out := body(mark)
	if (strings.Count(out, mark)-1)*len(x) <= mostRepeated {
		return strings.ReplaceAll(out, mark, x)
	}
	return SQL("transform(array($1), $2 -> $3)[0]", x, name, strings.ReplaceAll(out, mark, name))
}

// with is SQL with each value through let. None of them may be a failure.
func (w *Writer) with(template string, values ...string) string {
	return w.lets(values, func(values []string) string {
		all := make([]any, len(values))
		for i, value := range values {
			all[i] = value
		}
		return SQL(template, all...)
	})
}

func (w *Writer) lets(values []string, body func([]string) string) string {
	bound := make([]string, len(values))
	var from func(i int) string
	from = func(i int) string {
		if i == len(values) {
			return body(bound)
		}
		return w.let(values[i], func(x string) string {
			bound[i] = x
			return from(i + 1)
		})
	}
	return from(0)
}

// over calls one of Spark's functions of an array and a lambda.
func (w *Writer) over(function, list string, body func(element string) string) string {
	name := w.Fresh("e")
	return SQL("$1($2, $3 -> $4)", function, list, name, body(name))
}

// overIndexed is over for a lambda that also takes the position.
func (w *Writer) overIndexed(function, list string, body func(element, at string) string) string {
	element, at := w.Fresh("e"), w.Fresh("i")
	return SQL("$1($2, ($3, $4) -> $5)", function, list, element, at, body(element, at))
}

func (w *Writer) each(list string, body func(element string) string) string {
	return w.over("transform", list, body)
}

// fold passes a state through a list. Step must keep the type of start.
func (w *Writer) fold(list, start string, step func(state, element string) string) string {
	state, element := w.Fresh("s"), w.Fresh("e")
	return SQL("aggregate($1, $2, ($3, $4) -> $5)", list, start, state, element, step(state, element))
}
