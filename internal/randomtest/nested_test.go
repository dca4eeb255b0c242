package randomtest

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/arrowdata"
	"github.com/quolldf/quoll/internal/handle"
	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/opt"
)

// The category lists its values in order, so that they compare as its codes do.
var letters = dtype.OrderedCategory("a", "b", "c")

// nestedColumn returns n random rows that nest this deep, cut from a longer column.
func nestedColumn(r *rand.Rand, n, depth int) column.Column {
	skipped := r.IntN(3)
	n += skipped
	draw := func(limit int) []uint32 {
		rows := make([]uint32, n)
		for i := range rows {
			rows[i] = uint32(r.IntN(limit))
		}
		return rows
	}
	var c column.Column
	switch {
	case depth == 0:
		texts := vec.OfTexts(dtype.String, []string{"", "a", "a\x00", "a\x00b", "é and more than sixteen bytes"}, nil)
		pools := []column.Column{
			texts, hashtab.NewInterner(dtype.String).Encode(nil, &texts), column.OfBits(2, column.Bitmap{1}, nil),
			column.Of(dtype.Int64, []int64{-300, -1, 0, 7, 1 << 40}, nil), column.Of(dtype.Int8, []int8{-128, 0, 127}, nil),
			column.Of(dtype.Uint16, []uint16{0, 255, 65535}, nil), column.Of(letters, []int32{0, 1, 2}, nil),
			column.Of(dtype.Float64, []float64{-2.5, -1, 0, 0.25, 1e9}, nil), column.Of(dtype.Float32, []float32{-1, 0, 0.5}, nil),
			column.Of(dtype.Decimal(30, 1), []decimal128.Num{decimal128.FromI64(-5), {}, decimal128.FromI64(265)}, nil),
		}
		pool := pools[r.IntN(len(pools))]
		c = vec.Take(nil, &pool, draw(pool.Len))
	case r.IntN(3) > 0:
		offsets := []int64{0}
		for i, size := range draw([]int{2, 4, 12}[r.IntN(3)]) {
			if i == 70 && depth == 1 {
				size = 200 // long lists take other paths
			}
			offsets = append(offsets, offsets[i]+int64(size))
		}
		c = column.OfLists(offsets, nestedColumn(r, int(offsets[n]), depth-1), nil)
	default:
		a, b := nestedColumn(r, n, depth-1), nestedColumn(r, n, 0)
		c = vec.Structs(nil, dtype.Struct(dtype.Field{Name: "a", Type: a.Type}, dtype.Field{Name: "b", Type: b.Type}), n, []column.Column{a, b}, nil)
	}
	if keep := vec.NoBits(nil, n); r.IntN(3) > 0 {
		for row, lot := range draw(5) {
			keep[row>>6] |= uint64(min(lot, 1)) << (row & 63)
		}
		c = vec.Masked(nil, &c, keep)
	}
	return c.Slice(skipped, n)
}

func goValues(t *testing.T, c *column.Column) []any {
	t.Helper()
	if err := c.Check(); err != nil {
		t.Fatalf("%s: %v", c.Type, err)
	}
	all := make([]any, c.Len)
	for row := range all {
		all[row] = c.Value(row)
	}
	return all
}

func compareNested(x, y any) int {
	if x == nil || y == nil {
		return cmp.Compare(fmt.Sprint(x == nil), fmt.Sprint(y == nil))
	}
	switch x := x.(type) {
	case []any:
		return slices.CompareFunc(x, y.([]any), compareNested)
	case map[string]any:
		return cmp.Or(compareNested(x["a"], y.(map[string]any)["a"]), compareNested(x["b"], y.(map[string]any)["b"]))
	case string, bool:
		return cmp.Compare(fmt.Sprint(x), fmt.Sprint(y))
	}
	return cmp.Compare(floatOf(x), floatOf(y))
}

func floatOf(number any) float64 {
	if d, ok := number.(column.Decimal); ok {
		return d.Float64()
	}
	return reflect.ValueOf(number).Convert(reflect.TypeFor[float64]()).Float()
}

func nestedTable(c column.Column) *column.Table {
	return &column.Table{Schema: dtype.NewSchema(dtype.Field{Name: "v", Type: c.Type}), Columns: []column.Column{c}, Len: c.Len}
}

// nestedCase is a random column on a backend, beside its Go values.
type nestedCase struct {
	*testing.T
	df   *frame.DataFrame
	rows []any
}

func (c nestedCase) expect(what string, df *frame.DataFrame, want []any) {
	c.Helper()
	t, err := (*handle.Frame)(df.Select("v")).Collect(c.Context())
	if err != nil {
		c.Fatalf("%s of %s: %v", what, c.df.Col("v").Type(), err)
	}
	if got := goValues(c.T, &t.Columns[0]); !slices.EqualFunc(got, want, func(x, y any) bool { return compareNested(x, y) == 0 }) {
		c.Fatalf("%s of %s:\ngot  %.300s\nwant %.300s", what, c.df.Col("v").Type(), fmt.Sprint(got), fmt.Sprint(want))
	}
}

// eachList checks an expression against a function of the lists that are present.
func (c nestedCase) eachList(what string, e expr.Expr, naive func(list []any) any) {
	c.Helper()
	want := make([]any, len(c.rows))
	for row, list := range c.rows {
		if list != nil {
			want[row] = naive(slices.Clone(list.([]any)))
		}
	}
	c.expect(what, c.df.Assign("v", e), want)
}

func TestNestedColumnsAgreeWithTheirGoValues(t *testing.T) {
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		for seed := range uint64(30) {
			r, n := rand.New(rand.NewPCG(seed, 1)), int(seed*5)
			if seed == 1 && b.Name() != "local" {
				n = 17_000 // enough for a cluster to sort by ranges
			}
			values := nestedColumn(r, n, 1+int(seed/2%2))
			c := nestedCase{t, backendtest.On(t, b, (*frame.DataFrame)(handle.OfData(nestedTable(values)))), goValues(t, &values)}
			if c.checkRows(); values.Type.IsList() && n < 1000 {
				c.checkLists(values.Type.Element())
			}
		}
	})
}

func (c nestedCase) checkRows() {
	v, sorted := expr.Col("v"), slices.Clone(c.rows)
	slices.SortStableFunc(sorted, compareNested)
	c.expect("SortValues", c.df.SortValues("v"), sorted)
	c.expect("the first few", c.df.SortValues("v").Head(3), sorted[:min(3, len(sorted))])
	distinct := slices.CompactFunc(sorted, func(x, y any) bool { return compareNested(x, y) == 0 })
	c.expect("GroupBy", c.df.GroupBy("v").With(opt.DropNA(false)).Size().ResetIndex(), distinct)
	var thirds, chosen []any
	for row, value := range c.rows {
		if row%3 == 0 {
			thirds = append(thirds, value)
		} else {
			value = c.rows[row-1]
		}
		chosen = append(chosen, value)
	}
	third := expr.Position().Mod(3).Eq(0)
	c.expect("Filter", c.df.Filter(third), thirds)
	c.expect("When", c.df.Assign("v", expr.When(third).Then(v).Otherwise(v.Shift(1))), chosen)
}

func (c nestedCase) checkLists(element dtype.Type) {
	l, exploded := expr.Col("v").List(), []any{}
	for _, row := range c.rows {
		list, _ := row.([]any)
		if exploded = append(exploded, list...); len(list) == 0 {
			exploded = append(exploded, nil)
		}
	}
	c.expect("Explode", c.df.Explode("v"), exploded)
	present := func(list []any) []any { return slices.DeleteFunc(list, func(e any) bool { return e == nil }) }
	at := func(list []any, i int) any { return append(append([]any{nil}, list...), nil, nil)[i+1] }
	c.eachList("Get", l.Get(-1), func(list []any) any { return at(list, len(list)-1) })
	c.eachList("Slice", l.Slice(-3, 5), func(list []any) any { return list[min(max(len(list)-3, 0), 5):min(len(list), 5)] })
	c.eachList("Sort", l.Sort(), func(list []any) any { slices.SortFunc(list, compareNested); return list })
	c.eachList("Min", l.Min(), func(list []any) any { slices.SortFunc(list, compareNested); return at(list, 0) })
	c.eachList("Max", l.Max(), func(list []any) any {
		slices.SortFunc(list, compareNested)
		return at(list, len(present(slices.Clone(list)))-1)
	})
	has := func(list []any, wanted any) bool {
		return slices.ContainsFunc(list, func(e any) bool { return compareNested(e, wanted) == 0 })
	}
	c.eachList("Contains", l.Slice(1, 99).List().Contains(l.Get(0)), func(list []any) any { return has(list[min(1, len(list)):], at(list, 0)) })
	c.eachList("Unique", l.Unique(), func(list []any) any {
		first := []any{}
		for _, e := range list {
			if !has(first, e) {
				first = append(first, e)
			}
		}
		return first
	})
	if element.IsNumeric() {
		c.eachList("Sum", l.Sum(), func(list []any) any {
			total := 0.0
			for _, e := range present(list) {
				total += floatOf(e)
			}
			return total
		})
	}
}

func TestNestedColumnsSurviveArrowStreams(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 2))
		values := nestedColumn(r, 1+int(seed), int(seed%4))
		whole, cut := nestedTable(values), r.IntN(values.Len)
		var stream bytes.Buffer
		w := ipc.NewWriter(&stream, ipc.WithSchema(arrowdata.Schema(whole.Schema)))
		if err := cmp.Or(w.Write(arrowdata.Record(whole.Slice(0, cut))), w.Close()); err != nil {
			t.Fatal(err)
		}
		reader, err := ipc.NewReader(&stream)
		if err != nil || !reader.Next() {
			t.Fatal(err, reader.Err())
		}
		records := []arrow.RecordBatch{reader.RecordBatch(), arrowdata.Record(whole).NewSlice(int64(cut), int64(values.Len))}
		back, err := arrowdata.FromRecords(t.Context(), reader.Schema(), records)
		if err != nil {
			t.Fatal(values.Type, err)
		}
		if got := &back.Columns[0]; got.Type != values.Type || !reflect.DeepEqual(goValues(t, got), goValues(t, &values)) {
			t.Fatalf("seed %d: %s came back changed, as %s", seed, values.Type, got.Type)
		}
	}
}
