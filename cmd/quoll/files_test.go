package main

import (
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
