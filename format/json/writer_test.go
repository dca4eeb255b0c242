package json

import (
	"strings"
	"testing"

	"github.com/quolldf/quoll/format/internal/textfile"
	"github.com/quolldf/quoll/opt"
)

// The answers are those of pandas' to_json.
func TestOrients(t *testing.T) {
	table, err := read(t.Context(), textfile.DefaultSizes, true, `[{"k":"x","a":1,"b":"\"\u0001"},{"k":"y","a":1,"b":null}]`)
	if err != nil {
		t.Fatal(err)
	}
	for orient, want := range map[opt.Orient][2]string{
		opt.OrientRecords: {`[{"k":"x","a":1,"b":"\"\u0001"},{"k":"y","a":1,"b":null}]`, `[]`},
		opt.OrientValues:  {`[["x",1,"\"\u0001"],["y",1,null]]`, `[]`},
		opt.OrientColumns: {`{"a":{"x":1,"y":1},"b":{"x":"\"\u0001","y":null}}`, `{"a":{},"b":{}}`},
		opt.OrientIndex:   {`{"x":{"a":1,"b":"\"\u0001"},"y":{"a":1,"b":null}}`, `{}`},
		opt.OrientSplit:   {`{"columns":["a","b"],"index":["x","y"],"data":[[1,"\"\u0001"],[1,null]]}`, `{"columns":["a","b"],"index":[],"data":[]}`},
	} {
		for i, rows := range []int{2, 0} {
			if got := written(t, Format, table.Slice(0, rows), 1, orient); got != want[i]+"\n" {
				t.Errorf("got %s, want %s", got, want[i])
			}
		}
	}
	if got := written(t, Format, table.Select([]int{1, 2}), 1, opt.OrientIndex); !strings.Contains(got, "the label 1 stands twice") {
		t.Errorf("got %s", got)
	}
}
