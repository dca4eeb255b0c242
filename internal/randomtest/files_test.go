package randomtest

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/quolldf/quoll/format/ipc"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/storage"
)

func TestNestedColumnsSurviveTypedFiles(t *testing.T) {
	for seed := range uint64(200) {
		n := 1 + int(seed)
		if seed < 12 {
			n = 70_000 >> (seed % 4 * 2) // several pages and batches
		}
		values := nestedColumn(rand.New(rand.NewPCG(seed, 3)), n, int(seed%4))
		for _, name := range []string{"t.arrow", "t.parquet"} {
			var file bytes.Buffer
			if err := (*frame.DataFrame)(handle.OfData(nestedTable(values))).Write(t.Context(), name, frame.Formats(ipc.Format), frame.Via(storage.Stream{Writer: &file})); err != nil {
				t.Fatal(seed, err)
			}
			back, err := (*handle.Frame)(frame.Scan(t.Context(), name, frame.Formats(ipc.Format), frame.FromReader(&file))).Collect(t.Context())
			if err != nil {
				t.Fatal(seed, name, values.Type, err)
			}
			if got := &back.Columns[0]; got.Type != values.Type || !reflect.DeepEqual(goValues(t, got), goValues(t, &values)) {
				t.Fatalf("seed %d: %s came back from %s changed, as %s", seed, values.Type, name, got.Type)
			}
		}
	}
}
