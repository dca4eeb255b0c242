package query

import (
	"math/big"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/window"
	"github.com/quolldf/quoll/spark/internal/dialect"
)

// bound returns the start for 0 and the end for 1.
func (p *span) bound(i int) *string { return [...]*string{&p.start, &p.end}[i] }

func (s *scope) span(f window.Frame, along output) span {
	const farthest = 1 << 30 // Spark counts a task's rows in 32 bits
	uses := func(u window.Unit) bool { return f.Start.Unit == u || f.End.Unit == u }
	switch {
	case uses(window.ByDistance):
		return s.distances(f, along)
	case uses(window.ByPeers) && uses(window.ByRows):
		s.Refuse("a window from a row to its peers")
	case uses(window.ByPeers) && len(s.by) == 0:
		return span{}
	}
	var p span
	if uses(window.ByPeers) {
		p.unit = byPeers
	}
	if f.Start.Unit != window.Unbounded {
		p.start = itoa(min(max(f.Start.Offset, -farthest), farthest))
	}
	if f.End.Unit != window.Unbounded {
		p.end = itoa(min(max(f.End.Offset, -farthest), farthest))
	}
	if !p.oneSided() && f.Start.Offset > f.End.Offset {
		return span{start: "0", end: "0", empty: true}
	}
	return p
}

// A distance is measured on the key times rowsPerKey plus the row's number, so that one frame can have both kinds of bound.
// A missing key stands at missingKey, out of reach of any other.
const (
	rowsPerKey = "10000000000000BD"
	missingKey = "100000000000000000000BD"
)

func (s *scope) distances(f window.Frame, along output) span {
	var direction key
	if !f.AlongLast {
		direction = s.by[0]
	}
	if along.Type.IsFloat() || along.Type.Kind() == dtype.KindDecimal {
		return s.fractionalDistances(f, along, direction)
	}
	x := sql("CAST($1 AS DECIMAL(21,0))", dialect.Number(along.sql, along.Type))
	if f.AlongLast {
		x = sql("$1 * $2", x, s.direction(x))
	} else if direction.descending {
		x = "-" + x
	}
	last := map[bool]string{false: missingKey, true: "-" + missingKey}[direction.missingFirst]
	p := span{unit: byDistance, along: key{sql: s.add("along", sql("CAST(coalesce($1, $2) * $3 + $4 AS DECIMAL(38,0))", x, last, rowsPerKey, s.place())), kind: rising}}
	var offsets [2]*big.Int
	for i, b := range []window.Bound{f.Start, f.End} {
		offsets[i] = big.NewInt(b.Offset)
		switch half := big.NewInt(5e12); {
		case b.Unit == window.Unbounded:
			continue
		case b.Unit == window.ByRows && b.Offset != 0 && b.Offset != int64(1-2*i): // only a step inwards is sure to stay among the peers
			s.Refuse("a window with both a distance and a number of rows")
		case b.Unit != window.ByRows:
			if b.Open == (i == 1) {
				half.Neg(half)
			}
			offsets[i].Add(offsets[i].Mul(offsets[i], big.NewInt(1e13)), half)
		}
		if *p.bound(i) = "0"; offsets[i].Sign() != 0 {
			*p.bound(i) = offsets[i].String() + "BD"
		}
	}
	if !p.oneSided() && offsets[0].Cmp(offsets[1]) > 0 {
		return span{start: "0", end: "0", empty: true}
	}
	return p
}

// direction returns 1 where x rises throughout its partition and -1 where it falls, and fails if it does neither.
func (s *scope) direction(x string) string {
	whole, previous := s.frame(span{}), s.frame(span{start: "-1", end: "-1"}).Of("lead", x, "-1")
	sign := sql("IF($1 > $2, -1, 1)", whole.Of("min_by", x, s.place()), whole.Of("max_by", x, s.place()))
	s.done()
	return sql("IF($1 IS NULL OR ($1 - $2) * $3 < 0, $4, $3)", x, previous, sign, s.Raise(window.ErrUnsorted))
}

func (s *scope) fractionalDistances(f window.Frame, along output, direction key) span {
	p := span{unit: byDistance, along: direction}
	for i, b := range []window.Bound{f.Start, f.End} {
		offset := strconv.FormatFloat(b.Float, 'g', -1, 64) + "D"
		switch {
		case b.Open || b.Unit == window.ByRows || f.AlongLast:
			s.Refuse("a rolling window along floats or decimals")
		case b.Unit == window.Unbounded:
			offset = ""
		case b.Float == 0 && b.Offset == 0:
			offset = "0"
		case !along.Type.IsFloat():
			offset = column.Decimal{Unscaled: decimal128.FromI64(b.Offset), Scale: along.Type.Scale()}.String() + "BD"
		}
		*p.bound(i) = offset
	}
	wide := dtype.Decimal(dtype.MaxPrecision, along.Type.Scale())
	if along.Type.IsFloat() {
		wide = dtype.Float64
	}
	p.along.sql = dialect.Typed(along.sql, wide)
	return p
}
