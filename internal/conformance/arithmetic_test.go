package conformance

import (
	"math"
	"testing"
	"time"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/series"
)

var v = expr.Col("v")

// of returns an expression over a Series called v.
func of(s *frame.Series, e expr.Expr) *frame.Series { return s.ToFrame().Assign("v", e).Col("v") }

func TestArithmetic(t *testing.T) {
	check(t, "arithmetic",
		same(`S([1,nan])!=1`, func(x data) any { return of(x.S(1.0, nil), v.Ne(1)) }),
		differs(`S([1,None],dtype='Int64')!=1`, `S([1,nan])!=1`, func(x data) any { return of(x.S(1, nil), v.Ne(1)) }),
		same(`~(S([1,nan])>0)`, func(x data) any { return of(x.S(1.0, nil), v.Gt(0).Not()) }),
		same(`S([-7])//2`, func(x data) any { return of(x.S(-7), v.FloorDiv(2)) }),
		same(`S([-7])%2`, func(x data) any { return of(x.S(-7), v.Mod(2)) }),
		same(`S([7,1,0])/S([2,0,0])`, func(x data) any {
			return x.D("v", values{7, 1, 0}, "w", values{2, 0, 0}).Assign("v", v.Div(expr.Col("w"))).Col("v")
		}),
		differs(`S([7])//0`, `S([nan])`, func(x data) any { return of(x.S(7), v.FloorDiv(0)) }),
		refuses(`S([2**63-1,1]).sum()`, "overflows", func(x data) any { return got(series.Sum[int64](x.ctx, x.S(math.MaxInt64, 1))) }),
		same(`S([nan]).sum()`, func(x data) any { return got(series.Sum[float64](x.ctx, x.S(math.NaN()))) }),
		same(`S([1,nan]).mean()`, func(x data) any { return got(x.S(1.0, nil).Mean(x.ctx)) }),
		same(`S([1,2,3,4]).std()`, func(x data) any { return got(x.S(1, 2, 3, 4).Std(x.ctx)) }),
		same(`S([1.9,-1.9]).astype(int)`, func(x data) any { return of(x.S(1.9, -1.9), v.AsType(dtype.Int64)) }),
		same(`S([1.0,nan]).astype(str)`, func(x data) any { return of(x.S(1.0, nil), v.AsType(dtype.String)) }),
		fails(`S(['x']).astype(int)`, "does not spell", func(x data) any { return of(x.S("x"), v.AsType(dtype.Int64)) }),
		same(`sales.assign(total=sales.qty*sales.price)`, func(x data) any {
			return x.table("sales").Assign("total", expr.Col("qty").Mul(expr.Col("price")))
		}),
		same(`S(ts('2024-01-31','2024-03-01 12:00'),index=['a','a'])+pd.Timedelta('1D')`, func(x data) any {
			return of(x.labelled(ts("2024-01-31", "2024-03-01 12:00"), values{"a", "a"}), v.Add(24*time.Hour))
		}),
	)
}
