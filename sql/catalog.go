package sql

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/quolldf/quoll/frame"
)

// Catalog holds frames by name for many queries, as Spark's temporary views do. Pass it to [Query] as an option.
// Names match in any letter case. The zero Catalog is empty, and goroutines may share one.
type Catalog struct {
	mu    sync.RWMutex
	views map[string]view
}

type view struct {
	name string
	df   *frame.DataFrame
}

func key(name string) string { return strings.ToLower(strings.ToUpper(name)) }

func (c *Catalog) apply(env *environment) {
	if env.catalog = c; c == nil {
		env.err = errors.New("the catalog is nil")
	}
}

// Register gives a frame a name, which any other loses. The frame stays lazy: each query that reads it runs it.
func (c *Catalog) Register(name string, df *frame.DataFrame) { c.add(name, df, true) }

func (c *Catalog) add(name string, df *frame.DataFrame, replace bool) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, taken := c.views[key(name)]; taken && !replace {
		return false
	} else if c.views == nil {
		c.views = map[string]view{}
	}
	c.views[key(name)] = view{name, df}
	return true
}

// Drop removes a name, and reports whether it was there.
func (c *Catalog) Drop(name string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, found := c.views[key(name)]
	delete(c.views, key(name))
	return found
}

// Lookup returns the frame of a name.
func (c *Catalog) Lookup(name string) (*frame.DataFrame, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	v, found := c.views[key(name)]
	return v.df, found
}

// Names returns the names, sorted.
func (c *Catalog) Names() (names []string) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for _, v := range c.views {
		names = append(names, v.name)
	}
	slices.Sort(names)
	return names
}
