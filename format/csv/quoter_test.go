package csv

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/vec"
)

func TestCellsAreQuotedTogetherAsTheyAreAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "NA", "é", ";", `"`, "\n", "\r", "\x00", ",", strings.Repeat("x", 63), strings.Repeat("y", 1500)}
	values := make([]string, 5000)
	for i := range values {
		for range random.IntN(4) {
			values[i] += pieces[random.IntN(len(pieces))]
		}
	}
	whole := vec.OfTexts(dtype.String, values, nil)
	c := whole.Slice(7, whole.Len)
	s, err := newStyle(dtype.NewSchema(), ';', nil)
	if err != nil {
		t.Fatal(err)
	}
	q := quoter{style: s, data: c.Data, offsets: c.Offsets}
	for i := range 2 * c.Len {
		row := i % c.Len
		if got, want := q.appendRow([]byte("-"), row), s.appendText([]byte("-"), c.Bytes(row)); string(got) != string(want) {
			t.Fatalf("row %d: got %q, want %q", row, got, want)
		}
	}
}
