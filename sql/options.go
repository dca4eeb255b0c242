package sql

import (
	"context"
	"errors"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/frame"
)

// ForQuery is an option of [Query]: a table, a parameter, a setting or a *[Catalog].
type ForQuery interface{ apply(*environment) }

type option func(*environment)

func (o option) apply(env *environment) { o(env) }

// Table lets a query read a frame by a name, which hides a view of that name. Named index levels become its first columns.
func Table(name string, df *frame.DataFrame) ForQuery {
	return option(func(env *environment) { env.tables = append(env.tables, view{name, df}) })
}

// Args binds Go values to the parameters ? or $1, $2 and so on. A value is never read as SQL. A slice fills the list of IN (?).
func Args(values ...any) ForQuery {
	return option(func(env *environment) { env.positional = append(env.positional, values...) })
}

// Arg binds a Go value to the parameter :name or $name.
func Arg(name string, value any) ForQuery {
	return option(func(env *environment) { env.named = append(env.named, argument{name, value}) })
}

// On runs a query on a backend, where its tables must be too. Without it a query runs where its tables are, or else locally.
func On(b backend.Backend) ForQuery {
	return option(func(env *environment) {
		if env.backend = b; b == nil {
			env.err = errors.New("the backend is nil")
		}
	})
}

// NoFiles refuses FROM 'path', so that a query reads only the tables that it is given. Use it for statements from outside.
func NoFiles() ForQuery { return option(func(env *environment) { env.noFiles = true }) }

// OpenWith has open decide what FROM 'path' reads, instead of frame.Scan. It can add formats and storage, or confine the paths.
func OpenWith(open func(ctx context.Context, path string) (*frame.DataFrame, error)) ForQuery {
	return option(func(env *environment) {
		if env.open = open; open == nil {
			env.err = errors.New("the function of OpenWith is nil")
		}
	})
}
