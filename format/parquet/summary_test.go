package parquet_test

import (
	"cmp"
	"fmt"
	"reflect"
	"testing"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
)

func compare(x, y any) int {
	a, b := reflect.ValueOf(x), reflect.ValueOf(y)
	switch {
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Or(cmp.Compare(a.Float(), b.Float()), cmp.Compare(1/a.Float(), 1/b.Float())) // -0 before 0
	case a.Kind() == reflect.Bool:
		return cmp.Compare(fmt.Sprint(x), fmt.Sprint(y))
	case a.Kind() == reflect.Struct:
		return x.(column.Decimal).Unscaled.Cmp(y.(column.Decimal).Unscaled)
	}
	return cmp.Compare(fmt.Sprintf("%s", x), fmt.Sprintf("%s", y))
}

// checkSummary fails unless all that s says is true of c.
func checkSummary(t *testing.T, name string, s plan.Summary, c column.Column) {
	t.Helper()
	if s.AllPresent && c.Missing() > 0 || s.AllMissing && c.Missing() < c.Len {
		t.Errorf("column %q has %d of %d missing, but its summary is %+v", name, c.Missing(), c.Len, s)
	}
	if s.Range.Len == 0 {
		return
	}
	if err := s.Range.Check(); err != nil || s.Range.Type != c.Type || s.Range.Len != 2 || s.Range.Missing() > 0 {
		t.Fatalf("column %q has the range %+v: %v", name, s.Range, err)
	}
	lo, hi := stored(s.Range, 0), stored(s.Range, 1)
	for _, v := range valuesOf(c) {
		if v != nil && (compare(lo, v) > 0 || compare(v, hi) > 0) {
			t.Fatalf("column %q has %v, outside %v to %v", name, v, lo, hi)
		}
	}
}
