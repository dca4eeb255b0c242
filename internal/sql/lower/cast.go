package lower

import (
	"maps"
	"slices"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/sqlfn"
	"github.com/quolldf/quoll/internal/naming"
	"github.com/quolldf/quoll/internal/sql/syntax"
)

var (
	wallClock = dtype.Timestamp(dtype.Microsecond, "")
	instant   = dtype.Timestamp(dtype.Microsecond, "UTC")
	micros    = dtype.Duration(dtype.Microsecond)
	bareExact = dtype.Decimal(18, 3)
)

var types = map[string]dtype.Type{
	"boolean": dtype.Bool, "bool": dtype.Bool,
	"tinyint": dtype.Int8, "byte": dtype.Int8, "smallint": dtype.Int16, "short": dtype.Int16,
	"int": dtype.Int32, "integer": dtype.Int32, "bigint": dtype.Int64, "long": dtype.Int64,
	"utinyint": dtype.Uint8, "usmallint": dtype.Uint16, "uinteger": dtype.Uint32, "ubigint": dtype.Uint64,
	"float": dtype.Float32, "real": dtype.Float32, "double": dtype.Float64,
	"decimal": bareExact, "dec": bareExact, "numeric": bareExact,
	"string": dtype.String, "varchar": dtype.String, "char": dtype.String, "character": dtype.String, "text": dtype.String,
	"binary": dtype.Binary, "varbinary": dtype.Binary, "blob": dtype.Binary,
	"date": dtype.Date, "timestamp": wallClock, "timestamp_ntz": wallClock, "datetime": wallClock,
	"timestamptz": instant, "timestamp_ltz": instant, "interval": micros,
}

func (l *lowerer) typeOf(name *syntax.Type) dtype.Type {
	t, ok := types[name.Text]
	switch numbers := name.Numbers; {
	case name.Text == "time" || name.Text == "json" || name.Text == "uuid":
		l.refuse(name.Span, "this type")
	case !ok:
		l.fail(name.Span, "there is no such type%s", naming.Suggest(name.Text, slices.Collect(maps.Keys(types))))
	case numbers == nil, t.IsText() && len(numbers) == 1: // as in Spark and DuckDB, a length cuts nothing
	case t == bareExact && len(numbers) <= 2:
		t = dtype.Decimal(numbers[0], append(numbers, 0)[1])
		l.check(name.Span, t.Check())
	default:
		l.refuse(name.Span, "a size for this type")
	}
	return t
}

func (s *scope) conversion(e *syntax.Expr) *fn.Term {
	x, to := s.expr(e.Args[0]), s.typeOf(e.Type)
	if e.Text == "try_cast" {
		return s.convert(e.Span, x, to, sqlfn.TryCast)
	}
	return s.cast(e.Span, x, to)
}

func (l *lowerer) cast(at syntax.Span, x *fn.Term, to dtype.Type) *fn.Term {
	t := l.convert(at, x, to, fn.Cast)
	if x.Weak && x.Type == dtype.String && isConstant(x) && t.Value == nil {
		l.fail(at, "%w: %s does not spell a value of type %s", dtype.ErrType, x, to)
	}
	return t
}

func (l *lowerer) convert(at syntax.Span, x *fn.Term, to dtype.Type, cast func(*fn.Term, dtype.Type) (*fn.Term, error)) *fn.Term {
	switch from := x.Type; {
	case from == dtype.Bool && to.IsText():
		x = choose(x, words("true"), when(call(fn.Not, x), words("false")))
	case from.Zone() != "" && to == wallClock:
		x = l.inZone(at, x, "")
	case isPoint(from) && from.Zone() == "" && to == instant:
		x = l.inZone(at, x, "UTC")
	}
	t, err := cast(x, to)
	if err != nil || x.Type.IsTemporal() && to.IsNumeric() || x.Type.IsNumeric() && to.IsTemporal() {
		l.fail(at, "%w: %s cannot be cast to %s", dtype.ErrType, x.Type, to)
	}
	return t
}
