package bag

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/internal/bagjob"
	"github.com/quolldf/quoll/internal/gofunc"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/par"
)

// Result is an answer that has yet to be computed, alone or with others.
type Result[R any] struct {
	// Value is set by [Compute].
	Value R

	recipe
	start func() merger[R]
}

// recipe says what a result needs of each partition.
type recipe struct {
	call    string
	source  *source
	outputs []*bagjob.Step
	// keyed says that the first output is compared with that of other partitions, and leading that the first few may be enough.
	keyed, leading bool
	err            error
}

// merger puts a result together from the outputs of the partitions, which it gets in order.
type merger[R any] struct {
	add    func(outputs []any)
	enough func() bool // may be nil
	finish func(context.Context) (R, error)
}

// Pending is a *[Result] of any type.
type Pending interface{ begin() *run }

// run is one computation of a result.
type run struct {
	recipe
	add    func(outputs []any)
	enough func() bool
	// finish returns what stores the answer.
	finish func(context.Context) (func(), error)
}

func (r *Result[R]) begin() *run {
	if r == nil || r.start == nil {
		return nil
	}
	m := r.start()
	return &run{r.recipe, m.add, m.enough, func(ctx context.Context) (func(), error) {
		value, err := m.finish(ctx)
		return func() { r.Value = value }, err
	}}
}

func (r *run) done() bool { return r.enough != nil && r.enough() }

// Compute runs the work for r alone, and returns the answer.
func (r *Result[R]) Compute(ctx context.Context) (R, error) {
	var own Result[R]
	if r != nil {
		own.recipe, own.start = r.recipe, r.start
	}
	err := Compute(ctx, &own)
	return own.Value, err
}

// Compute sets the Value of each result, or of none. Those that come from one source share one pass over it, and their common steps.
func Compute(ctx context.Context, results ...Pending) (err error) {
	defer func() { err = handle.Named("bag: Compute", err) }()
	defer gofunc.Recover(&err)
	var (
		runs    []*run
		sources []*source
	)
	for _, result := range results {
		if result == nil {
			result = new(Result[any])
		}
		r := result.begin()
		if r == nil {
			return errors.New("a result is nil or was not made from a bag")
		} else if err := r.check(); err != nil {
			return handle.Named("bag: "+r.call, err)
		} else if runs = append(runs, r); !slices.Contains(sources, r.source) {
			sources = append(sources, r.source)
		}
	}
	for i := 1; i < len(sources); i++ { // a backend that will refuse one does so before any runs
		if _, err := sources[i].wave(ctx, sources[i].readers(runs), 0, 0); err != nil {
			return err
		}
	}
	for _, s := range sources {
		if err := s.pass(ctx, runs); err != nil {
			return err
		}
	}
	stores := make([]func(), len(runs))
	for i, r := range runs {
		if stores[i], err = r.finish(ctx); err != nil {
			return handle.Named("bag: "+r.call, err)
		}
	}
	for _, store := range stores {
		store()
	}
	return nil
}

func (r *recipe) check() (err error) {
	if r.err != nil || handle.InProcess(r.source.backend) {
		return r.err
	}
	for i, output := range r.outputs {
		err = cmp.Or(err, bagjob.CheckCrosses(output.Type, r.keyed && i == 0))
	}
	return err
}

// readers returns the runs that want more of s.
func (s *source) readers(runs []*run) []*run {
	return slices.DeleteFunc(slices.Clone(runs), func(r *run) bool { return r.source != s || r.done() })
}

// pass reads the source in waves. They grow from a small one while the first elements may be enough,
// and stay within a size that bounds the outputs which wait to be merged.
func (s *source) pass(ctx context.Context, runs []*run) error {
	size, most := 1<<10, plan.End
	if s.partitioned {
		size, most = 1, 256*par.Workers(ctx, 64)
	}
	total, known := plan.Rows(s.rows)
	for lo := 0; ; size = 4 * min(size, most/4) {
		if runs = s.readers(runs); len(runs) == 0 {
			return ctx.Err()
		} else if slices.ContainsFunc(runs, func(r *run) bool { return !r.leading }) {
			size = most
		}
		hi := lo + min(size, plan.End-lo)
		rows, err := s.wave(ctx, runs, lo, hi)
		if err != nil || rows < hi-lo || known && hi >= total {
			return err
		}
		lo = hi
	}
}

// wave merges the outputs of some rows of the source, and returns how many there were.
func (s *source) wave(ctx context.Context, runs []*run, lo, hi int) (rows int, _ error) {
	var outputs []*bagjob.Step
	for _, r := range runs {
		outputs = append(outputs, r.outputs...)
	}
	if outputs == nil {
		return 0, nil
	}
	job := bagjob.New(outputs, handle.InProcess(s.backend))
	for t, err := range s.backend.Stream(ctx, plan.NewBatches(s.window(lo, hi), job, s.partitioned)) {
		for i := 0; err == nil && i < t.Len; i++ {
			var outcome bagjob.Outcome
			if outcome, err = job.Outcome(t.Columns[0].Bytes(i)); err == nil {
				rows, err = rows+outcome.Rows, cmp.Or(s.merge(ctx, runs, outcome.Outputs), ctx.Err())
			}
		}
		if err != nil {
			return 0, err
		}
	}
	return rows, nil
}

func (s *source) merge(ctx context.Context, runs []*run, outputs []bagjob.Output) error {
	for _, r := range runs {
		var (
			values []any
			err    error
		)
		for _, o := range outputs[:len(r.outputs)] {
			values, err = append(values, o.Values), cmp.Or(err, o.Err)
		}
		if outputs = outputs[len(r.outputs):]; err == nil || r.leading && values[0] != nil {
			r.add(values)
		}
		if m, ok := errors.AsType[*bagjob.Misread](err); ok && !r.done() {
			err = s.files.ErrorAt(ctx, m.File, m.Offset, m.Err)
		}
		if err != nil && !r.done() {
			return handle.Named("bag: "+r.call, err)
		}
	}
	return nil
}
