package frame_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/groupby"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

// timeline is distinct times in order, in bursts around changes of the clocks and the epoch.
func timeline(t *testing.T, n int) (times []time.Time, values []float64) {
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	random, at := rand.New(rand.NewPCG(5, 6)), time.Date(1969, 10, 20, 7, 0, 0, 0, zone)
	for i := range n {
		if at = at.Add(time.Duration(1+random.Int64N(6e8)) * time.Microsecond); random.IntN(300) == 0 {
			at = at.Add(70 * time.Hour)
		}
		times, values = append(times, at), append(values, float64(random.IntN(1000)))
		if i > n/2 && random.IntN(4) == 0 {
			values[i] = math.NaN()
		}
	}
	return times, values
}

func wantValues[T comparable](t *testing.T, s *frame.Series, want []T) {
	t.Helper()
	got, err := series.Values[T](t.Context(), s)
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%s has %d values, and they are not the %d wanted (%v)", s.Name(), len(got), len(want), err)
	}
}

func TestTimeFunctionsAgreeWithPackageTime(t *testing.T) {
	times, _ := timeline(t, 20_000)
	var days, hours, months, later []int64
	var texts []string
	for _, at := range times {
		days, hours = append(days, int64(at.YearDay())), append(hours, int64(at.Hour()))
		months = append(months, time.Date(at.Year(), at.Month(), 1, 0, 0, 0, 0, time.UTC).UnixMicro())
		later = append(later, int64(time.Date(at.Year(), at.Month(), at.Day()+45, 0, 0, 0, 0, time.UTC).Day()))
		texts = append(texts, at.Format("02/01/2006 15:04:05.000000 -0700"))
	}
	df, at := frame.New(series.Of("at", times), series.Of("text", texts)), expr.Col("at")
	of := func(e expr.Expr) *frame.Series { return df.Assign("at", e).Col("at") }
	wantValues(t, of(at.Dt().DayOfYear()), days)
	wantValues(t, of(at.Dt().Hour()), hours)
	wantValues(t, of(at.Dt().ToPeriod("M").AsType(dtype.Int64)), months)
	wantValues(t, of(at.Dt().Date().Dt().DateOffset(0, 0, 45).Dt().Day()), later)
	wantValues(t, of(at.Dt().Strftime("%d/%m/%Y %T.%f %z")), texts)
	wantValues(t, of(expr.Col("text").ToDatetime(opt.UTC(true)).Eq(at)), slices.Repeat([]bool{true}, len(times)))
}

func TestResampleAgreesWithALoop(t *testing.T) {
	times, values := timeline(t, 6000)
	start := time.Date(1969, 10, 20, 0, 0, 0, 0, times[0].Location())
	for freq, next := range map[string]func(time.Time) time.Time{
		"7h": func(at time.Time) time.Time { return at.Add(7 * time.Hour) },
		"D":  func(at time.Time) time.Time { return at.AddDate(0, 0, 1) },
		"3D": func(at time.Time) time.Time { return at.AddDate(0, 0, 3) },
	} {
		want := map[string][]float64{}
		for row, edge := 0, start; row < len(times); edge = next(edge) {
			var bin []float64
			for ; row < len(times) && times[row].Before(next(edge)); row++ {
				if !math.IsNaN(values[row]) {
					bin = append(bin, values[row])
				}
			}
			answers := map[string]float64{"at": float64(edge.UnixMicro()), "n": float64(len(bin)), "sum": 0, "mean": -1, "first": -1, "last": -1, "min": -1, "max": -1}
			for _, v := range bin {
				answers["sum"] += v
			}
			if len(bin) > 0 {
				answers["mean"], answers["first"], answers["last"] = answers["sum"]/answers["n"], bin[0], bin[len(bin)-1]
				answers["min"], answers["max"] = slices.Min(bin), slices.Max(bin)
			}
			for name, answer := range answers {
				if row > 0 {
					want[name] = append(want[name], answer)
				}
			}
		}
		backendtest.Each(t, func(t *testing.T, b backend.Backend) {
			df, v := backendtest.On(t, b, frame.New(series.Of("at", times), series.Of("v", values))), expr.Col("v")
			for _, rows := range []*frame.DataFrame{df, df.SortValues("v")} {
				got, err := rows.Resample(freq, opt.On{"at"}).Agg(
					v.Count().As("n"), v.Sum().As("sum"), v.Mean().As("mean"), v.First().As("first"), v.Last().As("last"), v.Min().As("min"), v.Max().As("max"),
				).ResetIndex().Assign("at", expr.Col("at").AsType(dtype.Int64)).Compute(t.Context())
				if err != nil {
					t.Fatal(err)
				}
				for name, want := range want {
					wantValues(t, got.Assign(name, expr.Col(name).AsType(dtype.Float64).FillNA(-1)).Col(name), want)
				}
			}
		})
	}
}

func TestAGoAggregateSeesNoEmptyBin(t *testing.T) {
	df := frame.DateRange("2024-01-01", "2024-01-03").ToFrame().Assign("v", expr.Position())
	first := expr.Aggregate(expr.Col("v"), func(v []int64) int64 { return v[0] })
	wantValues(t, df.Resample("2D", opt.On{"date"}).Agg(first).Col("v"), []int64{0, 2})
	wantValues(t, df.Resample("12h", opt.On{"date"}).Agg(first.FillNA(-1)).Col("v"), []int64{0, -1, 1, -1, 2})
}

func TestMistakesWithTimesNameTheirCause(t *testing.T) {
	df := frame.DateRange("1800-01-01", "2200-01-01", opt.Periods(3)).ToFrame().Assign("v", 1).SetIndex("date")
	at := func(e expr.Expr) *frame.DataFrame { return df.Assign("v", e) }
	for want, bad := range map[string]*frame.DataFrame{
		"more than 100 million times":             df.Resample("ns").Sum(),
		"choose a longer frequency":               df.AsFreq("s"),
		"must be positive":                        df.Resample("0h").Sum(),
		"unknown frequency":                       df.Resample("").Sum(),
		"the origin is none of":                   df.Resample("h", opt.Origin("noon")).Sum(),
		"is no duration":                          df.Resample("h", opt.Offset("soon")).Sum(),
		"name one column":                         df.Resample("h", opt.On{"a", "b"}).Sum(),
		"at least 1":                              df.Resample("YS").FFill(opt.Limit(0)),
		"the method is":                           df.AsFreq("YS", opt.Direction(9)),
		"is too long":                             df.ShiftFreq(math.MaxInt, "2h"),
		"no time of day":                          df.BetweenTime("25:00", "1:00"),
		"is no period":                            frame.PeriodRange("2024", "2025", opt.Freq("MS")).ToFrame(),
		"frame: DateRange: the range has":         frame.DateRange("2024", nil, opt.Periods(math.MaxInt)).ToFrame(),
		"frame: DateRange: the range passes":      frame.DateRange("2024", nil, opt.Periods(1e8), opt.Freq("2000000000YS")).ToFrame(),
		"frame: DateRange: the number of periods": frame.DateRange("2024", nil, opt.Periods(-1)).ToFrame(),
		"frame: DateRange: wrong type":            frame.DateRange("2024", "2025", opt.TZ("Nowhere")).ToFrame(),
		"the start or the end is missing":         frame.DateRange("NaT", "2025").ToFrame(),
		"out of the range":                        at(expr.Index().Dt().DateOffset(1_000_000, 0, 0)),
		"only TzLocalize":                         at(expr.Index().Dt().Floor("h", opt.AmbiguousInfer)),
		"opt.Raise or opt.Coerce":                 at(expr.Col("v").ToDatetime(opt.Ignore)),
		"the frame is nil":                        (*frame.DataFrame)(nil).Resample("D").OHLC(),
	} {
		if _, err := bad.Compute(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if zero := (groupby.Resampled[*frame.DataFrame, *frame.DataFrame, *frame.Series]{}); zero.FFill().Err() == nil {
		t.Error("the zero Resampled has no error")
	}
}
