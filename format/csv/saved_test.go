package csv

import (
	"strconv"
	"strings"
	"testing"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/opt"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const plain = `a int64 [1 2 3]; b string ["x" "y, z" "w"]`
	for name, in := range map[string]string{
		"a title":              "Sales\na,b\n1,x\n2,\"y, z\"\n3,w\n",
		"a title with a comma": "Sales, 2024\n\na;b\n1;x\n2;y, z\n3;w\n",
		"a sheet":              "Sales,,\r\n,,\r\na,b,\r\n1,x,\r\n2,\"y, z\",\r\n3,w,\r\n,,\r\n,,\r\n",
		"comments above":       "# Exported: May 3, 2024, 10:00\n# Source: till\na,b\n1,x\n2,\"y, z\"\n3,w",
		"a block of code":      "```csv\na,b\n1,x\n2,\"y, z\"\n3,w\n```\n",
		"padding":              "a , b\n 1, x  \n2 ,  \"y, z\" \n3,\tw\n",
		"long padding":         "a, b\n1,x\n2," + strings.Repeat(" ", 150) + "\"y, z\"\n3,w\n",
		"UTF-16":               "\xff\xfe" + strings.Join(strings.Split("a\tb\n1\tx\n2\ty, z\n3\tw\n", ""), "\x00") + "\x00",
	} {
		t.Run(name, func(t *testing.T) { expect(t, save(t, in), nil, plain, 1, 5) })
	}
	for in, want := range map[string]string{
		"From,till\nYear,2024\n\na,b,c\n1,2,3\n": `a int64 [1]; b int64 [2]; c int64 [3]`,
		"Who,,Size,\na,b,c,d\nx,y,1,2\n":         `a string ["x"]; b string ["y"]; c int64 [1]; d int64 [2]`,
		"Who,,Size\na,b,c\nx,y,1\n":              `a string ["x"]; b string ["y"]; c int64 [1]`,
		"k,w,h\r\n,kg,cm\nx,1,2\ny,3,4\nz,5,6\n": `k string ["x" "y" "z"]; w int64 [1 3 5]; h int64 [2 4 6]`,
		// These only look like the above.
		",a\nx,y\n1,2\n":                   `Unnamed: 0 string ["x" "1"]; a string ["y" "2"]`,
		"k,w,h\n,a,b\nx,1,2\ny,3,4\nz,5,6": `k string [nil "x" "y" "z"]; w string ["a" "1" "3" "5"]; h string ["b" "2" "4" "6"]`,
		"#id,b\nx,y\n1,2\n":                `#id string ["x" "1"]; b string ["y" "2"]`,
		"a,,\n1,2,3\n":                     `a int64 [1]; Unnamed: 1 int64 [2]; Unnamed: 2 int64 [3]`,
		"a,b\n1, x\n,\n":                   `a int64 [1 nil]; b string [" x" nil]`,
		"k,v\n,x\na,1\nb,2\nc,3":           `k string [nil "a" "b" "c"]; v string ["x" "1" "2" "3"]`,
	} {
		t.Run(in, func(t *testing.T) { expect(t, save(t, in), nil, want, 1) })
	}
}

func TestDecimalAndThousandsMarks(t *testing.T) {
	for _, c := range []struct {
		cells, want string
		option      opt.ForRead
	}{
		{"1|-1,5|1.234,25|1.234|1,234|1,5E+03", "float64 [1.0 -1.5 1234.25 1234.0 1.234 1500.0]", nil},
		{"1.234|1,234|2.5|12,34,567.5", "float64 [1.234 1234.0 2.5 1234567.5]", nil},
		{"1,234|1,234,567|−5|1'000", "int64 [1234 1234567 -5 1000]", nil},
		{"1 234,5|1\u00a0000", "float64 [1234.5 1000.0]", nil},
		{"1.234|2", `string ["1.234" "2"]`, nil},
		{"1.234|2", "float64 [1.234 2.0]", opt.Decimal('.')},
		{"1,234|2", `string ["1,234" "2"]`, nil},
		{"1.234|2.5|1,5", `string ["1.234" "2.5" "1,5"]`, nil},
		{"1,5|2,5|3.5", `string ["1,5" "2,5" "3.5"]`, nil},
		{"192.168.100.200", `string ["192.168.100.200"]`, nil},
		{"555 123 456", `string ["555 123 456"]`, nil},
		{"(1,234.50)|3.25-|(7)|#DIV/0!", "float64 [-1234.5 -3.25 -7.0 nil]", nil},
		{"(7)|8-|#REF!", `string ["(7)" "8-" "#REF!"]`, nil},
		{"1,2,3", `string ["1,2,3"]`, nil},
		{"1,234|2", "float64 [1.234 2.0]", opt.Decimal(',')},
		{"1.5", `string ["1.5"]`, opt.Decimal(',')},
		{"1,234|12,34", "int64 [1234 1234]", opt.Thousands(',')},
		{"1.234|1.234.567", "int64 [1234 1234567]", opt.Thousands('.')},
		{"1 234", "int64 [1234]", opt.Thousands(' ')},
		{"1,5|1.234,5|1.234", "decimal(6,1) [1.5 1234.5 1234.0]", opt.Types{"v": dtype.Decimal(6, 1)}},
	} {
		t.Run(c.cells, func(t *testing.T) {
			expect(t, save(t, "v;\n"+strings.ReplaceAll(c.cells, "|", "\n")), reading{c.option, opt.Separator(';')}, "v "+c.want, 1, 9)
		})
	}
	expect(t, save(t, "a\n1.234\n"), nil, "a float64 [1.234]")
	expect(t, save(t, "a;b\n1.234;2,5\n"), nil, "a int64 [1234]; b float64 [2.5]")
	expect(t, save(t, "a,b,c\n\"1,234\",2.5,\"1,2\"\n"), nil, `a int64 [1234]; b float64 [2.5]; c string ["1,2"]`)
}

func TestDates(t *testing.T) {
	named := opt.ParseDates{"v"}
	for _, c := range []struct {
		cells, want string
		options     reading
	}{
		{"03/04/2024||25/03/2024", "date [2024-04-03 nil 2024-03-25]", nil},
		{"3/4/2024|3/25/2024", "date [2024-03-04 2024-03-25]", nil},
		{"31.01.2024|5 Jan 2024|2024/02/03", "date [2024-01-31 2024-01-05 2024-02-03]", nil},
		{"2024-01-31|2024-01-31T08:00:00.5", "timestamp[us] [2024-01-31 00:00:00 2024-01-31 08:00:00.500000]", nil},
		{"2024-03-11 07:00:00+01|2024-04-12 17:00:00+02", "timestamp[us, UTC] [2024-03-11 06:00:00+00:00 2024-04-12 15:00:00+00:00]", nil},
		{"03/04/2024|04/03/2024", `string ["03/04/2024" "04/03/2024"]`, nil},
		{"13/04/2024|04/13/2024", `string ["13/04/2024" "04/13/2024"]`, nil},
		{"1.2.10|2024-01", `string ["1.2.10" "2024-01"]`, nil},
		{"2024-01-31|soon", `string ["2024-01-31" "soon"]`, nil},
		{"03/04/2024", "date [2024-04-03]", reading{opt.DayFirst(true)}},
		{"20240131|", "timestamp[us] [2024-01-31 00:00:00 nil]", reading{named}},
		{"2024-01-31 08:00+01:00", "timestamp[us, +01:00] [2024-01-31 08:00:00+01:00]", reading{named}},
		{"24~031", "timestamp[us] [2024-01-31 00:00:00]", reading{named, opt.Format("%y~%j")}},
	} {
		t.Run(c.cells, func(t *testing.T) {
			path, other := beside(t, c.cells)
			expect(t, path, append(c.options, opt.InferDates(true)), "v "+c.want+other, 1)
		})
	}
	for cells, want := range map[string]string{
		"03/04/2024":                   `column "v": no date shows whether the day or the month comes first; pass opt.DayFirst`,
		"2024-01-31|2024-02-30":        `row 2: column "v": wrong type: "2024-02-30" is no date`,
		"2024-01-31|2024-01-31 08:00Z": "some times have an offset",
	} {
		path, _ := beside(t, cells)
		expectError(t, path, reading{named}, want)
	}
}

func TestOptions(t *testing.T) {
	const plain = `a int64 [1 2]; b string ["x" "y"]`
	for name, c := range map[string]struct {
		in      string
		options reading
		want    string
	}{
		"names":            {"1,x\n2,y", reading{opt.Names{"a", "b"}}, plain},
		"names and header": {"p,q\n1,x\n2,y", reading{opt.Names{"a", "b"}, opt.Header(true)}, plain},
		"names and no row": {"", reading{opt.Names{"a"}}, "a float64 []"},
		"no header":        {"\ufeff1\n2,y", reading{opt.Header(false), opt.Separator(',')}, `0 int64 [1 2]; 1 string [nil "y"]`},
		"skipped rows":     {"\"open\r\n\r\np,q\r\na,b\n1,x\n2,y\nTotal,3,\xe9\n\nEnd\n", reading{opt.SkipRows(3), opt.SkipFooter(2)}, plain},
		"all skipped":      {"a\n1\n", reading{opt.SkipFooter(5)}, "a float64 []"},
		"rows":             {"a,b\n1,x\n\n2,y\n\"3\n\",\xe9,z\n\"", reading{opt.NRows(2)}, plain},
		"no rows":          {"a\n1\n", reading{opt.NRows(0)}, "a float64 []"},
		"columns":          {"a,c,b\n1,,x\n2,,y", reading{opt.UseCols{"b", "a"}}, plain},
		"comments":         {"# \"x\na,b# c\n1,x\n#\n2,\"y\"# \"", reading{opt.Comment('#')}, plain},
		"quoted comment":   {"a\n\"\"\"#\"", reading{opt.Comment('#')}, `a string ["\"#"]`},
		"spaces":           {"  a   b\n1 \t x  \n 2 \"y\"\n", reading{opt.Spaces}, plain},
		"empty end":        {"a,b\n1,x\n2,y\n,\n,\n", reading{opt.KeepEmptyEnd(false)}, plain},
		"trimmed":          {"a,b\n1, x\n2,y ", reading{opt.TrimSpaces(true)}, plain},
		"untrimmed":        {"a, b\n1, x", reading{opt.TrimSpaces(false)}, `a int64 [1];  b string [" x"]`},
		"encoding":         {"a\ncaf\xe9", reading{opt.Encoding("latin-1")}, `a string ["café"]`},
		"markers":          {"a,b\n1,\"-\"\n-99,NA\n-99.0,x", reading{opt.NAValues{"-", "-99"}}, `a int64 [1 nil nil]; b string [nil nil "x"]`},
		"column's markers": {"a,b\n0,0\n1,1", reading{opt.NAValuesOf{"b": {"0"}}}, `a int64 [0 1]; b int64 [nil 1]`},
		"no usual markers": {"a,b\n1,NA\n,", reading{opt.KeepDefaultNA(false)}, `a int64 [1 nil]; b string ["NA" ""]`},
		"categories":       {"a,b\nz,z\nNA,y", reading{opt.Types{"a": dtype.Category("z", "y"), "b": dtype.Category()}}, `a category[z, y] ["z" nil]; b category[y, z] ["z" "y"]`},
		"yes and no":       {"a\nYes\nn", reading{opt.Types{"a": dtype.Bool}}, `a bool [True False]`},
	} {
		t.Run(name, func(t *testing.T) { expect(t, save(t, c.in), c.options, c.want, 1, 5) })
	}
	for want, option := range map[string]opt.ForRead{
		"cannot be negative": opt.SkipRows(-1), "unknown encoding": opt.Encoding("x"), "thousands mark": opt.Thousands('1'),
		"does not apply to CSV": opt.OrientIndex, "must be unique": opt.Names{"a", "a"}, `no such column "c"`: opt.ParseDates{"c"},
		`row 1: column "b": wrong type: "x" is not in category[y]`: opt.Types{"b": dtype.Category("y")},
	} {
		expectError(t, save(t, "a,b\n1,x\n"), reading{option}, want)
	}
}

func TestARowOfTotalsIsNeitherCountedNorDroppedUnasked(t *testing.T) {
	const rows = `k string ["x" "y"]; v float64 [1.5 2.0]`
	for in, footer := range map[string]opt.SkipFooter{
		"k,v\nx,1.5\ny,2\nTotal,3.5": 1,
		"k;v\r\nx;1,5\r\ny;2\r\n\"Summe\";3,50\r\n\r\nQuelle: Kasse;\r\n;\r\n": 3,
	} {
		expectError(t, save(t, in), nil, `line 4, column 1: a row of totals, with the sum of column "v"; leave it out with opt.SkipFooter(`+strconv.Itoa(int(footer)))
		expect(t, save(t, in), reading{footer}, rows, 1)
		expect(t, save(t, in), reading{opt.NRows(2)}, rows, 1)
	}
	expect(t, save(t, "k,v\nx,1\ny,2\nTotal,3"), reading{opt.SkipFooter(0)}, `k string ["x" "y" "Total"]; v int64 [1 2 3]`, 1)
	expect(t, save(t, "k,v\nBP,1\nShell,2\nTotal,4"), nil, `k string ["BP" "Shell" "Total"]; v int64 [1 2 4]`, 1)
}
