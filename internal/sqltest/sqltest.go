// Package sqltest compares the answers of queries as text, with numbers by their value.
package sqltest

import (
	"cmp"
	"context"
	"encoding/csv"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

// Rows runs df and returns its cells as CSV spells them, with NULL for a missing one.
func Rows(ctx context.Context, df *frame.DataFrame) ([][]string, error) {
	var b strings.Builder
	if err := df.WriteCSV(ctx, &b, opt.NARep("NULL"), opt.Header(false)); err != nil {
		return nil, err
	}
	return Parse(b.String())
}

// Parse returns the cells of CSV text.
func Parse(text string) ([][]string, error) { return csv.NewReader(strings.NewReader(text)).ReadAll() }

// Same reports whether two answers have the same rows, in the same order if that counts.
func Same(got, want [][]string, ordered bool) bool {
	if !ordered {
		got, want = sorted(got), sorted(want)
	}
	return slices.EqualFunc(got, want, func(a, b []string) bool { return slices.EqualFunc(a, b, sameCell) })
}

// sameCell lets numbers with long fractions differ in their last digits, as floats that were added in another order do.
func sameCell(a, b string) bool {
	x, aIsNumber := new(big.Rat).SetString(a)
	y, bIsNumber := new(big.Rat).SetString(b)
	if a == b || !aIsNumber || !bIsNumber || strings.ContainsAny(a+b, "/xb") || !strings.ContainsAny(a+b, ".e") {
		return a == b
	}
	near, _ := x.Float64()
	other, _ := y.Float64()
	return x.Cmp(y) == 0 || max(len(a), len(b)) > 15 && math.Abs(near-other) <= 1e-11*max(math.Abs(near), 1)
}

func sorted(rows [][]string) [][]string {
	rough := func(cell string) (float64, string) {
		if f, err := strconv.ParseFloat(cell, 64); err == nil {
			return math.Round(f*1e6 + 0.123), "" // few values lie at this edge
		}
		return 0, "=" + cell
	}
	return slices.SortedFunc(slices.Values(rows), func(a, b []string) int {
		return slices.CompareFunc(a, b, func(a, b string) int {
			aNumber, aText := rough(a)
			bNumber, bText := rough(b)
			return cmp.Or(cmp.Compare(aNumber, bNumber), cmp.Compare(aText, bText))
		})
	})
}
