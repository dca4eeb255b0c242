package sql

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/govalue"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/sql/lower"
	"github.com/quolldf/quoll/internal/sql/syntax"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/opt"
)

// environment is one query's options, and what it has read through them.
type environment struct {
	ctx        context.Context
	tables     []view
	catalog    *Catalog
	positional []any
	named      []argument
	backend    backend.Backend
	open       func(context.Context, string) (*frame.DataFrame, error)
	noFiles    bool
	err        error

	// Each frame has one plan, so that what a query reads twice can run once.
	read  []*handle.Frame
	plans []plan.Node
	files map[string]*frame.DataFrame
}

type argument struct {
	name  string
	value any
}

func newEnvironment(ctx context.Context, options []ForQuery) (*environment, error) {
	env := &environment{ctx: ctx, open: scan}
	handle.Apply(options, func(o ForQuery) { o.apply(env) })
	for i, t := range env.tables {
		if slices.ContainsFunc(env.tables[:i], func(other view) bool { return key(other.name) == key(t.name) }) {
			return nil, fmt.Errorf("two tables are called %q", t.name)
		}
	}
	return env, env.err
}

func scan(ctx context.Context, path string) (*frame.DataFrame, error) {
	return frame.Scan(ctx, path, opt.InferDates(true)), nil
}

func (env *environment) lower(text string, s *syntax.Statement) (*handle.Frame, error) {
	n, err := lower.Query(text, s.Query, s.View, env)
	if err != nil {
		return nil, err
	} else if env.backend == nil {
		env.backend = local.Backend{}
	}
	return handle.OfPlan(n, env.backend, env.read), nil
}

func (env *environment) Tables() (names []string) {
	for _, t := range env.tables {
		names = append(names, t.name)
	}
	if env.catalog != nil {
		names = append(names, env.catalog.Names()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (env *environment) Table(name string) (plan.Node, error) {
	if at := slices.IndexFunc(env.tables, func(t view) bool { return key(t.name) == key(name) }); at >= 0 {
		return env.planOf(env.tables[at].df, false)
	} else if env.catalog != nil {
		if df, ok := env.catalog.Lookup(name); ok {
			return env.planOf(df, false)
		}
	}
	return nil, ErrNoTable
}

func (env *environment) File(path string) (plan.Node, error) {
	if env.noFiles {
		return nil, ErrNoFiles
	} else if env.files == nil {
		env.files = map[string]*frame.DataFrame{}
	}
	if env.files[path] == nil {
		df, err := env.open(env.ctx, path)
		if err != nil {
			return nil, err
		}
		env.files[path] = df
	}
	return env.planOf(env.files[path], true)
}

// planOf checks that a frame is on the query's backend. A file of this machine goes to any.
func (env *environment) planOf(df *frame.DataFrame, isFile bool) (plan.Node, error) {
	f := (*handle.Frame)(df)
	if at := slices.Index(env.read, f); at >= 0 {
		return env.plans[at], nil
	} else if err := f.Err(); err != nil {
		return nil, err
	}
	switch b := f.Backend(); {
	case isFile && b == local.Backend{}:
	case env.backend == nil:
		env.backend = b
	case b != env.backend:
		return nil, fmt.Errorf("the table is on another backend (%s) than the query (%s); move one with package convert", b.Name(), env.backend.Name())
	}
	env.read, env.plans = append(env.read, f), append(env.plans, f.Export())
	return env.plans[len(env.plans)-1], nil
}

func (env *environment) Parameter(name string) (*fn.Term, error) {
	var value any
	if position, err := strconv.Atoi(name); err == nil {
		value = env.positional[position-1]
	} else if found := lower.Best(env.named, name, func(a argument) string { return a.name }); found != nil {
		value = found[len(found)-1].value
	} else {
		return nil, fmt.Errorf("the parameter has no value; give one with sql.Arg(%q, value)", name)
	}
	c, err := govalue.FromValue(value)
	if err != nil {
		return nil, err
	}
	literal := fn.Literal(c)
	literal.Weak = true
	return literal, nil
}
