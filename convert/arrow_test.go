package convert_test

import (
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/convert"
)

func TestFramesStreamThroughArrowWithTheirNamedLevels(t *testing.T) {
	const rows = "k,v\na,1.5\nb,\nc,3.0\n"
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		var records []arrow.RecordBatch
		for record, err := range convert.IterArrow(t.Context(), backendtest.CSV(t, b, rows).SetIndex("k")) {
			if err != nil {
				t.Fatal(err)
			}
			records = append(records, record)
		}
		r, err := array.NewRecordReader(records[0].Schema(), records)
		if err != nil {
			t.Fatal(err)
		}
		df, err := convert.FromArrowReader(t.Context(), r)
		if r.Release(); err != nil {
			t.Fatal(err)
		}
		backendtest.Equal(t, df, rows)
	})
}
