package gonum_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/convert/gonum"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/local"
)

func TestMatricesHoldNaNForMissingValues(t *testing.T) {
	df := backendtest.CSV(t, local.Backend{}, "a,b,text\n1,0.5,x\n2,,y\n3,4,z\n")
	m, err := gonum.To(t.Context(), df.Drop("text"))
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(m.RawMatrix().Data); got != "[1 0.5 2 NaN 3 4]" {
		t.Errorf("got %s", got)
	}
	backendtest.Equal(t, gonum.From(m.T(), "x", "y", "z"), "x,y,z\n1.0,2.0,3.0\n0.5,,4.0\n")
	if _, err := gonum.To(t.Context(), df); !errors.Is(err, frame.ErrType) {
		t.Errorf("got %v", err)
	}
}
