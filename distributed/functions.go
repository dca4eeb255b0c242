package distributed

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/bagjob"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/gofunc"
	"github.com/quolldf/quoll/internal/govalue"
)

// Functions names the Go functions that queries may call. Code does not travel, so the program that defines them
// is the worker too, and passes the same Functions to [StartWorker] and to [Connect]:
//
//	var functions = distributed.Functions{"base": distributed.Func(filepath.Base)}
//
//	names := logs.Assign("name", expr.Apply(expr.Col("path"), filepath.Base))
//
// A call is recognised by its func value. Keep a closure, a method value or an instance of a generic function
// in a variable, and use that in both places. What a closure has captured does not travel either.
type Functions map[string]Function

// Function is a Go function for [Functions].
type Function struct{ wire wire.Function }

func function[F any](f F, bag *bagjob.Function, kernel func(fields []string) (*fn.Func, error)) Function {
	return Function{wire.Function{Value: f, Go: gofunc.Identify(f), Kernel: kernel, Bag: bag}}
}

// Func is a function for expr.Apply, expr.ApplyRows, series.Map, Rolling.Apply or a bag's steps and keys.
func Func[T, R any](f func(T) R) Function {
	return function(f, bagjob.Unary(f), func(names []string) (*fn.Func, error) {
		if len(names) == 0 {
			return gofunc.Unary(f), nil
		}
		columns := make([]dtype.Field, len(names))
		for i, name := range names {
			columns[i].Name = name
		}
		fields, _, err := govalue.MatchAll(reflect.TypeFor[T](), dtype.NewSchema(columns...), dtype.NewSchema())
		return gofunc.OfRecord(fields, f), err
	})
}

// TryFunc is a function for expr.TryApply or bag.TryMap.
func TryFunc[T, R any](f func(T) (R, error)) Function {
	return function(f, bagjob.Fallible(f), func([]string) (*fn.Func, error) { return gofunc.Fallible(f), nil })
}

// Func2 is a function for expr.Apply2, or the one that adds an element in bag.Fold and bag.FoldBy.
func Func2[A, B, R any](f func(A, B) R) Function {
	return function(f, bagjob.Binary(f), func([]string) (*fn.Func, error) { return gofunc.Binary(f), nil })
}

// AggregateFunc is a function for expr.Aggregate, and for all that [Func] serves.
func AggregateFunc[T, R any](f func(values []T) R) Function {
	all := Func(f)
	all.wire.Aggregate = agg.NewCustom(f)
	return all
}

func (all Functions) checked() (wire.Functions, error) {
	checked := wire.Functions{}
	for name, f := range all {
		if name == "" {
			return nil, errors.New("a function has no name")
		} else if f.wire.Go == nil || f.wire.Go.Value == nil {
			return nil, fmt.Errorf("%q: %w", name, gofunc.ErrNil)
		}
		checked[name] = f.wire
	}
	return checked, nil
}

// need notes that the workers must have the function of a call.
func (q *query) need(call wire.GoCall) error {
	name := q.cluster.names.Of(call.GoFunc)
	switch f := q.cluster.functions[name]; {
	case name == "":
		return fmt.Errorf("%s: a Go function runs only on the local backend, unless the caller and the workers have it among their distributed.Functions", call.Label)
	case call.Aggregates && f.Aggregate == nil:
		return fmt.Errorf("%s: the function %q must be given as a distributed.AggregateFunc", call.Label, name)
	default:
		q.needs[name] = f.Signature()
	}
	return nil
}

// refusal returns why a worker cannot take part in the query, or nil.
func (q *query) refusal(l *link) error {
	s := l.state.Load()
	if s.refusal != nil || !s.up {
		return s.refusal
	}
	for name, signature := range q.needs {
		if theirs, ok := s.Functions[name]; !ok {
			return fmt.Errorf("worker %s lacks the function %q; start it from a program that passes that in distributed.Functions", l.address, name)
		} else if theirs != signature {
			return fmt.Errorf("worker %s has the function %q as %s, and the caller as %s; run one version of the program on both", l.address, name, theirs, signature)
		}
	}
	return nil
}
