package query

import (
	"strconv"
	"strings"

	"github.com/quolldf/quoll/spark/internal/dialect"
)

// inBlocks computes a frame over one large partition. Each task takes a block of rows, with what it needs of the others.
func (s *scope) inBlocks(f *frame) {
	switch {
	case f.whole():
		s.beside(s.selecting(f.inGroups()), "CROSS JOIN $1")
	case f.oneSided():
		s.withCarry(f)
	default:
		s.withOverlap(f)
	}
}

// beside joins the rows to the few of a query over them. The template has that as $1.
func (s *scope) beside(query, template string) {
	name, weight := s.Fresh("few"), 2*s.weight
	joined := s.over(s.selecting("*"))
	joined.from += "\n" + sql(template, s.over(query).from+" "+name)
	s.relation = joined.over(joined.selecting(sql("/*+ BROADCAST($1) */ *", name)))
	s.weight = weight
}

// merges has, for each function that can be computed in parts, the function of the parts and the SQL for two.
var merges = map[string][2]string{
	"count": {"sum", "$1 + coalesce($2, 0)"}, "sum": {"sum", "coalesce($1 + $2, $1, $2)"},
	"min": {"min", "least($1, $2)"}, "max": {"max", "greatest($1, $2)"},
}

// withCarry merges a running aggregate within each block with that of all blocks before it.
func (s *scope) withCarry(f *frame) {
	reach, direction := f.end, ""
	if f.end == "" {
		reach, direction = negated(f.start), " DESC"
	}
	if f.unit == byDistance || reach != "0" && reach != "-1" {
		s.Refuse("a window with one open end and an offset over more than %d rows without groups", s.SmallRows)
	}
	first := s.place()
	if f.unit == byPeers { // which must share a block
		first = s.add("first", sql("min($1) OVER ($2)", first, s.partitionOnly(s.peers()...)))
	}
	block, earlier := s.add("block", sql("$1 div $2", first, s.BlockRows)), s.Fresh("block")
	within := &frame{reducer{scope: s}, f.span}
	earlierBlocks := sql("OVER (ORDER BY $1$2 ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)", block, direction)
	var early, carried, results []string
	for _, one := range f.all {
		function, args, result := one.function, one.args, "$1"
		if extreme, picks := strings.CutSuffix(function, "_by"); picks {
			function, args, result = extreme, []string{sql("IF($1 IS NULL, NULL, $2)", args[1], dialect.Tuple(args[1], args[0]))}, dialect.Field("$1", 1)
		}
		if function == "var_pop" {
			carry, result := s.carriedVariance(within, args[0], earlierBlocks, &early)
			carried, results = append(carried, carry...), append(results, result+" AS "+one.name)
			continue
		}
		merge, ok := merges[function]
		if !ok {
			s.Refuse("an expanding window that needs %s over more than %d rows without groups", function, s.SmallRows)
			return
		}
		part, carry := within.Of(function, args...), s.Fresh("carry")
		carried = append(carried, sql("$1($2) $3 AS $4", merge[0], part, earlierBlocks, carry))
		results = append(results, sql(result, sql(merge[1], part, carry))+" AS "+one.name)
	}
	blocks := s.over(s.selecting(block+", "+within.inGroups(), "GROUP BY "+block))
	if early != nil {
		blocks = blocks.adding(early...)
	}
	s.beside(blocks.selecting(block+" AS "+earlier+", "+strings.Join(carried, ", ")), sql("JOIN $1 ON $2 = $3", "$1", block, earlier))
	s.relation = s.adding(within.inWindows(block)...).adding(results...)
}

// carriedVariance returns what the earlier blocks must tell, and the variance of them together with a block's rows so far.
// Their means are measured from the first, which keeps the squares small.
func (s *scope) carriedVariance(within *frame, x, earlierBlocks string, early *[]string) (carried []string, variance string) {
	n, mean, own := within.Of("count", x), within.Of("avg", x), within.Of("var_pop", x)
	first := sql("first($1, true) $2", mean, strings.Replace(earlierBlocks, "1 PRECEDING", "CURRENT ROW", 1))
	rows, origin, sum, squares := s.Fresh("rows"), s.Fresh("origin"), s.Fresh("sum"), s.Fresh("squares")
	*early = append(*early, first+" AS "+origin)
	carried = []string{
		origin, sql("sum($1) $2 AS $3", n, earlierBlocks, rows), sql("sum($1 * ($2 - $3)) $4 AS $5", n, mean, origin, earlierBlocks, sum),
		sql("sum($1 * ($2 + pow($3 - $4, 2))) $5 AS $6", n, own, mean, origin, earlierBlocks, squares),
	}
	before := sql("($1 - $2 * $2 / $3)", squares, sum, rows)
	apart := sql("pow($1 - $2 - $3 / $4, 2) * $5 * $4 / ($5 + $4)", mean, origin, sum, rows, n)
	return carried, sql("IF($1 > 0, ($2 + coalesce($3 * $4 + $5, 0D)) / ($1 + $3), $4)", rows, before, n, own, apart)
}

// withOverlap copies each row into the blocks whose rows can see it.
func (s *scope) withOverlap(f *frame) {
	along, width := s.place(), sql("greatest($1, abs($2), abs($3))", s.BlockRows, f.start, f.end)
	if f.unit == byDistance {
		if f.along.kind == anyKey {
			s.Refuse("a RANGE window of floats or decimals over more than %d rows without groups", s.SmallRows)
		}
		along = f.along.sql
		ends := &frame{reducer: reducer{scope: s}}
		measured := sql("IF(abs($1) < $2 * $3 / 2, $1, NULL)", along, missingKey, rowsPerKey)
		width = sql("greatest(ceil(($1 - $2) / $3), abs($4), abs($5), 1)", ends.Of("max", measured), ends.Of("min", measured), s.rows/s.BlockRows+1, f.start, f.end)
		s.inBlocks(ends)
	}
	blockOf := func(offset string) string {
		return sql("(($1 - pmod($1, $2)) div $2)", sql("($1 - ($2))", along, offset), width)
	}
	block, own := s.Fresh("block"), s.add("own", blockOf("0"))
	s.relation = s.adding(sql("explode(sequence(least($1, $2), greatest($1, $3))) AS $4", own, blockOf(f.end), blockOf(f.start), block))
	s.relation = s.adding(f.inWindows(block)...)
	s.where = block + " = " + own
	s.relation = s.over(s.selecting("*"))
}

func itoa(n int64) string { return strconv.FormatInt(n, 10) }
