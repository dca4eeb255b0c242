package wire

import (
	"fmt"
	"maps"
	"slices"
	"unsafe"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/bagjob"
	"github.com/quolldf/quoll/internal/fn"
)

// Function is one of users' Go functions, in each form in which a plan can call it.
type Function struct {
	Value any
	Go    *fn.GoFunc
	// Kernel takes the [fn.GoFunc.Fields] of a call.
	Kernel    func(fields []string) (*fn.Func, error)
	Aggregate *agg.Custom
	Bag       *bagjob.Function
}

// Signature is what a caller and a worker compare, besides the name.
func (f Function) Signature() string {
	if f.Aggregate != nil {
		return fmt.Sprintf("aggregate %T", f.Value)
	}
	return fmt.Sprintf("%T", f.Value)
}

// Functions are Go functions by name.
type Functions map[string]Function

// Signatures returns the signature of each function.
func (all Functions) Signatures() map[string]string {
	signatures := map[string]string{}
	for name, f := range all {
		signatures[name] = f.Signature()
	}
	return signatures
}

// Names are the names of Go functions.
type Names map[unsafe.Pointer]string

// Names gives a function that has several names the one that serves most calls.
func (all Functions) Names() Names {
	names := Names{}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if f := all[name]; names[f.Go.Value] == "" || f.Aggregate != nil {
			names[f.Go.Value] = name
		}
	}
	return names
}

// Of returns the name of f, or "" if it has none or is nil.
func (names Names) Of(f *fn.GoFunc) string {
	if f == nil {
		return ""
	}
	return names[f.Value]
}

// GoCall is a use of a Go function in a plan.
type GoCall struct {
	*fn.GoFunc
	Aggregates bool
	Label      string
}

// GoCalls returns the calls of Go functions in one step.
func GoCalls(n plan.Node) (calls []GoCall) {
	var terms []*fn.Term
	switch n := n.(type) {
	case *plan.Project:
		terms = n.Terms
	case *plan.Filter:
		terms = n.Conditions
	case *plan.Join:
		terms = n.Conditions
	case *plan.Aggregate:
		for _, a := range n.Aggregates {
			if f := a.Params.Go(); f != nil {
				calls = append(calls, GoCall{f, true, a.Shown()})
			}
		}
	case *plan.Batches:
		return bagCalls(n)
	case *plan.Window:
		for _, c := range n.Calls {
			if f := c.Func.Go(); f != nil {
				calls = append(calls, GoCall{f, c.Func.Apply == nil, c.Func.Name()})
			}
		}
	}
	seen := map[*fn.Term]bool{}
	for terms = slices.Clone(terms); len(terms) > 0; terms = terms[1:] {
		if t := terms[0]; t.Func != nil && !seen[t] {
			if seen[t], terms = true, append(terms, t.Args...); t.Func.Go != nil {
				calls = append(calls, GoCall{t.Func.Go, false, t.String()})
			}
		}
	}
	return calls
}
