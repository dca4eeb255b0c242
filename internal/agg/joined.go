package agg

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/vec"
)

// joined keeps a record of position, length and bytes for each text, since parts of a group merge in any order.
type joined struct {
	typ     dtype.Type
	records [][]byte
}

func (j *joined) Grow(groups int) { j.records = grown(j.records, groups) }

// grown is mem.Extend for values that hold pointers.
func grown(s [][]byte, n int) [][]byte { return append(s, make([][]byte, max(n-len(s), 0))...) }

func (j *joined) Add(ids []uint32, values *column.Column, first int64) {
	for i, id := range ids {
		if text := values.Bytes(i); values.Has(i) {
			record := binary.AppendUvarint(j.records[id], uint64(first)+uint64(i))
			j.records[id] = append(binary.AppendUvarint(record, uint64(len(text))), text...)
		}
	}
}

func (j *joined) Merge(ids []uint32, state []column.Column) {
	for i, id := range ids {
		j.records[id] = append(j.records[id], state[0].Bytes(i)...)
	}
}

func (j *joined) State() []column.Column {
	return []column.Column{vec.OfTexts(dtype.Binary, j.records, nil)}
}

func (j *joined) Result([]int64) (column.Column, error) {
	type record struct {
		position uint64
		text     []byte
	}
	var parsed []record
	for id, rest := range j.records {
		for parsed = parsed[:0]; len(rest) > 0; {
			position, n := binary.Uvarint(rest)
			length, m := binary.Uvarint(rest[n:])
			parsed, rest = append(parsed, record{position, rest[n+m:][:length]}), rest[n+m:][length:]
		}
		slices.SortFunc(parsed, func(a, b record) int { return cmp.Compare(a.position, b.position) })
		j.records[id] = nil
		for _, r := range parsed {
			j.records[id] = append(j.records[id], r.text...)
		}
	}
	return vec.OfTexts(j.typ, j.records, nil), nil
}
