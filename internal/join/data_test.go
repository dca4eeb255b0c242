package join_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"time"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/govalue"
	"github.com/quolldf/quoll/internal/vec"
)

type generator struct {
	*rand.Rand
	names int
}

func oneOf[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func (g *generator) newName() string {
	g.names++
	return fmt.Sprint("c", g.names)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// shape is a kind of column; draw gives its value number i.
type shape struct {
	dtype.Type
	draw func(i int) any
}

var (
	day   = time.Date(2024, 2, 28, 0, 0, 0, 0, time.UTC)
	small = shape{dtype.Int64, func(i int) any { return int64(i - 2) }}
)

// shapes has ranges that are dense, thin and wide, so that each finder has its turn.
var shapes = []shape{
	small,
	{dtype.Int64, func(i int) any { return int64(i)*41 - 1000 }},
	{dtype.Int64, func(i int) any { return int64(i) * 1_000_000_007 }},
	{dtype.Int64, func(i int) any { return int64(uint64(i) * 0x9E3779B97F4A7C15) }},
	{dtype.Int64, func(i int) any { return []int64{math.MinInt64, math.MaxInt64, 0, -1}[i%4] }},
	{dtype.Int8, func(i int) any { return int64(int8(i * 37)) }},
	{dtype.Uint32, func(i int) any { return int64(math.MaxUint32 - i) }},
	{dtype.Uint64, func(i int) any { return math.MaxUint64 - uint64(i)<<(i%2*50) }},
	{dtype.Float64, func(i int) any { return []float64{0, math.Copysign(0, -1), math.Inf(1), float64(i) / 4}[min(i, 3)] }},
	{dtype.Float32, func(i int) any { return float64(i-3) / 4 }},
	{dtype.Decimal(30, 2), func(i int) any { return fmt.Sprint(i-2, strings.Repeat("0", i%2*22), ".25") }},
	{dtype.Decimal(9, 2), func(i int) any { return fmt.Sprint(i-2, ".50") }},
	{dtype.String, func(i int) any { return strings.Repeat("é", i%11) + strings.Repeat(fmt.Sprint(i/11), min(i, 1)) }},
	{dtype.Binary, func(i int) any { return fmt.Sprint("one long prefix that all rows share ", i) }},
	{dtype.Bool, func(i int) any { return i%2 == 0 }},
	{dtype.Date, func(i int) any { return day.AddDate(0, 0, 1-i) }},
	{dtype.Timestamp(dtype.Microsecond, ""), func(i int) any { return day.Add(time.Duration(i) * time.Hour) }},
}

// table returns n random rows with a column of each shape, which has up to this many distinct values.
func (g *generator) table(n, distinct int, of ...shape) relation {
	t, fields := &column.Table{Len: n}, []dtype.Field{}
	for _, s := range of {
		values, missing, unique := make([]any, n), oneOf(g, 0, 0, 0, 10, 10, 100), g.chance(30)
		for i, next := range g.Perm(n) {
			if !unique {
				next = g.IntN(distinct)
			}
			if !g.chance(missing) {
				values[i] = s.draw(next)
			}
		}
		c := must(govalue.FromSlice(reflect.ValueOf(values)))
		if cast := fn.Converted(&fn.Term{Type: c.Type}, s.Type); cast.Func != nil && n > 0 {
			c = cast.Func.Run(&fn.Call{Type: s.Type, Len: n, Args: []*column.Column{&c}})
		} else if n == 0 {
			c = vec.Missing(nil, s.Type, 0)
		} else if g.chance(50) {
			c = vec.Plain(nil, &c)
		}
		t.Columns, fields = append(t.Columns, c), append(fields, dtype.Field{Name: g.newName(), Type: s.Type})
	}
	t.Schema = dtype.NewSchema(fields...)
	return relation{plan.NewTable(t), rowsOf(t)}
}

func rowsOf(t *column.Table) []row {
	rows := make([]row, t.Len)
	for i := range rows {
		rows[i] = row{}
		for col, f := range t.Schema.Fields {
			if c := &t.Columns[col]; c.Has(i) && f.Type.IsText() {
				rows[i][f.Name] = string(c.Bytes(i))
			} else if c.Has(i) {
				rows[i][f.Name] = c.Value(i)
			}
		}
	}
	return rows
}

// operand is an integer term, and its value on a row.
type operand struct {
	term *fn.Term
	of   func(get func(string) any) any
}

func (g *generator) operand(fields []dtype.Field) operand {
	f, k := oneOf(g, fields...), int64(g.IntN(5)-1)
	literal := fn.Literal(column.Of(dtype.Int64, []int64{k}, nil))
	switch g.IntN(8) {
	case 0, 1:
		return operand{literal, func(func(string) any) any { return k }}
	case 2:
		return operand{must(fn.Apply(fn.FillNA, fn.Column(f), literal)), func(get func(string) any) any {
			if v := get(f.Name); v != nil {
				return v
			}
			return k
		}}
	case 3:
		return operand{must(fn.Apply(fn.Add, fn.Column(f), literal)), func(get func(string) any) any {
			if v, ok := get(f.Name).(int64); ok {
				return v + k
			}
			return nil
		}}
	}
	return operand{fn.Column(f), func(get func(string) any) any { return get(f.Name) }}
}

// condition returns a random test of some small integers.
func (g *generator) condition(fields []dtype.Field, depth int) condition {
	if depth > 0 && g.chance(40) {
		x, y := g.condition(fields, depth-1), g.condition(fields, depth-1)
		switch g.IntN(4) {
		case 0:
			return both(x, y)
		case 1:
			return either(x, y)
		case 2:
			return either(both(x, y), both(g.condition(fields, 0), x))
		}
		return not(x)
	}
	x, y, op := g.operand(fields), g.operand(fields), oneOf(g, fn.Eq, fn.Eq, fn.Eq, fn.Le, fn.Ne)
	return condition{must(fn.Apply(op, x.term, y.term)), func(get func(string) any) bool {
		a, ok := x.of(get).(int64)
		b, alsoOK := y.of(get).(int64)
		if op == fn.Le {
			return ok && alsoOK && a <= b
		}
		return (ok && alsoOK && a == b) == (op == fn.Eq)
	}}
}

func both(x, y condition) condition {
	return condition{must(fn.Apply(fn.And, x.term, y.term)), func(get func(string) any) bool { return x.holds(get) && y.holds(get) }}
}

func either(x, y condition) condition {
	return condition{must(fn.Apply(fn.Or, x.term, y.term)), func(get func(string) any) bool { return x.holds(get) || y.holds(get) }}
}

func not(x condition) condition {
	return condition{must(fn.Apply(fn.Not, x.term)), func(get func(string) any) bool { return !x.holds(get) }}
}
