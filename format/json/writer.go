package json

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/internal/lines"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/opt"
)

func writeLines(ctx context.Context, w io.Writer, rows format.Rows, options []opt.ForWrite) error {
	if _, err := format.Narrow[opt.ForEveryWrite]("JSON Lines", options); err != nil {
		return err
	}
	return writeRecords(ctx, lines.Writer{To: w, End: "}\n"}, "{", rows)
}

func writeDocument(ctx context.Context, w io.Writer, rows format.Rows, options []opt.ForWrite) error {
	if _, err := format.Narrow[opt.ForWriteJSON]("JSON", options); err != nil {
		return err
	}
	switch orient := option.Or(options, opt.OrientRecords); orient {
	case opt.OrientRecords:
		return writeRecords(ctx, lines.Writer{To: w, Head: "[", Skip: 1, End: "}", Tail: "]\n"}, ",{", rows)
	case opt.OrientValues:
		return writeArrays(ctx, lines.Writer{To: w, Head: "[", Tail: "]\n"}, rows)
	case opt.OrientColumns, opt.OrientIndex, opt.OrientSplit:
		return writeLabelled(ctx, w, rows, orient)
	default:
		return fmt.Errorf("there is no orient %d", orient)
	}
}

func writeRecords(ctx context.Context, out lines.Writer, open string, rows format.Rows) error {
	fields := rows.Schema.Fields
	if err := rows.Schema.CheckNames(); err != nil {
		return err
	}
	if out.Schema = rows.Schema; len(fields) == 0 {
		out.End = open + out.End
	}
	out.Field = func(i int, c *column.Column) lines.Field { return field(lead(i, open)+quote(fields[i].Name)+":", c) }
	return out.Write(ctx, rows.Batches)
}

func writeArrays(ctx context.Context, out lines.Writer, rows format.Rows) error {
	if out.Schema, out.Skip, out.End = rows.Schema, 1, "]"; len(rows.Schema.Fields) == 0 {
		out.End = ",[]"
	}
	out.Field = func(i int, c *column.Column) lines.Field { return field(lead(i, ",["), c) }
	return out.Write(ctx, rows.Batches)
}

// lead returns what precedes item i of a row.
func lead(i int, open string) string {
	if i == 0 {
		return open
	}
	return ","
}

// writeLabelled writes the layouts that go over the rows more than once, or must see that no label repeats.
func writeLabelled(ctx context.Context, w io.Writer, rows format.Rows, orient opt.Orient) error {
	if rows.Levels > 1 {
		return errors.New("this orient takes an index of one level; reset the others, or write records")
	}
	var tables []*column.Table
	for t, err := range rows.Batches {
		if err != nil {
			return err
		}
		tables = append(tables, t)
	}
	all, err := vec.Concat(ctx, rows.Schema, tables)
	if err != nil {
		return err
	}
	labels := vec.Sequence(nil, 0, all.Len)
	if rows.Levels > 0 {
		labels = all.Columns[0]
	}
	data := &column.Table{Schema: dtype.NewSchema(rows.Schema.Fields[rows.Levels:]...), Columns: all.Columns[rows.Levels:], Len: all.Len}
	if orient == opt.OrientSplit {
		return writeSplit(ctx, w, data, &labels, rows.Levels > 0)
	}
	keys, err := keysOf(ctx, &labels)
	if err != nil {
		return err
	}
	if orient == opt.OrientIndex {
		records := column.Column{Type: dtype.Struct(data.Schema.Fields...), Len: data.Len, Children: data.Columns}
		return writeMembers(ctx, lines.Writer{To: w, Head: "{", Tail: "}\n"}, keys, &records)
	}
	_, err = io.WriteString(w, "{")
	for i := 0; err == nil && i < len(data.Columns); i++ {
		err = writeMembers(ctx, lines.Writer{To: w, Head: lead(i, "") + quote(data.Schema.Fields[i].Name) + ":{", Tail: "}"}, keys, &data.Columns[i])
	}
	if err == nil {
		_, err = io.WriteString(w, "}\n")
	}
	return err
}

func writeSplit(ctx context.Context, w io.Writer, data *column.Table, labels *column.Column, withIndex bool) error {
	names := data.Schema.Names()
	for i := range names {
		names[i] = quote(names[i])
	}
	head := `{"columns":[` + strings.Join(names, ",") + "],"
	if withIndex {
		out := lines.Writer{To: w, Head: head + `"index":[`, Skip: 1, Tail: "],", Schema: dtype.NewSchema(dtype.Field{Name: "index", Type: labels.Type})}
		out.Field = func(_ int, c *column.Column) lines.Field { return field(",", c) }
		if err := out.Write(ctx, only(labels.Len, *labels)); err != nil {
			return err
		}
		head = ""
	}
	return writeArrays(ctx, lines.Writer{To: w, Head: head + `"data":[`, Tail: "]}\n"}, format.Rows{Schema: data.Schema, Batches: only(data.Len, data.Columns...)})
}

// keysOf returns how to spell labels as the keys of an object, and refuses one that repeats.
func keysOf(ctx context.Context, labels *column.Column) (text.Appender, error) {
	value, seen := text.JSON(labels), make(map[string]struct{}, labels.Len)
	key := lines.Escaped(value, func(dst, cell []byte) []byte {
		if cell[0] == '"' {
			return append(dst, cell...)
		}
		return text.AppendJSONString(dst, cell)
	})
	for row := range labels.Len {
		if seen[mem.String(key(nil, row))] = struct{}{}; len(seen) <= row {
			return nil, fmt.Errorf("the label %s stands twice, but this orient makes labels keys; write records or split", text.Literal(labels, row))
		} else if row&0xFFFF == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return key, nil
}

func writeMembers(ctx context.Context, out lines.Writer, keys text.Appender, values *column.Column) error {
	rows := vec.Sequence(nil, 0, values.Len)
	out.Skip, out.Schema = 1, dtype.NewSchema(dtype.Field{Name: "index", Type: rows.Type}, dtype.Field{Name: "values", Type: values.Type})
	out.Field = func(i int, c *column.Column) lines.Field {
		if i == 0 {
			return lines.Field{Before: ",", Other: keys}
		}
		return field(":", c)
	}
	return out.Write(ctx, only(values.Len, rows, *values))
}

func only(rows int, columns ...column.Column) iter.Seq2[*column.Table, error] {
	return func(yield func(*column.Table, error) bool) { yield(&column.Table{Columns: columns, Len: rows}, nil) }
}
