package csv

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/opt"
)

func TestSpectrum(t *testing.T) {
	const dir = "../../../shared/formats/csv-spectrum"
	paths, _ := filepath.Glob(dir + "/csvs/*.csv")
	if len(paths) == 0 {
		t.Skip("csv-spectrum is not beside the checkout")
	}
	for _, path := range paths {
		var want, got []map[string]any
		answer, err := os.ReadFile(filepath.Join(dir, "json", strings.TrimSuffix(filepath.Base(path), "csv")+"json"))
		if err != nil || json.Unmarshal(answer, &want) != nil {
			t.Fatal(path, err)
		}
		types := map[string]dtype.Type{}
		for name := range want[0] {
			types[name] = dtype.String
		}
		table, err := defaultSizes.read(t.Context(), path, reading{opt.Types(types)})
		if err != nil {
			t.Fatal(err)
		}
		for row := range table.Len {
			got = append(got, map[string]any{})
			for i, name := range table.Schema.Names() {
				got[row][name] = table.Columns[i].Value(row)
			}
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}
