package expr

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/calendar"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/times"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// ToDatetime converts text, numbers and dates to timestamps.
//
// Without opt.Format, all texts must have the format of the first that is present. Blank text, NaT and nan are missing.
// Text with offsets needs opt.UTC(true) or a format with %z, and gives instants in UTC. Numbers count an opt.Unit from
// 1970 or an opt.Origin; given a format they are read as their digits. With opt.Coerce, what is no time becomes missing.
func (e Expr) ToDatetime(options ...opt.ForToDatetime) Expr {
	return e.bound(func(e Expr, t dtype.Type) Expr {
		format, formatted := option.Find[opt.Format](options)
		unit, origin, utc := option.Get[opt.Unit](options), option.Get[opt.Origin](options), bool(option.Get[opt.UTC](options))
		coerce, err := coercion(options)
		choices := []string{
			coerce, wordIf(utc, times.UTC), wordIf(unit == "ns", times.Nanos),
			wordIf(option.Get[opt.DayFirst](options), times.DayFirst), wordIf(option.Get[opt.YearFirst](options), times.YearFirst),
		}
		isTime := t == dtype.Date || t.Kind() == dtype.KindTimestamp
		switch {
		case err != nil:
			return e.refused("ToDatetime: %w", err)
		case isTime && t.Zone() != "" && utc:
			return e.Dt().TzConvert("UTC")
		case isTime && t.Zone() != "":
			return e
		case isTime:
		case t.IsNumeric() && !formatted || t == dtype.Null:
			if e = e.choosing(times.Since1970, []any{string(cmp.Or(unit, "ns"))}, coerce); origin != "" && origin != "unix" {
				e = e.Add(Timestamp(string(origin)).Sub(Timestamp("1970")))
			}
		case origin != "" || unit != "" && unit != "ns":
			return e.refused("ToDatetime: a unit or origin is for numbers without a format; convert text with ToNumeric first")
		case formatted:
			return e.asText(t).choosing(times.ToDatetime, []any{string(format)}, choices...)
		default:
			return e.asText(t).bound(func(e Expr, _ dtype.Type) Expr {
				return e.choosing(times.ToDatetimeLike, []any{e.firstSpelled()}, choices...)
			})
		}
		return e.Dt().TzLocalize(wordIf(utc, "UTC"))
	})
}

// asText spells categories, and numbers such as 20240131.
func (e Expr) asText(t dtype.Type) Expr {
	switch {
	case t.IsFloat():
		whole := e.Mod(1).Eq(0).And(e.Abs().Lt(1e18))
		return When(whole).Then(e.AsType(dtype.Int64).AsType(dtype.String)).Otherwise(e.AsType(dtype.String))
	case t.IsNumeric() || t.Kind() == dtype.KindCategory:
		return e.AsType(dtype.String)
	}
	return e
}

// firstSpelled is the first text that is not blank. Where the scope has the rows at hand it is a literal, which spares a pass.
func (e Expr) firstSpelled() Expr {
	return Expr(ast.Computed(func(s ast.Scope, args []*fn.Term) (*fn.Term, error) {
		if args[0].Type != dtype.String {
			return nil, fmt.Errorf("%w: ToDatetime does not take %s (%s)", dtype.ErrType, args[0], args[0].Type)
		}
		spelled, _ := fn.Apply(times.Spelled, args[0]) // it takes text
		if spelled.Value != nil {
			return spelled, nil
		} else if rows, ok := s.(interface{ Leading(*fn.Term) *fn.Term }); ok {
			if first := rows.Leading(spelled); first != nil {
				return first, nil
			}
		}
		return ast.Expr(e.unary(times.Spelled).First()).Bind(s)
	}, ast.Expr(e)))
}

// ToDatetimeOf is pandas' to_datetime of a frame: the midnight of a year, month and day, which are numbers or their digits.
// For a time of day, add [Expr.ToTimedelta].
func ToDatetimeOf(year, month, day any, options ...opt.ForToDatetimeOf) Expr {
	coerce, err := coercion(options)
	if err != nil {
		return Lit(year).refused("ToDatetimeOf: %w", err)
	}
	return Lit(year).choosing(times.FromParts, []any{month, day}, coerce)
}

// ToTimedelta converts numbers of an opt.Unit, and texts such as "1 days 02:00:00", "1h30min" or "P1DT2H", to durations.
func (e Expr) ToTimedelta(options ...opt.ForToTimedelta) Expr {
	return e.bound(func(e Expr, t dtype.Type) Expr {
		unit := option.Get[opt.Unit](options)
		switch coerce, err := coercion(options); {
		case err != nil:
			return e.refused("ToTimedelta: %w", err)
		case t.Kind() == dtype.KindDuration:
			return e
		case t.IsNumeric() || t == dtype.Null:
			return e.choosing(times.Lasting, []any{string(cmp.Or(unit, "ns"))}, coerce)
		case unit != "" && unit != "ns":
			return e.refused("ToTimedelta: a unit is for numbers; convert text with ToNumeric first")
		default:
			return e.asText(t).choosing(times.ToTimedelta, nil, coerce, wordIf(unit == "ns", times.Nanos))
		}
	})
}

// Timestamp is the time that a text spells, a number of an opt.Unit since 1970, or a time.Time.
// Text keeps its offset. Given opt.TZ, a time without a zone is read in that zone, and any other is shown in it.
func Timestamp(value any, options ...opt.ForTimestamp) Expr {
	reading, spelled := []opt.ForToDatetime{option.Get[opt.Unit](options)}, calendar.Time{}
	if text, ok := value.(string); ok {
		spelled, _ = new(calendar.Guesser).Parse([]byte(strings.TrimSpace(text))) // ToDatetime says what is wrong
		reading = append(reading, opt.Format(times.Mixed), opt.UTC(spelled.Zoned), opt.Unit(wordIf(spelled.Nanos%1e3 != 0, "ns")))
	}
	zone := string(option.Get[opt.TZ](options))
	if zone == "" && spelled.Offset != 0 {
		zone = time.Unix(0, 0).In(time.FixedZone("", int(spelled.Offset))).Format("-07:00")
	}
	return Lit(value).bound(func(e Expr, from dtype.Type) Expr {
		switch e = e.ToDatetime(reading...); {
		case zone == "":
			return e
		case from.IsNumeric():
			return e.Dt().TzLocalize("UTC").Dt().TzConvert(zone)
		case spelled.Zoned || from.Zone() != "":
			return e.Dt().TzConvert(zone)
		}
		return e.Dt().TzLocalize(zone)
	})
}

// Timedelta is the duration that a text such as "1 days 2h" spells, or a number of an opt.Unit. A time.Duration is a literal as it is.
func Timedelta(value any, options ...opt.ForToTimedelta) Expr {
	if text, ok := value.(string); ok {
		if _, nanos, _ := calendar.ParseDuration(text); nanos%1e3 != 0 {
			options = append([]opt.ForToTimedelta{opt.Unit("ns")}, options...)
		}
	}
	return Lit(value).ToTimedelta(options...)
}

func coercion[Option any](options []Option) (choice string, err error) {
	errors := option.Get[opt.Errors](options)
	if errors > opt.Coerce {
		err = fmt.Errorf("%w: errors must be opt.Raise or opt.Coerce", dtype.ErrType)
	}
	return wordIf(errors == opt.Coerce, times.Coerce), err
}

func wordIf[Bool ~bool](wanted Bool, word string) string {
	if wanted {
		return word
	}
	return ""
}
