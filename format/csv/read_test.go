package csv

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/opt"
)

func TestLayouts(t *testing.T) {
	const plain = `a int64 [1 2]; b string ["x" "y"]`
	for name, c := range map[string]struct{ in, want string }{
		"LF":                  {"a,b\n1,x\n2,y\n", plain},
		"CRLF":                {"a,b\r\n1,x\r\n2,y\r\n", plain},
		"CR":                  {"a,b\r1,x\r2,y\r", plain},
		"no final newline":    {"a,b\n1,x\n2,y", plain},
		"byte order mark":     {"\ufeff\"a\",\"b\"\n1,x\n2,y\n", plain},
		"blank lines":         {"\n \na,b\n\n1,x\r\n \t\r\n2,y\n\n  ", plain},
		"trailing separators": {"a,b\n1,x,\n2,y,\"\", \n", plain},
		"all quoted":          {"\"a\",\"b\"\n\"1\",\"x\"\n\"2\",\"y\"", plain},
		"all quoted, a gap":   {"\"a\",\"b\"\n\"\",\"NA\"\n\"2\",\"\"", `a int64 [nil 2]; b string ["NA" nil]`},
		"semicolons":          {"a;b\n1;x\n2;y\n", plain},
		"tabs":                {"a\tb\n1\tx\n2\ty\n", plain},
		"bars":                {"a|b\n1|x\n2|y\n", plain},
		"Excel's hint":        {"sep=;\r\na;b\r\n1;x\r\n2;y\r\n", plain},
		"commas in a name":    {"a, b, c;d\n1,5;2\n", `a, b, c float64 [1.5]; d int64 [2]`},
		"bars in a name":      {"a|b|c,d\n1,2,\n", `a|b|c int64 [1]; d int64 [2]`},
		"quoted separators":   {"\"a;b;c\",d\n1,2\n", `a;b;c int64 [1]; d int64 [2]`},
		"a row of tabs":       {"a\tb\n\t\n1\t2\n", `a int64 [nil 1]; b int64 [nil 2]`},
		"short rows":          {"a,b,c\n1\n2,\"x\"\n3,y,z\n", `a int64 [1 2 3]; b string [nil "x" "y"]; c string [nil nil "z"]`},
		"short and long rows": {"a,b\n1\n2,3,\n", `a int64 [1 2]; b int64 [nil 3]`},
		"header only":         {"a,b", `a float64 []; b float64 []`},
		"repeated names":      {"a,a,a.1,a\n1,2,3,4\n", `a int64 [1]; a.2 int64 [2]; a.1 int64 [3]; a.3 int64 [4]`},
		"empty names":         {",a,\n1,2,3\n", `Unnamed: 0 int64 [1]; a int64 [2]; Unnamed: 2 int64 [3]`},
		"quoted line breaks":  {"\"a\nb\",c\n\"1,2\r\n\n \n3,\"\"4\"\"\n\",5\n", "a\nb " + `string ["1,2\r\n\n \n3,\"4\"\n"]; c int64 [5]`},
		"bare quotes":         {"a,b\n5\" disk,x\"\"\n3\",\"y\nz\"\n", `a string ["5\" disk" "3\""]; b string ["x\"\"" "y\nz"]`},
		"text after a quote":  {"a,b\n\"5\" x\"y,\"\"\"\"\n", `a string ["5 x\"y"]; b string ["\""]`},
		"one column":          {"a\n1\n\"\"\n\n2\n", `a int64 [1 nil 2]`},
	} {
		t.Run(name, func(t *testing.T) { expect(t, save(t, c.in), reading{}, c.want, 1, 2, 5) })
	}
}

func TestNamedSeparator(t *testing.T) {
	expect(t, save(t, "a,b:c\n1,2:3\n"), reading{opt.Separator(':')}, `a,b float64 [1.2]; c int64 [3]`)
	expect(t, save(t, "tags\na;b\nc;d\n"), reading{opt.Separator(',')}, `tags string ["a;b" "c;d"]`)
	expectError(t, save(t, "a\n"), reading{opt.Separator('"')}, "must be an ASCII character")
}

// beside writes each cell in a row of its own, next to a column that keeps the row from being blank.
func beside(t *testing.T, cells string) (path, other string) {
	rows := strings.Split(cells, "|")
	return save(t, "v,k\n"+strings.Join(rows, ",0\n")+",0\n"), fmt.Sprint("; k int64 ", make([]int, len(rows)))
}

func TestTypes(t *testing.T) {
	for cells, want := range map[string]string{
		"1|-2|+3| 4 |-0|":         "int64 [1 -2 3 4 0 nil]",
		"1|2|2.50|-0":             "float64 [1.0 2.0 2.5 -0.0]",
		"|NA|1|1.50|+3|x":         `string [nil nil "1" "1.50" "+3" "x"]`,
		".5|5.|1e3|-inf|Infinity": "float64 [0.5 5.0 1000.0 -inf inf]",
		"True|false||TRUE| True":  "bool [True False nil True True]",
		"true|1":                  `string ["true" "1"]`,
		"1.5|false":               `string ["1.5" "false"]`,
		"|NA|null":                "float64 [nil nil nil]",
		"1|00501":                 `string ["1" "00501"]`,
		"1.5|007":                 `string ["1.5" "007"]`,
		"1|0x1F":                  `string ["1" "0x1F"]`,
		"1|1_000":                 `string ["1" "1_000"]`,
		"1|-":                     `string ["1" "-"]`,
		"1.5|.":                   `string ["1.5" "."]`,
		"1.5|1.2.3":               `string ["1.5" "1.2.3"]`,
		"2024-01-31":              `string ["2024-01-31"]`,
		`x|"NA"|None|NA|""|| NA`:  `string ["x" "NA" "None" nil "" nil " NA"]`,
		`None|"NA"|""| | NA|1`:    "int64 [nil nil nil nil nil 1]",
		`"NA"`:                    `string ["NA"]`,
		`""|`:                     `string ["" nil]`,

		"9223372036854775807||-9223372036854775808": "int64 [9223372036854775807 nil -9223372036854775808]",
		"1|18446744073709551615|":                   "uint64 [1 18446744073709551615 nil]",
		"-1|9223372036854775808":                    `string ["-1" "9223372036854775808"]`,
		"9223372036854775808|-1":                    `string ["9223372036854775808" "-1"]`,
		"1|18446744073709551616":                    `string ["1" "18446744073709551616"]`,
		"1|100000000000000000000000|0.5":            "float64 [1.0 1e+23 0.5]",

		"1|#N/A|#N/A N/A|#NA|-1.#IND|-1.#QNAN|-NaN|-nan|1.#IND|1.#QNAN|<NA>|N/A|NULL|NaN|n/a|nan": "int64 [1" + strings.Repeat(" nil", 15) + "]",
	} {
		t.Run(cells, func(t *testing.T) {
			path, other := beside(t, cells)
			expect(t, path, reading{}, "v "+want+other, 1, 9)
		})
	}
}

func TestDeclaredTypes(t *testing.T) {
	for _, c := range []struct {
		typ         dtype.Type
		cells, want string
	}{
		{dtype.String, `1|01||NA|"NA"`, `["1" "01" nil nil "NA"]`},
		{dtype.Binary, "1|", `["1" nil]`},
		{dtype.Int64, "007|5.0| NA|None|-3", "[7 5 nil nil -3]"},
		{dtype.Int8, "-128|", "[-128 nil]"},
		{dtype.Float64, "1|NAN|007", "[1.0 nil 7.0]"},
		{dtype.Float32, "0.1|", "[0.1 nil]"},
		{dtype.Bool, "1|0|true|", "[True False True nil]"},
		{dtype.Decimal(5, 2), "1.5|", "[1.50 nil]"},
		{dtype.Date, "2024-02-29|NaT", "[2024-02-29 nil]"},
		{dtype.Timestamp(dtype.Microsecond, "UTC"), "2024-01-31T01:00:00+01:00|", "[2024-01-31 00:00:00+00:00 nil]"},
	} {
		t.Run(c.typ.String(), func(t *testing.T) {
			path, other := beside(t, c.cells)
			expect(t, path, reading{opt.Types{"v": c.typ}}, fmt.Sprint("v ", c.typ, " ", c.want, other), 1)
		})
	}
	path, _ := beside(t, "1|300|2.5")
	expectError(t, path, reading{opt.Types{"v": dtype.Int8}}, `in.csv, line 3: column "v": wrong type: "300" does not fit int8`)
	expectError(t, path, reading{opt.Types{"v": dtype.Int64}}, `line 4: column "v": wrong type: "2.5" does not fit int64`)
	for cells, typ := range map[string]dtype.Type{
		"2024-01-31 00:00:00|2024-01-31 08:00":              dtype.Date,
		"2024-01-31 08:00:00.1230|2024-01-31 08:00:00.1234": dtype.Timestamp(dtype.Millisecond, ""),
		"1.250|1.255": dtype.Decimal(5, 2),
	} {
		path, _ := beside(t, cells)
		expectError(t, path, reading{opt.Types{"v": typ}}, `line 3: column "v": wrong type`)
	}
	if _, err := defaultSizes.read(t.Context(), path, reading{opt.Types{"w": dtype.Int8}}); !errors.Is(err, dtype.ErrNoColumn) {
		t.Errorf("got %v for an unknown column", err)
	}
}

func TestFaultsNameTheirLineAndCause(t *testing.T) {
	for in, want := range map[string]string{
		"":                               "in.csv is empty",
		"\ufeff\n \n":                    "in.csv is empty",
		"a,b\n1,2,3\n":                   "in.csv, line 2: the row has 3 fields, but the header has 2",
		"a,b\r\n\"x\r\ny\",2\r\n1,2,,4":  "line 4: the row has 4 fields",
		"a,b\r1\r1,2,3\r":                "line 3: the row has 3 fields",
		"a,b\n1,\"x\"\n2,\"y\n3,\"\"z\n": "line 3: a quote opens a field and never closes",
		"a,\"b\n1,2\n":                   "line 1: a quote opens",
		"a,b\n1,\"open\n2,\"next\"\n":    `line 2: column "b": a quoted field runs over several lines`,
		"a,b\n1,2\n3,caf\xe9\n":          "line 3: the text is not valid UTF-8",
		"caf\xe9,b\n":                    "line 1: the text is not valid UTF-8",
		"a,b\n1,2\n\x00\x00":             "line 3: a NUL byte",
		"a\x00,\x00b\x00\n\x00":          "UTF-16",
		"\x1f\x8b\x08\x00":               "gzip",
		"PK\x03\x04":                     "zip",
		"Sales\na;b\nx;y\nz;w\n":         "line 1: the header has one field, but rows below it have 2 separated by ';'",
		"a,b\né,2,3\n":                   "line 2, column 5: the row has 3 fields",
	} {
		t.Run(want, func(t *testing.T) { expectError(t, save(t, in), reading{}, want) })
	}
}

func TestGlob(t *testing.T) {
	dir := t.TempDir()
	saveAs(t, filepath.Join(dir, "1.csv"), "a,b\n1,07")
	saveAs(t, filepath.Join(dir, "2.csv"), "a,b\n")
	saveAs(t, filepath.Join(dir, "3.csv"), "\ufeffa;b\r\n2.5;8\r\n")
	pattern := filepath.Join(dir, "*.csv")
	expect(t, pattern, reading{}, `a float64 [1.0 2.5]; b string ["07" "8"]`, 1)
	saveAs(t, filepath.Join(dir, "4.csv"), "b,a\n")
	expectError(t, pattern, reading{}, `4.csv, line 1: the header calls column 1 "b"`)
	saveAs(t, filepath.Join(dir, "4.csv"), "a,b,c\n")
	expectError(t, pattern, reading{}, `4.csv, line 1: the header has 3 columns`)
	saveAs(t, filepath.Join(dir, "2.csv"), "a,b\n1,\"x\n")
	expectError(t, filepath.Join(dir, "[123].csv"), reading{}, `2.csv, line 2: a quote opens`)
}

func TestLongFields(t *testing.T) {
	line, lines := strings.Repeat("x", 300_000), strings.Repeat("1,2\n", 80_000)
	expect(t, save(t, fmt.Sprintf("%s,b\n%s,\"%s\"\n,z", line, line, lines)), reading{},
		fmt.Sprintf(`%s string [%q nil]; b string [%q "z"]`, line, line, lines), 5000)
}

func TestThousandsOfColumns(t *testing.T) {
	const n = 3000
	var want []string
	for i := range n {
		want = append(want, fmt.Sprintf("a.%d int64 [7 nil]", i))
	}
	want[0] = "a int64 [7 8]"
	expect(t, save(t, strings.Repeat("a,", n-1)+"a\n"+strings.Repeat("7,", n)+"\n8\n"), reading{}, strings.Join(want, "; "), 64)
}

func TestTinyRowsUnderAWideHeaderAreRefused(t *testing.T) {
	path := save(t, strings.Repeat("a,", 20_000)+strings.Repeat("\n1", 60_000))
	if _, err := defaultSizes.read(t.Context(), path, reading{opt.Separator(',')}); err == nil || !strings.Contains(err.Error(), "so much shorter") {
		t.Errorf("got %v", err)
	}
}

func TestUniqueTextOfUnevenLength(t *testing.T) {
	// The first rows predict far too little room for one column, and far too much for the other.
	var growing, shrinking []string
	for i := range 6000 {
		long, short := fmt.Sprintf("x%099d", i), fmt.Sprint("x", i)
		if i >= 2000 {
			long, short = short, long
		}
		growing, shrinking = append(growing, short), append(shrinking, long)
	}
	table := tableOf("a/b", texts(growing...), texts(shrinking...))
	expect(t, save(t, written(t, writing{}, table)), reading{}, show(table), 3000)
}

func TestQuotedFieldAtEveryAlignment(t *testing.T) {
	for n := range 130 {
		fill := strings.Repeat("x", n)
		expect(t, save(t, "a,b,c\n\""+fill+"\"\"\",\"y\",\"z\"\n\"x"+fill+"\",,"), reading{},
			fmt.Sprintf(`a string ["%s\"" "x%s"]; b string ["y" nil]; c string ["z" nil]`, fill, fill))
		expect(t, save(t, "a,b\nx,\"y\"\nx"+fill+","), reading{}, fmt.Sprintf(`a string ["x" "x%s"]; b string ["y" nil]`, fill))
	}
}

func TestEncodingsAndBounds(t *testing.T) {
	const rows = 20_000
	var in strings.Builder
	in.WriteString("n,repeated,unique\n")
	for i := range rows {
		fmt.Fprintf(&in, "%d,%s,%s\n", i+5, []string{"pear", "", "apple"}[i%3], []string{fmt.Sprint("id", i), ""}[i%7/6])
	}
	everyWay(t, save(t, in.String()), reading{}, []int{4000}, func(way string, got *column.Table, err error) {
		if err != nil {
			t.Fatal(way, err)
		}
		n, repeated, unique := &got.Columns[0], &got.Columns[1], &got.Columns[2]
		if n.Bounds != (column.Bounds{Min: 5, Max: rows + 4, Known: true}) {
			t.Errorf("%s: bounds %v", way, n.Bounds)
		}
		if d := repeated.Dict; d == nil || !d.Sorted || d.Values.Len != 2 {
			t.Errorf("%s: dictionary %v, want apple and pear", way, d)
		}
		if strings.HasPrefix(way, "read") && unique.Dict != nil {
			t.Errorf("%s: unique text has a dictionary", way)
		}
		for i := range rows {
			if v := unique.Value(i); v != []any{fmt.Sprint("id", i), nil}[i%7/6] {
				t.Fatalf("%s: row %d is %v", way, i, v)
			}
		}
	})
}
