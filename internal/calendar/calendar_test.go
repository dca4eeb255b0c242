package calendar

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/quolldf/quoll/dtype"
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(3, 4)) }

func TestDatesAgreeWithPackageTime(t *testing.T) {
	random := seeded()
	for i := range int64(200_000) {
		day := i - 40_000
		if i > 150_000 {
			day = random.Int64N(2e8) - 1e8
		}
		want := time.Unix(day*Day, 0).UTC()
		y, m, d := Civil(day)
		isoYear, week := ISOWeek(day)
		wantYear, wantWeek := want.ISOWeek()
		got := [...]int64{y, m, d, Days(y, m, d), Weekday(day), DayOfYear(day), isoYear, week, DaysInMonth(y, m), MonthStart(Months(day))}
		for field, value := range [...]int{
			want.Year(), int(want.Month()), want.Day(), int(day), (int(want.Weekday()) + 6) % 7, want.YearDay(), wantYear, wantWeek,
			time.Date(want.Year(), want.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day(), int(day) - want.Day() + 1,
		} {
			if got[field] != int64(value) {
				t.Fatalf("field %d of %v is %d, want %d", field, want, got[field], value)
			}
		}
	}
}

func TestArithmeticAgreesWithBigIntegers(t *testing.T) {
	random := seeded()
	number := func() int64 { return int64(random.Uint64()) >> random.IntN(64) }
	for range 50_000 {
		x, by, plus := number(), max(number()&math.MaxInt64>>random.IntN(63), 1), number()
		want := new(big.Int).Mul(big.NewInt(x), big.NewInt(by))
		want.Add(want, big.NewInt(plus))
		if got, fits := MulAdd(x, by, plus); fits != want.IsInt64() || fits && got != want.Int64() {
			t.Fatalf("%d*%d + %d is %d, %t, want %v", x, by, plus, got, fits, want)
		}
		want.Sub(big.NewInt(x), big.NewInt(plus)).Mod(want, big.NewInt(by))
		if got := NewSteps(by, plus).Past(x); got != want.Int64() {
			t.Fatalf("%d is %d past a step of %d through %d, want %v", x, got, by, plus, want)
		}
	}
}

func TestZonesAgreeWithPackageTime(t *testing.T) {
	random := seeded()
	for _, name := range []string{"America/New_York", "Europe/Dublin", "Australia/Lord_Howe", "Pacific/Apia", "Africa/Casablanca", "America/Sao_Paulo", "+05:30"} {
		typ := dtype.Timestamp(dtype.Second, name)
		zone := ZoneOf(typ)
		for range 10_000 {
			at := time.Unix(random.Int64N(4e10)>>random.IntN(6)-4e9, 0).In(typ.Location())
			if _, change := at.ZoneBounds(); !change.IsZero() && random.IntN(2) == 0 {
				at = change.Add(time.Duration(random.IntN(7200)-3600) * time.Second)
			}
			abbreviation, offset := at.Zone()
			if zone.Offset(at.Unix()) != int64(offset) || zone.Abbreviation(at.Unix()) != abbreviation {
				t.Fatalf("%v has offset %d and name %s", at, zone.Offset(at.Unix()), zone.Abbreviation(at.Unix()))
			}
			near := []int64{at.UnixMilli(), at.UnixMilli() + random.Int64N(1e10) - 5e9, at.UnixMilli() + random.Int64N(1e12)}
			walls := make([]int64, len(near))
			zone.ToWalls(walls, near, dtype.Millisecond)
			for i, instant := range near {
				if _, offset := time.UnixMilli(instant).In(at.Location()).Zone(); walls[i] != instant+1000*int64(offset) {
					t.Fatalf("%s reads %d at %d", name, walls[i], instant)
				}
			}
			if first, last, occurs := zone.Offsets(at.Unix() + int64(offset)); occurs == Never || first != int64(offset) && last != int64(offset) || (first != last) != (occurs == Twice) {
				t.Fatalf("the reading of %v has offsets %d and %d, and occurs %d", at, first, last, occurs)
			}
		}
	}
}

func TestFormatsAgreeWithPackageTime(t *testing.T) {
	random := seeded()
	for directives, layout := range map[string]string{
		"%Y-%m-%d %H:%M:%S": time.DateTime, "%FT%T.%f%:z": "2006-01-02T15:04:05.000000-07:00", "%Y%m%d%H%M%S": "20060102150405",
		"%a, %d %b %Y %H:%M:%S %z": time.RFC1123Z, "%A %B %-d %Y %I:%M:%S %p": "Monday January 2 2006 03:04:05 PM", "%c": time.ANSIC,
	} {
		format, err := Compile(directives)
		if err != nil {
			t.Fatal(err)
		}
		for range 2000 {
			at := time.Unix(random.Int64N(2e11)-6e10, random.Int64N(1e6)*1e3).In(time.FixedZone("", (random.IntN(48)-24)*1800))
			_, offset := at.Zone()
			text := at.Format(layout)
			if got := format.Append(nil, Time{at.Unix() + int64(offset), int64(at.Nanosecond()), int32(offset), true}, nil); string(got) != text {
				t.Fatalf("%s spells %s, want %s", format, got, text)
			}
			want, _ := time.Parse(layout, text)
			for _, reader := range []*Format{format, Guess([]byte(text), Order{})} {
				if reader == nil {
					t.Fatalf("%s has no guess", text)
				} else if got, ok := reader.Parse([]byte(text)); !ok || !time.Unix(got.Wall-int64(got.Offset), got.Nanos).Equal(want) {
					t.Fatalf("%s reads %s as %v, %t", reader, text, got, ok)
				}
			}
		}
	}
}

func TestSpanCoversWhatTheTextLeavesOpen(t *testing.T) {
	for text, want := range map[string][2]string{
		"2024":                    {"2024-01-01T00:00:00-05:00", "2025-01-01T00:00:00-05:00"},
		"2024Q1":                  {"2024-01-01T00:00:00-05:00", "2024-04-01T00:00:00-04:00"},
		"1969-12":                 {"1969-12-01T00:00:00-05:00", "1970-01-01T00:00:00-05:00"},
		"Feb 2024":                {"2024-02-01T00:00:00-05:00", "2024-03-01T00:00:00-05:00"},
		"2024-03-10":              {"2024-03-10T00:00:00-05:00", "2024-03-11T00:00:00-04:00"},
		"2024-11-03 01":           {"2024-11-03T01:00:00-04:00", "2024-11-03T02:00:00-05:00"},
		"2024-11-03 00:59":        {"2024-11-03T00:59:00-04:00", "2024-11-03T01:00:00-04:00"},
		"2024-06-01T09:30Z":       {"2024-06-01T09:30:00Z", "2024-06-01T09:31:00Z"},
		"2024-06-01 09:30:59.999": {"2024-06-01T09:30:59.999-04:00", "2024-06-01T09:31:00-04:00"},
	} {
		from, _ := time.Parse(time.RFC3339, want[0])
		to, _ := time.Parse(time.RFC3339, want[1])
		if start, stop, err := Span(text, dtype.Timestamp(dtype.Microsecond, "America/New_York")); err != nil || start != from.UnixMicro() || stop != to.UnixMicro() {
			t.Errorf("%s covers %v to %v (%v), want %v", text, time.UnixMicro(start), time.UnixMicro(stop), err, want)
		}
	}
	if start, stop, err := Span("1970-02", dtype.Date); start != 31 || stop != 59 || err != nil {
		t.Errorf("February 1970 has days %d to %d (%v)", start, stop, err)
	}
	if _, _, err := Span("2024-13", dtype.Date); err == nil {
		t.Error("a thirteenth month has a span")
	}
}
