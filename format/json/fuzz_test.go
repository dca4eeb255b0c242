package json

import (
	standard "encoding/json"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/quolldf/quoll/format/internal/textfile"
)

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		`[{"a":1,"b":[{"c":"\u00e9\\"}]},{"a":-2.5e3,"b":null}]`, "{\"a\":true}\r\n\n{\"b\":{\"c\":[]}}", `[[1],2,"x"]`,
		`{"a":{"0":1}}`, `{"columns":["a"],"index":["x"],"data":[[1]]}`, `{"a":[1,2]} {"a":3}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := everyWay(t, text)
		// An array on one line is well formed exactly if the standard library says so.
		if strings.HasPrefix(text, "[") && utf8.ValidString(text) && !strings.ContainsAny(text, "\r\nNI") && !strings.Contains(got, "limit") {
			if standard.Valid([]byte(text)) == strings.HasPrefix(got, "error: ") {
				t.Errorf("%q gives %s", text, got)
			}
		}
	})
}

// randomValue has the same kind for the same path, so that it reads as it is.
func randomValue(r *rand.Rand, path uint64, depth int) any {
	switch kind := path % 5; {
	case r.IntN(6) == 0:
		return nil
	case kind == 0:
		return r.IntN(2) == 0
	case kind == 1:
		return r.NormFloat64() * 1e6
	case kind == 2 || depth == 3:
		return strings.Repeat([]string{`\`, `"`, "é<", "},{", "\n", "plain text"}[r.IntN(6)], r.IntN(40))
	case kind == 3:
		list := make([]any, r.IntN(4))
		for i := range list {
			list[i] = randomValue(r, path/5, depth+1)
		}
		return list
	}
	return randomRecord(r, path/5, depth+1)
}

func randomRecord(r *rand.Rand, path uint64, depth int) map[string]any {
	record := map[string]any{"always": true}
	for i, key := range []string{"a", "a key that is longer than two words", "c", "d", "e"} {
		if value := randomValue(r, path+uint64(i), depth); value != nil {
			record[key] = value
		}
	}
	return record
}

func dropNullMembers(value any) {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			dropNullMembers(element)
		}
	case map[string]any:
		for key, member := range value {
			if dropNullMembers(member); member == nil {
				delete(value, key)
			}
		}
	}
}

func TestRandomRecordsAgreeWithTheStandardLibrary(t *testing.T) {
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 0))
		path, want := r.Uint64(), make([]any, 1+r.IntN(150))
		for i := range want {
			want[i] = randomRecord(r, path, 0)
		}
		text, _ := standard.MarshalIndent(want, "", " "[:seed%2])
		table, err := read(t.Context(), textfile.Sizes{Chunk: 3000, Part: 6000}, seed%3 == 0, string(text))
		if err != nil {
			t.Fatal(seed, err)
		}
		var got []any
		err = standard.Unmarshal([]byte(written(t, Format, table, 0)), &got)
		if dropNullMembers(got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: the records differ: %v", seed, err)
		}
		if again, err := read(t.Context(), textfile.Sizes{Chunk: 3000}, true, written(t, Lines, table, 0)+"{}"); err != nil || show(again.Slice(0, table.Len)) != show(table) {
			t.Fatalf("seed %d: the lines differ: %v", seed, err)
		}
	}
}
