package xlsx_test

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format/xlsx"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

type reading []opt.ForReadExcel

func read(t *testing.T, book []byte, options ...opt.ForReadExcel) string {
	t.Helper()
	df, err := xlsx.Read(t.Context(), "in.xlsx", append(options, frame.FromReader(bytes.NewReader(book)))...)
	return shown(t, df, err)
}

const (
	failed  = `<c t="e"><f>1/0</f><v>#DIV/0!</v></c>`
	yes     = `<c t="b"><v>1</v></c>`
	formula = `<c><f>A1+1</f><v/></c>`
)

func TestCellsAndLayouts(t *testing.T) {
	const table = "a string [x|y]; b int64 [1|2]"
	for name, c := range map[string]struct {
		sheet   string
		options reading
		want    string
	}{
		"numbers":             {grid("a|b|c\n1|1|-3.0\n9007199254740993|2.5E-3|"), nil, "a int64 [1|9007199254740993]; b float64 [1.0|0.0025]; c int64 [-3|nil]"},
		"text stays text":     {grid("a|b|c\n'007|'1|NA\n'1e3|'2|=1+1"), nil, "a string [007|1e3]; b string [1|2]; c string [NA|=1+1]"},
		"text among numbers":  {grid("a|b|c|d\n1|1|1|1.5\n'2.50|N/A|'02|x"), nil, "a float64 [1.0|2.5]; b int64 [1|nil]; c string [1|02]; d string [1.5|x]"},
		"too long for floats": {grid("a\n1.5\n'9007199254740993"), nil, "a string [1.5|9007199254740993]"},
		"errors and booleans": {grid("a|b\n1|" + yes + "\n" + failed + "|" + failed), nil, "a int64 [1|nil]; b bool [True|nil]"},
		"formulas":            {grid("a|b\n<c><f>1+1</f><v>2</v></c>|<c t=\"str\"><f>x</f><v>1</v></c>\n|<c t=\"str\"><f>x</f><v></v></c>"), nil, "a int64 [2]; b string [1]"},
		"unused formula":      {grid("a|b\n1|" + formula), reading{opt.UseCols{"a"}}, "a int64 [1]"},
		"shared texts":        {grid(`<c t="s"><v>0</v></c>|b` + "\n" + `<c t="s"><v>1</v></c>|<c t="s"><v>2</v></c>`), nil, "a string [x &\ry]; b float64 [nil]"},
		"dates": {
			grid("a|b|c\n" + styled(day, "45322") + "|" + styled(minute, "45322.999988425923") + "|" + styled(amount, "45322") + "\n" + styled(longDay, "59") + "|2024-02-01|1"), nil,
			"a timestamp[us] [2024-01-31 00:00:00|1900-02-28 00:00:00]; b timestamp[us] [2024-01-31 23:59:59|2024-02-01 00:00:00]; c int64 [45322|1]",
		},
		"plain dates":   {grid("a\n" + styled(day, "61") + "\n" + `<c t="d"><v>2024-01-31</v></c>`), reading{opt.InferDates(true)}, "a date [1900-03-01|2024-01-31]"},
		"times":         {grid("a\n" + styled(clock, "0.520833333333333") + "\n" + styled(hours, "1.5")), nil, "a duration[us] [0 days 12:30:00|1 days 12:00:00]"},
		"typed dates":   {grid("a\n" + styled(day, "45322") + "\n13/02/2024"), reading{opt.ParseDates{"a"}}, "a timestamp[us] [2024-01-31 00:00:00|2024-02-13 00:00:00]"},
		"declared":      {grid("a|b|c|d\n7|'007|0.30000000000000004|1"), reading{opt.Types{"a": dtype.String, "b": dtype.Int8, "c": dtype.Decimal(5, 2), "d": dtype.Bool}}, "a string [7]; b int8 [7]; c decimal(5,2) [0.30]; d bool [True]"},
		"markers":       {grid("a|b\n-|-99\n1|1"), reading{opt.NAValues{"-", "-99"}}, "a int64 [nil|1]; b int64 [nil|1]"},
		"title":         {grid("Report\na|b\nx|1\ny|2"), nil, table},
		"margins":       {grid("\n|Report\n\n|a||b\n|x||1\n\n|y||2\n\n"), nil, table},
		"units":         {grid("a|b\n|kg\nx|1\ny|2\nz|3"), nil, "a string [x|y|z]; b int64 [1|2|3]"},
		"no units":      {grid("a|b\n|inf\nx|1\ny|2\nz|3"), nil, "a string [nil|x|y|z]; b float64 [inf|1.0|2.0|3.0]"},
		"merged title":  {grid("Report\na|2024\nx|1", "A1:B1"), nil, "a string [x]; 2024 int64 [1]"},
		"skipped":       {grid("\np|q\na|b\nx|1\ny|2\n\nTotal|" + formula), reading{opt.SkipRows(2), opt.SkipFooter(2)}, table},
		"no header":     {grid("x|1\ny|2"), reading{opt.Header(false)}, "0 string [x|y]; 1 int64 [1|2]"},
		"named":         {grid("x|1\ny|2"), reading{opt.Header(false), opt.Names{"a", "b"}}, table},
		"first rows":    {grid("a|b\nx|1\ny|2\nz|z"), reading{opt.NRows(2)}, table},
		"awkward names": {grid("| a |a\n0|1|2"), nil, "Unnamed: 0 int64 [0]; a int64 [1]; a.1 int64 [2]"},
		"one column":    {grid("a\n1\n\n3"), nil, "a int64 [1|nil|3]"},
		"only a header": {grid("a|b"), nil, "a float64 []; b float64 []"},
		"nothing":       {grid(""), nil, ""},
		"merged labels": {grid("a|b|c\nx|5|1\n||2", "A2:A3", "B2:B3"), nil, "a string [x|x]; b int64 [5|nil]; c int64 [1|2]"},
		"merged index":  {grid("a|b\n5|1\n|2", "A2:A3"), reading{opt.IndexCol{"a"}}, "a int64 [5|5]; b int64 [1|2]"},
		"merged header": {grid("id|Sales|\n|2023|2024\nx|1|2", "A1:A2", "B1:C1"), nil, "id string [x]; Sales 2023 int64 [1]; Sales 2024 int64 [2]"},
		"groups":        {grid("Who||Size\na|b|c\nx|y|1", "A1:B1"), nil, "a string [x]; b string [y]; c int64 [1]"},
		"alike groups":  {grid("|In||Out|\nid|a|b|a|b\nx|1|2|3|4", "B1:C1", "D1:E1"), nil, "id string [x]; In a int64 [1]; In b int64 [2]; Out a int64 [3]; Out b int64 [4]"},
		"from pandas":   {grid("|In||Out|\n|a|b|a|b\nid\nx|1|2|3|4", "B1:C1", "D1:E1"), nil, "id string [x]; In a int64 [1]; In b int64 [2]; Out a int64 [3]; Out b int64 [4]"},
		"only groups":   {grid("In||Out|\na|b|a|b\n1|2|3|4", "A1:B1", "C1:D1"), nil, "In a int64 [1]; In b int64 [2]; Out a int64 [3]; Out b int64 [4]"},
		"years":         {grid("id|Sales|\n|2023|2024\nx|1|2", "B1:C1"), nil, "id string [x]; Sales 2023 int64 [1]; Sales 2024 int64 [2]"},
		"parts of text": {grid("Name||City\nFirst|Last|\nx|y|z", "A1:B1"), nil, "Name First string [x]; Name Last string [y]; City string [z]"},
		"no groups":     {grid("Name||Age\nx|y|31\nv|w|2", "A1:B1"), nil, "Name string [x|v]; Name.1 string [y|w]; Age int64 [31|2]"},
		"marks": {
			grid("a|b|c|d\n1|0.5|1|0.5\n1,234.5|1,5|1.234,5|(2.25)\n1,234|'1.234|N/A|1 000"), nil,
			"a float64 [1.0|1234.5|1234.0]; b float64 [0.5|1.5|1234.0]; c float64 [1.0|1234.5|nil]; d float64 [0.5|-2.25|1000.0]",
		},
		"doubtful marks": {grid("a|b|c|d\n1|1|1|1,234.5\n1,234|1,5|(5)|'2"), nil, "a string [1|1,234]; b string [1|1,5]; c string [1|(5)]; d string [1,234.5|2]"},
		"declared marks": {grid("a|b\n1,234.5|1,5\n'007|'2"), reading{opt.Types{"a": dtype.Float64, "b": dtype.Decimal(3, 1)}}, "a float64 [1234.5|7.0]; b decimal(3,1) [1.5|2.0]"},
		"kept totals":    {grid("a|b\nx|1\ny|2\nTotal|3"), reading{opt.SkipFooter(0)}, "a string [x|y|Total]; b int64 [1|2|3]"},
		"no totals":      {grid("a|b\nx|1\ny|2\nTotal|4"), nil, "a string [x|y|Total]; b int64 [1|2|4]"},
		"unusual XML": {
			"\ufeff<x:worksheet a='>'><x:sheetData>\n<!-- <row> --><x:row r = '3'><x:c r='B3' t='inlineStr'><x:is><x:t><![CDATA[<a>]]>&#233;</x:t></x:is></x:c></x:row>" +
				"<x:row><x:c r='b4'>\n<x:v> 1 </x:v>\n</x:c></x:row></x:sheetData></x:worksheet>", nil, "<a>é int64 [1]",
		},
	} {
		if got := read(t, pack(t, c.sheet, nil), c.options...); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", name, got, c.want)
		}
	}
}

func TestThe1904System(t *testing.T) {
	book := pack(t, grid("a|b\n"+styled(day, "43860")+"|"+styled(hours, "2")), parts{"xl/workbook.xml": listing(`<workbookPr date1904="1"/><sheets><sheet name="One" r:id="a"/></sheets>`)})
	if got := read(t, book); got != "a timestamp[us] [2024-01-31 00:00:00]; b duration[us] [2 days 00:00:00]" {
		t.Error(got)
	}
}

func TestChoosingASheet(t *testing.T) {
	book := pack(t, grid("a\n1"), parts{
		"xl/workbook.xml": listing(`<sheets><sheet name="Old" state="hidden" r:id="a"/><sheet name="New" r:id="b"/></sheets>`), "xl/other.xml": grid("b\n2"),
	})
	for o, want := range map[opt.ForReadExcel]string{
		nil: "b int64 [2]", opt.SheetName("old"): "a int64 [1]", opt.SheetIndex(0): "a int64 [1]",
		opt.SheetName("x"): `no sheet is called "x" (have ["Old" "New"])`, opt.SheetIndex(2): `no sheet 2, counting from 0 (have ["Old" "New"])`,
	} {
		if got := read(t, book, o); !strings.HasSuffix(got, want) {
			t.Errorf("%v: %s", o, got)
		}
	}
}

func TestACoverSheetIsNotTakenForTheTable(t *testing.T) {
	two := parts{"xl/workbook.xml": listing(`<sheets><sheet name="Cover" r:id="a"/><sheet name="Data" r:id="b"/></sheets>`), "xl/other.xml": grid("b\n2")}
	if got := read(t, pack(t, grid(""), two)); got != "b int64 [2]" {
		t.Error(got)
	}
	if got := read(t, pack(t, grid("Exported\nYesterday"), two)); !strings.Contains(got, `sheet "Data" a table; choose with opt.SheetName`) {
		t.Error(got)
	}
}

func TestSeveralFilesMakeOneTable(t *testing.T) {
	files := fstest.MapFS{"1.xlsx": {Data: pack(t, grid("a|b\n1|x"), nil)}, "2.xlsx": {Data: pack(t, grid("a|b\n2.5|"+`<c t="s"><v>0</v></c>`), nil)}}
	df, err := frame.Read(t.Context(), "*.xlsx", frame.FromFS(files), frame.Formats(xlsx.Format))
	if got := shown(t, df, err); got != "a float64 [1.0|2.5]; b string [x|a]" {
		t.Error(got)
	}
	files["3.xlsx"] = &fstest.MapFile{Data: pack(t, grid("b|a\n1|2"), nil)}
	if _, err := xlsx.Read(t.Context(), "*.xlsx", frame.FromFS(files)); err == nil || !strings.Contains(err.Error(), `3.xlsx: sheet "One" has the columns`) {
		t.Error(err)
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	good := grid("a|b\n1|12345")
	long := parts{"xl/sharedStrings.xml": "<sst><si><t>" + strings.Repeat("x", 30_000) + "</t></si></sst>"}
	for _, c := range []struct {
		book    []byte
		options reading
		want    string
	}{
		{[]byte("a,b\n1,2\n"), nil, "in.xlsx: it is no xlsx workbook"},
		{[]byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), nil, "has a password, or is in the old xls format"},
		{pack(t, good, nil)[:500], nil, "cut short"},
		{pack(t, good[:strings.LastIndex(good, "<row>")], nil), nil, `sheet "One": it is damaged: its XML is cut short`},
		{bytes.Replace(pack(t, good, nil), []byte("12345"), []byte("12346"), 1), nil, "checksum"},
		{pack(t, grid("a\n<c><v>x</v></c>"), nil), nil, `cell A2: it is damaged: "x" is no number`},
		{pack(t, grid(`<c t="s"><v>3</v></c>`), nil), nil, "no shared text"},
		{pack(t, grid(`<c r="XFE1"/>`), nil), nil, "ends at XFD1048576"},
		{pack(t, grid("a|b\n1|"+formula), nil), nil, `cell B2, in column "b": its formula was saved without a value`},
		{pack(t, grid("a\n1.5"), nil), reading{opt.Types{"a": dtype.Int64}}, `cell A2, in column "a": wrong type: "1.5" is no int64`},
		{pack(t, good, nil), reading{opt.Types{"c": dtype.Int64}}, `"c"`},
		{pack(t, grid("a|b\nx|1\ny|2\n\nTOTAL:|3\n\nSource"), nil), nil, `row 5: a row of totals, with the sum of column "b"; leave it out with opt.SkipFooter(3)`},
		{pack(t, good, nil), reading{opt.SkipFooter(-1)}, "negative"},
		{pack(t, good, long), reading{opt.MaxDecompressed(20_000)}, "limit of 20000 bytes"},
		{pack(t, grid("a"+strings.Repeat("\n"+`<c t="s"><v>0</v></c>`, 10)), long), reading{opt.MaxDecompressed(100_000)}, "limit of 100000 bytes"},
	} {
		if got := read(t, c.book, c.options...); !strings.Contains(got, c.want) {
			t.Errorf("got %.200s\nwant %s", got, c.want)
		}
	}
}

func TestALargeSheetCrossesPieces(t *testing.T) {
	const rows = 12_000
	book := pack(t, "<worksheet><sheetData>"+strings.Repeat(`<row><c t="inlineStr"><is><t>x&lt;</t></is></c><c><v>7</v></c></row>`, rows)+"</sheetData></worksheet>", nil)
	if got := read(t, book, opt.Header(false)); got != "0 string [x<"+strings.Repeat("|x<", rows-1)+"]; 1 int64 [7"+strings.Repeat("|7", rows-1)+"]" {
		t.Errorf("%.200s", got)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := xlsx.Read(ctx, "a", frame.FromFS(fstest.MapFS{"a": {Data: book}})); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func FuzzSheet(f *testing.F) {
	f.Add(grid("Title\nid|Sales|\n|2023|2024\nx|"+styled(day, "1")+"|"+yes+"\n|"+failed+`|<c r="D5" t="s"><v>1</v></c>`, "A2:A3", "B2:C2", "A4:A5"))
	f.Fuzz(func(t *testing.T, sheet string) {
		read(t, pack(t, sheet, nil), opt.MaxDecompressed(1<<20)) // which checks the columns
	})
}
