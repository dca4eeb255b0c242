package xlsx_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"testing"

	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/text"
)

// The styles of every test's workbook.
const (
	day = iota + 1
	minute
	clock
	hours
	amount
	longDay
)

func link(id, kind, target string) string {
	return fmt.Sprintf(`<Relationship Id=%q Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/%s" Target=%q/>`, id, kind, target)
}

func listing(inside string) string {
	return `<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">` + inside + `</workbook>`
}

type parts map[string]string

// pack returns a workbook with one sheet, apart from what changed replaces.
func pack(t testing.TB, sheet string, changed parts) []byte {
	const links = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
	all := parts{
		"_rels/.rels":     links + link("a", "officeDocument", "xl/workbook.xml") + "</Relationships>",
		"xl/workbook.xml": listing(`<sheets><sheet name="One" sheetId="1" r:id="a"/></sheets>`),
		"xl/_rels/workbook.xml.rels": links + link("a", "worksheet", "worksheets/sheet1.xml") + link("b", "worksheet", "/xl/other.xml") +
			link("c", "styles", "styles.xml") + link("d", "sharedStrings", "sharedStrings.xml") + "</Relationships>",
		"xl/styles.xml": `<styleSheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><numFmts>` +
			`<numFmt numFmtId="164" formatCode="[Red]0.00 &quot;days&quot;"/><numFmt numFmtId="165" formatCode="[$-407]d\. mmmm yyyy;@"/></numFmts>` +
			`<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="22"/><xf numFmtId="21"/><xf numFmtId="46"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs></styleSheet>`,
		"xl/sharedStrings.xml":     `<sst><si><t>a</t></si><si><r><t xml:space="preserve">x </t></r><r><rPr><b/></rPr><t>&amp;_x000D_y</t></r><rPh><t>no</t></rPh></si><si><t/></si></sst>`,
		"xl/worksheets/sheet1.xml": sheet,
	}
	maps.Copy(all, changed)
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, contents := range all {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		if err == nil {
			_, err = w.Write([]byte(contents))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// grid spells a sheet from rows of cells between bars. A cell is a number, XML, or text, which may start with '.
func grid(rows string, merges ...string) string {
	out := `<?xml version="1.0"?><worksheet><sheetData>`
	for row := range strings.SplitSeq(rows, "\n") {
		out += "<row>"
		for cell := range strings.SplitSeq(row, "|") {
			switch _, notNumber := strconv.ParseFloat(cell, 64); {
			case cell == "":
				out += "<c/>"
			case cell[0] == '<':
				out += cell
			case notNumber == nil:
				out += "<c><v>" + cell + "</v></c>"
			default:
				out += `<c t="inlineStr"><is><t>` + strings.TrimPrefix(cell, "'") + "</t></is></c>"
			}
		}
		out += "</row>"
	}
	out += "</sheetData><mergeCells>"
	for _, area := range merges {
		out += `<mergeCell ref="` + area + `"/>`
	}
	return out + "</mergeCells></worksheet>"
}

func styled(style int, number string) string {
	return fmt.Sprintf(`<c s="%d"><v>%s</v></c>`, style, number)
}

// shown spells a frame's types and values, or the error.
func shown(t *testing.T, df *frame.DataFrame, err error) string {
	t.Helper()
	if err != nil {
		return err.Error()
	}
	table, err := (*handle.Frame)(df).CollectExport(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var columns []string
	for i, f := range table.Schema.Fields {
		c := &table.Columns[i]
		if err := c.Check(); err != nil {
			t.Error(err)
		}
		cells := make([]string, c.Len)
		for row := range cells {
			if cells[row] = "nil"; c.Has(row) {
				cells[row] = string(text.Of(c)(nil, row))
			}
		}
		columns = append(columns, fmt.Sprintf("%s %s [%s]", f.Name, f.Type, strings.Join(cells, "|")))
	}
	return strings.Join(columns, "; ")
}
