package bagjob

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/format/json"
	"github.com/quolldf/quoll/format/text"
	"github.com/quolldf/quoll/internal/gofunc"
	"github.com/quolldf/quoll/internal/govalue"
)

// Op is what a step does.
type Op uint8

// The sources have no inputs but a batch of the plan.
const (
	Lines   Op = iota // of a block of text
	JSON              // values of a block of text
	Records           // rows of a frame
	Given             // a partition of a slice: encoded, or its position in Values

	Map     // Func of each element
	Flatten // the elements of slices
	Field   // a struct's field at Path
	Entry   // a map's value at Key
	Assert  // interfaces as Type
	Head    // the first N
	Count   // one int
	Sum     // one Total
	Where   // the positions of true
	Largest // the positions of the N largest
	Least   // the positions of the N least
	Group   // for each element the number of its value, in order of appearance
	Firsts  // the position of each group's first
	Tally   // the size of each group
	Pick    // the first input's elements at the second's positions
	Fold    // Func over the first input, in the groups of the second if there is one
)

// Step makes a slice of Type from those of its inputs.
type Step struct {
	Settings
	Inputs []*Step
	Type   reflect.Type
	Func   *Function
	Values []any
}

// Settings are the part of a step that travels as it is.
type Settings struct {
	Op   Op
	N    int
	Key  string
	Path []int
}

// makesType reports whether a worker must be told the step's type.
func (s *Step) makesType() bool {
	return s.Op == JSON || s.Op == Records || s.Op == Given || s.Op == Assert
}

// Misread is a fault in a text file, whose line only the caller can count.
type Misread struct {
	File   int
	Offset int64
	Err    error
}

func (m *Misread) Error() string { return m.Err.Error() }

// read returns a source's elements. As in run, an error comes with those before it.
func (s *Step) read(batch *column.Table) (values reflect.Value, err error) {
	defer gofunc.Recover(&err)
	if s.Op == Records {
		values = makeSlice(s.Type, batch.Len)
		if err := govalue.FillSlice(values, govalue.Records(batch.Schema.Names(), batch.Columns, batch.Len), nil); err != nil {
			return reflect.Value{}, err
		}
		return values, nil
	}
	var at int
	first := &batch.Columns[0]
	switch {
	case s.Op == Given && s.Values != nil:
		return reflect.ValueOf(s.Values[column.Values[int64](first)[0]]), nil
	case s.Op == Given:
		return Decode(first.Bytes(0), reflect.SliceOf(s.Type))
	case s.Op == JSON:
		values, at, err = json.DecodeLines(first.Bytes(0), s.Type)
	default:
		var lines []string
		lines, at, err = text.Lines(first.Bytes(0))
		values = reflect.ValueOf(lines)
	}
	if err != nil {
		err = &Misread{int(column.Values[int64](&batch.Columns[1])[0]), column.Values[int64](&batch.Columns[2])[0] + int64(at), err}
	}
	return values, err
}

// run returns an error with the elements that come before it, or with the zero Value.
func (s *Step) run(ctx context.Context, in, second reflect.Value) (_ reflect.Value, err error) {
	defer gofunc.Recover(&err)
	var out any
	switch s.Op {
	case Map:
		out, err = s.Func.each(ctx, in.Interface())
	case Flatten:
		return flatten(in), nil
	case Field, Entry, Assert:
		return s.pluck(in)
	case Head:
		return pick(in, upTo(min(s.N, in.Len()))), nil // a copy, so that the others can be freed
	case Count:
		out = []int{in.Len()}
	case Sum:
		out = []Total{sum(in)}
	case Where:
		out = where(in.Interface().([]bool))
	case Largest, Least:
		out = Leaders(in, s.N, s.Op == Least)
	case Group:
		out = group(in)
	case Firsts:
		out = firsts(in.Interface().([]int))
	case Tally:
		out = tally(in.Interface().([]int))
	case Pick:
		return pick(in, second.Interface().([]int)), nil
	case Fold:
		if !second.IsValid() {
			second = reflect.ValueOf(make([]int, in.Len()))
		}
		out, err = s.Func.fold(ctx, in.Slice(0, second.Len()).Interface(), second.Interface().([]int))
	default:
		err = fmt.Errorf("this worker has no bag step of kind %d", s.Op)
	}
	return reflect.ValueOf(out), err
}

func makeSlice(element reflect.Type, n int) reflect.Value {
	return reflect.MakeSlice(reflect.SliceOf(element), n, n)
}

func pick(values reflect.Value, positions []int) reflect.Value {
	out := reflect.MakeSlice(values.Type(), len(positions), len(positions))
	for i, at := range positions {
		out.Index(i).Set(values.Index(at))
	}
	return out
}

func flatten(lists reflect.Value) reflect.Value {
	n := 0
	for i := range lists.Len() {
		n += lists.Index(i).Len()
	}
	out := reflect.New(lists.Type().Elem()).Elem()
	out.Grow(n)
	for i := range lists.Len() {
		for list, j := lists.Index(i), 0; j < list.Len(); j++ {
			out.SetLen(out.Len() + 1)
			out.Index(out.Len() - 1).Set(list.Index(j))
		}
	}
	return out
}

func (s *Step) pluck(in reflect.Value) (reflect.Value, error) {
	t, key := in.Type().Elem(), reflect.ValueOf(s.Key)
	switch s.Op {
	case Field:
		t = Pointee(t).FieldByIndex(s.Path).Type
	case Entry:
		t, key = t.Elem(), key.Convert(t.Key())
	default:
		t = s.Type
	}
	out := makeSlice(t, in.Len())
	for i := range in.Len() {
		v, err := s.part(in.Index(i), key)
		if err != nil {
			return out.Slice(0, i), fmt.Errorf("plucking %q: %w", s.Key, err)
		}
		out.Index(i).Set(v)
	}
	return out, nil
}

func (s *Step) part(v, key reflect.Value) (part reflect.Value, err error) {
	switch {
	case s.Op == Entry:
		if part = v.MapIndex(key); !part.IsValid() {
			err = errors.New("a map lacks that key")
		}
	case s.Op == Assert:
		if part = v.Elem(); !part.IsValid() || !part.Type().AssignableTo(s.Type) {
			err = fmt.Errorf("a value is %T, not %s", v.Interface(), s.Type)
		}
	case v.Kind() == reflect.Pointer && v.IsNil():
		err = errors.New("an element is nil")
	default:
		return reflect.Indirect(v).FieldByIndexErr(s.Path)
	}
	return part, err
}

// Pointee returns what t points to, or else t.
func Pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// Output is a step's elements in one partition: all of them, or those before Err. Values is a slice, or nil after an error.
type Output struct {
	Values any
	Err    error
}

// apply runs a step on what its inputs gave. Of two errors the later step's comes first, since it saw only elements before the other.
func (s *Step) apply(ctx context.Context, batch *column.Table, inputs []Output) Output {
	var (
		in     [2]reflect.Value
		before error
	)
	for i, input := range inputs {
		if in[i], before = reflect.ValueOf(input.Values), cmp.Or(input.Err, before); input.Values == nil {
			return input
		}
	}
	var out Output
	if len(inputs) == 0 {
		in[0], out.Err = s.read(batch)
	} else {
		in[0], out.Err = s.run(ctx, in[0], in[1])
	}
	if out.Err = cmp.Or(out.Err, before); in[0].IsValid() {
		out.Values = in[0].Interface()
	}
	return out
}
