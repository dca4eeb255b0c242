package strs

import (
	"fmt"
	"strings"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/regex"
	"github.com/quolldf/quoll/internal/vec"
)

// The functions whose second argument is a literal regular expression, as package regex reads it.
var (
	// Matches is true if the pattern matches anywhere.
	Matches = definePattern("Matches", boolean, matches)
	// CountMatches counts matches that do not overlap.
	CountMatches = definePattern("CountMatches", integer, countMatches)
	// Extract takes a group's number, 0 for the whole match. It is missing without a match, or if the group took no part.
	Extract = definePattern("Extract", str, extract, integer)
	// FindAll takes a group's number, and lists its text in each match.
	FindAll = definePattern("FindAll", list, findAll, integer)
	// ReplaceMatches takes a literal template, and how many to replace, or -1 for all.
	ReplaceMatches = definePattern("ReplaceMatches", str, replaceMatches, str, integer)
)

// search is a pattern at work on a batch.
type search struct {
	*regex.Matcher
	// possible has the rows that can match.
	possible column.Bitmap
	template regex.Template
	// common says that the needle is one byte that most rows have had, which is not worth looking for.
	common bool
}

func definePattern(name string, result dtype.Type, kernel func(*batch, *search) column.Column, parameters ...dtype.Type) *fn.Func {
	f := define(name, result, func(b *batch) column.Column {
		if !b.Args[1].Has(0) {
			return vec.Missing(b.Arena, b.Type, b.Len)
		}
		s := fn.State(b.Call, func() *search {
			s, _ := newSearch(b.Args) // Bind has checked them
			return s
		})
		s.narrow(b)
		return kernel(b, s)
	}, append([]dtype.Type{str}, parameters...)...)
	bindTypes := f.Bind
	f.Bind = func(f *fn.Func, args []*fn.Term) (dtype.Type, error) {
		if _, err := bindTypes(f, args); err != nil {
			return result, err
		}
		values := make([]*column.Column, len(args))
		for i := 1; i < len(args); i++ {
			if values[i] = args[i].Value; values[i] == nil {
				return result, fmt.Errorf("%s needs a constant where it has %s", name, args[i])
			}
		}
		_, err := newSearch(values)
		return result, err
	}
	return f
}

func newSearch(args []*column.Column) (*search, error) {
	b := batch{Call: &fn.Call{Args: args}}
	p, err := regex.Compile(b.texts(1).constant)
	if err != nil {
		return nil, err
	}
	s := &search{Matcher: p.NewMatcher()}
	if len(args) > 2 && args[2].Type == str {
		s.template, err = p.Template(b.texts(2).constant)
	}
	return s, err
}

// narrow finds the rows that can match.
func (s *search) narrow(b *batch) {
	if s.Needles == nil || s.common && !s.Exact {
		s.possible = b.containing("")
		return
	}
	s.possible = nil
	for _, needle := range s.Needles {
		s.possible = vec.Either(b.Arena, s.possible, b.holding(needle))
	}
	s.common = len(s.Needles[0].Text) == 1 && s.possible.Count() > b.Len/2+8
}

// check fails a row whose search has given up.
func (s *search) check(b *batch, row int) {
	if s.Exhausted {
		s.Exhausted = false
		b.Fail(row, "needs over 128 MB of states to match, so it gives no")
	}
}

// group returns where a group of a match starts and ends.
func group(groups []int, number int64) (start, end int) {
	if number < 0 || number >= int64(len(groups)/2) {
		return none, none
	}
	return groups[2*number], groups[2*number+1]
}

func matches(b *batch, s *search) column.Column {
	out := s.possible
	if !s.Exact {
		out = append(vec.NewBitmap(b.Arena, b.Len)[:0], out...)
		s.MatchRows(out, b.data, b.offsets)
	}
	return column.OfBits(b.Len, out, b.valid)
}

func countMatches(b *batch, s *search) column.Column {
	return b.count(func(row int, text string) (n int) {
		if s.Literal != "" {
			return strings.Count(text, s.Literal)
		} else if s.possible.Get(row) {
			for range s.All(text, -1) {
				n++
			}
			s.check(b, row)
		}
		return n
	})
}

func extract(b *batch, s *search) column.Column {
	number := b.integers(2)[0]
	return b.cut(func(row int, text string) (start, end int) {
		if !s.possible.Get(row) {
			return none, none
		}
		start, end = group(s.Find(text, 0), number)
		s.check(b, row)
		return start, end
	})
}

func findAll(b *batch, s *search) column.Column {
	number := b.integers(2)[0]
	return b.lists(func(out parts, row int, text string) parts {
		if s.possible.Get(row) {
			for groups := range s.All(text, -1) {
				start, end := group(groups, number)
				out = append(out, [2]int{max(start, 0), max(end, 0)})
			}
			s.check(b, row)
		}
		return out
	})
}

func replaceMatches(b *batch, s *search) column.Column {
	limit := b.integers(3)[0]
	return b.write(func(dst []byte, row int, text string) []byte {
		done := 0
		if s.possible.Get(row) {
			for groups := range s.All(text, limit) {
				dst, done = s.template.Append(append(dst, text[done:groups[0]]...), text, groups), groups[1]
			}
			s.check(b, row)
		}
		return append(dst, text[done:]...)
	})
}
