package ipc

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/arrowdata"
	"github.com/quolldf/quoll/internal/vec"
)

// dictionary is the values of a message and of its later additions, which the earlier batches may as well see.
type dictionary struct {
	field  []field // just the one of the values
	pieces []*batch
	values *array.Data
}

// dictionaries go by their number.
type dictionaries map[int64]*dictionary

func newDictionary(of *field) *dictionary {
	values := *of
	values.encoding = nil
	return &dictionary{field: []field{values}}
}

func (d *dictionary) load(ctx context.Context, r io.ReaderAt) error {
	t, err := arrowdata.FromType(d.field[0].values)
	if err != nil || d.values != nil || d.field[0].refusal != nil {
		return nil //nolint:nilerr // reading the column tells why it is refused
	}
	pieces := make([]*column.Column, len(d.pieces))
	for i, b := range d.pieces {
		c, err := b.column(ctx, nil, r, 0, t)
		if err != nil {
			return fmt.Errorf("the dictionary of %q: %w", d.field[0].name, err)
		}
		pieces[i] = &c
	}
	whole := vec.Append(pieces...)
	d.values = arrowdata.Array(&whole).Data().(*array.Data)
	return nil
}

// of returns the values that a field's rows point into, or nil.
func (all dictionaries) of(f *field) *array.Data {
	if d := all[f.id]; d != nil {
		return d.values
	}
	return nil
}

// empty returns an array without rows that has the field's dictionaries.
func (all dictionaries) empty(f *field) arrow.ArrayData {
	if f.encoding != nil {
		return array.NewDataWithDictionary(f.encoding, 0, nil, 0, 0, all.of(f))
	}
	children := make([]arrow.ArrayData, len(f.children))
	for i := range children {
		children[i] = all.empty(&f.children[i])
	}
	return array.NewData(f.values, 0, nil, children, 0, 0)
}

// types reads the dictionaries, which give categories their values. A column that Quoll cannot hold is listed as binary.
func (f *file) types(ctx context.Context, r io.ReaderAt) (*dtype.Schema, error) {
	states := append(slices.Clip(f.states), f.current)
	for _, state := range states {
		for _, d := range state {
			if err := d.load(ctx, r); err != nil {
				return nil, err
			}
		}
	}
	fields := make([]dtype.Field, len(f.fields))
	f.refusals = make([]error, len(fields))
	for i := range fields {
		field := &f.fields[i]
		if fields[i].Name, f.refusals[i] = field.name, field.refusal; field.refusal == nil {
			arrays := make([]arrow.ArrayData, len(states))
			for s, state := range states {
				arrays[s] = state.empty(field)
			}
			fields[i].Type, f.refusals[i] = arrowdata.FromType(field.rowType(), arrays...)
		}
		if f.refusals[i] != nil {
			fields[i].Type = dtype.Binary
		}
	}
	return dtype.NewSchema(fields...), nil
}
