package bagjob

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/vec"
)

// Job is a plan.BatchFunc that runs each step of some outputs once, and makes a row that stands for their [Outcome].
type Job struct {
	steps   []*Step // inputs first
	inputs  [][]int
	outputs []int
	// kept, unless nil, has the outcomes of a job that runs in the caller's process. Its rows are then keys.
	kept     *sync.Map
	lastKey  atomic.Int64
	failedAt atomic.Int64
}

// Outcome is what a job makes of one batch.
type Outcome struct {
	Rows    int
	Outputs []Output
}

// New returns the job of some steps, which have one source.
func New(outputs []*Step, inProcess bool) *Job {
	j, known := new(Job), map[*Step]int{}
	var add func(s *Step) int
	add = func(s *Step) int {
		if _, ok := known[s]; !ok {
			var inputs []int
			for _, input := range s.Inputs {
				inputs = append(inputs, add(input))
			}
			known[s], j.steps, j.inputs = len(j.steps), append(j.steps, s), append(j.inputs, inputs)
		}
		return known[s]
	}
	for _, s := range outputs {
		j.outputs = append(j.outputs, add(s))
	}
	if j.failedAt.Store(math.MaxInt64); inProcess {
		j.kept = new(sync.Map)
	}
	return j
}

func (j *Job) String() string { return fmt.Sprintf("Bag of %d steps", len(j.steps)) }

var schema = dtype.NewSchema(dtype.Field{Name: "outcome", Type: dtype.Binary})

// Schema is for plan.BatchFunc.
func (*Job) Schema() *dtype.Schema { return schema }

// Run leaves a step's error in the outcome, since the caller may have enough before it. Batches after one that must fail are skipped.
func (j *Job) Run(ctx context.Context, position int64, batch *column.Table) (*column.Table, error) {
	outcome, all := Outcome{Rows: batch.Len}, make([]Output, len(j.steps))
	for i, s := range j.steps {
		var inputs []Output
		for _, input := range j.inputs[i] {
			inputs = append(inputs, all[input])
		}
		if position > j.failedAt.Load() {
			all[i].Err = errors.New("an earlier partition has failed")
		} else if all[i] = s.apply(ctx, batch, inputs); ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	for _, at := range j.outputs {
		outcome.Outputs = append(outcome.Outputs, all[at])
		if all[at].Err != nil && j.steps[at].Op != Head && position < j.failedAt.Load() {
			j.failedAt.Store(position)
		}
	}
	row, err := j.row(outcome)
	return &column.Table{Schema: schema, Len: 1, Columns: []column.Column{vec.OfTexts(dtype.Binary, [][]byte{row}, nil)}}, err
}

type sentOutcome struct {
	Rows    int
	Outputs []sentOutput
}

type sentOutput struct {
	Values  []byte
	Err     *string
	Misread *[2]int64
}

func (j *Job) row(outcome Outcome) (_ []byte, err error) {
	if j.kept != nil {
		key := fmt.Sprint(j.lastKey.Add(1))
		j.kept.Store(key, outcome)
		return []byte(key), nil
	}
	sent := sentOutcome{outcome.Rows, make([]sentOutput, len(outcome.Outputs))}
	for i, o := range outcome.Outputs {
		if o.Values != nil {
			if sent.Outputs[i].Values, err = Encode(reflect.ValueOf(o.Values)); err != nil {
				return nil, err
			}
		}
		if o.Err != nil {
			sent.Outputs[i].Err = new(o.Err.Error())
		}
		if m, ok := errors.AsType[*Misread](o.Err); ok {
			sent.Outputs[i].Misread = &[2]int64{int64(m.File), m.Offset}
		}
	}
	return Encode(reflect.ValueOf(sent))
}

// Outcome returns, once, what a row of the job stands for.
func (j *Job) Outcome(row []byte) (Outcome, error) {
	if j.kept != nil {
		outcome, _ := j.kept.LoadAndDelete(string(row))
		return outcome.(Outcome), nil
	}
	decoded, err := Decode(row, reflect.TypeFor[sentOutcome]())
	if err != nil {
		return Outcome{}, err
	}
	sent := decoded.Interface().(sentOutcome)
	outcome := Outcome{sent.Rows, make([]Output, len(sent.Outputs))}
	for i, o := range sent.Outputs {
		out := &outcome.Outputs[i]
		if o.Values != nil {
			values, err := Decode(o.Values, reflect.SliceOf(j.steps[j.outputs[i]].Type))
			if err != nil {
				return Outcome{}, err
			}
			out.Values = values.Interface()
		}
		if o.Err != nil {
			out.Err = errors.New(*o.Err)
		}
		if o.Misread != nil {
			out.Err = &Misread{int(o.Misread[0]), o.Misread[1], out.Err}
		}
	}
	return outcome, nil
}

// Functions returns those that a worker must have.
func (j *Job) Functions() (all []*Function) {
	for _, s := range j.steps {
		if s.Func != nil {
			all = append(all, s.Func)
		}
	}
	return all
}

// Types returns those that a worker must find by name.
func (j *Job) Types() (all []reflect.Type) {
	for _, s := range j.steps {
		if s.makesType() {
			all = append(all, s.Type)
		}
	}
	return all
}

// Flat is a job as it travels.
type Flat struct {
	Steps   []flatStep
	Outputs []int
}

type flatStep struct {
	Settings   Settings
	Inputs     []int
	Type, Func string
}

// Flatten returns the job for a worker.
func (j *Job) Flatten(name func(*fn.GoFunc) string) Flat {
	flat := Flat{make([]flatStep, len(j.steps)), j.outputs}
	for i, s := range j.steps {
		if flat.Steps[i] = (flatStep{Settings: s.Settings, Inputs: j.inputs[i]}); s.makesType() {
			flat.Steps[i].Type = TypeName(s.Type)
		} else if s.Func != nil {
			flat.Steps[i].Func = name(s.Func.Go)
		}
	}
	return flat
}

// Build reverses [Job.Flatten].
func (f Flat) Build(functions Registry) (*Job, error) {
	steps, outputs := make([]*Step, len(f.Steps)), []*Step(nil)
	for i, flat := range f.Steps {
		s := &Step{Settings: flat.Settings, Func: functions[flat.Func]}
		if steps[i] = s; s.makesType() {
			if s.Type, _ = functions.Type(flat.Type); s.Type == nil {
				return nil, fmt.Errorf("this worker has no type %s", flat.Type)
			}
		}
		for _, input := range flat.Inputs {
			s.Inputs = append(s.Inputs, steps[input])
		}
	}
	for _, at := range f.Outputs {
		outputs = append(outputs, steps[at])
	}
	return New(outputs, false), nil
}
