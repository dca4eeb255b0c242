package database_test

import (
	"strings"
	"testing"

	"github.com/quolldf/quoll/database"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/opt"
)

func TestWhatIsWrittenReadsBack(t *testing.T) {
	each(t, func(s server) {
		for _, c := range []struct {
			typ      dtype.Type
			values   string
			declared bool
		}{
			{dtype.Bool, "True\nFalse", false},
			{dtype.Int64, "9007199254740993\n-9223372036854775808", false},
			{dtype.Uint8, "255", true},
			{dtype.Uint64, "18446744073709551615", true},
			{dtype.Float64, "0.30000000000000004\n1e308\n5e-324\ninf\n-inf\n2", false},
			{dtype.Float32, "0.1", true},
			{dtype.Decimal(12, 2), "12.50\n-0.01\n7", false},
			{dtype.Decimal(38, 10), "1234567890123456789012345678.0123456789", false},
			{dtype.String, "007\n\"\"\n\"NULL\"\né😀\n2024-01-31", false},
			{dtype.Binary, "ab\n\"\"", false},
			{dtype.Date, "2024-01-31\n1066-10-14", false},
			{dtype.Timestamp(dtype.Microsecond, ""), "2024-03-10 02:30:00.000001\n9999-12-31 00:00:00", false},
			{dtype.Timestamp(dtype.Microsecond, "UTC"), "2024-11-03 05:30:00Z\n2024-11-03 06:30:00.5Z", false},
			{dtype.Timestamp(dtype.Millisecond, "Europe/Berlin"), "2024-10-27 02:30:00+02:00\n2024-10-27 02:30:00+01:00", true},
			{dtype.Duration(dtype.Microsecond), "36h\n1us\n-90m", false},
		} {
			types := opt.Types{"v": c.typ}
			df := s.frame("v\n"+c.values+"\nNA", types)
			s.check(database.Write(s.Context(), df, s.db, s.dialect, "t", opt.Replace))
			if !c.declared {
				types = nil
			}
			s.gives("select v from t -- "+c.typ.String(), s.shown(df), types)
			s.gives("select v from t where false -- "+c.typ.String(), c.typ.String()+" v", types)
		}
		lists := s.frame("k,v\na,1", opt.Types{"k": dtype.Category()}).Assign("v", expr.ListOf(expr.Col("v")))
		s.check(database.Write(s.Context(), lists, s.db, s.dialect, "u"))
		s.gives("select * from u", "string string k,v|a,[1]")
	})
}

func TestParametersIndexAndRepeatedNames(t *testing.T) {
	each(t, func(s server) {
		s.check(s.write("k,v\n1,a\n2,b'"))
		s.gives("select v, k, v from t where v = $1", "string string k,v,v.1|2,b',b'", opt.Params{"b'"}, opt.IndexCol{"k"})
		_, err := database.Read(s.Context(), s.db, "select * from t", opt.Types{"v": dtype.Int64})
		s.refuses(err, `database: Read: column "v": row 1: wrong type: "a" is no int64`)
		_, err = database.Read(s.Context(), s.db, "select * from absent")
		s.refuses(err, "absent")
	})
}

func TestChunks(t *testing.T) {
	each(t, func(s server) {
		s.check(s.write(counting(4)))
		for query, want := range map[string]string{
			"select case when k < 2 then k end as n, k from t order by k": "int64 int64 n,k|0,0|1,1; int64 int64 n,k|,2|,3",
			"select k from t where k < 0":                                 "int64 k",
		} {
			var got []string
			for df, err := range database.IterChunks(s.Context(), s.db, query, 2) {
				s.check(err)
				got = append(got, s.shown(df))
			}
			if strings.Join(got, "; ") != want {
				s.Errorf("%s: %q", query, got)
			}
		}
		for _, err := range database.IterChunks(s.Context(), s.db, "select * from t", 1) {
			s.check(err)
			break
		}
		if open := s.db.Stats().InUse; open != 0 {
			s.Errorf("%d connections are still in use", open)
		}
	})
}

func TestValuesThatDefyTheirColumnAreKept(t *testing.T) {
	s := sqlite(t)
	s.run(`create table t (a integer, b integer, c date, d decimal(4,1), e timestamp, f, g real, h datetime);
		insert into t values (1, 1, '2024-01-31', 1.5, 2024, x'ff', 1.5, '2024-01-31 12:00:00+02:00'),
			(2.5, 'x', '2024-01-31 12:00:00', 1.25, null, null, '', '2024-01-31 12:00:00Z')`)
	s.gives("select a, b, c, d, e from t", "float64 string timestamp[us] float64 int64 a,b,c,d,e|1.0,1,2024-01-31 00:00:00,1.5,2024|2.5,x,2024-01-31 12:00:00,1.25,")
	s.gives("select g, h from t", `string timestamp[us, UTC] g,h|1.5,2024-01-31 10:00:00+00:00|"",2024-01-31 12:00:00+00:00`)
	s.gives("select f from t where false", "string f")
	s.gives("select 9007199254740993 as a union all select 0.5", "string a|9007199254740993|0.5")
}

func TestPostgreSQLsOwnTypes(t *testing.T) {
	s := postgres(t)
	s.gives("select x from (values (1.5), (10.125), ('NaN'::numeric)) v(x)", `decimal(38,3) x|1.500|10.125|""`)
	s.gives("select 0.1::real a, 1::smallint b, '{\"a\": 1}'::jsonb c, array[1] d", `float32 int64 string string a,b,c,d|0.1,1,"{""a"": 1}",{1}`)
	s.gives("select interval '1 day -02:00:00.5' a, time '12:30' b, interval '1 month' c", "duration[us] duration[us] string a,b,c|0 days 21:59:59.500000,0 days 12:30:00,1 mon")
	s.gives("select 'infinity'::date a, 1e40 b", "string string a,b|infinity,1"+strings.Repeat("0", 40))

	s.run("create table t (a bigint)")
	s.refuses(s.write("a\n1.5", opt.Append), `"1.5"`)
	nanos := s.frame("a\n2024-01-31 00:00:00.000000001", opt.Types{"a": dtype.Timestamp(dtype.Nanosecond, "")})
	s.refuses(database.Write(t.Context(), nanos, s.db, s.dialect, "u"), "nanoseconds")
}
