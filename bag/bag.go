// Package bag provides lazy, partitioned collections of any Go type, locally or on a cluster:
//
//	lengths := bag.Map(bag.ReadText(ctx, "logs/*.txt"), utf8.RuneCountInString)
//	longest, mean := bag.Max(lengths), bag.Mean(lengths)
//	err := bag.Compute(ctx, longest, mean) // in one pass
//
// Elements keep their order, and the first mistake in a chain comes back from Compute. A function is called from several
// goroutines at once, and must not change its argument. On a cluster it must be among the distributed.Functions.
package bag

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/quolldf/quoll/internal/bagjob"
	"github.com/quolldf/quoll/internal/gofunc"
	"github.com/quolldf/quoll/internal/handle"
)

// Bag is elements of type T in partitions. It is immutable, and goroutines may share it.
type Bag[T any] struct {
	source *source
	step   *bagjob.Step
	err    error
}

// Err returns the first mistake in the chain of calls that made b.
func (b Bag[T]) Err() error {
	if b.source == nil && b.err == nil {
		return errors.New("the bag was not made by a constructor")
	}
	return b.err
}

func failed[T any](call string, err error) Bag[T] {
	return Bag[T]{err: handle.Named("bag: "+call, err)}
}

// then returns the bag of a step that reads b, and then any other inputs.
func then[R, T any](b Bag[T], settings bagjob.Settings, others ...*bagjob.Step) Bag[R] {
	return Bag[R]{b.source, &bagjob.Step{Settings: settings, Type: reflect.TypeFor[R](), Inputs: append([]*bagjob.Step{b.step}, others...)}, b.Err()}
}

func op(o bagjob.Op) bagjob.Settings { return bagjob.Settings{Op: o} }

func calling[R, T any](call string, b Bag[T], o bagjob.Op, f *bagjob.Function, others ...*bagjob.Step) Bag[R] {
	if b.Err() == nil && f.Go.Value == nil {
		return failed[R](call, gofunc.ErrNil)
	}
	next := then[R](b, op(o), others...)
	next.step.Func = f
	return next
}

func (b Bag[T]) at(positions Bag[int]) Bag[T] {
	picked := then[T](b, op(bagjob.Pick), positions.step)
	picked.err = positions.Err()
	return picked
}

// Map has f of each element.
func Map[T, R any](b Bag[T], f func(T) R) Bag[R] {
	return calling[R]("Map", b, bagjob.Map, bagjob.Unary(f))
}

// TryMap is [Map] for a function that can fail. Its error ends the run.
func TryMap[T, R any](b Bag[T], f func(T) (R, error)) Bag[R] {
	return calling[R]("TryMap", b, bagjob.Map, bagjob.Fallible(f))
}

// FlatMap has the elements of the slice that f makes of each element.
func FlatMap[T, R any](b Bag[T], f func(T) []R) Bag[R] {
	return Flatten(calling[[]R]("FlatMap", b, bagjob.Map, bagjob.Unary(f)))
}

// Flatten has the elements of each slice.
func Flatten[T any](b Bag[[]T]) Bag[T] { return then[T](b, op(bagjob.Flatten)) }

// Filter keeps the elements for which keep is true.
func (b Bag[T]) Filter(keep func(T) bool) Bag[T] {
	return b.at(then[int](calling[bool]("Filter", b, bagjob.Map, bagjob.Unary(keep)), op(bagjob.Where)))
}

// Pluck has a part of each element, which must be an R: an exported field of a struct, by its name or
// json tag, or the value at a key that every map has.
//
//	jobs := bag.Pluck[[]string](employees, "jobs")
func Pluck[R, T any](b Bag[T], name string) Bag[R] {
	settings, part, err := partOf(reflect.TypeFor[T](), name)
	switch want := reflect.TypeFor[R](); {
	case b.Err() != nil || err == nil && part == want:
		return then[R](b, settings)
	case err != nil:
		return failed[R]("Pluck", err)
	case part.Kind() != reflect.Interface:
		return failed[R]("Pluck", fmt.Errorf("%q of %s is %s, not %s", name, reflect.TypeFor[T](), part, want))
	}
	return then[R](then[any](b, settings), bagjob.Settings{Op: bagjob.Assert, Key: name})
}

func partOf(t reflect.Type, name string) (bagjob.Settings, reflect.Type, error) {
	if t.Kind() == reflect.Map && t.Key().Kind() == reflect.String {
		return bagjob.Settings{Op: bagjob.Entry, Key: name}, t.Elem(), nil
	} else if t = bagjob.Pointee(t); t.Kind() != reflect.Struct {
		return bagjob.Settings{}, nil, fmt.Errorf("%s is not a struct or a map with text keys", t)
	}
	var have []string
	found, ok := t.FieldByName(name)
	ok = ok && found.IsExported()
	for _, f := range reflect.VisibleFields(t) {
		if f.IsExported() {
			have = append(have, f.Name)
			if tag, _, _ := strings.Cut(f.Tag.Get("json"), ","); !ok && tag == name && name != "" {
				found, ok = f, true
			}
		}
	}
	if !ok {
		return bagjob.Settings{}, nil, fmt.Errorf("%s has no exported field %q (have %s)", t, name, strings.Join(have, ", "))
	}
	return bagjob.Settings{Op: bagjob.Field, Key: name, Path: found.Index}, found.Type, nil
}
