package json

import (
	"fmt"
	"strings"
	"testing"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format/internal/textfile"
	"github.com/quolldf/quoll/opt"
)

func expect(t *testing.T, text, want string, options ...opt.ForRead) {
	t.Helper()
	if got := everyWay(t, text, options...); got != want {
		t.Errorf("%q\n got %s\nwant %s", text, got, want)
	}
}

func TestLayouts(t *testing.T) {
	for _, text := range []string{
		`{"a":1,"b":"x"}` + "\n" + `{"a":2,"b":"y"}` + "\n",
		"\ufeff\n" + ` { "a" : 1 , "b" : "x" } ` + "\r\n \t\r\n" + `{"b":"y","\u0061":2}`,
		`{"a":1,"b":"x"}` + "\r" + `{"a":0,"b":"y","a":2}`,
		`{"a":1,"b":"x"}{"a":2,"b":"y"}`,
		"{\n\"a\": 1,\n\"b\": \"x\"\n}\n{\n\"a\": 2,\n\"b\": \"y\"\n}\n",
		`[{"a":1,"b":"x"},{"a":2,"b":"y"}]` + "\n",
		"[\n  {\"a\": 1, \"b\": \"x\"},\n  {\n \"a\": 2,\n \"b\": \"y\"\n }\n]",
		`{"a":{"0":1,"1":2},"b":{"1":"y","0":"x"}}`,
		`{"a": [1, 2], "b": ["x", "y"]}`,
		`{"columns":["a","b"],"index":[0,1],"data":[[1,"x"],[2,"y"]]}`,
		`{"schema":{"fields":[]},"data":[{"a":1,"b":"x"},{"a":2,"b":"y"}]}`,
	} {
		expect(t, text, `a int64 [1 2]; b string ["x" "y"]`)
	}
	for text, want := range map[string]string{
		`[[1,"x"],[2]]`:                `0 int64 [1 2]; 1 string ["x" null]`,
		"[1,2]\n[3,4]":                 `0 int64 [1 3]; 1 int64 [2 4]`,
		`[1, null, 2.5]`:               `0 float64 [1.0 null 2.5]`,
		`{"a":1,"b":[2,3]}`:            `a int64 [1]; b list<int64> [[2,3]]`,
		`{"a":{"p":1,"q":2}}`:          `a int64 [1 2]; #index string ["p" "q"]`,
		`[{"a":1},{},null,{"b":true}]`: `a int64 [1 null null null]; b bool [null null null true]`,
		`[ ]`:                          ``, ``: `error: in.json is empty: it has no JSON value`, `{}`: ``,
	} {
		expect(t, text, want)
	}
	expect(t, `{"5":{"a":1},"7":{"a":2}}`, `a int64 [1 2]; #index int64 [5 7]`, opt.OrientIndex)
	expect(t, `{"a":[1,2]}`, `a list<int64> [[1,2]]`, opt.OrientRecords)
}

func records(values string) string {
	return `{"v":` + strings.ReplaceAll(values, "|", "}\n{\"v\":") + "}\n{}\n"
}

func TestTypesComeFromAllValues(t *testing.T) {
	for values, want := range map[string]string{
		"9007199254740993|-9223372036854775808|9223372036854775807": "int64 [9007199254740993 -9223372036854775808 9223372036854775807",
		"1|18446744073709551615":                                    "uint64 [1 18446744073709551615",
		"-1|9223372036854775808":                                    `string ["-1" "9223372036854775808"`,
		"1|123456789012345678901234":                                `string ["1" "123456789012345678901234"`,
		"1|2|-2.5e0|1E+2|1e999":                                     "float64 [1.0 2.0 -2.5 100.0 1e999",
		"NaN|-Infinity|1":                                           "float64 [null -1e999 1.0",
		"true|null|false":                                           "bool [true null false",
		"null":                                                      "float64 [null",
		`1|"a"|true|[1, "b"]|{"c":2}`:                               `string ["1" "a" "true" "[1, \"b\"]" "{\"c\":2}"`,
		`""|"null"|"NA"|"007"`:                                      `string ["" "null" "NA" "007"`,
		`"\"\\\/\n\u00e9\ud83d\ude00\ud83d"|"]}\\"`:                 `string ["\"\\/\né😀�" "]}\\"`,
		`[]|[1,null]|null|[2.5]`:                                    "list<float64> [[] [1.0,null] null [2.5]",
		`[1,2],"v":[3]|[4]`:                                         "list<int64> [[3] [4]",
		`[[1],[]]|[null,[2,3]]`:                                     "list<list<int64>> [[[1],[]] [null,[2,3]]",
		`{}|{}`:                                                     `string ["{}" "{}"`,
		`{"k":4,"t":"x"}|null|{"t":"y","k":0.75,"z":[{"w":true}]}|{}`: `struct<k: float64, t: string, z: list<struct<w: bool>>> [{"k":4.0,"t":"x","z":null} null {"k":0.75,"t":"y","z":[{"w":true}]} {"k":null,"t":null,"z":null}`,
	} {
		expect(t, records(values), "v "+want+" null]")
		expect(t, "["+strings.ReplaceAll(strings.TrimSpace(records(values)), "\n", ",")+"]", "v "+want+" null]")
	}
}

func TestOptions(t *testing.T) {
	for _, c := range []struct {
		option       opt.ForRead
		values, want string
	}{
		{opt.Types{"v": dtype.Int8}, `1|"2"|3.0|""`, "int8 [1 2 3 null"},
		{opt.Types{"v": dtype.Decimal(20, 2)}, `123456789012345678.25`, "decimal(20,2) [123456789012345678.25"},
		{opt.Types{"v": dtype.String}, `1.50|{"a":1}`, `string ["1.50" "{\"a\":1}"`},
		{opt.Types{"v": dtype.Binary}, `"AP8="`, `binary ["AP8="`},
		{opt.Types{"v": dtype.List(dtype.Date)}, `["2024-02-29"]`, `list<date> [["2024-02-29"]`},
		{opt.Types{"v": dtype.Category()}, `"b"|"a"`, `category[a, b] ["b" "a"`},
		{opt.ParseDates{"v"}, `"2024-01-31T08:00:00.5"`, `timestamp[us] ["2024-01-31T08:00:00.500000"`},
		{opt.InferDates(true), `"01/02/2024"|"13/02/2024"`, `date ["2024-02-01" "2024-02-13"`},
	} {
		expect(t, records(c.values), "v "+c.want+" null]", c.option)
	}
	expect(t, `[{"a":[{"x":1}],"b":2}]`, "b int64 [2]", opt.UseCols{"b"})
	expect(t, `[]`, "b int8 []", opt.Types{"b": dtype.Int8})
	expect(t, `[{"a":1}]`, `error: in.json: no such column "b" (have a)`, opt.UseCols{"b"})
	expect(t, records("1|300"), `error: in.json, line 2, column 6: column "v": wrong type: 300 does not fit int8`, opt.Types{"v": dtype.Int8})
}

func TestFaultsNameTheirPlaceAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"{\"a\":1}\n{\"é\":1,\n{\"a\":2}": "line 2, column 8: the line ends where a key in double quotes should follow",
		"{\"a\":1}\n{\"a\":2":             "line 2, column 7: the text ends where a comma or } should follow",
		"{\"a\":1},\n{\"a\":2}":           "line 1, column 8: ',' stands where the end of the line should",
		"{\"a\":1}\n{\"a\":\"x}\n":        "line 2, column 6: a string does not close on its line",
		"a,b\n1,2\n":                      "line 1, column 1: 'a' stands where a record should",
		`[{"a":1},]`:                      "line 1, column 10: the text ends where a value should follow",
		`[{"a":1} {"a":1}]`:               "line 1, column 10: '{' stands where a comma or ] should",
		`[{"a":1}`:                        "line 1, column 9: the text ends where a comma or ] should follow",
		`[{"a":1}}`:                       "line 1, column 9: '}' stands where a comma or ] should",
		`[{"a":1}] x`:                     "line 1, column 11: 'x' stands where the end of the file should",
		`{'a':1}`:                         `line 1, column 2: '\'' stands where a key in double quotes should`,
		`[{"a":007}]`:                     "line 1, column 7: a number cannot start with a zero; put a code in quotes",
		`[{"a":1.}]`:                      "line 1, column 9: '}' stands where a digit should",
		`[{"a":"C:\data"}]`:               `line 1, column 10: a backslash starts no escape; write \\ for one`,
		"[\"caf\xe9\"]":                   "line 1, column 6: " + textfile.NotUTF8,
		strings.Repeat("[", 100_000):      "line 1, column 67: values nest deeper than the limit of 64",
	} {
		expect(t, text, "error: in.json, "+want)
	}
}

func TestKeysThatAreData(t *testing.T) {
	keyed := func(n int, record string) (text string) {
		var b strings.Builder
		for i := range n {
			fmt.Fprintf(&b, record+"\n", i)
		}
		return b.String()
	}
	table, err := read(t.Context(), textfile.Sizes{Chunk: 4000}, true, keyed(maxFields+1, `{"v":{"k%d":1,"z":[2]},"w":3}`))
	if err != nil || show(table.Slice(maxFields, maxFields+1)) != `v string ["{\"k1000\":1,\"z\":[2]}"]; w int64 [3]` {
		t.Errorf("a lookup table gives %v", err)
	}
	if _, err := read(t.Context(), textfile.Sizes{Chunk: 4 << 20}, true, keyed(maxPaths+1, `{"k%d":1}`)); err == nil || !strings.Contains(err.Error(), "limit of 100000") {
		t.Errorf("got %v", err)
	}
}
