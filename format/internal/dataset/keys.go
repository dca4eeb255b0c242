package dataset

import (
	"context"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/internal/pandasnote"
	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/storage"
)

// folders returns those that lead to a file, from the first that the pattern does not spell out.
func folders(pattern, file string) []string {
	split := func(p string) []string {
		return slices.DeleteFunc(strings.Split(path.Clean(filepath.ToSlash(p)), "/"), func(name string) bool { return name == "." || name == "" })
	}
	fixed, all := split(pattern), split(file)
	for len(fixed) > 0 && len(all) > 1 && fixed[0] == all[0] {
		fixed, all = fixed[1:], all[1:]
	}
	return all[:max(len(all)-1, 0)]
}

// unescaped leaves alone a name such as 100% that was not escaped.
func unescaped(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		return plain
	}
	return name
}

// addKeys returns the columns that folders called key=value give, unless the files hold them too.
func (s *source) addKeys(in storage.Input, stored *dtype.Schema, note *pandasnote.Note) (fields []dtype.Field) {
	values, present := map[string][]string{}, map[string]column.Bitmap{}
	for i, f := range in.Files {
		for _, folder := range folders(in.Pattern, f.Path) {
			name, value, ok := strings.Cut(folder, "=")
			if name = unescaped(name); !ok || name == "" || stored.Index(name) >= 0 {
				continue
			}
			if values[name] == nil {
				fields, values[name], present[name] = append(fields, dtype.Field{Name: name}), make([]string, len(in.Files)), vec.NoBits(nil, len(in.Files))
			}
			if value != format.MissingKey {
				values[name][i] = unescaped(value)
				present[name].Set(i)
			}
		}
	}
	s.keys = map[string]*column.Column{}
	for i, f := range fields {
		key := typedKey(vec.OfTexts(dtype.String, values[f.Name], present[f.Name]), f.Name, note)
		fields[i].Type, s.keys[f.Name] = key.Type, &key
	}
	return fields
}

// spellings are those that lose nothing as values of a type. A code such as 007 stays text.
var spellings = []struct {
	pattern *regexp.Regexp
	typ     dtype.Type
}{
	{regexp.MustCompile(`^(0|-?[1-9]\d*)$`), dtype.Int64},
	{regexp.MustCompile(`^\d{4}-\d\d-\d\d$`), dtype.Date},
	{regexp.MustCompile(`^\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d{1,6}0*)?$`), dtype.Timestamp(dtype.Microsecond, "")},
	{regexp.MustCompile(`^(true|false)$`), dtype.Bool},
}

// typedKey returns texts in the type that pandas' note gives, or else in the one that they all spell.
func typedKey(texts column.Column, name string, note *pandasnote.Note) column.Column {
	all := func(fits func([]byte) bool) bool {
		return !slices.ContainsFunc(slices.Collect(texts.Valid.Ones()), func(row int) bool { return !fits(texts.Bytes(row)) })
	}
	var candidates []dtype.Type
	if !all(utf8.Valid) {
		texts.Type, candidates = dtype.Binary, []dtype.Type{dtype.Binary}
	}
	for _, c := range note.Columns {
		if c.Field != name {
			continue
		} else if t, ok := c.OwnType(); ok {
			candidates = append(candidates, t)
		}
	}
	for _, s := range spellings {
		if texts.Missing() < texts.Len && all(s.pattern.Match) {
			candidates = append(candidates, s.typ)
		}
	}
	for _, t := range candidates {
		if typed, err := Cast(context.Background(), texts, dtype.Field{Name: name, Type: t}); err == nil {
			texts = typed
			break
		}
	}
	if texts.Type.IsText() && texts.Dict == nil && texts.Missing() < texts.Len {
		return hashtab.NewInterner(texts.Type).Encode(nil, &texts)
	}
	return texts
}
