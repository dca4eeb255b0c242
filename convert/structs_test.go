package convert_test

import (
	"strings"
	"testing"
	"time"

	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/convert"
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
