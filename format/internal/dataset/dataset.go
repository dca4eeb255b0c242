// Package dataset makes one source of files that carry their own types, as Parquet and Arrow files do.
// It unites their schemas, adds the columns that their folders name, and applies pandas' note.
package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/internal/pandasnote"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

// File is what a format has learned of one of the request's files.
type File struct {
	// Stored is what the format reads. Meant, unless nil, has the types to cast that to.
	Stored, Meant *dtype.Schema
	// Parts has the rows of each.
	Parts []int
	// Pandas is pandas' note, if any.
	Pandas string
}

// Source is what a format reads of files whose stored schemas are equal.
type Source interface {
	plan.Source
	plan.Lender
	// Weigh returns about how many bytes some columns of a part take in memory, erring on the high side.
	Weigh(part int, cols []int) int64
}

// Join returns the source of the files from lo to hi.
type Join func(lo, hi int) Source

// member is a file with its columns as the user sees them.
type member struct {
	File
	path    string
	note    *pandasnote.Note
	fields  []dtype.Field
	periods map[string]pandasnote.Period
	index   []format.Level
	// counted, if set, is the last of the fields.
	counted *pandasnote.Range
	run     *run
}

// run is neighbouring files that are read together.
type run struct {
	Source
	first int // among all parts
}

type part struct {
	*member
	file     int
	firstRow int64
}

type source struct {
	name   string
	schema *dtype.Schema
	parts  []part
	rows   []int
	// keys has a row for each file, for the columns that folders name.
	keys map[string]*column.Column
}

// Limit returns the most bytes that one piece of a file may decompress to.
func Limit(r format.Request, f storage.File) int64 {
	return storage.Options{MaxDecompressed: int64(option.Get[opt.MaxDecompressed](r.Options))}.Limit(f)
}

// ErrLimit returns the error for a piece that is beyond the [Limit].
func ErrLimit(size, limit int64) error {
	return fmt.Errorf("a piece of it decompresses to %d bytes, more than the limit of %d; opt.MaxDecompressed raises that", size, limit)
}

// Open returns the contents of the files. Its kind names it in plans.
func Open(kind string, r format.Request, files []File, join Join) (format.Contents, error) {
	members := make([]member, len(files))
	for i, f := range files {
		m := &members[i]
		if *m = (member{File: f, path: r.Files[i].Path}); i > 0 && f.Pandas == files[i-1].Pandas {
			m.note = members[i-1].note
		} else {
			m.note = pandasnote.Parse(f.Pandas)
		}
		if err := f.Stored.CheckNames(); err != nil {
			return format.Contents{}, fmt.Errorf("%s: %w", m.path, err)
		}
		m.applyNote(len(files) == 1)
	}
	fields, err := unite(members)
	if err != nil {
		return format.Contents{}, err
	}
	s := &source{name: fmt.Sprintf("%s %q", kind, r.Pattern)}
	s.schema = dtype.NewSchema(append(fields, s.addKeys(r.Input, dtype.NewSchema(fields...), members[0].note)...)...)
	s.addParts(members, join)
	contents := format.Contents{Source: s, Index: members[0].index}
	if slices.ContainsFunc(members, func(m member) bool { return !slices.Equal(m.index, contents.Index) }) {
		contents.Index = nil
	}
	return contents, nil
}

func (m *member) applyNote(alone bool) {
	m.fields = slices.Clone(cmp.Or(m.Meant, m.Stored).Fields)
	for _, c := range m.note.Columns {
		if p := c.Period(); p != "" {
			if i := m.Stored.Index(c.Field); i >= 0 && m.fields[i].Type == dtype.Int64 {
				if m.periods == nil {
					m.periods = map[string]pandasnote.Period{}
				}
				m.fields[i].Type, m.periods[c.Field] = p.Type(), p
			}
		}
	}
	rows := int64(0)
	for _, n := range m.Parts {
		rows += int64(n)
	}
	for _, level := range m.note.Levels(m.Stored, rows) {
		if level.Range != nil && level.Name == "" && !alone {
			continue // the rows of several files are numbered anew, as in pandas
		} else if level.Range != nil {
			if level.Name != "" && m.Stored.Index(level.Name) < 0 {
				level.Column = level.Name
			}
			m.counted, m.fields = level.Range, append(m.fields, dtype.Field{Name: level.Column, Type: dtype.Int64})
		}
		m.index = append(m.index, level.Level)
	}
}

// unite returns the columns of all files in the order that they come, each in a type that holds all its values.
func unite(members []member) ([]dtype.Field, error) {
	var (
		fields  []dtype.Field
		typedBy []*member
		known   = map[string]int{}
	)
	for i := range members {
		m, before := &members[i], len(fields)
		for _, f := range m.fields {
			col, ok := known[f.Name]
			if !ok {
				known[f.Name], fields, typedBy = len(fields), append(fields, f), append(typedBy, m)
				continue
			}
			t, ok := common(fields[col].Type, f.Type)
			if !ok {
				return nil, fmt.Errorf("column %q is %s in %s, but %s in %s", f.Name, fields[col].Type, typedBy[col].path, f.Type, m.path)
			} else if t != fields[col].Type {
				fields[col].Type, typedBy[col] = t, m
			}
		}
		if before > 0 && len(m.fields) > 0 && len(fields) == before+len(m.fields) {
			return nil, fmt.Errorf("%s has none of the columns of %s (%.200s); pick one table's files with a pattern",
				m.path, members[0].path, strings.Join(members[0].Stored.Names(), ", "))
		}
	}
	return fields, nil
}

func common(x, y dtype.Type) (dtype.Type, bool) {
	switch {
	case x == y:
		return x, true
	case x.IsCategory() && y.IsCategory() && !x.Ordered() && !y.Ordered():
		return Category(slices.Concat(x.Categories(), y.Categories()), false), true
	case x.IsNumeric() && y == dtype.Bool, x == dtype.Bool && y.IsNumeric():
		return x, false
	}
	return fn.Common(x, y)
}

// Category returns the category of some values, in the order that each first comes.
func Category(values []string, ordered bool) dtype.Type {
	seen := make(map[string]bool, len(values))
	values = slices.DeleteFunc(values, func(v string) (again bool) {
		again, seen[v] = seen[v], true
		return again
	})
	if ordered {
		return dtype.OrderedCategory(values...)
	}
	return dtype.Category(values...)
}

func (s *source) addParts(members []member, join Join) {
	for lo, hi := 0, 0; lo < len(members); lo = hi {
		for hi < len(members) && slices.Equal(members[hi].Stored.Fields, members[lo].Stored.Fields) && sameReading(&members[hi], &members[lo]) {
			hi++
		}
		r := &run{join(lo, hi), len(s.parts)}
		for file := lo; file < hi; file++ {
			m, first := &members[file], int64(0)
			m.run = r
			for _, n := range m.Parts {
				s.parts, s.rows, first = append(s.parts, part{m, file, first}), append(s.rows, n), first+int64(n)
			}
		}
	}
}

func sameReading(x, y *member) bool {
	return maps.Equal(x.periods, y.periods) && x.countedName() == y.countedName()
}

func (m *member) countedName() string {
	if m.counted == nil {
		return ""
	}
	return m.fields[len(m.fields)-1].Name
}
