package quoll_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/quolldf/quoll/"

// layers lists every package. Each may import only from rows above its own.
var layers = [][]string{
	{"internal/naming"},
	{"dtype", "internal/checked", "internal/meter", "internal/par", "internal/option"},
	{"internal/mem", "opt"},
	{"column"},
	{"internal/simd"},
	{"internal/hashtab", "internal/radix", "internal/regex", "spark/internal/connect", "internal/calendar"},
	{"internal/text"},
	{"internal/vec"},
	{"internal/fn", "internal/keys", "internal/display", "internal/govalue", "internal/arrowdata", "internal/loose"},
	{"internal/gofunc", "internal/fn/rows"},
	{"internal/agg", "internal/eval", "internal/join", "internal/fn/maths", "internal/fn/nested", "internal/fn/strs", "internal/fn/times"},
	{"internal/group", "internal/fn/sqlfn"},
	{"internal/window", "internal/builtin"},
	{"spark/internal/dialect", "internal/ast"},
	{"expr"},
	{"backend/plan", "internal/pyexpr", "internal/sql/syntax", "storage"},
	{"backend", "internal/spill", "format", "format/internal/textfile", "storage/s3"},
	{"format/internal/lines", "format/internal/cells", "format/internal/heading", "format/internal/numerals", "format/internal/refine", "internal/s3test", "format/internal/arrowschema", "format/internal/codec", "format/internal/pandasnote"},
	{"format/internal/dataset"},
	{"format/csv", "format/json", "format/markup", "format/parquet", "format/ipc", "format/text"},
	{"internal/bagjob"},
	{"local", "distributed/internal/secure"},
	{"distributed/internal/gossip", "distributed/internal/wire"},
	{"distributed", "spark/internal/query", "internal/handle"},
	{"groupby", "internal/sql/lower"},
	{"frame"},
	{"series", "flow/internal/store"},
	{"convert", "spark", "sql"},
	{"stream", "bag", "flow", "chart", "format/xlsx", "convert/arrow17", "convert/gota", "convert/gonum", "database"},
	{"backend/backendtest", "internal/sqltest", "cmd/quoll", "examples/fruit", "examples/totals", "examples/cleaning", "examples/analyses", "examples/streams", "examples/bags", "examples/workflow", "examples/export", "examples/service", "examples/daylight"},
	{"internal/randomtest", "internal/conformance"},
}

func goList(t *testing.T, args ...string) []string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestPackagesImportOnlyFromRowsAbove(t *testing.T) {
	row := func(path string) int {
		return slices.IndexFunc(layers, func(row []string) bool { return slices.Contains(row, strings.TrimPrefix(path, module)) })
	}
	for _, line := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...") {
		paths := strings.Fields(line)
		if strings.HasPrefix(paths[0], module) && row(paths[0]) < 0 {
			t.Errorf("%s has no row", paths[0])
		}
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, module) && row(imported) >= row(paths[0]) {
				t.Errorf("%s imports %s", paths[0], imported)
			}
		}
	}
}

func TestTheAPILinksNoClusterCode(t *testing.T) {
	for _, path := range goList(t, "-deps", "./frame", "./series", "./convert") {
		if strings.Contains(path, "grpc") || strings.Contains(path, "memberlist") {
			t.Errorf("it links %s", path)
		}
	}
}
