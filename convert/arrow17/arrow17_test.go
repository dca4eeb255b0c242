package arrow17_test

import (
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/convert/arrow17"
)

func TestRecordsMakeTheRoundTripWithoutACopy(t *testing.T) {
	schema := arrow.NewSchema([]arrow.Field{
		{Name: "n", Type: arrow.PrimitiveTypes.Int64},
		{Name: "text", Type: arrow.BinaryTypes.String, Nullable: true},
		{Name: "size", Type: &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}},
		{Name: "points", Type: arrow.ListOf(arrow.StructOf(arrow.Field{Name: "x", Type: arrow.PrimitiveTypes.Float64}))},
	}, nil)
	whole, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(`[
		{"n": 1, "text": "cut", "size": "S", "points": []},
		{"n": 2, "text": "é", "size": "L", "points": [{"x": 0.5}]},
		{"n": 3, "text": null, "size": "S", "points": []}]`))
	if err != nil {
		t.Fatal(err)
	}
	given := whole.NewSlice(1, 3)
	first := &given.Column(0).(*array.Int64).Int64Values()[0]
	df, err := arrow17.From(t.Context(), given)
	if err != nil {
		t.Fatal(err)
	}
	whole.Release()
	given.Release()
	backendtest.Equal(t, df.Drop("points"), "n,text,size\n2,é,L\n3,,S\n")
	back, err := arrow17.To(t.Context(), df)
	if err != nil {
		t.Fatal(err)
	}
	const want = `{"n":2,"points":[{"x":0.5}],"size":"L","text":"é"} {"n":3,"points":[],"size":"S","text":null}`
	var got strings.Builder
	if err := array.RecordToJSON(back, &got); err != nil || strings.Join(strings.Fields(got.String()), " ") != want {
		t.Errorf("got %s, %v", &got, err)
	}
	if &back.Column(0).(*array.Int64).Int64Values()[0] != first {
		t.Error("the integers were copied")
	}
}
