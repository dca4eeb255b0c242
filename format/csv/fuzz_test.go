package csv

import (
	"flag"
	"math/rand/v2"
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
	f.Fuzz(readsAlike)
}

var seeds = flag.Int("seeds", 500, "random files to read")

func readsAlike(t *testing.T, text string, option uint8) {
	options := reading{
		nil, opt.InferDates(true), opt.Header(false), opt.Comment('#'), opt.Spaces, opt.NRows(2), opt.SkipRows(1),
		opt.SkipFooter(1), opt.Decimal(','), opt.NAValues{"1"}, opt.KeepDefaultNA(false), opt.TrimSpaces(true),
	}
	first := ""
	everyWay(t, "="+text, reading{options[int(option)%len(options)]}, []int{3}, func(way string, table *column.Table, err error) {
		got := "an error"
		if err == nil {
			got = "table " + show(table)
		} else if strings.HasPrefix(err.Error(), "panic") {
			t.Fatalf("%q: %v", text, err)
		}
		if first == "" {
			first = got
		} else if got != first {
			t.Fatalf("%q with option %d, %s: %s (%v), but otherwise %s", text, option, way, got, err, first)
		}
	})
}

func TestRandomSpellingsReadAlikeInAnyChunks(t *testing.T) {
	pieces := []string{"1", "234", "1.234", "1,234", "2,5", "2.5", "1e3", "-", "(", ")", "x", "NA", " ", ";", ";", ",", "\n", "\n", "\n", "\r\n", `"`, "#", "13/02/2024", "true"}
	for seed := range uint64(*seeds) {
		r := rand.New(rand.NewPCG(seed, 1))
		text, chosen := []string{"a;b\n", "a, b\n", "v;\n", ""}[r.IntN(4)], r.Perm(len(pieces))[:2+r.IntN(7)]
		for range r.IntN(25) {
			text += pieces[chosen[r.IntN(len(chosen))]] + []string{"", "\n", ";"}[r.IntN(3)]
		}
		readsAlike(t, text, uint8(r.IntN(2)*r.IntN(256)))
	}
}
