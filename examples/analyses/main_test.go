package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/distributed"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/local"
)

// printedByPandas has the SHA-256 of what analyses.py prints.
var printedByPandas = map[string]string{
	"joins":     "0410b265f3e41a2c6134ea08ca614492c07f21c22b31b1fc8194be3c24870218",
	"series":    "05a3d5aa27c74ee7bc40b5f254de65b4fe671741e27200f1d45a1d17fad6bbb9",
	"reshaping": "b847fb4152eacb46cf4d2f858ddf60eea68a18a717b259c5293235d0b6f8622f",
}

func TestThePortsPrintWhatPandasPrints(t *testing.T) {
	const folder = "../../../shared/data"
	if _, err := os.Stat(folder); err != nil {
		t.Skip("the public data sets are absent")
	}
	cluster, err := distributed.StartLocal(t.Context(), 3)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = cluster.Close() }()
	for _, b := range []backend.Backend{local.Backend{}, cluster} {
		for name, want := range printedByPandas {
			var out strings.Builder
			if err := run(t.Context(), &out, folder, name, frame.On(b)); err != nil {
				t.Error(err)
			} else if fmt.Sprintf("%x", sha256.Sum256([]byte(out.String()))) != want {
				t.Errorf("%s differs from pandas':\n%s", name, &out)
			}
		}
	}
}
