// Package flow composes named, typed tasks into workflows that run inside your program. Results are kept on disk by
// the task's version and the content of its input, so a second run does only what has changed, and resumes after a crash:
//
//	var load = flow.Task[flow.File, *frame.DataFrame]{Name: "load", Version: "1", Do: func(ctx context.Context, f flow.File) (*frame.DataFrame, error) {
//		return frame.Read(ctx, string(f))
//	}}
//	var report = flow.Workflow[Params, *frame.DataFrame]{Name: "report", Define: func(r *flow.Run, p Params) flow.Value[*frame.DataFrame] {
//		return total.Start(r, load.Start(r, flow.Const(p.Sales)))
//	}}
//	df, err := report.RunArgs(ctx, os.Args[1:], Params{Sales: "sales.csv"})
//
// Inputs and results may be frames, Series, [File] values, booleans, numbers, text, times and types that marshal themselves,
// and pointers, slices, maps and structs of those. A struct's fields must all be exported.
package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/quolldf/quoll/flow/internal/store"
	"github.com/quolldf/quoll/internal/gofunc"
	"github.com/quolldf/quoll/internal/option"
)

// File is a path, folder, glob or URL that counts by the content of its files. A task must name all that it reads this way.
type File = store.File

// Workflow turns parameters into a result by way of tasks.
type Workflow[Params, Result any] struct {
	Name string
	// Define starts the tasks and returns at once.
	Define func(r *Run, params Params) Value[Result]
}

// Run is a workflow under way.
type Run struct {
	*execution
	prefix string // of the names of a sub-workflow's tasks
	after  []int  // the tasks that decided that this part runs
}

type execution struct {
	ctx     context.Context
	store   *store.Store
	log     *store.Log
	refresh bool
	slots   chan struct{}
	pending sync.WaitGroup

	mu       sync.Mutex
	tasks    int
	failures []error
}

// Run runs the workflow and returns when all its tasks have ended. If some fail, those that do not need
// them still run, so that the next run finds their results; the error names each that failed.
func (w Workflow[Params, Result]) Run(ctx context.Context, params Params, options ...ForRun) (result Result, err error) {
	parallel := cmp.Or(option.Get[Parallel](options), defaultParallel)
	if w.Name == "" || w.Define == nil || parallel < 0 {
		return result, errors.New("flow: a workflow needs a Name and Define, and Parallel cannot be negative")
	}
	x := &execution{ctx: ctx, refresh: bool(option.Get[Refresh](options)), slots: make(chan struct{}, parallel)}
	if x.store, err = open(ctx, options); err == nil {
		x.log, err = x.store.StartLog(w.Name)
	}
	if err != nil {
		return result, fmt.Errorf("flow: %s: %w", w.Name, err)
	}
	r := &Run{execution: x}
	value, err := r.guarded(func() *promise { return w.Define(r, params).promise }).wait()
	if x.pending.Wait(); err == nil && x.failures == nil {
		result, err = as[Result](value)
	}
	err = cmp.Or(errors.Join(x.failures...), err)
	if ctx.Err() != nil && err != nil {
		err = ctx.Err()
	}
	if err = errors.Join(err, x.log.End(err)); err != nil {
		var none Result
		return none, fmt.Errorf("flow: %s: %w", w.Name, err)
	}
	return result, nil
}

// Start runs the workflow as a part of another, once its parameters are ready.
func (w Workflow[Params, Result]) Start(r *Run, params Value[Params]) Value[Result] {
	return Then(&Run{r.execution, r.prefix + w.Name + "/", r.after}, params, w.Define)
}

// guarded returns what a user's function defines, or its panic.
func (r *Run) guarded(define func() *promise) (p *promise) {
	err := errors.New("a Value is missing: return one that Start or Const gave")
	defer func() {
		if p == nil {
			p = settled(nil, err)
		}
	}()
	defer gofunc.Recover(&err)
	return define()
}
