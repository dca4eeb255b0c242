package json

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/quolldf/quoll/format/internal/textfile"
	"github.com/quolldf/quoll/opt"
)

// labelKey is the key that carries row labels in rebuilt records.
const labelKey = "#index"

// member is a value of an object or of an array, as it is spelled. The key is quoted.
type member struct {
	key        string
	start, end int
}

// document is a file of one object, which is turned into an array of records.
type document struct {
	parser
	records  []byte
	labelled bool
}

// rebuild returns nil if the orient is not given and the object is just a record.
func rebuild(ctx context.Context, f textfile.File, start int64, orient opt.Orient, keepNumbers bool) (*document, error) {
	d := new(document)
	d.reset()
	if err := d.load(ctx, textfile.Chunk{File: f, Lo: start, Hi: min(f.Size, start+2*textfile.MaxRow)}); err != nil {
		return nil, err
	}
	end := d.value(&d.sink, pad, 0, -2) // the outer levels are not the cells' own
	if end != failed && d.skip(end, d.spaces) < d.end() {
		d.expected(d.skip(end, d.spaces), "the end of the file")
	}
	if d.problem != nil {
		return nil, d.err(ctx)
	}
	top := d.members(member{start: pad})
	keyed := map[string]member{}
	for _, m := range top {
		keyed[m.key] = m
	}
	has := func(key string, first byte) bool { return d.data[keyed[strconv.Quote(key)].start] == first }
	all := func(first byte) bool {
		return !slices.ContainsFunc(top, func(m member) bool { return d.data[m.start] != first })
	}
	var (
		labels []string
		rows   [][]member
		err    error
	)
	switch isSplit := has("columns", '[') && has("data", '[') && (len(top) == 2 || len(top) == 3 && has("index", '[')); {
	case isSplit && (orient == 0 || orient == opt.OrientSplit):
		labels, rows, err = d.split(keyed)
	case orient == opt.OrientSplit:
		err = errors.New(`this orient needs the arrays "columns" and "data", and perhaps "index"`)
	case orient == 0 && len(top) == 2 && has("schema", '{') && has("data", '['):
		d.records = d.data[keyed[`"data"`].start:keyed[`"data"`].end]
		return d, nil
	case orient == opt.OrientIndex && all('{'):
		for _, m := range top {
			labels, rows = append(labels, m.key), append(rows, d.members(m))
		}
		labels = numbered(labels)
	case orient != opt.OrientIndex && (all('{') || all('[') && d.equallyLong(top)):
		labels, rows = d.transposed(top)
	case orient != 0:
		err = errors.New("this orient needs an object of objects")
	default:
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Path, err)
	}
	d.spell(labels, rows, keepNumbers)
	return d, ctx.Err()
}

// members lists the parts of an object or array that is well formed. An array's keys are its positions.
func (d *document) members(of member) (all []member) {
	for at := d.skip(of.start+1, d.spaces); d.data[at] != '}' && d.data[at] != ']'; {
		var m member
		if d.data[of.start] == '{' {
			end := d.text(&d.sink, at)
			m.key, at = quote(string(unescape(nil, d.data[at+1:end-1]))), d.skip(d.skip(end, d.spaces)+1, d.spaces)
		} else {
			m.key = `"` + strconv.Itoa(len(all)) + `"`
		}
		m.start, m.end = at, d.value(&d.sink, at, 0, -2)
		all, at = append(all, m), d.skip(m.end, d.spaces|1<<',')
	}
	return all
}

func (d *document) equallyLong(arrays []member) bool {
	length := len(d.members(arrays[0]))
	return !slices.ContainsFunc(arrays[1:], func(m member) bool { return len(d.members(m)) != length })
}

func (d *document) transposed(columns []member) (labels []string, rows [][]member) {
	rowOf := map[string]int{}
	for _, c := range columns {
		for _, cell := range d.members(c) {
			row, known := rowOf[cell.key]
			if !known {
				row, rowOf[cell.key], labels, rows = len(rows), len(rows), append(labels, cell.key), append(rows, make([]member, 0, min(len(columns), 16)))
			}
			rows[row] = append(rows[row], member{c.key, cell.start, cell.end})
		}
	}
	return numbered(labels), rows
}

// numbered takes the quotes off keys that are all integers.
func numbered(keys []string) []string {
	numbers := make([]string, len(keys))
	for i, key := range keys {
		numbers[i] = key[1 : len(key)-1]
		if n, err := strconv.Atoi(numbers[i]); err != nil || strconv.Itoa(n) != numbers[i] {
			return keys
		}
	}
	return numbers
}

func (d *document) split(keyed map[string]member) (labels []string, rows [][]member, _ error) {
	var names []string
	seen := map[string]bool{}
	for _, m := range d.members(keyed[`"columns"`]) {
		name := string(d.data[m.start:m.end])
		if name[0] != '"' {
			name = quote(name)
		}
		if seen[name] {
			return nil, nil, fmt.Errorf("two columns are called %s", name)
		}
		names, seen[name] = append(names, name), true
	}
	for i, m := range d.members(keyed[`"data"`]) {
		if d.data[m.start] != '[' {
			return nil, nil, fmt.Errorf(`row %d of "data" is not an array`, i+1)
		}
		row := d.members(m)
		if len(row) > len(names) {
			return nil, nil, fmt.Errorf(`row %d of "data" has %d values for %d columns`, i+1, len(row), len(names))
		}
		for col := range row {
			row[col].key = names[col]
		}
		rows = append(rows, row)
	}
	if index, ok := keyed[`"index"`]; ok {
		for _, m := range d.members(index) {
			labels = append(labels, string(d.data[m.start:m.end]))
		}
		if len(labels) != len(rows) {
			return nil, nil, fmt.Errorf(`"index" has %d labels for %d rows`, len(labels), len(rows))
		}
	}
	return labels, rows, nil
}

// spell writes the records. Labels that only count the rows are left out, unless other files may have real ones.
func (d *document) spell(labels []string, rows [][]member, keepNumbers bool) {
	for i, label := range labels {
		d.labelled = d.labelled || keepNumbers || label != strconv.Itoa(i)
	}
	out := []byte{'['}
	for i, row := range rows {
		out = append(append(out, lead(i, "")...), '{')
		for col, m := range row {
			out = append(append(append(append(out, lead(col, "")...), m.key...), ':'), d.data[m.start:m.end]...)
		}
		if d.labelled {
			out = append(out, lead(len(row), "")+`"`+labelKey+`":`+labels[i]...)
		}
		out = append(out, '}')
	}
	out = append(out, ']')
	d.records = out
}
