package dialect

import (
	"errors"
	"math"
	"strings"

	"github.com/quolldf/quoll/dtype"
)

var lists = map[string]translation{
	"ListOf": func(c *call) string {
		if len(c.args) == 0 {
			return cast("array()", c.Type)
		}
		return "array(" + strings.Join(c.args, ", ") + ")"
	},
	"StructOf": func(c *call) string { return Tuple(c.args...) },
	"Field": func(c *call) string {
		at, _ := c.integer(1)
		return Field(c.args[0], int(at))
	},

	"List.Len": template("array_size($1)"),
	"List.Get": func(c *call) string { return c.element(c.args[0], c.args[1]) },
	"List.Slice": func(c *call) string {
		size := c.spell("array_size($1)")
		return c.with("slice($1, $2 + 1, greatest($3 - $2, 0))", c.args[0], c.bound(1, size), c.bound(2, size))
	},
	"List.Contains": func(c *call) string {
		t := c.typeOf(0).Element()
		return c.over("exists", c.args[0], func(element string) string { return SQL("$1 <=> $2", c.Ordinal(element, t), c.Ordinal(c.args[1], t)) })
	},
	"List.Join": template("IF(size(array_compact($1)) = size($1), array_join($1, $2), NULL)"),
	"List.Sort": func(c *call) string {
		sorted := c.sorted(c.spell("array_compact($1)"), c.Type.Element(), c.flag(1))
		return SQL("concat($1, $2)", sorted, c.over("filter", c.args[0], func(element string) string { return element + " IS NULL" }))
	},
	"List.Unique": func(c *call) string { return c.distinct(c.args[0], c.Type.Element()) },
	"List.Min":    func(c *call) string { return SQL("get($1, 0)", c.sorted(c.spell("array_compact($1)"), c.Type, false)) },
	"List.Max":    func(c *call) string { return SQL("get($1, 0)", c.sorted(c.spell("array_compact($1)"), c.Type, true)) },
	"List.Sum": func(c *call) string {
		if c.Type.IsFloat() {
			return number(c.total(c.args[0], c.Type), c.Type)
		}
		wide := dtype.Decimal(dtype.MaxPrecision, c.Type.Scale())
		return c.fit(c.total(c.args[0], wide), wide, c.Type)
	},
	"List.Mean": func(c *call) string {
		return number(c.spell("try_divide($2, size(array_compact($1)))", c.total(c.args[0], c.Type)), c.Type)
	},

	"Cut": func(c *call) string {
		edges, right := c.Args[1].Value.Elements(), c.flag(2)
		x, first, last := ticks(c.args[0], c.typeOf(0)), ticks(Literal(&edges, 0), edges.Type), ticks(Literal(&edges, edges.Len-1), edges.Type)
		inside, passed := "$1 >= $2 AND $1 < $3", "<="
		if right {
			inside, passed = "$1 > $2 AND $1 <= $3", "<"
		}
		if right && c.flag(3) {
			inside = "$1 >= $2 AND $1 <= $3"
		}
		inner := c.over("filter", List(new(edges.Slice(1, edges.Len-1))), func(edge string) string { return SQL("$1 $2 $3", ticks(edge, edges.Type), passed, x) })
		return SQL("IF($1, size($2), NULL)", SQL(inside, x, first, last), inner)
	},

	"Slots": func(c *call) string {
		places := c.each(c.spell("sequence(0L, $2)"), func(code string) string { return SQL("int(array_position($1, $2) - 1)", c.args[0], code) })
		return c.spell("IF(size(array_distinct($1)) < size($1), $3, slice($4, 1, int($2)))", c.Raise(errRepeats), places)
	},
	"Slotted": template("get($1, get($2, int($3)))"),
}

var errRepeats = errors.New("two values have the same labels, so they would share a cell; aggregate them first, as PivotTable does")

// element returns a list's value at a position, which counts from the end if it is negative.
func (w *Writer) element(list, at string) string {
	return w.with("try_element_at($1, try_cast(IF($2 < 0, $2, try_add($2, 1)) AS INT))", list, at)
}

// bound returns an argument that counts as a slice's bounds do in Python, as an INT from 0 to size.
func (c *call) bound(arg int, size string) string {
	switch n, ok := c.integer(arg); {
	case ok && n >= 0:
		return SQL("least($1, $2)", int(min(n, math.MaxInt32)), size)
	case ok:
		return SQL("greatest($2 - $1, 0)", int(-max(n, -math.MaxInt32)), size)
	}
	return present(c.args[arg], SQL("int(IF($1 < 0, greatest($2 + $1, 0), least($1, $2)))", c.args[arg], size))
}

// sorted sorts a list without missing elements.
func (w *Writer) sorted(list string, element dtype.Type, descending bool) string {
	if !element.IsNested() {
		return SQL("sort_array($1, $2)", list, !descending)
	}
	keyed := w.each(list, func(x string) string { return Tuple(w.Ordinal(x, element), x) })
	return Field(SQL("sort_array($1, $2)", keyed, !descending), 1)
}

// distinct keeps the first of equal elements.
func (w *Writer) distinct(list string, element dtype.Type) string {
	if !element.IsFloat() {
		return SQL("array_distinct($1)", list)
	}
	return SQL("array_distinct($1)", w.each(list, func(x string) string { return oneZero(x, element) }))
}

// total adds a list's present elements in order.
func (w *Writer) total(list string, t dtype.Type) string {
	return w.fold(list, cast("0", t), func(sum, x string) string { return cast(SQL("$1 + coalesce($2, 0)", sum, x), t) })
}
