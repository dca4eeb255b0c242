package gota_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"

	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/convert/gota"
	"github.com/quolldf/quoll/series"
)

func TestFramesMakeTheRoundTrip(t *testing.T) {
	given := dataframe.ReadCSV(strings.NewReader("k,id,x,ok\né,9007199254740993,0.5,true\nNaN,NaN,NaN,NaN\n"))
	df := gota.From(given)
	backendtest.Equal(t, df, "k,id,x,ok\né,9007199254740993,0.5,True\n,,,\n")
	back, err := gota.To(t.Context(), df.SetIndex("k"))
	if err != nil || !reflect.DeepEqual(back.Maps(), given.Maps()) || !reflect.DeepEqual(back.Types(), given.Types()) {
		t.Errorf("got %v, %v", back, err)
	}
}

func TestWhatGotaWouldLoseIsRefused(t *testing.T) {
	for want, s := range map[string]*series.Series{"as missing": series.Of("a", []string{"NaN"}), "does not fit": series.Of("a", []uint64{1 << 63})} {
		if _, err := gota.To(t.Context(), s.ToFrame()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
