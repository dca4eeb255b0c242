package frame_test

import (
	"strings"
	"testing"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/opt"
)

func TestInfoCountsValuesAndBytes(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		var out strings.Builder
		if err := backendtest.CSV(t, b, "item,qty\népi,1\n,2\nfig,3\n").Info(t.Context(), opt.To(&out)); err != nil {
			t.Fatal(err)
		}
		// Three integers, three offsets and seven bytes of text.
		const want = "3 rows, 2 columns\n#  Column  Present  Type\n0  item    2        string\n1  qty     3        int64\nmemory usage: 55.0 bytes\n"
		if out.String() != want {
			t.Errorf("got\n%swant\n%s", &out, want)
		}
	})
}
