package local

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/group"
	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/join"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/internal/window"
)

var seeds = flag.Uint64("seeds", 300, "how many plans to run under a tiny limit")

type planMaker struct{ *rand.Rand }

func oneOf[T any](m planMaker, choices ...T) T { return choices[m.IntN(len(choices))] }

// table has columns named by a prefix and k (a key, often skewed), s (text), v (a number), l (a list) and i (the row).
func (m planMaker) table(prefix string) plan.Node {
	n, keys, skew := oneOf(m, 0, 3, 40, 150, 150), oneOf(m, 1, 3, 30, 1000), oneOf(m, 0, 0, 0.7)
	draw := func(n, below int, skew float64) column.Column {
		c := column.Of(dtype.Int64, make([]int64, n), vec.NoBits(nil, n))
		for i := range n {
			if m.IntN(10) > 0 {
				if c.Valid.Set(i); m.Float64() >= skew {
					column.Values[int64](&c)[i] = int64(m.IntN(below))
				}
			}
		}
		return c
	}
	texts, offsets := make([]string, n), make([]int64, n+1)
	for i := range texts {
		texts[i], offsets[i+1] = strings.Repeat("é", m.IntN(3))+fmt.Sprint(m.IntN(keys)), offsets[i]+int64(oneOf(m, 0, 1, 2, 9))
	}
	text := vec.OfTexts(dtype.String, texts, nil)
	if n > 0 && m.IntN(2) == 0 {
		text = hashtab.NewInterner(dtype.String).Encode(nil, &text)
	}
	t := &column.Table{Len: n, Columns: []column.Column{
		draw(n, keys, skew), text, draw(n, oneOf(m, 5, 200), 0), column.OfLists(offsets, draw(int(offsets[n]), 9, 0), nil), vec.Sequence(nil, 0, n),
	}}
	var fields []dtype.Field
	for i, name := range []string{"k", "s", "v", "l", "i"} {
		fields = append(fields, dtype.Field{Name: prefix + name, Type: t.Columns[i].Type})
	}
	t.Schema = dtype.NewSchema(fields...)
	return plan.NewTable(t)
}

func field(n plan.Node, name string) dtype.Field { return n.Schema().Fields[n.Schema().Index(name)] }

func (m planMaker) keys() []string {
	return oneOf(m, nil, []string{"k"}, []string{"k"}, []string{"s"}, []string{"s", "k"}, []string{"l"})
}

func (m planMaker) order() (by []plan.SortKey) {
	for _, name := range append(m.keys(), oneOf(m, "v", "k")) {
		by = append(by, plan.SortKey{Column: name, Descending: m.IntN(2) == 0, MissingFirst: m.IntN(2) == 0})
	}
	return by
}

// rowwise keeps the columns of a table.
func (m planMaker) rowwise(n plan.Node) plan.Node {
	switch m.IntN(7) {
	case 0:
		return plan.NewUnion(n, m.table(""))
	case 1:
		return plan.NewSlice(present(n, "v"), oneOf(m, 0, 7, -3, -60), oneOf(m, plan.End, 0, 90, -2))
	case 2:
		shared := plan.NewSort(n, m.order(), oneOf(m, plan.End, 2, 50))
		return plan.NewUnion(present(shared, "k"), shared)
	}
	return n
}

func (m planMaker) aggregate(n plan.Node) plan.Node {
	var aggregates []group.Aggregate
	add := func(f *agg.Func, p agg.Params, result dtype.Type, args ...string) {
		if m.IntN(2) == 0 || f == agg.Position {
			name := fmt.Sprint("a", len(aggregates))
			aggregates = append(aggregates, group.Aggregate{Func: f, Params: p, Args: only(n.Schema(), args...).Fields, Result: dtype.Field{Name: name, Type: result}})
		}
	}
	add(agg.Position, agg.Params{}, dtype.Int64)
	add(agg.Sum, agg.Params{}, dtype.Int64, "v")
	add(agg.Last, agg.Params{}, dtype.String, "s")
	add(agg.List, agg.Params{}, dtype.List(dtype.Int64), "v")
	add(agg.NUnique, agg.Params{KeepMissing: m.IntN(2) == 0}, dtype.Int64, oneOf(m, "v", "s"))
	add(agg.Median, agg.Params{KeepMissing: m.IntN(4) == 0, MinCount: oneOf[int64](m, 0, 0, 30)}, dtype.Float64, "v")
	add(agg.Quantile, agg.Params{Number: oneOf(m, 0, 0.25, 0.3, 1), Text: oneOf(m, agg.Linear, agg.Midpoint)}, dtype.Float64, "v")
	add(agg.Quantile, agg.Params{Number: oneOf(m, 0.5, 0.9), Text: oneOf(m, agg.Lower, agg.Higher, agg.Nearest)}, dtype.Int64, "i")
	groups := plan.NewAggregate(n, only(n.Schema(), m.keys()...).Fields, aggregates, plan.Whole, 0)
	return inOrderOf(groups, "a0", only(groups.Schema(), slices.DeleteFunc(groups.Schema().Names(), func(name string) bool { return name == "a0" })...))
}

func (m planMaker) join(left plan.Node) plan.Node {
	right, spec := m.table("r"), plan.JoinSpec{Kind: plan.JoinKind(m.IntN(int(plan.AsOf) + 1)), Mark: "mark"}
	for _, name := range m.keys() {
		spec.Keys = append(spec.Keys, plan.JoinKey{Left: name, Right: "r" + name, MissingMatches: m.IntN(2) == 0})
	}
	if m.IntN(4) == 0 {
		spec.Kind = plan.AsOf
	}
	if spec.Kind == plan.AsOf {
		search := join.Search{Direction: join.Direction(m.IntN(4)), Strict: m.IntN(2) == 0, Limited: m.IntN(3) == 0, Tolerance: 2}
		spec.AsOf = plan.AsOfKey{Left: "v", Right: "rv", Search: search}
	} else if len(spec.Keys) > 0 {
		spec.IfLeftRepeats, spec.IfRightRepeats = oneOf(m, "", "", "", "", "", "left repeats"), oneOf(m, "", "", "", "", "", "right repeats")
	}
	var conditions []*fn.Term
	if m.IntN(2) == 0 {
		condition, _ := fn.Apply(oneOf(m, fn.Lt, fn.Ge), fn.Column(field(left, "v")), fn.Column(field(right, "ri")))
		conditions = append(conditions, condition)
	}
	if spec.Kind.HasRight() && spec.Kind != plan.AsOf {
		left = plan.NewSlice(left, 0, 25) // or the pairs would take most of the test's time
	}
	if m.IntN(2) == 0 {
		return plan.NewJoin(left, right, spec, conditions...)
	}
	spec.Unordered = true
	joined := plan.NewJoin(plan.NewRowNumber(left, "n", 0), right, spec, conditions...)
	by := []plan.SortKey{{Column: "n"}}
	if spec.Kind.HasRight() {
		by = append(by, plan.SortKey{Column: "ri"})
	}
	return plan.NewSort(joined, by, plan.End)
}

func (m planMaker) window(n plan.Node) plan.Node {
	spec := plan.WindowSpec{Partition: m.keys()}
	if m.IntN(2) == 0 {
		spec.Order = m.order()
	}
	for i := range 1 + m.IntN(3) {
		f := oneOf(m, window.Cumulative("Sum"), window.Shift(3), window.Shift(-9), window.Fill(false, 0), window.Whole(agg.Max, agg.Params{}),
			window.Whole(agg.NUnique, agg.Params{}), window.Framed(agg.Min, agg.Params{}, window.Frame{Start: window.Rows(-4), End: window.Rows(1)}),
			window.Func{Kind: window.RowNumber}, window.Func{Kind: window.RowsLeft}, window.Func{Kind: window.Rank}, window.Func{Kind: window.DenseRank})
		call := window.Call{Func: f, Result: dtype.Field{Name: fmt.Sprint("w", i), Type: dtype.Int64}}
		if f.Kind < window.RowNumber {
			call.Args = []string{"v"}
		}
		spec.Calls = append(spec.Calls, call)
	}
	return plan.NewWindow(n, spec)
}

func (m planMaker) plan() plan.Node {
	n := m.rowwise(m.table(""))
	switch m.IntN(8) {
	case 0:
		return plan.NewSort(n, m.order(), oneOf(m, plan.End, plan.End, 1, 70))
	case 1:
		return plan.NewRowNumber(plan.NewExplode(n, plan.ExplodeSpec{Columns: []dtype.Field{{Name: "l", Type: dtype.Int64}}, KeepEmpty: m.IntN(2) == 0}), "n", 5)
	case 2, 3:
		return m.aggregate(n)
	case 4:
		return m.window(n)
	}
	return m.join(n)
}

func difference(got, want *column.Table) error {
	if err := got.Check(); err != nil || got.Len != want.Len || !slices.Equal(got.Schema.Fields, want.Schema.Fields) {
		return fmt.Errorf("%d rows of %v, want %d of %v: %w", got.Len, got.Schema.Fields, want.Len, want.Schema.Fields, err)
	}
	for col := range want.Columns {
		for row := range want.Len {
			x, y := got.Columns[col].Value(row), want.Columns[col].Value(row)
			if fx, ok := x.(float64); !reflect.DeepEqual(x, y) && (!ok || y == nil || math.Abs(fx-y.(float64)) > 1e-9) {
				return fmt.Errorf("row %d of %q is %v, want %v", row, want.Schema.Fields[col].Name, x, y)
			}
		}
	}
	return nil
}

func TestPlansInPiecesAgreeWithWholeOnes(t *testing.T) {
	for seed := range *seeds {
		m := planMaker{rand.New(rand.NewPCG(seed, 3))}
		p, b := m.plan(), Backend{MemoryLimit: oneOf[int64](m, 1, 5000, 20_000, 20_000, 60_000), BatchRows: oneOf(m, 0, 0, 3)}
		want, wantErr := Backend{}.Run(t.Context(), p)
		var tables []*column.Table
		var err error
		for table, failed := range b.Stream(t.Context(), p) {
			if err = failed; err == nil {
				tables = append(tables, table)
			}
		}
		if err == nil && wantErr == nil {
			got, _ := vec.Concat(t.Context(), p.Schema(), tables)
			err = difference(got, want)
		}
		if fmt.Sprint(err) != fmt.Sprint(wantErr) || wantErr != nil && !strings.HasSuffix(wantErr.Error(), "repeats") {
			t.Fatalf("seed %d, %+v: got %v, want %v\n%s", seed, b, err, wantErr, plan.Format(p))
		}
	}
}
