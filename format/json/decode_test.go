package json

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"
)

type decodedInner struct{ X int }

type decodedEmbedding struct {
	decodedInner
	Y int `json:",string"`
}

type decoded struct {
	S      string `json:"s"`
	I      int8   `json:"i,omitempty"`
	U      uint64
	F      float32
	B      bool
	P      *int
	L      []string
	Raw    []byte
	A      any
	M      map[string]any
	K      map[int]string
	T      *time.Time
	N      json.Number
	E      decodedEmbedding
	Kids   []decoded
	Left   int `json:"-"`
	hidden int //nolint:unused // it must stay unset
}

var decodedLines = []string{
	`{"s":"a\u00e9\n\ud83d\ude00","i":-128,"U":18446744073709551615,"f":1.5e3,"B":true,"P":7,"L":["x",""],"Raw":"AQI=","Left":1,"hidden":2}`,
	` { "S" : null , "p" : null , "l" : [ ] , "Raw" : [1, 2], "other" : {"a":[1,{"b":null}]} , "U": 0, "b": false } `,
	`{"A":{"k":[1,-2.5,"x",true,null,{}]},"M":{"a":1},"M":{"b":[]},"K":{"1":"one"},"T":"2024-01-02T03:04:05Z","N":12.50}`,
	`{"E":{"X":1,"Y":"2"},"Kids":[{"s":"kid","Kids":[{"i":1}]},null],"L":["a","b"],"L":["c"],"P":1,"P":null}`,
	`{"i":128}`, `{"i":1.0}`, `{"U":-0}`, `{"F":1e39}`, `{"A":1e999}`, `{"s":1}`, `{"L":["a",]}`, `{"s":"a",}`, `{"P":NaN}`, `{"A":-Infinity}`, `null`, `[1]`, `"text"`, `12`, `{} {}`,
}

// Lines with a few bytes changed must give what encoding/json gives, or fail where it does.
func TestDecodeLinesAgreesWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	const alphabet = `{}[]",:\ 019-.eEtfnua`
	for round := range 8000 {
		line := []byte(decodedLines[round%len(decodedLines)])
		if round >= len(decodedLines) {
			line = []byte(decodedLines[round%4])
			for range 1 + random.IntN(2) {
				line[random.IntN(len(line))] = alphabet[random.IntN(len(alphabet))]
			}
		}
		for _, typ := range []reflect.Type{reflect.TypeFor[decoded](), reflect.TypeFor[any](), reflect.TypeFor[map[string]any]()} {
			want := reflect.New(typ)
			wantErr := json.Unmarshal(line, want.Interface())
			got, _, err := DecodeLines(line, typ)
			if (err == nil) != (wantErr == nil) {
				t.Fatalf("%s as %s: got %v, want %v", line, typ, err, wantErr)
			} else if err == nil && !reflect.DeepEqual(got.Index(0).Interface(), want.Elem().Interface()) {
				t.Fatalf("%s: got %+v, want %+v", line, got.Index(0), want.Elem())
			}
		}
	}
}

func TestDecodeLinesRefusesEndlessNesting(t *testing.T) {
	if _, _, err := DecodeLines([]byte(strings.Repeat("[", 1<<20)), reflect.TypeFor[any]()); err == nil || !strings.Contains(err.Error(), "nest deeper") {
		t.Fatal(err)
	}
}
