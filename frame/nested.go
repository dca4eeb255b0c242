package frame

import (
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// Explode gives each element of a list column a row of its own, with the other columns and the label repeated.
// An empty or missing list gives one row with a missing value.
func (df *DataFrame) Explode(name string, options ...opt.ForExplode) *DataFrame {
	names, renumber := append([]string{name}, option.Get[opt.Along](options)...), option.Get[opt.IgnoreIndex](options)
	return df.step("frame: Explode", func(h *handle.Frame) error { return h.Explode(names, bool(renumber)) })
}

// Explode is [DataFrame.Explode].
func (s *Series) Explode(options ...opt.ForExplode) *Series {
	return (*Series)(s.ToFrame().Explode(s.Name(), options...))
}

// Unnest puts the fields of struct columns in their place, under the fields' names.
func (df *DataFrame) Unnest(names ...string) *DataFrame {
	return df.step("frame: Unnest", func(h *handle.Frame) error { return h.Unnest(names) })
}
