package dialect

import "github.com/quolldf/quoll/dtype"

// random repeats package rows bit for bit, so that a seed gives the same sample on every backend.
var random = map[string]translation{
	"Random": func(c *call) string {
		seed, _ := c.integer(1)
		state := wrapped(SQL("$1 + $2", product(c.args[0], 0x9e3779b97f4a7c15), c.mix(long(seed))))
		return SQL("(shiftrightunsigned($1, 11) / 9007199254740992D)", c.mix(state))
	},
	"Shuffled": shuffled,
}

// product is exact, since the product of two signed words has at most 38 digits.
func product(x string, factor uint64) string {
	return SQL("$1 * $2", cast(x, dtype.Decimal(19, 0)), cast(long(int64(factor)), dtype.Decimal(19, 0)))
}

// wrapped keeps the low 64 bits of a decimal.
func wrapped(x string) string {
	return SQL("bigint(pmod($1 + 9223372036854775808BD, 18446744073709551616BD) - 9223372036854775808BD)", x)
}

// mix is the output function of SplitMix64.
func (w *Writer) mix(x string) string {
	x = wrapped(product(w.with("($1 ^ shiftrightunsigned($1, 30))", x), 0xbf58476d1ce4e5b9))
	x = wrapped(product(w.with("($1 ^ shiftrightunsigned($1, 27))", x), 0x94d049bb133111eb))
	return w.with("($1 ^ shiftrightunsigned($1, 31))", x)
}

func shuffled(c *call) string {
	// A byte comes round within so many steps. Among more rows each step lands with a chance of a quarter or more.
	const mostSteps = 256
	seed, _ := c.integer(2)
	return c.lets([]string{c.spell("int(greatest(4, (length(bin($2 - 1)) + 1) div 2))"), c.mix(long(seed))}, func(bound []string) string {
		half, seed := bound[0], bound[1]
		permuted := func(x string) string {
			return c.fold("sequence(0L, 5L)", x, func(x, round string) string {
				right := SQL("($1 & (shiftleft(1L, $2) - 1))", x, half)
				noise := c.mix(wrapped(SQL("decimal($3) * 4294967296BD + $1 + $2", seed, right, round)))
				return SQL("(shiftleft($1, $2) | (shiftright($3, $2) ^ ($4 & (shiftleft(1L, $2) - 1))))", right, half, x, noise)
			})
		}
		walked := c.fold(SQL("sequence(0, $1)", mostSteps), c.args[0], func(x, step string) string {
			return SQL("IF($1 > 0 AND $2 < $3, $2, $4)", step, x, c.args[1], permuted(x))
		})
		return c.spell("IF($1 >= 0 AND $1 < $2, $4, $1)", walked)
	})
}
