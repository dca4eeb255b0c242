package flow

import (
	"cmp"
	"context"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/flow/internal/store"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/storage"
)

// ForRun is [Store], [Domain], [Parallel], [Refresh], [On] and [Via].
type ForRun interface{ run() }

// ForHistory is [Store] and [Domain].
type ForHistory interface {
	ForRun
	history()
}

// Store is the folder for results, history and saved parameters.
type Store string

// Domain, such as "staging" or "production", is a part of the store that has its own of each.
type Domain string

// The defaults.
const (
	DefaultStore    Store    = ".quoll"
	DefaultDomain   Domain   = "development"
	defaultParallel Parallel = 8
)

// Parallel is the most tasks that run at once: 8 by default.
type Parallel int

// Refresh says whether every task runs again, and replaces its kept result.
type Refresh bool

// On says where the tasks' frames live that are not on the default local backend. A kept one is put back there.
func On(b backend.Backend) ForRun { return on{b} }

// Via adds a place that serves each [File] which is not on this machine or at an http(s) URL.
func Via(s storage.Storage) ForRun { return via{s} }

type (
	on  struct{ backend backend.Backend }
	via struct{ storage storage.Storage }
)

func (Store) run()    {}
func (Domain) run()   {}
func (Parallel) run() {}
func (Refresh) run()  {}
func (on) run()       {}
func (via) run()      {}

func (Store) history()  {}
func (Domain) history() {}

func place[Option ForRun](options []Option) (folder, domain string) {
	return string(cmp.Or(option.Get[Store](options), DefaultStore)), string(cmp.Or(option.Get[Domain](options), DefaultDomain))
}

func open(ctx context.Context, options []ForRun) (*store.Store, error) {
	var storages []storage.Storage
	for _, o := range options {
		if v, ok := o.(via); ok && v.storage != nil {
			storages = append(storages, v.storage)
		}
	}
	folder, domain := place(options)
	return store.Open(ctx, folder, domain, option.Get[on](options).backend, storages)
}
