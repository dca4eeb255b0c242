package handle

import (
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/window"
)

// across describes a term that depends on other rows. Its arguments are the function's, the partition's and the order's.
// It stays a term while the frame keeps its rows, so that a Series with one still lines up with its frame for free.
type across struct {
	window.Func
	args, partition int
	order           []plan.SortKey
}

// Window returns the term for a window function over the scope's partitions.
func (s rowScope) Window(f window.Func, args []*fn.Term) (*fn.Term, error) {
	result, err := f.Bind(args)
	if err != nil {
		return nil, err
	}
	s.frame.windowed = true
	call := &fn.Func{Name: f.String(), Across: across{f, len(args), len(s.partition), s.directions}}
	return &fn.Term{Type: result, Func: call, Args: slices.Concat(args, s.partition, s.order)}, nil
}

// settle moves the windows in f's columns and labels, and in terms, into the base. It must come before the rows change.
// It changes terms in place.
func (f *Frame) settle(terms []*fn.Term) {
	if !f.windowed {
		return
	}
	all := slices.Concat(terms, f.columns.terms())
	for _, l := range f.labels {
		all = append(all, l.term)
	}
	base, all := Lower(f.base, all)
	f.extend(base)
	f.readFrom(all[copy(terms, all):])
}
