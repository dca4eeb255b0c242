package randomtest

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// The reference works a row at a time on nil, bool, int64, float64, string and time.Time.

type kind int

const (
	integer kind = iota
	float
	text
	boolean
	instant
)

type field struct {
	name string
	kind kind
	// small numbers are multiples of 1/1024 far from overflow, so that their sums are exact in any order.
	small bool
	// fuzzy floats may differ in their last bits, so nothing may depend on them.
	fuzzy bool
}

// table has its labels as its first fields. A level without a name has "".
type table struct {
	fields []field
	levels int
	rows   [][]any
}

func (t table) numbered() table {
	out := table{fields: append([]field{{small: true}}, t.fields[t.levels:]...), levels: 1}
	for i, row := range t.rows {
		out.rows = append(out.rows, append([]any{int64(i)}, row[t.levels:]...))
	}
	return out
}

func (t table) pick(levels int, columns []int) table {
	out := table{levels: levels, fields: picked(t.fields, columns)}
	for _, row := range t.rows {
		out.rows = append(out.rows, picked(row, columns))
	}
	return out
}

func picked[T any](all []T, positions []int) (out []T) {
	for _, p := range positions {
		out = append(out, all[p])
	}
	return out
}

func asFloat(v any) float64 {
	if n, ok := v.(int64); ok {
		return float64(n)
	}
	return v.(float64)
}

// compare orders two present values.
func compare(a, b any) int {
	switch a := a.(type) {
	case string:
		return strings.Compare(a, b.(string))
	case bool:
		return strings.Compare(fmt.Sprint(a), fmt.Sprint(b))
	case time.Time:
		return a.Compare(b.(time.Time))
	case int64:
		if b, ok := b.(int64); ok {
			return cmp.Compare(a, b)
		}
	}
	return cmp.Compare(asFloat(a), asFloat(b))
}

type direction struct{ descending, missingFirst bool }

func (d direction) compare(a, b any) int {
	switch {
	case a == nil && b == nil:
		return 0
	case a == nil || b == nil:
		if (a == nil) == d.missingFirst {
			return -1
		}
		return 1
	case d.descending:
		return compare(b, a)
	}
	return compare(a, b)
}

func compareKeys(a, b []any) int { return slices.CompareFunc(a, b, direction{}.compare) }

func number(f float64) any {
	if math.IsNaN(f) {
		return nil
	}
	return f
}

func arithmetic(op string, a, b any) any {
	if a == nil || b == nil {
		return nil
	}
	x, y := asFloat(a), asFloat(b) // exact, since both are small
	answer := map[string]float64{"+": x + y, "-": x - y, "*": x * y, "/": x / y, "//": math.Floor(x / y), "%": x - y*math.Floor(x/y)}[op]
	_, wholeA := a.(int64)
	if _, wholeB := b.(int64); !wholeA || !wholeB || op == "/" {
		return number(answer)
	}
	if y == 0 && (op == "//" || op == "%") {
		return nil
	}
	return int64(answer)
}

func comparison(op string, a, b any) any {
	if a == nil || b == nil {
		return op == "!="
	}
	c := compare(a, b)
	return map[string]bool{"==": c == 0, "!=": c != 0, "<": c < 0, "<=": c <= 0, ">": c > 0, ">=": c >= 0}[op]
}

func logic(op string, a, b any) any {
	switch {
	case op == "&" && (a == false || b == false):
		return false
	case op == "|" && (a == true || b == true):
		return true
	case a == nil || b == nil:
		return nil
	case op == "^":
		return a != b
	}
	return a
}

func aggregate(name string, k kind, values []any) any {
	present := slices.DeleteFunc(slices.Clone(values), func(v any) bool { return v == nil })
	n, sum := float64(len(present)), 0.0
	for i := 0; k <= float && i < len(present); i++ {
		sum += asFloat(present[i])
	}
	switch {
	case name == "Size":
		return int64(len(values))
	case name == "Count":
		return int64(n)
	case name == "Sum" && k == text:
		return fmt.Sprint(present...)
	case name == "Sum" && k == integer:
		return int64(sum)
	case name == "Sum":
		return sum
	case n == 0:
		return nil
	case name == "Mean":
		return sum / n
	case name == "Min":
		return slices.MinFunc(present, compare)
	case name == "Max":
		return slices.MaxFunc(present, compare)
	case name == "First":
		return present[0]
	case name == "Last":
		return present[len(present)-1]
	}
	squares := 0.0
	for _, v := range present {
		squares += (asFloat(v) - sum/n) * (asFloat(v) - sum/n)
	}
	return number(math.Sqrt(squares / (n - 1)))
}

type group struct {
	key  []any
	rows [][]any
}

// groups returns the groups in order of their first row.
func (t table) groups(keys []int, dropMissing bool) (groups []group) {
	for _, row := range t.rows {
		key := picked(row, keys)
		if dropMissing && slices.Contains(key, nil) {
			continue
		}
		at := slices.IndexFunc(groups, func(g group) bool { return compareKeys(g.key, key) == 0 })
		if at < 0 {
			at, groups = len(groups), append(groups, group{key: key})
		}
		groups[at].rows = append(groups[at].rows, row)
	}
	return groups
}
