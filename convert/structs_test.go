package convert_test

import (
	"database/sql"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/series"
)

func TestStructFieldsBecomeColumns(t *testing.T) {
	type Place struct{ City string }
	type Secret struct{ Token string }
	type order struct {
		ID int `quoll:"id"`
		*Place
		Secret `quoll:"-"`
		time.Time
		Tip    *float64
		Skip   chan int `quoll:"-"`
		hidden int
	}
	rows := []*order{
		{ID: 1, Place: &Place{"Oslo"}, Time: time.Date(2024, 1, 2, 3, 4, 5, 0, time.UTC), Tip: new(0.5), hidden: 1},
		{ID: 2, Time: time.Date(2024, 1, 3, 0, 0, 1, 0, time.UTC)},
		nil,
	}
	backendtest.Equal(t, convert.FromStructs(rows), "id,City,Time,Tip\n1,Oslo,2024-01-02 03:04:05,0.5\n2,,2024-01-03 00:00:01,\n,,,\n")
	backendtest.Equal(t, convert.FromStructs([]order{}), "id,City,Time,Tip\n")
}

func TestAFieldThatNoColumnHoldsIsNamed(t *testing.T) {
	err := convert.FromStructs([]struct{ Tags chan string }{}).Err()
	if want := "convert: FromStructs: field Tags: wrong type"; err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestEmbeddedFieldsOfOneNameAreNotLost(t *testing.T) {
	type A struct{ ID int }
	type B struct{ ID int }
	type C struct {
		ID int `quoll:"other"`
	}
	backendtest.Equal(t, convert.FromStructs([]struct {
		A
		C
	}{{A{1}, C{2}}}), "ID,other\n1,2\n")
	err := convert.FromStructs([]struct {
		A
		B
	}{}).Err()
	if want := `two columns are called "ID"`; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestStructsMakeTheRoundTrip(t *testing.T) {
	type line struct {
		SKU   string
		Sizes []int
	}
	type order struct {
		ID     int64 `quoll:"id"`
		At     time.Time
		Wait   time.Duration
		Tip    *float64
		Note   sql.NullString
		Rating sql.Null[int32]
		Lines  []line
		Gift   *line
	}
	want := []order{
		{1, time.Date(2024, 1, 2, 3, 4, 5, 6, time.UTC), time.Minute, new(0.5), sql.NullString{String: "é", Valid: true},
			sql.Null[int32]{V: 4, Valid: true}, []line{{"a", []int{1, 2}}, {"b", nil}}, &line{"c", []int{}}},
		{ID: 2, At: time.Date(1960, 1, 1, 0, 0, 0, 0, time.UTC)},
	}
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		df := backendtest.On(t, b, convert.FromStructs(want)).SetIndex("id")
		got, err := convert.ToStructs[order](t.Context(), df)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
		for row, err := range convert.IterStructs[*order](t.Context(), df.Tail(1)) {
			if err != nil || !reflect.DeepEqual(*row, want[1]) {
				t.Errorf("got %+v, %v", row, err)
			}
		}
	})
}

func TestAFieldThatCannotBeReadIsNamed(t *testing.T) {
	df := convert.FromMaps([]map[string]any{{"unit_price": 1.5}, {"unit_price": nil}})
	_, missing := convert.ToStructs[struct{ UnitPrice float64 }](t.Context(), df)
	_, wrong := convert.ToStructs[struct{ UnitPrice int }](t.Context(), df)
	_, absent := convert.ToStructs[struct{ Price *float64 }](t.Context(), df)
	for is, err := range map[error]error{series.ErrMissing: missing, frame.ErrType: wrong, frame.ErrNoColumn: absent} {
		if !errors.Is(err, is) || !strings.Contains(err.Error(), "rice") {
			t.Errorf("got %v, want %v", err, is)
		}
	}
}
