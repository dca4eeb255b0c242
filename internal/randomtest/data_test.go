package randomtest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
)

type generator struct {
	*rand.Rand
	names int
}

func oneOf[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func (g *generator) newName() string {
	g.names++
	return fmt.Sprint(oneOf(g, "c", "#row", "a b", "é"), g.names)
}

var day = time.Date(2024, 2, 28, 0, 0, 0, 0, time.UTC)

// shape is a kind of column; draw gives its value number i.
type shape struct {
	field
	stored dtype.Type
	draw   func(i int) any
}

var shapes = []shape{
	{field{kind: integer, small: true}, dtype.Int64, func(i int) any { return int64(i - 2) }},
	{field{kind: integer, small: true}, dtype.Int16, func(i int) any { return int64(40 - 7*i) }},
	{field{kind: integer, small: true}, dtype.Uint32, func(i int) any { return int64(1000 + i) }},
	{field{kind: integer}, dtype.Int64, func(i int) any { return int64(i) * 1_000_003 }},
	{field{kind: integer}, dtype.Int64, func(i int) any { return int64(uint64(i)*0x9E3779B97F4A7C15 + math.MaxInt64 + uint64(i&1)) }},
	{field{kind: integer}, dtype.Int64, func(i int) any { return []int64{math.MinInt64, math.MaxInt64, 0, -1}[i%4] }},
	{field{kind: float, small: true}, dtype.Float64, func(i int) any { return float64(i-3) / 4 }},
	{field{kind: float}, dtype.Float64, func(i int) any {
		return []float64{math.Inf(1), 0, math.Copysign(0, -1), math.Inf(-1), 1e300, -1e-300, math.Sin(float64(i))}[min(i, 6)]
	}},
	{field{kind: text}, dtype.String, func(i int) any { return strings.Repeat("b", i%3) + "aé\x00z"[:[]int{0, 1, 3, 4, 5}[i/3%5]] }},
	{field{kind: text}, dtype.String, func(i int) any { return fmt.Sprint("one long prefix that all rows share ", i*7919%1000) }},
	{field{kind: boolean}, dtype.Bool, func(i int) any { return i%2 == 0 }},
	{field{kind: instant}, dtype.Timestamp(dtype.Microsecond, ""), func(i int) any { return day.Add(time.Duration(i-2) * 7 * time.Hour) }},
	{field{kind: instant}, dtype.Date, func(i int) any { return day.AddDate(0, 0, 1-i) }},
}

// frame returns the same random rows for Quoll and for the reference.
func (g *generator) frame() (*frame.DataFrame, table) {
	t := table{rows: make([][]any, oneOf(g, 0, 1, 2, 5, 20, 64, 65, 130, 400))}
	var (
		names []string
		types []dtype.Type
	)
	for range oneOf(g, 2, 2, 3, 3, 4, 5, 6, 6, 40) { // wide frames have paths of their own
		s := oneOf(g, shapes...)
		s.name = g.newName()
		t.fields, names, types = append(t.fields, s.field), append(names, s.name), append(types, s.stored)
		distinct, missing, rising := oneOf(g, 1, 3, 8, 300), oneOf(g, 0, 0, 10, 60, 100), g.chance(25)
		for i := range t.rows {
			value := s.draw(g.IntN(distinct))
			if rising { // so that filters leave partitions empty
				value = s.draw(i * distinct / len(t.rows))
			}
			if g.chance(missing) {
				value = nil
			}
			t.rows[i] = append(t.rows[i], value)
		}
	}
	df := frame.FromRows(names, t.rows)
	for i, name := range names {
		if df = df.Assign(name, expr.Col(name).AsType(types[i])); types[i] == dtype.String && g.chance(40) {
			df = df.Assign(name, expr.Col(name).AsType(dtype.Binary).AsType(dtype.String)) // which drops its dictionary
		}
	}
	return df, t.numbered()
}
