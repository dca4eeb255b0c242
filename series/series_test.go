package series_test

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/series"
)

func roundTrip[T any](t *testing.T, kind string, values ...T) {
	t.Helper()
	s := series.Of("v", values)
	got, err := series.Values[T](t.Context(), s)
	if err != nil || s.Type().String() != kind || len(got) != len(values) || len(got) > 0 && !reflect.DeepEqual(got, values) {
		t.Errorf("%v came back as %v of %s, want %s: %v", values, got, s.Type(), kind, err)
	}
}

func TestGoValuesComeBackUnchanged(t *testing.T) {
	type label string
	price, err := column.ParseDecimal("-12.50")
	if err != nil {
		t.Fatal(err)
	}
	roundTrip(t, "bool", true, false)
	roundTrip(t, "int64", math.MinInt, 0)
	roundTrip[int8](t, "int8", -128, 127)
	roundTrip[uint64](t, "uint64", math.MaxUint64)
	roundTrip[float32](t, "float32", 0.1)
	roundTrip[float64](t, "float64")
	roundTrip(t, "string", "", "é", "é")
	roundTrip[label](t, "string", "a")
	roundTrip(t, "binary", []byte{0, 255}, []byte{1})
	roundTrip(t, "decimal(4,2)", price)
	roundTrip(t, "duration[ns]", -time.Hour)
	roundTrip(t, "timestamp[us]", time.Time{}, time.Date(9999, 1, 2, 3, 4, 5, 6000, time.UTC))
	roundTrip(t, "timestamp[ns]", time.Date(2024, 1, 2, 3, 4, 5, 6, time.UTC))
	roundTrip[any](t, "string", "a", "b")
}

func TestOfAndValuesCopy(t *testing.T) {
	given := [][]byte{{1}, {2}}
	s := series.Of("v", given)
	given[0][0] = 9
	for range 2 {
		got, err := series.Values[[]byte](t.Context(), s)
		if err != nil || !reflect.DeepEqual(got, [][]byte{{1}, {2}}) {
			t.Fatal(got, err)
		}
		got[1][0] = 9
	}
}

func TestNilAndNaNAreMissing(t *testing.T) {
	for _, s := range []*series.Series{
		series.Of("v", []*int{new(3), nil}), series.Of("v", []any{3, nil}), series.Of("v", []float64{3, math.NaN()}),
	} {
		values, valid, err := series.ValuesAndValid[float64](t.Context(), s)
		if err != nil || !slices.Equal(values, []float64{3, 0}) || !slices.Equal(valid, []bool{true, false}) {
			t.Error(values, valid, err)
		}
		if _, err := series.Values[float64](t.Context(), s); !errors.Is(err, series.ErrMissing) {
			t.Errorf("Values gave %v", err)
		}
	}
}

func TestValuesNeverLoseAnything(t *testing.T) {
	if got, err := series.Values[int8](t.Context(), series.Of("v", []int{1, 300})); err == nil {
		t.Errorf("300 was read as %v", got)
	}
	ages := series.Of("v", []time.Time{{}}).Transform(func(e expr.Expr) expr.Expr { return e.Sub("2024-01-01") })
	if got, err := series.Values[any](t.Context(), ages); err == nil {
		t.Errorf("two thousand years were read as %v", got)
	}
	if _, err := series.Values[string](t.Context(), series.Of("v", []int{1})); !errors.Is(err, frame.ErrType) {
		t.Errorf("a number as a string gave %v", err)
	}
}

func TestReductionsSkipMissingValues(t *testing.T) {
	ctx, s := t.Context(), series.Of("v", []any{1, nil, 2, 3, 4})
	sum, err1 := series.Sum[int](ctx, s)
	least, err2 := series.Min[int](ctx, s)
	most, err3 := series.Max[int](ctx, s)
	count, err4 := s.Count(ctx)
	mean, err5 := s.Mean(ctx)
	std, err6 := s.Std(ctx)
	if err := errors.Join(err1, err2, err3, err4, err5, err6); err != nil ||
		sum != 10 || least != 1 || most != 4 || count != 4 || mean != 2.5 || math.Abs(std-1.2909944487358056) > 1e-15 {
		t.Error(sum, least, most, count, mean, std, err)
	}

	sum, err1 = series.Sum[int](ctx, s.Head(0))
	mean, err2 = s.Head(0).Mean(ctx)
	if _, err3 = series.Min[int](ctx, s.Head(0)); sum != 0 || !math.IsNaN(mean) || err1 != nil || err2 != nil || !errors.Is(err3, series.ErrMissing) {
		t.Error("of no values:", sum, mean, err1, err2, err3)
	}
}

func TestTimesKeepTheZoneThatTheyShare(t *testing.T) {
	oslo, err := time.LoadLocation("Europe/Oslo")
	if err != nil {
		t.Fatal(err)
	}
	at := time.Date(2024, 7, 1, 12, 0, 0, 0, time.UTC)
	for want, times := range map[string][]time.Time{
		"Europe/Oslo": {at.In(oslo), at.AddDate(0, 6, 0).In(oslo)},
		"+05:30":      {at.In(time.FixedZone("IST", 19800))},
		"+01:00":      {at.In(time.FixedZone("CET", 3600))}, // the zone called CET has summer time
		"UTC":         {at.In(oslo), at},
	} {
		s := series.Of("v", times)
		got, err := series.Values[time.Time](t.Context(), s)
		if err != nil || s.Type().Zone() != want || !slices.EqualFunc(got, times, time.Time.Equal) {
			t.Errorf("%v came back as %v of %s: %v", times, got, s.Type(), err)
		}
	}
}
