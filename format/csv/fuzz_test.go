package csv

import (
	"strings"
	"testing"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/opt"
)

// FuzzRead checks that any bytes give one table however they are cut, or always an error.
func FuzzRead(f *testing.F) {
	for i, seed := range []string{
		"a,b\n1,\"x\"\"\ny\"\n2.5,NA\n", "Title;;\r\n;;\r\na;b;\r\n1,5;1.234;\r\n;;\r\n", "a, b\n1, \"x\" \n", "#\nd\n01/02/2024\n13/02/2024", "a\tb\ntrue\t−1 000,5",
	} {
		f.Add(seed, uint8(i))
	}
	options := reading{
		nil, opt.InferDates(true), opt.Header(false), opt.Comment('#'), opt.Spaces, opt.NRows(2), opt.SkipRows(1),
		opt.SkipFooter(1), opt.Decimal(','), opt.NAValues{"1"}, opt.KeepDefaultNA(false), opt.TrimSpaces(true),
	}
	f.Fuzz(func(t *testing.T, text string, option uint8) {
		first := ""
		everyWay(t, save(t, text), reading{options[int(option)%len(options)]}, []int{3}, func(way string, table *column.Table, err error) {
			got := "an error"
			if err == nil {
				got = "table " + show(table)
			} else if strings.Contains(err.Error(), "panic") {
				t.Fatal(err)
			}
			if first == "" {
				first = got
			} else if got != first {
				t.Fatalf("%s: %s (%v), but otherwise %s", way, got, err, first)
			}
		})
	})
}
