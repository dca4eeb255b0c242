package main

import (
	"io"
	"strings"
	"testing"

	"github.com/quolldf/quoll/internal/s3test"
)

func TestConvertBetweenAnyTwoFormats(t *testing.T) {
	inFolder(t)
	for _, from := range formats {
		if !canRead(from) {
			continue
		}
		source := "from." + from.Extensions[0]
		prints(t, "", "", "convert", "sales.csv", source)
		for _, to := range formats {
			target := "to." + to.Extensions[0]
			if prints(t, "", "", "convert", source, target); canRead(to) {
				prints(t, sales, "", "sql", "-f", "csv", "SELECT * FROM '"+target+"'")
			}
		}
	}
	prints(t, "0\nbolt\n", "", "sql", "-f", "csv", "--sheet", "Sheet1", "--skip-rows", "3", "--no-header", `SELECT "0" FROM 'to.xlsx'`)
	fails(t, `no sheet is called "x"`, "sql", "--sheet", "x", "SELECT * FROM 'to.xlsx'")
}

func TestS3Paths(t *testing.T) {
	b := s3test.New(t)
	b.Setenv(t)
	inFolder(t)
	for _, name := range []string{"a.csv.gz", "a.parquet", "a.xlsx", "a.arrow"} {
		prints(t, "", "", "convert", "sales.csv", b.Path(name))
		prints(t, sales, "", "sql", "-f", "csv", "SELECT * FROM '"+b.Path("?"+name[1:])+"'")
	}
}

func TestABadS3EndpointMattersOnlyToS3Paths(t *testing.T) {
	t.Setenv("AWS_ENDPOINT_URL_S3", "ftp://127.0.0.1")
	inFolder(t)
	prints(t, "", "", "convert", "sales.csv", "sales.json")
	fails(t, "the endpoint must be", "convert", "sales.csv", "s3://bucket/sales.json")
}

// endless repeats a line for ever.
type endless string

func (line endless) Read(p []byte) (int, error) { return copy(p, line), nil }

func TestHeadOfAPipeThatNeverEnds(t *testing.T) {
	for _, c := range []struct{ from, start, line string }{
		{"csv", "a,b\r\n", "1,\"x\ny\"\r\n\r\n"},
		{"jsonl", "", `{"a":1,"b":"x\ny"}` + "\n"},
	} {
		var out strings.Builder
		run(t.Context(), []string{"head", "-n2", "-f", "csv", "--from", c.from}, io.MultiReader(strings.NewReader(c.start), endless(c.line)), &out, &out)
		if want := "a,b\n" + strings.Repeat("1,\"x\ny\"\n", 2); out.String() != want {
			t.Errorf("%s: got %q", c.from, out.String())
		}
	}
}

func TestSkippingNoLinesIsAChoice(t *testing.T) {
	const totals = "k,v\nx,1\ny,2\nTotal,3\n"
	if _, stderr, _ := quoll(t, totals, "convert", "-", "-"); !strings.Contains(stderr, "leave it out with --skip-footer 1, or keep it with --skip-footer 0") {
		t.Error(stderr)
	}
	prints(t, totals, totals, "convert", "--skip-footer", "0", "-", "-")
}

func TestALoneMissingText(t *testing.T) {
	const lone = "a\nx\nNA\n"
	prints(t, "a\nx\n\"\"\n", lone, "sql", "-f", "csv", "SELECT a FROM '-'")
	prints(t, lone, lone, "convert", "-", "-")
}
