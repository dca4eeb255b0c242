package window

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/vec"
)

// Run returns the result of each call for the rows of in.
func Run(ctx context.Context, in Input, calls []Call) ([]column.Column, error) {
	out := make([]column.Column, len(calls))
	if in.Table.Len == 0 {
		for i, c := range calls {
			out[i] = vec.Missing(nil, c.Result.Type, 0)
		}
		return out, nil
	}
	s := &step{Input: in, ctx: ctx, n: in.Table.Len}
	s.number()
	if err := s.wholes(calls, out); err != nil {
		return nil, err
	}
	for i, c := range calls {
		if c.Func.IsWhole() {
			continue
		}
		result, err := s.run(c)
		if err != nil {
			return nil, c.failed(ctx, err)
		}
		out[i] = *result
	}
	return out, nil
}

func (c Call) failed(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return err
	}
	names := slices.Clone(c.Args)
	for i := range names {
		names[i] = fn.QuoteName(names[i])
	}
	return fmt.Errorf("%s(%s): %w", c.Func.Name(), strings.Join(names, ", "), err)
}

// job is one call over arranged rows.
type job struct {
	*edges
	Call
	args []*column.Column
}

func (s *step) run(c Call) (*column.Column, error) {
	j, err := s.job(c)
	if err != nil {
		return nil, err
	}
	out, err := j.run()
	if err != nil {
		return nil, err
	}
	return take(s.ctx, &out, s.places)
}

func (s *step) job(c Call) (j *job, err error) {
	j, err = &job{Call: c, args: make([]*column.Column, len(c.Args))}, s.arrange()
	for i := 0; err == nil && i < len(c.Args); i++ {
		j.args[i], err = s.arrangedColumn(s.Table.Schema.Index(c.Args[i]))
	}
	if err != nil {
		return nil, err
	}
	var key *column.Column
	if last := len(j.args) - 1; c.Func.Frame.AlongLast {
		j.args, key = j.args[:last], j.args[last]
	}
	j.edges, err = s.edgesOf(c.Func.Frame, key)
	return j, err
}

func (j *job) run() (column.Column, error) {
	switch j.Func.Kind {
	case Aggregated:
		return j.eachFrame()
	case Pick:
		return j.pick(j.Func.N, j.Func.SkipMissing)
	}
	return j.rank()
}
