package bag

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/json"
	"github.com/quolldf/quoll/format/text"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/bagjob"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/opt"
)

// source is the plan that a bag reads.
type source struct {
	backend backend.Backend
	// rows are a frame's, unless each is a whole partition.
	rows        plan.Node
	partitioned bool
	files       *text.Source
}

// window returns the plan of some of the rows.
func (s *source) window(lo, hi int) plan.Node {
	if s.partitioned {
		switch n := s.rows.(type) {
		case *plan.Scan:
			return n.Narrowed(n.Columns, n.Parts[lo:min(hi, len(n.Parts))], "")
		case *plan.Table:
			return plan.NewTable(n.Data.Slice(lo, min(hi, n.Data.Len)))
		}
	} else if lo == 0 && hi == plan.End {
		return s.rows
	}
	return plan.NewSlice(s.rows, lo, hi)
}

func reading[T any](s *source, o bagjob.Op) Bag[T] {
	return Bag[T]{source: s, step: &bagjob.Step{Settings: op(o), Type: reflect.TypeFor[T]()}}
}

// FromSlice returns the local bag of some values, which it does not copy.
func FromSlice[T any](values []T) Bag[T] { return fromSlice("FromSlice", local.Backend{}, values) }

// FromSliceOn is [FromSlice] on a backend. For a cluster it encodes the values now, or says why it cannot.
func FromSliceOn[T any](b backend.Backend, values []T) Bag[T] {
	return fromSlice("FromSliceOn", b, values)
}

func fromSlice[T any](call string, on backend.Backend, values []T) Bag[T] {
	const fewestPartitions, mostElements = 64, 4096
	if on == nil {
		return failed[T](call, errors.New("the backend is nil"))
	}
	var partitions []any
	for partition := range slices.Chunk(values, min(max(len(values)/fewestPartitions, 1), mostElements)) {
		partitions = append(partitions, partition)
	}
	b, rows := reading[T](&source{backend: on, partitioned: true}, bagjob.Given), vec.Sequence(nil, 0, len(partitions))
	if handle.InProcess(on) {
		b.step.Values = partitions
	} else {
		err := bagjob.CheckCrosses(b.step.Type, false)
		encoded := make([][]byte, len(partitions))
		for i := 0; err == nil && i < len(encoded); i++ {
			encoded[i], err = bagjob.Encode(reflect.ValueOf(partitions[i]))
		}
		if err != nil {
			return failed[T](call, err)
		}
		rows = vec.OfTexts(dtype.Binary, encoded, nil)
	}
	b.source.rows = plan.NewTable(&column.Table{Schema: dtype.NewSchema(dtype.Field{Name: "partition", Type: rows.Type}), Columns: []column.Column{rows}, Len: rows.Len})
	return b
}

// ReadText returns the lines of a file, folder, glob or URL, without their endings. It finds the files now, and reads them
// in blocks when the bag runs. Its options are frame.On, those of [frame.Via]'s kind, opt.Encoding and those for compression.
func ReadText(ctx context.Context, path string, options ...opt.ForRead) Bag[string] {
	return read[string](ctx, "ReadText", path, options, bagjob.Lines, nil)
}

// ReadJSON is [ReadText] for JSON Lines. Each line that is not blank becomes a T by the rules of encoding/json,
// or else an error that names its file and line.
func ReadJSON[T any](ctx context.Context, path string, options ...opt.ForRead) Bag[T] {
	return read[T](ctx, "ReadJSON", path, options, bagjob.JSON, slices.Concat(json.Lines.Extensions, json.Format.Extensions))
}

func read[T any](ctx context.Context, call, path string, options []opt.ForRead, o bagjob.Op, extensions []string) Bag[T] {
	s, blocks := &source{partitioned: true}, text.Blocks
	blocks.Extensions = extensions
	blocks.Open = func(ctx context.Context, r format.Request) (format.Contents, error) {
		contents, err := text.Blocks.Open(ctx, r)
		s.files, _ = contents.Source.(*text.Source)
		return contents, err
	}
	h := (*handle.Frame)(frame.Scan(ctx, path, append(slices.Clip(options), frame.As(blocks))...))
	if err := h.Err(); err != nil {
		return failed[T](call, handle.Cause(err))
	}
	s.backend, s.rows = h.Backend(), h.Plan()
	for len(s.rows.Inputs()) > 0 {
		s.rows = s.rows.Inputs()[0]
	}
	return reading[T](s, o)
}

// FromFrame returns the rows of a frame, on its backend, as convert.ToStructs gives them. T may also be a map of all columns.
func FromFrame[T any](df *frame.DataFrame) Bag[T] {
	h := (*handle.Frame)(df).AsRecords("bag: FromFrame", reflect.TypeFor[T]())
	if err := h.Err(); err != nil {
		return Bag[T]{err: err}
	}
	return reading[T](&source{backend: h.Backend(), rows: h.ColumnsPlan()}, bagjob.Records)
}
